import { scopeAt } from '../../program/interpreter/modules';
import { declaredLibrary } from '../../program/interpreter/run';
import { constantOf, type MapValue, unknown } from '../../program/values';
import { nodesAround } from '../../program/walk';
import { type Edit, replace } from '../../text/edit';
import { contains } from '../../text/source';
import type { Consumer } from '../consumer';
import { librdkafkaFacts, type Wrapper } from '../librdkafka';
import { callsOn, type PollLoop } from '../loops/poll-loop';
import { entryOf } from '../settings';
import { afterWork, removeItem } from './edits';
import { failuresOf, STOPS_AT_RECORD } from './failures';
import { commitOfRecords, commonFacts, configIn, groupOf, makerOf, mayCallAny, runsOn } from './loop';

/** confluent-kafka-go, which wraps the librdkafka of its own version. All its commits are synchronous. */

const COMMITS = ['Commit', 'CommitMessage', 'CommitOffsets', 'SendOffsetsToTransaction'];
const CALLS = {
  commit: COMMITS,
  'sync-commit': COMMITS,
  store: ['StoreMessage', 'StoreOffsets'],
  seek: ['Seek', 'SeekPartitions'],
};

function setProperty(
  { run }: PollLoop,
  config: MapValue,
  key: string,
  value: string | number | boolean,
): Edit[] | undefined {
  const entry = entryOf(config, key);
  const known = constantOf(entry);
  if (entry)
    return known && !known.derived && !known.assumed && !known.bare
      ? [replace(known.readAs ?? known.site, JSON.stringify(value))]
      : undefined;
  const { unit, language } = scopeAt(run, config.site);
  const literal = nodesAround(unit, config.site).find((node) => node === config.site);
  return literal?.kind === 'object' && !config.openedAt
    ? [language.writer.addEntry(literal, `"${key}": ${JSON.stringify(value)}`)]
    : undefined;
}

export function confluentConsumer(loop: PollLoop): Consumer {
  const { run, cycle, client, call } = loop;
  const made = makerOf(loop, /^NewConsumer$/);
  const config = configIn(loop, made?.args[0]);
  const topics = ['Subscribe', 'SubscribeTopics']
    .flatMap((name) => callsOn(client, name))
    .map(({ args }) => args[0] ?? unknown());
  const { text } = call.source;
  const assigns = topics.length === 0 && text.includes('.Assign(') && !text.includes('.Subscribe');
  const wrapper: Wrapper = {
    run,
    cycle,
    config,
    assigns,
    madeAt: made && contains(made.site, config.site) ? made.site : undefined,
    version: declaredLibrary(run.application, 'github.com/confluentinc/confluent-kafka-go')?.version,
    ownKeys: /^(go\.|default\.topic\.config$|\{topic\}\.)/,
    set: (key, value) => setProperty(loop, config, key, value),
    remove: removeItem,
    commitAt(step) {
      const commit = commitOfRecords(step, (name) => name.startsWith('Store'));
      return commit?.name === 'Commit' ? { ...commit, covers: 'record', ofStored: true } : commit;
    },
    mayCall: (kind) => mayCallAny(loop, ...CALLS[kind]),
    runsOn: () => runsOn(loop),
    names: { commit: 'CommitMessage', store: 'StoreMessage' },
    afterWork: (kind) =>
      afterWork(loop, (record) => `${kind === 'store' ? 'Store' : 'Commit'}Message(${record})`, '_, err'),
  };
  const facts = librdkafkaFacts(wrapper);
  return {
    ...commonFacts(loop, topics, !assigns),
    ...facts,
    failures: failuresOf(loop, facts.offsets.advance?.on === 'call' ? STOPS_AT_RECORD : undefined),
    noDeadline: undefined,
    group: groupOf('group.id', entryOf(config, 'group.id')),
  };
}
