// Snapshots of a cluster, from what an exporter has told Prometheus.
import { Prometheus, type Range, type Series } from '../../prometheus/client';
import type { Labels, PrometheusConnection } from '../../prometheus/settings';
import { anyOf, matches, selector } from '../../text/promql';
import type { Fault } from '../failure';
import type { Feed } from '../feed';
import type { ClusterTrack } from '../judging/cluster';
import type { Snapshot, TopicLog } from '../snapshot';
import type { ClusterView } from '../view';
import { formatSpan } from '../words';
import { findExporter, type FoundExporter, noExporter } from './exporter';
import { addLog, MAX_PARTITION, ToldGroup, toldLog } from './told';

/** Long enough to show a stall or two evictions, so that the first view is already a judgement. */
const REPLAY_MS = 900_000;
/** A large cluster is replayed in fewer steps. */
const [MOST_STEPS, MOST_POINTS] = [60, 400_000];
/** Longer than this is more than a slow scrape. */
const GAP_MS = 150_000;
/** An exporter reads ends before commits, so a busy group's commit may lie a little past the end. */
const MOST_OVERSHOOT = 10_000;

type Samples = [labels: Labels, value: number][];
type Metrics<T> = Record<'ofGroups' | 'ends' | 'starts' | 'members', T>;

function byTime(all: Series[]): Map<number, Samples> {
  const found = new Map<number, Samples>();
  for (const { labels, points } of all) {
    for (const [at, value] of points) (found.get(at) ?? found.set(at, []).get(at))?.push([labels, value]);
  }
  return found;
}

function snapshotOf(
  exporter: FoundExporter,
  at: number,
  { ofGroups, ends, starts, members }: Metrics<Samples>,
): Snapshot {
  const { labels: names, owner } = exporter;
  const placeOf = (labels: Labels): { topic: string; partition: number } | undefined => {
    const [topic, partition] = [labels[names.topic], Number(labels[names.partition])];
    return topic && Number.isInteger(partition) && partition >= 0 && partition <= MAX_PARTITION
      ? { topic, partition }
      : undefined;
  };
  const keyOf = (labels: Labels): string => `${labels[names.topic]} ${labels[names.partition]}`;
  const firsts = new Map(starts.filter(([, value]) => value >= 0).map(([labels, value]) => [keyOf(labels), value]));
  const logs = new Map<string, TopicLog>();
  for (const [labels, end] of ends) {
    const place = placeOf(labels);
    if (place && end >= 0) addLog(logs, toldLog(place.topic, place.partition, end, firsts.get(keyOf(labels))));
  }
  for (const [topic, { partitions }] of logs) {
    for (let at = 0; at < partitions.length; at++) partitions[at] ??= toldLog(topic, at);
  }

  const groups = new Map<string, ToldGroup>();
  for (const [labels, value] of ofGroups) {
    const [groupId, place] = [labels[names.group], placeOf(labels)];
    if (groupId === undefined || !place) continue;
    const group = groups.get(groupId) ?? new ToldGroup(groupId);
    groups.set(groupId, group);
    const log = logs.get(place.topic)?.partitions[place.partition];
    const end = log && !log.fault ? log.end : NaN;
    const offset = exporter.committed ? value : end - value;
    if (offset >= 0)
      group.commit(place.topic, place.partition, offset > end && offset - end <= MOST_OVERSHOOT ? end : offset);
    const memberId = owner && labels[owner.memberId];
    if (owner && memberId && memberId !== 'unknown')
      group.join({ memberId, clientId: labels[owner.clientId] ?? '', host: labels[owner.host] ?? '' }, place);
  }
  const counts = new Map(members.map(([labels, count]) => [labels[names.group], count]));
  const readings = Array.from(groups.values(), (group) =>
    group.reading(owner ? undefined : (counts.get(group.groupId) ?? null)),
  );
  return { at, groups: readings, logs, warnings: [] };
}

export class ExporterFeed implements Feed {
  readonly remembers = true;
  readonly #prometheus: Prometheus;
  #exporter: FoundExporter | undefined;
  #last: { scrapedAt: number; skewMs: number; view: ClusterView } | undefined;

