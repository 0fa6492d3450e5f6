import type { Run } from '../../program/interpreter/run';
import type { Step } from '../../program/steps';
import type { FunctionValue, Value } from '../../program/values';
import type { Site } from '../../text/source';
import type { Container } from './container';
import type { Environment } from './environment';

export interface Listener {
  site: Site;
  handlers: FunctionValue[];
  container: Container;
  group?: Value;
  /** Reads the elements that name it, where an annotation declares it. */
  names?: (element: 'id' | 'clientIdPrefix') => Value | undefined;
  topics: string[];
  /** It assigns itself partitions, so no group can evict it. */
  assigned: boolean;
  /** `@RetryableTopic` takes its failures. */
  hasRetryTopics?: boolean;
}

/** A listener at work. */
export interface Listening extends Listener {
  run: Run;
  environment: Environment;
  batch: boolean;
  cycle: Step[];
}
