// A handler's P99 over a window, from a saved query or from Spring's listener timer.
import { formatMs } from '../budget/format';
import { MAX_SETTING } from '../budget/input';
import { Stop } from '../budget/latency/dialogue';
import { histogramOf } from '../budget/latency/metrics';
import type { FetchedLatency, Metered } from '../budget/metered';
import { printable } from '../lag/connection/quote';
import { unusable } from '../lag/failure';
import { counted } from '../lag/words';
import { is } from '../text/promql';
import { type Prometheus, type Series, valueOf } from './client';
import { savedQuery, type Timer, TIMER, timersOf } from './timers';

type Found = Omit<FetchedLatency, 'date' | 'window'>;
type Ask = (query: string) => Promise<Series[]>;

const SAVE_QUERY = 'Save a query for it under prometheus.queries in pollwise.yaml.';
const PUBLISH = 'Set management.metrics.distribution.percentiles-histogram.spring.kafka.listener to true.';
const SOURCE = "Spring's listener timer";
/** Series that differ in these are of different services or environments. */
const PLACES = ['cluster', 'namespace', 'job'];

/** Why there is nothing to ask Prometheus for, if so. */
export function whyUnmeasurable(consumer: Metered): string | undefined {
  if (consumer.query !== null) return undefined;
  if (!consumer.timer) return `It has no Spring listener timer that Pollwise knows. ${SAVE_QUERY}`;
  if (consumer.timer.timesBatch) return `Its timer times a whole batch, and not a record. ${SAVE_QUERY}`;
  return timersOf(consumer).length > 0 ? undefined : `Its timer cannot be told from other listeners'. ${SAVE_QUERY}`;
}

async function fromQuery(ask: Ask, query: string, window: string): Promise<Found> {
  const filled = savedQuery(query, window);
  if (filled === query)
    throw unusable('The saved query does not use the window.', 'Write $window as its range, as in [$window].');
  const all = await ask(filled);
  if (all.length === 0)
    throw unusable(`The saved query gives no result for the last ${window}.`, 'Check its names and labels.');
  const values = all.map(valueOf).filter((value) => !Number.isNaN(value));
  if (values.length === 0) {
    const message = `The saved query gives NaN, as it does where no record was handled in the last ${window}.`;
    throw unusable(message, 'Try a longer window.');
  }
  const seconds = values.reduce((most, value) => Math.max(most, value));
  if (seconds <= 0 || seconds * 1000 > MAX_SETTING)
    throw unusable(`The saved query gives ${seconds}, which is no record's time.`, 'It must give seconds.');
  const remarks = values.length > 1 ? [`The query gives ${values.length} series, and this is the highest.`] : [];
  return { p99Ms: seconds * 1000, source: 'the saved query', remarks, histogram: null };
}

/** A mix of two services, or of two listeners, would be nobody's P99. */
function assertOneListener(counts: Series[]): void {
  const distinct = (valueIn: (labels: Series['labels']) => string | undefined): string[] =>
    [...new Set(counts.map(({ labels }) => printable(valueIn(labels) ?? '')))].sort();
  const listed = (values: string[]): string => values.slice(0, 5).join(', ');
  for (const label of PLACES) {
    const values = distinct((labels) => labels[label]);
    if (values.length < 2) continue;
    const remedy = 'Choose one under prometheus.labels or prometheus.selectors in pollwise.yaml.';
    throw unusable(`Its timer is found under more than one ${label}: ${listed(values)}.`, remedy);
  }
  const containers = distinct(({ name }) => name?.replace(/-\d+$/, ''));
  if (containers.length > 1)
    throw unusable(`Its service has timers of several listeners: ${listed(containers)}.`, 'Give the listener an id.');
}

