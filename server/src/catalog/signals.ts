import { COMMIT_SIGNALS } from './commit-signals';
import { DOTNET_SIGNALS } from './dotnet/kafka';
import { FAILURE_SIGNALS } from './failure-signals';
import { FLOW_SIGNALS } from './flow-signals';
import { NODE_KAFKA_SIGNALS } from './node-kafka';
import { GO_SIGNALS } from './go/kafka';
import { PYTHON_SIGNALS } from './python/kafka';

/** Calls that take no time, but steer a consumer or its work. */
export const SIGNALS = [
  ...COMMIT_SIGNALS,
  ...FAILURE_SIGNALS,
  ...FLOW_SIGNALS,
  ...NODE_KAFKA_SIGNALS,
  ...GO_SIGNALS,
  ...PYTHON_SIGNALS,
  ...DOTNET_SIGNALS,
];

export type Signal = (typeof SIGNALS)[number]['signal'];
