import { effectsIn } from '../../program/steps';
import { constantOf, force, isNull, type MapValue, unknown } from '../../program/values';
import { replace } from '../../text/edit';
import { REDELIVERED } from '../commits';
import type { Consumer, Remedy } from '../consumer';
import type { Advance } from '../facts/commit-facts';
import type { SettingFault } from '../facts/setting-facts';
import type { PollLoop } from '../loops/poll-loop';
import { isThrowaway } from '../mentions';
import { remedyOf } from '../remedy';
import { entryOf } from '../settings';
import { afterWork } from './edits';
import { failuresOf, STOPS_AT_RECORD } from './failures';
import { commitOfRecords, commonFacts, configIn, groupOf, makerOf, mayCallAny, RESTARTS, runsOn } from './loop';
import { clash, keySiteOf, settingFacts, type Timing } from './typed-settings';

/** segmentio's kafka-go. Its heartbeats and rejoining ignore the handler, so it has no deadline. */

const TIMING: Timing = {
  library: 'kafka-go',
  session: ['SessionTimeout', 30_000],
  heartbeat: ['HeartbeatInterval', 3000],
  comparesThem: false,
};

const commits = ({ cycle }: PollLoop): boolean => effectsIn(cycle).some(({ effect }) => effect.entry.kind === 'commit');

const addCommit = (loop: PollLoop): ReturnType<typeof afterWork> =>
  afterWork(loop, (record, context) => `CommitMessages(${context}, ${record})`);

/** A wrapper's other callers may not commit. */
const fetchInstead = (loop: PollLoop): Remedy[] =>
  loop.polling.fn.source === loop.call.source && runsOn(loop)
    ? remedyOf(
        'Fetch each record, and commit it once it is handled',
        [replace(loop.site, 'FetchMessage')],
        commits(loop) ? [] : addCommit(loop),
      )
    : [];

const advanceOf = (loop: PollLoop): Advance =>
  loop.poll.name === 'ReadMessage'
    ? {
        on: 'delivery',
        how: 'in a group, ReadMessage commits it before it returns',
        advice: 'Call FetchMessage instead, and CommitMessages after the work.',
        remedies: () => fetchInstead(loop),
      }
    : {
        on: 'call',
        duty: {
          because: 'FetchMessage does not commit, and nothing calls CommitMessages',
          otherwise: RESTARTS,
          advice: 'Call CommitMessages once a record is handled.',
          mayBeDone: () => commits(loop) || !runsOn(loop) || mayCallAny(loop, 'CommitMessages'),
          remedies: () => remedyOf('Commit each record once it is handled', addCommit(loop)),
        },
      };

/** A reader without a group begins at the first record, whatever `StartOffset` says. */
function idleStart(loop: PollLoop, config: MapValue): SettingFault[] {
  const [site, start] = [keySiteOf(config, 'StartOffset'), force(entryOf(config, 'StartOffset') ?? unknown())];
  const isLast = start.kind === 'library' && start.routes[0]?.path.at(-1) === 'LastOffset';
  if (!site || !isLast || config.openedAt || entryOf(config, 'GroupID') || mayCallAny(loop, 'SetOffset', 'SetOffsetAt'))
    return [];
  return [
    {
      site,
      cause: 'kafka-go reads StartOffset only where GroupID is set',
      effect: 'this reader begins at the first record',
      advice: "Call the reader's SetOffset(kafka.LastOffset), or give it a group.",
    },
  ];
}

export function kafkaGoConsumer(loop: PollLoop): Consumer {
  const config = configIn(loop, makerOf(loop, /^NewReader$/)?.args[0]);
  const group = entryOf(config, 'GroupID');
  const known = constantOf(group);
  const isNamed = group !== undefined && !isNull(force(group)) && (known?.value !== '' || known.assumed !== undefined);
  // Only a reader in a group can commit.
  const joins = isNamed || (config.openedAt !== undefined && commits(loop));
  const topics = ['Topic', 'GroupTopics'].flatMap((name) => entryOf(config, name) ?? []);
  return {
    ...commonFacts(loop, topics, joins),
    ...settingFacts(loop, config, TIMING, joins, () => ({
      refused: clash(config, 'GroupID', 'Partition'),
      ignored: idleStart(loop, config),
    })),
    failures: failuresOf(loop, joins && loop.poll.name === 'FetchMessage' ? STOPS_AT_RECORD : undefined),
    client: 'kafka-go',
    group: groupOf('GroupID', group),
    addresses: entryOf(config, 'Brokers'),
    overrun: REDELIVERED.record,
    offsets: {
      advance: joins ? advanceOf(loop) : undefined,
      settings: [],
      commitAt: (step) => commitOfRecords(step, () => false),
      standsAlone: !joins,
      mayReadOnce: () =>
        joins
          ? loop.poll.name === 'ReadMessage' && !entryOf(config, 'CommitInterval')
          : !!(config.openedAt ?? entryOf(config, 'StartOffset')) || mayCallAny(loop, 'SetOffset', 'SetOffsetAt'),
      keepsOwnPlace: () => !joins || isThrowaway(group),
      mentionsCommit: () => mayCallAny(loop, 'CommitMessages'),
    },
  };
}
