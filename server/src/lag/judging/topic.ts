import { ErrorCode, faultOfCode } from '../kafka/errors';
import type { TopicLog } from '../snapshot';
import type { Note, PartitionView, TopicView } from '../view';
import { abandonedNote, compactedNotes, partitionNotes } from './notes';
import { type Moment, PartitionTrack } from './partition';
import { lagOfAll, staleSinceOf, Total } from './total';
import { type Hot, laggard, type TopicTraffic } from './traffic';

/** One group's progress on one topic. */
export class TopicTrack {
  /** In order. */
  readonly tracks: PartitionTrack[] = [];
  /** The commits of the refresh in hand. */
  offsets: readonly (number | undefined)[] | undefined;
  /** The group has commits for it, but its members no longer subscribe to it. */
  isAbandoned = false;
  traffic: TopicTraffic | undefined;
  #log: TopicLog | undefined;
  readonly #total = new Total();

  constructor(readonly topic: string) {}

  /** Makes `tracks` those that are committed on, owned or hold records, which they nearly always are already. */
  cover(log: TopicLog | undefined, owners: readonly unknown[] = [], keepsAll: boolean): void {
    const { tracks, offsets = [] } = this;
    const logs = log?.partitions ?? [];
    const size = Math.max(logs.length, offsets.length, owners.length, (tracks.at(-1)?.partition ?? -1) + 1);
    for (let partition = 0, index = 0; partition < size; partition++) {
      const isTracked = tracks[index]?.partition === partition;
      const own = logs[partition];
      const isWanted =
        offsets[partition] !== undefined ||
        owners[partition] !== undefined ||
        (keepsAll && isTracked) ||
        (!!own && own.end > own.start);
      if (isWanted && !isTracked) tracks.splice(index, 0, new PartitionTrack(this.topic, partition));
      if (isTracked && !isWanted) tracks.splice(index, 1);
      if (isWanted) index++;
    }
  }

  observe(log: TopicLog | undefined, moment: Moment): void {
    this.#log = log;
    for (const track of this.tracks) {
      const committed = this.offsets?.[track.partition];
      const own = log?.partitions[track.partition];
      if (own && !own.fault) track.observe(committed, own, moment);
      else track.fail(own?.fault ?? log?.fault ?? faultOfCode(ErrorCode.unknownTopic), committed, moment);
    }
    // The tracks have them now. Kept, they would burden the garbage collector.
    this.offsets = undefined;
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
      start: track.log && !track.log.isStartUnknown ? track.log.start : null,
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
}
