import { callValue } from '../../program/interpreter/calls';
import { scopeAt } from '../../program/interpreter/modules';
import { effectsIn } from '../../program/steps';
import { force, isNull, unknown } from '../../program/values';
import { nodesAround, nodesIn } from '../../program/walk';
import { unitOf } from '../../program/written';
import { lazily } from '../../text/once';
import { contains } from '../../text/source';
import { commitsIn, overrunAfter, REDELIVERED } from '../commits';
import type { Consumer } from '../consumer';
import type { Deserializer } from '../facts/failure-facts';
import { endsByFailure, pausingIn } from '../loops/facts';
import { basicsOf } from '../loops/poll-loop';
import { entryOf, textSetting, topicsOf } from '../settings';
import { confinementOf } from './confinement';
import { elseResume } from './edits';
import { offsetsOf } from './keyword-offsets';
import { configurationOf, type Keywords, keywordsOf } from './keyword-settings';
import { batchArgument, membershipOf, type PythonLoop } from './loop';
import { failuresOf, skipInLoop } from './skip-undecodable';

/** kafka-python, and aiokafka, which began as its port to asyncio. */

type Records = Pick<Consumer, 'batch' | 'fetchBytes'>;

/** kafka-python's iterator drains a whole poll before it polls again; aiokafka's gives one record at a time. */
function recordsOf({ loop, isAsync, limit }: Keywords): Records {
  if (loop.single) return {};
  const own = batchArgument(loop, 'max_records', isAsync ? Infinity : 1);
  const isUnbounded = isAsync && !own && !entryOf(loop.config, 'max_poll_records');
  return isUnbounded
    ? { fetchBytes: limit('max_partition_fetch_bytes').value }
    : { batch: own ?? limit('max_poll_records') };
}

/** Buffered records come without a turn of the event loop, so blocks add up unless the handler awaits as well. */
function whenBlocked({ loop, limit }: Keywords, records: Records): Consumer['whenBlocked'] {
  const { run, call, single, polling } = loop;
  const around = nodesAround(unitOf(run, call), call).findLast(({ kind }) => kind === 'loop' || kind === 'each');
  const awaits =
    polling.returnsRecords ||
    !around ||
    nodesIn([around]).some((node) => node.kind === 'await' && !contains(node, call));
  const buffered = single ? { fetchBytes: limit('max_partition_fetch_bytes').value } : records;
  return {
    batch: undefined,
    fetchBytes: undefined,
    ...(awaits ? {} : buffered),
    deadline: limit('session_timeout_ms'),
  };
}

function overrunOf({ cycle, single, polling }: PythonLoop, commitsOnDelivery: boolean): string {
  if (commitsOnDelivery) return REDELIVERED.uncommitted;
  if (single) return REDELIVERED.record;
  if (polling.poll.effect.entry.gives === 'partitions') return overrunAfter(commitsIn(cycle)) ?? REDELIVERED.batch;
  return effectsIn(cycle).some(({ effect }) => effect.entry.kind === 'commit')
    ? REDELIVERED.uncommitted
    : REDELIVERED.batch;
}

function deserializersOf(loop: PythonLoop): Deserializer[] {
  const { run, config, call, polling } = loop;
  const inLoop = polling.poll.within.slice(polling.poll.within.findIndex(({ kind }) => kind === 'loop'));
  if (!endsByFailure(loop) || inLoop.some((step) => step.kind === 'try' && step.catches.length > 0)) return [];
  return ['value_deserializer', 'key_deserializer'].flatMap((name) => {
    const { value, writings } = config.entries.get(name) ?? {};
    const site = writings?.at(-1)?.keySite;
    if (!value || !site || !['function', 'library'].includes(force(value).kind)) return [];
    return {
      name,
      site,
      steps: run.trace(() => callValue(value, [unknown({ record: true })], { scope: scopeAt(run, call), site })),
      outcome: 'the poll raises and the consumer stops, as it will on the same record after each restart',
      advice: 'Catch the failure in the deserializer, or decode in the loop, and skip or dead-letter the record.',
      remedies: () => (name === 'value_deserializer' ? skipInLoop(loop, site) : []),
    };
  });
}

export function keywordConsumer(loop: PythonLoop, isAsync: boolean): Consumer {
  const { config } = loop;
  const keywords = keywordsOf(loop, isAsync);
  const group = entryOf(config, 'group_id');
  const known = group && force(group);
  const hasGroup = known
    ? !(isNull(known) && known.kind === 'constant' && !known.assumed)
    : config.openedAt !== undefined;
  const joins = hasGroup && !loop.assigns;
  const records = recordsOf(keywords);
  const offsets = offsetsOf(keywords, hasGroup);
  const instance = textSetting('group_instance_id', entryOf(config, 'group_instance_id'));
  return {
    ...basicsOf(loop),
    ...records,
    client: isAsync ? 'aiokafka' : 'kafka-python',
    group: textSetting('group_id', group),
    topics: topicsOf(loop.subscriptions),
    addresses: entryOf(config, 'bootstrap_servers'),
    deadline: joins ? keywords.limit('max_poll_interval_ms') : undefined,
    eventLoop: isAsync,
    whenBlocked: isAsync && joins ? whenBlocked(keywords, records) : undefined,
    overrun: overrunOf(loop, offsets.advance?.on === 'delivery'),
    offsets,
    failures: { ...failuresOf(loop), deserializers: lazily(() => deserializersOf(loop)) },
    membership: () => membershipOf(loop, instance.value ? { ...instance, key: instance.value } : undefined),
    pausing: pausingIn(loop, 'resume', isAsync && loop.single ? undefined : elseResume),
    confinement: confinementOf(loop, isAsync),
    settings: () => keywords.settings,
    configuration: lazily(() => configurationOf(keywords, joins, records.batch)),
  };
}
