import { CONFLUENT_JS } from '../../catalog/kafka';
import { BLOCK_OPTIONS, BLOCK_SESSION_MS, CONFLUENT_BATCH } from '../../catalog/node-kafka';
import { declaredLibrary } from '../../program/interpreter/run';
import { lazily } from '../../text/once';
import { SOURCES } from '../../workspace/stacks';
import { atLeast } from '../../workspace/versions';
import type { Client, Consumer, Limit } from '../consumer';
import type { Failures } from '../facts/failure-facts';
import { flagIn } from '../jvm-commits';
import { commitFacts } from '../kafkajs/commit-facts';
import { basicsOf } from '../kafkajs/consumer';
import { failureFacts } from '../kafkajs/failure-facts';
import { pausingOf } from '../kafkajs/pausing';
import { consumersRunIn, type RunCall } from '../kafkajs/run-calls';
import { skipUndecodable } from '../kafkajs/skip-undecodable';
import { librdkafkaFacts, type Wrapper } from '../librdkafka';
import { membershipOf, wrapping } from '../node-rdkafka/wrapping';
import { mayUse } from '../scripts';
import { limitIn } from '../settings';
import { type Properties, propertiesOf } from './properties';
import { refusalsOf } from './refusals';

/** KafkaJS's API on librdkafka: a thread sends heartbeats, and an offset is stored once its handler has succeeded. */

const AUTO_COMMIT = 'enable.auto.commit';

/** Its refusals of the block's options are told apart from librdkafka's. */
const OWN_KEYS = new RegExp(String.raw`^js\.|_cb$|^(${BLOCK_OPTIONS.join('|')})$`);

function batchOf({ scope: { run } }: RunCall, { all, set }: Properties): Limit {
  const { key, settableSince } = CONFLUENT_BATCH;
  const isSettable = atLeast(declaredLibrary(run.application, CONFLUENT_JS)?.version, settableSince);
  const add = (size: number): ReturnType<Limit['change']> => (isSettable ? set(key, size) : undefined);
  return limitIn(all, { name: key, fallback: CONFLUENT_BATCH.default, library: CONFLUENT_JS, add });
}

/** Only its settings are librdkafka's to judge: the wrapper does the storing. */
const wrapperOf = (found: RunCall, properties: Properties): Wrapper => ({
  ...wrapping(found.scope.run, CONFLUENT_JS, properties.all),
  cycle: found.cycle,
  set: properties.set,
  ownKeys: OWN_KEYS,
  intervalFactor: 2,
  adapt: (limit) => ({
    ...limit,
    name: properties.optionFor(limit.name) ?? limit.name,
    ...(limit.name === 'session.timeout.ms' &&
      limit.defaultOf &&
      properties.blocks.length > 0 && { value: BLOCK_SESSION_MS }),
  }),
  assigns: false,
  batch: found.batched ? batchOf(found, properties) : undefined,
  commitAt: () => undefined,
  mayCall: () => true,
  runsOn: () => true,
  names: { commit: 'commitOffsets', store: 'resolveOffset' },
});

const failuresOf = (found: RunCall): Failures => ({
  ...failureFacts(found).failures,
  unsent: undefined,
  unparsed: (parse) => ({
    outcome: 'the client delivers the message again at once, without end, so its partition never moves',
    advice: 'Catch it, and skip or dead-letter the message.',
    remedies: () => skipUndecodable(found, parse),
  }),
});

function consumerOf(found: RunCall): Consumer {
  const { site, handler, topics, scope } = found;
  const properties = propertiesOf(found);
  const { all, optionFor, set } = properties;
  const facts = librdkafkaFacts(wrapperOf(found, properties));
  const basics = basicsOf(found);
  const autoCommit = { ...flagIn(all, AUTO_COMMIT, true, CONFLUENT_JS), name: optionFor(AUTO_COMMIT) ?? AUTO_COMMIT };
  return {
    ...facts,
    ...basics,
    ...commitFacts(found, {
      library: 'the client',
      autoCommit,
      turnOn: () => set(AUTO_COMMIT, true),
      isAlwaysDue: true,
    }),
    site,
    handler,
    topics,
    overrun: `${basics.overrun} (for certain at twice the limit)`,
    grace: 2,
    failure: 'the client delivers the message again, without end',
    failures: failuresOf(found),
    membership: () =>
      membershipOf(
        scope.run,
        site,
        all,
        topics,
        found.receiver.kind === 'library' ? found.receiver.madeBy?.site : undefined,
      ),
    pausing: pausingOf(found),
    configuration: lazily(() => {
      const configuration = facts.configuration();
      return { ...configuration, refused: [...refusalsOf(found, properties), ...configuration.refused] };
    }),
  };
}

export const confluentJsClient: Client = {
  extensions: SOURCES.script.extensions,
  mayHold: (text) => text.includes('.run(') && /eachMessage|eachBatch|kafka-javascript/.test(text),
  find(unit, project): Consumer[][] {
    const { modules } = project.program.workspace;
    const isNear = (): boolean =>
      modules.closure(project.program.moduleOf(unit.source.path)).some((each) => modules.library(each, CONFLUENT_JS));
    if (!mayUse(unit, project, CONFLUENT_JS) && !isNear()) return [];
    return consumersRunIn(unit, project, CONFLUENT_JS, consumerOf).map((consumer) => [consumer]);
  },
};