  constructor(private readonly connection: PrometheusConnection) {
    this.#prometheus = new Prometheus(connection);
  }

  async read(track: ClusterTrack, { only }: { only?: readonly string[] }): Promise<ClusterView> {
    // After a failure, it finds its exporter and its past again.
    const [known, last] = [this.#exporter, this.#last];
    this.#exporter = this.#last = undefined;
    const labels = this.connection.settings.exporterLabels;
    const exporter = known ?? (await findExporter(this.#prometheus, labels));
    const [newest] = exporter
      ? await this.#prometheus.query(`max(timestamp(${selector(exporter.lag, exporter.scope)}))`)
      : [];
    const [now, seconds] = newest?.points[0] ?? [];
    if (!exporter || now === undefined || seconds === undefined) throw noExporter('any group', labels);

    // Between two scrapes nothing is learnt, and a rate would seem to fall.
    const scrapedAt = Math.round(seconds * 1000);
    const follows = last !== undefined && scrapedAt >= last.scrapedAt && scrapedAt - last.scrapedAt < GAP_MS;
    const skewMs = follows ? last.skewMs : Date.now() - now;
    let view = last?.view;
    if (!view || scrapedAt !== last?.scrapedAt) {
      const steps = follows ? 0 : Math.min(MOST_STEPS, Math.floor(MOST_POINTS / exporter.size));
      const stepMs = 1000 * Math.ceil(REPLAY_MS / 1000 / Math.max(1, steps));
      const range = { from: scrapedAt - steps * stepMs, to: scrapedAt, stepMs };
      const snapshots = await this.#snapshots(exporter, range, skewMs, only);
      if (!follows) track.restart();
      for (const [index, snapshot] of snapshots.entries()) {
        if (snapshot.at - (snapshots[index - 1]?.at ?? Infinity) > stepMs + GAP_MS) track.interrupt(snapshot.at - 1);
        view = track.observe(snapshot);
      }
    }
    if (!view) throw noExporter('any group', labels);
    [this.#exporter, this.#last] = [exporter, { scrapedAt, skewMs, view }];
    const old: Fault = {
      step: 'exporter',
      message: `The exporter was last scraped ${formatSpan(now - scrapedAt)} ago.`,
      remedy: 'These figures are that old.',
    };
    return { ...view, at: Date.now(), warnings: [...exporter.warnings, ...(now - scrapedAt > GAP_MS ? [old] : [])] };
  }

  close(): void {
    this.#prometheus.close();
  }

  /** In order, and by this computer's clock. */
  async #snapshots(
    exporter: FoundExporter,
    range: Range,
    skewMs: number,
    only?: readonly string[],
  ): Promise<Snapshot[]> {
    const { group, topic, partition } = exporter.labels;
    const chosen = only ? [matches(group, anyOf(only))] : [];
    const read = async (
      metric: string | undefined,
      by: string[],
      more: string[] = [],
    ): Promise<Map<number, Samples>> => {
      const query = `max by (${by.join(', ')}) (${selector(metric ?? '', [...exporter.scope, ...more])})`;
      return byTime(metric === undefined ? [] : await this.#prometheus.range(query, range));
    };
    const owner = exporter.owner ? Object.values(exporter.owner) : [];
    const [[scrapes], ofGroups, ends, starts, members] = await Promise.all([
      this.#prometheus.range(`max(timestamp(${selector(exporter.end, exporter.scope)}))`, range),
      read(exporter.committed ?? exporter.lag, [group, topic, partition, ...owner], chosen),
      read(exporter.end, [topic, partition]),
      read(exporter.start, [topic, partition]),
      read(exporter.members, [group], chosen),
    ]);
    // Each scrape counts once, and at its own time: at a step's, rates would be off.
    const steps = new Map(scrapes?.points.map(([at, seconds]) => [Math.round(seconds * 1000), at]));
    if (steps.size === 0) steps.set(range.to, range.to);
    return Array.from(steps, ([scrapedAt, at]) =>
      snapshotOf(exporter, scrapedAt + skewMs, {
        ofGroups: ofGroups.get(at) ?? [],
        ends: ends.get(at) ?? [],
        starts: starts.get(at) ?? [],
        members: members.get(at) ?? [],
      }),
    );
  }
}
