import { ErrorCode, faultOfCode } from '../kafka/errors';
import type { TopicLog } from '../snapshot';
import type { Note, PartitionView, TopicView } from '../view';
import { abandonedNote, compactedNotes, partitionNotes } from './notes';
import { type Moment, PartitionTrack } from './partition';
import { lagOfAll, staleSinceOf, Total } from './total';
import { type Hot, laggard, type TopicTraffic } from './traffic';

/** One group's progress on one topic. */
export class TopicTrack {
  /** In order: those that the group has committed on or is assigned. */
  tracks: PartitionTrack[] = [];
  /** The group has commits for it, but its members no longer subscribe to it. */
  isAbandoned = false;
  traffic: TopicTraffic | undefined;
  #log: TopicLog | undefined;
  readonly #total = new Total();

  constructor(readonly topic: string) {}

  observe(
    offsets: readonly (number | undefined)[],
    assigned: readonly number[],
    log: TopicLog | undefined,
    moment: Moment,
  ): void {
    this.#log = log;
    this.#cover(offsets, assigned);
    for (const track of this.tracks) {
      const [committed, own] = [offsets[track.partition], log?.partitions[track.partition]];
      if (own && !own.fault) track.observe(committed, own, moment);
      else track.fail(own?.fault ?? log?.fault ?? faultOfCode(ErrorCode.unknownTopic), committed, moment);
    }
    this.#total.observe(this.tracks, moment.at);
  }

  /** Those about the topic as a whole. */
  get notes(): Note[] {
    if (this.isAbandoned) return [abandonedNote(this.topic, lagOfAll(this.tracks))];
    const hot = this.#hot;
    const compacted = compactedNotes(this.topic, this.#log, this.#log?.isCompacted ? lagOfAll(this.tracks) : 0);
    return hot ? [hot.note, ...compacted] : compacted;
  }

  view(at: number): TopicView {
    const { topic, tracks, isAbandoned } = this;
    const hot = this.#hot;
    const notesOf = (track: PartitionTrack): Note[] =>
      isAbandoned
        ? [abandonedNote(topic, track.lag)]
        : [
            ...partitionNotes([track], at),
            ...(hot?.partition === track.partition ? [hot.note] : []),
            ...compactedNotes(topic, this.#log, track.lag),
          ];
    const partitions = tracks.map((track): PartitionView => ({
      topic,
      partition: track.partition,
      committed: track.committed ?? null,
      start: track.log?.start ?? null,
      end: track.log?.end ?? null,
      lag: isAbandoned ? null : track.lag,
      trend: isAbandoned ? null : track.trend,
      member: track.owner,
      notes: notesOf(track),
      staleSince: track.staleSince,
    }));
    return {
      topic,
      lag: isAbandoned ? null : lagOfAll(tracks),
      trend: isAbandoned ? null : this.#total.trend,
      notes: [...(isAbandoned ? [] : partitionNotes(tracks, at)), ...this.notes],
      staleSince: staleSinceOf(tracks),
      partitions,
    };
  }

  get #hot(): Hot | undefined {
    return this.traffic?.hot ?? laggard(this.tracks);
  }

  /** Makes `tracks` those that are wanted. It nearly always is already. */
  #cover(offsets: readonly (number | undefined)[], assigned: readonly number[]): void {
    const { tracks } = this;
    const committed = offsets.reduce<number>((count) => count + 1, 0);
    const isCommitted = ({ partition }: PartitionTrack): boolean => offsets[partition] !== undefined;
    const addsNone = assigned.every((partition) => offsets[partition] !== undefined);
    if (addsNone && tracks.length === committed && tracks.every(isCommitted)) return;
    const partitions = [...new Set([...offsets.flatMap((_, partition) => partition), ...assigned])].sort(
      (a, b) => a - b,
    );
    const known = new Map(tracks.map((track) => [track.partition, track]));
    this.tracks = partitions.map((partition) => known.get(partition) ?? new PartitionTrack(this.topic, partition));
  }
}
