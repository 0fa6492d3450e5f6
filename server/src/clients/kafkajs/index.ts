import { SOURCES } from '../../workspace/stacks';
import type { Client, Consumer } from '../consumer';
import { entryOf, textSetting } from '../settings';
import { commitFacts } from './commit-facts';
import { basicsOf, optionIn, sessionFacts } from './consumer';
import { failureFacts } from './failure-facts';
import { flowFacts } from './flow-facts';
import { heartbeatRemedies } from './heartbeat';
import { consumersRunIn, type RunCall } from './run-calls';
import { settingFacts } from './setting-facts';

const consumerOf = (found: RunCall): Consumer => ({
  client: 'kafkajs',
  site: found.site,
  handler: found.handler,
  group: textSetting('groupId', entryOf(found.config, 'groupId')),
  topics: found.topics,
  heartbeats: () => heartbeatRemedies({ ...found, intervalMs: optionIn(found.config, 'heartbeatInterval') }),
  ...basicsOf(found),
  ...sessionFacts(found),
  ...commitFacts(found),
  ...failureFacts(found),
  ...flowFacts(found),
  ...settingFacts(found),
});

export const kafkaJsClient: Client = {
  extensions: SOURCES.script.extensions,
  mayHold: (text) => text.includes('.run(') && /eachMessage|eachBatch|kafkajs/.test(text),
  find: (unit, project) => consumersRunIn(unit, project, 'kafkajs', consumerOf).map((consumer) => [consumer]),
};
