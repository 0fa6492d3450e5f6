import type { Snapshot } from '../snapshot';
import type { Note } from '../view';
import { formatCount, formatRate } from '../words';
import type { PartitionTrack } from './partition';
import { Rate } from './rate';

/** A partition is hot at this many times the mean of the others, */
const HOT_RATIO = 4;
/** unless the figures are so small that chance would explain it. */
const [LEAST_RATE, LEAST_LAG] = [5, 100];

export interface Hot {
  partition: number;
  note: Note;
}

function outlierOf<T>(items: readonly T[], valueOf: (item: T) => number, least: number): [T, string] | undefined {
  let top: T | undefined;
  let highest = 0;
  let sum = 0;
  for (const item of items) {
    const value = valueOf(item);
    sum += value;
    if (value <= highest) continue;
    top = item;
    highest = value;
  }
  if (!top || items.length < 2 || highest < least) return undefined;
  if (highest < (HOT_RATIO * (sum - highest)) / (items.length - 1)) return undefined;
  return [top, `${Math.round((100 * highest) / sum)}%`];
}

/** What producers send to one topic. Every group that reads it shares this. */
export class TopicTraffic {
  readonly #rates: Rate[] = [];
  hot: Hot | undefined;

  observe(topic: string, { logs, at }: Snapshot): this {
    for (const { partition, end, fault } of logs.get(topic)?.partitions ?? []) {
      const rate = (this.#rates[partition] ??= new Rate());
      if (!fault) rate.add(end, at);
    }
    const [rate, share] = outlierOf(this.#rates, ({ perSecond }) => perSecond ?? 0, LEAST_RATE) ?? [];
    const partition = rate ? this.#rates.indexOf(rate) : -1;
    this.hot =
      rate && hotOn(topic, partition, `gets ${share} of the topic's records (${formatRate(rate.perSecond ?? 0)})`);
    return this;
  }
}

function hotOn(topic: string, partition: number, fact: string): Hot {
  const text = `${topic}-${partition} ${fact}. One member alone works on it, so more members cannot help: look at its keys and its member.`;
  return { partition, note: { kind: 'hot-partition', label: `hot partition ${partition}`, text } };
}

/** A partition with far more lag than the others, and more than a batch would explain. */
export function laggard(tracks: readonly PartitionTrack[]): Hot | undefined {
  const [track, share] = outlierOf(tracks, ({ lag }) => lag ?? 0, LEAST_LAG) ?? [];
  if (!track || (track.trough !== null && !track.isBehind && !track.isOverdue)) return undefined;
  if (tracks.filter(({ lag }) => lag !== null).length < 2) return undefined;
  return hotOn(track.topic, track.partition, `holds ${share} of the topic's lag (${formatCount(track.lag ?? 0)})`);
}
