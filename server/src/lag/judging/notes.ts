// Why a lag is what it is. Each note is worded once, for any set of partitions: one, a topic's or a group's.
import type { Member, TopicLog } from '../snapshot';
import type { Note, NoteKind } from '../view';
import { counted, formatCount, formatSpan } from '../words';
import type { PartitionTrack } from './partition';

interface Explanation {
  kind: NoteKind;
  /** How many records or offsets of a partition it concerns; 0 where it does not apply. */
  count(track: PartitionTrack): number;
  label(count: number): string;
  text(count: number): string;
}

const skipped = ({ committed = 0, lag, log }: PartitionTrack): number =>
  log && lag !== null ? log.end - Math.max(committed, log.start) - lag : 0;

const EXPLANATIONS: Explanation[] = [
  {
    kind: 'expired',
    count: ({ committed, log }) => (log && committed !== undefined ? log.start - committed : 0),
    label: (count) => `${formatCount(count)} expired unread`,
    text: (count) =>
      `${counted(count, 'record')} after the committed offset ${count === 1 ? 'was' : 'were'} deleted before the group got there, and so ${count === 1 ? 'is' : 'are'} not counted as lag.`,
  },
  {
    kind: 'expiring',
    count: ({ committed = 0, lag, log }) => (log && lag ? log.expiringBefore - Math.max(committed, log.start) : 0),
    label: (count) => `${formatCount(count)} about to expire`,
    text: (count) =>
      `${counted(count, 'waiting record')} ${count === 1 ? 'has' : 'have'} used over 90% of the topic's retention.ms, and may be deleted unread.`,
  },
  {
    kind: 'rewound',
    count: ({ rewind, committed = 0 }) => (rewind ? rewind.from - committed : 0),
    label: () => 'rewound',
    text: (count) => `The committed offset moved back, so ${counted(count, 'record')} will be handled again.`,
  },
  {
    kind: 'beyond-end',
    count: ({ committed = 0, log }) => (log ? committed - log.end : 0),
    label: () => 'commit past the end',
    text: (count) =>
      `The committed offset is ${formatCount(count)} past the end, as after a topic is truncated or made anew. A consumer will fall back on auto.offset.reset.`,
  },
  {
    kind: 'never-committed',
    count: ({ committed, log }) => (log && committed === undefined ? log.end - log.start : 0),
    label: (count) => `never committed, up to ${formatCount(count)} waiting`,
    text: (count) =>
      `No offset has been committed, so the lag is unknown. Up to ${counted(count, 'record')} may be waiting, depending on auto.offset.reset.`,
  },
  {
    kind: 'open-transaction',
    count: ({ committed = 0, lag, log }) => (log && lag && committed <= log.stable ? log.end - log.stable : 0),
    label: () => 'open transaction',
    text: (count) =>
      `A producer's open transaction holds back the last ${counted(count, 'offset')}. A read_committed consumer waits for it to end, which is not a stall.`,
  },
  {
    kind: 'markers',
    count: (track) => (track.log?.hasAborted ? 0 : skipped(track)),
    label: () => 'markers not counted',
    text: (count) =>
      `${counted(count, 'transaction marker')} after the committed offset ${count === 1 ? 'is' : 'are'} not counted: a marker is not a record, although other tools show it as lag.`,
  },
  {
    kind: 'markers',
    count: (track) => (track.log?.hasAborted ? skipped(track) : 0),
    label: () => 'aborted records not counted',
    text: (count) =>
      `The last ${counted(count, 'offset')} ${count === 1 ? 'holds' : 'hold'} only aborted records and transaction markers, which a read_committed consumer skips.`,
  },
  {
    kind: 'markers',
    count: ({ committed = 0, lag, log }) => (log && lag && committed >= log.uncheckedFrom ? lag : 0),
    label: () => 'may be markers',
    text: (count) =>
      `A lag of ${formatCount(count)} may be only transaction markers. Telling needs the brokers, and an ACL for Read on the topic.`,
  },
];

/** Spares a refresh of many partitions the look at each explanation. It must hold for none that any applies to. */
function isPlain({ committed, lag, log, rewind, fault, isStalled }: PartitionTrack): boolean {
  if (!log || committed === undefined || rewind || fault || isStalled) return false;
  const isWhole = lag === log.end - committed && log.stable === log.end;
  return isWhole && committed >= log.expiringBefore && committed < log.uncheckedFrom;
}

const MAX_NAMED = 3;

export function placesOf(tracks: readonly PartitionTrack[]): string {
  const names = tracks.slice(0, MAX_NAMED).map(({ topic, partition }) => `${topic}-${partition}`);
  return names.join(', ') + (tracks.length > MAX_NAMED ? ` and ${tracks.length - MAX_NAMED} more` : '');
}

export function partitionNotes(tracks: readonly PartitionTrack[], at: number): Note[] {
  const odd = tracks.filter((track) => !isPlain(track));
  if (odd.length === 0) return [];
  const noteOn = (some: PartitionTrack[], kind: NoteKind, label: string, text: string): Note[] =>
    some.length === 0 ? [] : [{ kind, label, text: tracks.length > 1 ? `${placesOf(some)}: ${text}` : text }];

  const [stalled, unread] = [odd.filter(({ isStalled }) => isStalled), odd.filter(({ fault }) => fault)];
  const waitedMs = stalled.reduce((longest, { waitingSince = at }) => Math.max(longest, at - waitingSince), 0);
  return [
    ...noteOn(stalled, 'stalled', 'stalled', `Records are waiting, with no commit for ${formatSpan(waitedMs)}.`),
    ...noteOn(unread, 'unreadable', 'cannot be read', `${unread[0]?.fault?.message} ${unread[0]?.fault?.remedy}`),
    ...EXPLANATIONS.flatMap((each) => {
      const some = odd.filter((track) => each.count(track) > 0);
      const count = some.reduce((sum, track) => sum + each.count(track), 0);
      return count > 0 ? noteOn(some, each.kind, each.label(count), each.text(count)) : [];
    }),
  ];
}

export const abandonedNote = (topic: string, behind: number | null): Note => ({
  kind: 'abandoned',
  label: 'abandoned topic',
  text: `No member subscribes to ${topic} any more. Its old offsets${behind ? `, ${formatCount(behind)} behind,` : ''} are left out of the group's lag and status.`,
});

export const compactedNotes = (topic: string, log: TopicLog | undefined, lag: number | null): Note[] =>
  log?.isCompacted && lag
    ? [
        {
          kind: 'compacted',
          label: 'at most: compacted',
          text: `${topic} is compacted, so fewer records may be waiting.`,
        },
      ]
    : [];

export function idleNotes(members: readonly Member[]): Note[] {
  const sizeOf = ({ assignment }: Member): number => assignment.reduce((sum, each) => sum + each.partitions.length, 0);
  const idle = members.filter((member) => sizeOf(member) === 0).length;
  const partitions = members.reduce((sum, member) => sum + sizeOf(member), 0);
  if (idle === 0 || partitions === 0) return [];
  const cause =
    members.length > partitions
      ? `${counted(members.length, 'member')} share ${counted(partitions, 'partition')}, so more members cannot help.`
      : 'The assignor shares out each topic by itself; the cooperative-sticky one would use every member.';
  const text = `${counted(idle, 'member')} ${idle === 1 ? 'has' : 'have'} no partition. ${cause}`;
  return [{ kind: 'idle-members', label: counted(idle, 'idle member'), text }];
}