function fromBuckets(found: Series[], sum: number | undefined, count: number): Found {
  const buckets = new Map<number, number>();
  for (const series of found) {
    // Prometheus 3 respells le="1" as le="1.0", so a window may hold both.
    const bound = Number(series.labels.le?.replace('Inf', 'Infinity'));
    buckets.set(bound, (buckets.get(bound) ?? 0) + valueOf(series));
  }
  // Each bucket's increase is extrapolated by itself, so one may come out below the one before.
  let below = 0;
  for (const [bound, value] of [...buckets].sort(([a], [b]) => a - b))
    buckets.set(bound, (below = Math.max(below, value)));
  const histogram = histogramOf([{ labels: [], buckets, quantiles: new Map(), sum, count }], 1000);
  const { p99 } = histogram;
  if (!p99) throw unusable('Its histogram has no buckets that tell a P99.', PUBLISH);
  const records = counted(Math.max(1, Math.round(count)), 'record');
  const remarks = [
    p99.sense === 'above' && `The P99 is above the highest bucket, so ${formatMs(p99.ms)} is only its least.`,
    count < 100 && `With only ${records}, the P99 is about the slowest one.`,
  ].filter((remark) => remark !== false);
  return { p99Ms: p99.ms, source: `${SOURCE}, ${records}`, remarks, histogram };
}

/** Undefined where Prometheus has no such timer. */
async function fromTimer(ask: Ask, timer: Timer, window: string): Promise<Found | undefined> {
  const counts = await ask(`sum by (${PLACES.join(', ')}, name) (${timer('increase', '_count', window)})`);
  if (counts.length === 0) return undefined;
  assertOneListener(counts);
  const count = counts.reduce((sum, series) => sum + valueOf(series), 0);
  if (!(count > 0)) throw unusable(`It handled no record in the last ${window}.`, 'Try a longer window.');

  const [buckets, [sum]] = await Promise.all([
    ask(`sum by (le) (${timer('increase', '_bucket', window)})`),
    ask(`sum(${timer('increase', '_sum', window)})`),
  ]);
  if (buckets.length > 0) return fromBuckets(buckets, sum && valueOf(sum), count);
  const [highest] = await ask(`max(${timer('max_over_time', '', window, is('quantile', '0.99'))})`);
  if (!highest || !(valueOf(highest) > 0)) {
    const mean = sum ? `, only a mean of ${formatMs((1000 * valueOf(sum)) / count)}` : '';
    throw unusable(`Its timer is a summary with no P99${mean}.`, PUBLISH);
  }
  const remarks = ['Summaries cannot be added up, so this is the highest P99 that any instance had at any time.'];
  return { p99Ms: 1000 * valueOf(highest), source: SOURCE, remarks, histogram: null };
}

async function find(ask: Ask, consumer: Metered, window: string): Promise<Found> {
  if (consumer.query !== null) return fromQuery(ask, consumer.query, window);
  for (const timer of timersOf(consumer)) {
    const found = await fromTimer(ask, timer, window);
    if (found) return found;
  }
  const others = await ask(`count(${TIMER}_count)`);
  throw others.length > 0
    ? unusable(
        `Prometheus has listener timers, but none in the last ${window} is known to be this listener's.`,
        'Give it an id, set spring.kafka.listener.observation-enabled, or name its service under prometheus.selectors in pollwise.yaml.',
      )
    : unusable(
        `Prometheus has no ${TIMER} for it in the last ${window}.`,
        'Check that the service has micrometer-registry-prometheus, and is scraped.',
      );
}

/** Throws a `Failure` that names the cause. */
export async function fetchLatency(prometheus: Prometheus, consumer: Metered, window: string): Promise<FetchedLatency> {
  const obstacle = whyUnmeasurable(consumer);
  if (obstacle) throw unusable(obstacle, '');
  // One time for every query, so that buckets and counts agree.
  const at = await prometheus.now();
  const found = await find((query) => prometheus.query(query, at), consumer, window).catch((error: unknown) => {
    throw error instanceof Stop ? unusable(error.message, PUBLISH) : error;
  });
  const p99Ms = Math.max(0.001, Number(found.p99Ms.toPrecision(3)));
  return { ...found, p99Ms, date: new Date(at).toISOString().slice(0, 10), window };
}
