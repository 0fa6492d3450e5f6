import { groupBy } from '../../text/group';
import type { GroupKind, Status, Trend } from '../view';
import { counted, formatSpan, KIND_LABELS } from '../words';
import { type Churn, nameOf } from './membership';
import { placesOf } from './notes';
import type { Moment, PartitionTrack } from './partition';

/** A steady backlog of less work than this is how a busy group looks. */
const HARMLESS_MS = 60_000;
/** An eviction takes a moment to show, and tells more than a stall. */
const GRACE = 1.1;

export interface Evidence {
  kind: GroupKind;
  tracks: readonly PartitionTrack[];
  lag: number | null;
  trend: Trend | null;
  consumeRate: number | null;
  hasMembers: boolean;
  /** It has members, or commits without any, as a consumer that assigns its own partitions does. */
  isRunning: boolean;
  churn: Churn | undefined;
  /** The same as a reason, where members are only counted. */
  flapping: string | undefined;
  /** The deadline is the workspace's, not Kafka's default. */
  knowsDeadline: boolean;
}

/** Whether a partition may still be on records that it had when another began to wait. */
const keepsBusy = ({ isBehind, trend, trough, step, paceMs }: PartitionTrack, waitedMs: number): boolean =>
  isBehind && (trend === 'falling' || ((trough ?? 0) / step) * paceMs > waitedMs);

/**
 * A member works through one partition's fetched records before it turns to the next, so a partition may wait long
 * while its owner commits on a sibling that is behind.
 */
export function markStalls(tracks: readonly PartitionTrack[], runningSince: number | undefined, moment: Moment): void {
  const { at, before, deadlineMs } = moment;
  const isLate = ({ waitingSince = at, paceMs }: PartitionTrack): boolean =>
    at - Math.max(waitingSince, runningSince ?? at) >
    GRACE * Math.max(deadlineMs, paceMs) + Math.min(at - before, deadlineMs);
  let byOwner: ReadonlyMap<string | null, readonly PartitionTrack[]> | undefined;
  const isBusyElsewhere = ({ owner, waitingSince = at }: PartitionTrack): boolean =>
    (byOwner ??= groupBy(tracks, (track) => track.owner))
      .get(owner)
      ?.some((each) => !isLate(each) && keepsBusy(each, at - waitingSince)) ?? false;
  for (const track of tracks) track.isStalled = isLate(track) && !isBusyElsewhere(track);
}

function churnReason({ member, isEviction, rebalances, rebalanceMs }: Churn): string {
  const cost = `${counted(rebalances, 'rebalance')} of about ${formatSpan(rebalanceMs)} each`;
  if (!member) return `The group has had ${cost}, with no change of members.`;
  const stay = member.stayMs === null ? '' : `, last after ${formatSpan(member.stayMs)}`;
  const left = `${nameOf(member)} has left ${counted(member.times, 'time')}${stay}`;
  return isEviction
    ? `${left}, with its batch unfinished: ${cost}. It is being evicted for overrunning its deadline, or it crashes there, and repeats the same records.`
    : `${left}, and keeps coming back: ${cost}.`;
}

type Verdict = [Status, reason: string];

function paceOf({ tracks, lag, trend, consumeRate }: Evidence, { at, deadlineMs }: Moment): Verdict {
  if (tracks.some((track) => track.isBehind && !track.isOverdue)) {
    if (trend === 'falling') return ['catching up', 'It handles records faster than they arrive.'];
    if (trend === 'rising') return ['falling behind', 'Records arrive faster than it handles them.'];
    if (trend === null) return ['watching', 'It is working on a backlog. It is too soon to tell whether it gains.'];
    if (consumeRate && (1000 * (lag ?? 0)) / consumeRate > HARMLESS_MS)
      return ['falling behind', 'It keeps pace with its producers, but does not gain on its backlog.'];
  }
  const silent = tracks.filter((track) => track.backlog > 0 && (track.trough === null || track.isOverdue));
  if (silent.length > 0) {
    const waitedMs = silent.reduce((longest, { waitingSince = at }) => Math.max(longest, at - waitingSince), 0);
    if (waitedMs === 0) return ['watching', 'Records are waiting. One reading cannot tell whether it keeps up.'];
    const wait = `No commit on ${placesOf(silent)} for ${formatSpan(waitedMs)}.`;
    return ['watching', `${wait} A slow batch may take ${formatSpan(deadlineMs)}.`];
  }
  if (tracks.some(({ fault }) => fault)) return ['unknown', 'Some of its partitions cannot be read.'];
  if (!lag)
    return ['healthy', `No record is ${tracks.some((track) => track.lag === null) ? 'known to be ' : ''}waiting.`];
  return [
    'healthy',
    tracks.some(({ backlog }) => backlog > 0) ? 'It keeps up.' : 'It has nothing that it could handle.',
  ];
}

export function statusOf(evidence: Evidence, moment: Moment): Verdict {
  const { kind, tracks, lag, hasMembers, isRunning, churn, knowsDeadline } = evidence;
  if (churn) return ['rebalancing repeatedly', churnReason(churn)];
  if (evidence.flapping) return ['rebalancing repeatedly', evidence.flapping];
  if (kind === 'share') return ['unknown', 'A share group acknowledges records one by one, and commits no offsets.'];
  if (kind === 'connect') return ['unknown', 'These are Kafka Connect workers. Each sink has a group of its own.'];
  if (kind === 'other' && lag === null) return ['unknown', `It is ${KIND_LABELS.other}: it only tracks members.`];

  const stalled = tracks.filter(({ isStalled }) => isStalled);
  if (stalled.length > 0) {
    const limit = `${knowsDeadline ? 'its deadline' : "Kafka's default poll interval"} (${formatSpan(moment.deadlineMs)})`;
    return ['stalled', `Records are waiting on ${placesOf(stalled)}, with no commit for longer than ${limit}.`];
  }
  const rewound = tracks.filter(({ rewind }) => rewind);
  if (rewound.length > 0) return ['rewound', `Its offsets on ${placesOf(rewound)} have moved back.`];
  if (!isRunning && tracks.length === 0)
    return ['stopped', 'It has no members, and no commit on a topic that this user may describe.'];
  if (!isRunning) return ['stopped', lag ? 'It has no members, and records are waiting.' : 'It has no members.'];
  if (lag === null) {
    const isUnread = tracks.some(({ fault }) => fault);
    return ['unknown', isUnread ? 'Its partitions cannot be read.' : 'It has no committed offset to measure lag from.'];
  }
  const [status, reason] = paceOf(evidence, moment);
  return [status, hasMembers ? reason : `${reason} It commits without joining the group.`];
}
