import type { Variable } from '../../program/form';
import { definite } from '../../program/marks';
import { offsetIn } from '../../program/records/parts';
import type { Step } from '../../program/steps';
import { type Library, unknown, writtenCall } from '../../program/values';
import { type Node, nodesIn } from '../../program/walk';
import { insert } from '../../text/edit';
import { REDELIVERED } from '../commits';
import type { Consumer } from '../consumer';
import type { Commit, Duty } from '../facts/commit-facts';
import { flagIn } from '../jvm-commits';
import type { PollLoop } from '../loops/poll-loop';
import { isThrowaway } from '../mentions';
import { remedyOf } from '../remedy';
import { unloopedIn } from './consume-once';
import { atEndOfPass } from './edits';
import { failuresOf } from './failures';
import { commitOfRecords, commonFacts, groupOf, loopOf, makerOf, mayCallAny, RESTARTS, runsOn } from './loop';
import type { Consumption } from './sarama-groups';
import { flattened, mayCooperate, ownFaults } from './sarama-settings';
import { settingFacts, type Timing } from './typed-settings';

/** Sarama, IBM's and Shopify's. Heartbeats have a goroutine of their own, and only what is marked is committed. */

const AUTO_COMMIT = 'Consumer.Offsets.AutoCommit.Enable';
const TIMING: Timing = {
  library: 'Sarama',
  session: ['Consumer.Group.Session.Timeout', 10_000],
  heartbeat: ['Consumer.Group.Heartbeat.Interval', 3000],
  comparesThem: true,
};
const STOPS = 'its error ends the claim, and each new one begins at the same record';
const MARKS = ['MarkMessage', 'MarkOffset', 'AddMessageToTxn', 'AddOffsetsToTxn'];

function commitAt(step: Step): Commit | undefined {
  const commit = commitOfRecords(step, () => true);
  if (commit?.name !== 'MarkOffset') return commit;
  const [value = unknown(), site] = [commit.call.args[2], writtenCall(commit.call.site)?.args[2]];
  const isBare = site?.kind === 'member' && offsetIn(value)?.plus === 0;
  return {
    ...commit,
    covers: 'offsets',
    offsets: [{ value, site, mend: () => (isBare ? [insert(site.source, site.end, '+1')] : undefined) }],
  };
}

const sessionOf = ({ polling }: PollLoop): Variable | undefined =>
  polling.fn.params.find(({ type }) => type?.name.endsWith('.ConsumerGroupSession'));

/** Whether the session is given to other code, which may be out of sight. */
function handsSessionOn(loop: PollLoop): boolean {
  const nodes = nodesIn(loop.polling.fn.body ?? []);
  const isSession = (node: Node): boolean => node.kind === 'name' && node.name === sessionOf(loop)?.name;
  return (
    nodes.filter(isSession).length > nodes.filter((node) => node.kind === 'member' && isSession(node.object)).length
  );
}

function addMark(loop: PollLoop): ReturnType<typeof atEndOfPass> {
  const [each, session] = [loopOf(loop), sessionOf(loop)];
  const isNamed = each?.kind === 'each' && !/^[%_]/.test(each.variable.name) && session && session.name !== '_';
  return isNamed ? atEndOfPass(loop, [`${session.name}.MarkMessage(${each.variable.name}, "")`]) : undefined;
}

function dutyOf(loop: PollLoop, isAutomatic: boolean | undefined): Duty {
  const marks = (): boolean => mayCallAny(loop, ...MARKS);
  const commits = (): boolean => isAutomatic !== false || mayCallAny(loop, 'Commit', 'CommitTxn');
  return {
    get because(): string {
      return marks()
        ? `${AUTO_COMMIT} is false, and nothing calls the session's Commit`
        : 'Sarama commits only what is marked, and nothing calls MarkMessage';
    },
    otherwise: RESTARTS,
    get advice(): string {
      return marks()
        ? 'Call Commit after marking, or turn auto-commit on.'
        : 'Call MarkMessage once a record is handled.';
    },
    mayBeDone: () => !runsOn(loop) || handsSessionOn(loop) || (marks() && commits()),
    remedies: () => (marks() || !commits() ? [] : remedyOf('Mark each record once it is handled', addMark(loop))),
  };
}

export function saramaConsumer(loop: PollLoop, claims: ReadonlyMap<Library, Consumption>): Consumer {
  const { run, client } = loop;
  const consumption = client.parent && claims.get(client.parent);
  const joins = client.routes.some(({ path }) => path.includes('ConsumerGroupClaim'));
  const made = consumption?.made;
  // A group that is made from a client has that one's addresses and settings.
  const from = made?.name === 'NewConsumerGroupFromClient' ? definite(made.args[1] ?? unknown()) : undefined;
  const ofClient = from?.kind === 'library' && from.madeBy?.name === 'NewClient' ? from.madeBy.args : [];
  const [addresses, group, given] = from ? [ofClient[0], made?.args[0], ofClient[1]] : (made?.args ?? []);
  const config = flattened(loop, given);
  const auto = flagIn(config, AUTO_COMMIT, true, TIMING.library);
  const partition = makerOf(loop, /^ConsumePartition$/);
  const topics = consumption?.topics ?? partition?.args[0];
  const offset = partition?.args[2];
  const replays = offset?.kind === 'library' && offset.routes[0]?.path.at(-1) === 'OffsetOldest';
  return {
    ...commonFacts(loop, topics ? [topics] : [], joins, consumption?.call),
    ...settingFacts(loop, config, TIMING, joins, () => ownFaults(loop, config)),
    failures: failuresOf(loop, joins ? STOPS : undefined),
    client: 'sarama',
    group: groupOf('group', group),
    addresses,
    overrun: REDELIVERED.uncommitted,
    unlooped: consumption && (() => (mayCooperate(loop, config) ? undefined : unloopedIn(run, consumption))),
    offsets: {
      advance: joins ? { on: 'call', duty: dutyOf(loop, auto.value) } : undefined,
      settings: [auto],
      assumed: auto.value === false ? auto.assumed : undefined,
      commitAt,
      standsAlone: !joins,
      mayReadOnce: () => !joins && !replays,
      keepsOwnPlace: () => !joins || isThrowaway(group) || mayCallAny(loop, 'ResetOffset'),
      mentionsCommit: () => mayCallAny(loop, ...MARKS),
    },
  };
}
