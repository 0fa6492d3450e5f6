// One group's lag over a window, from an exporter's metrics.
import { Prometheus } from '../../prometheus/client';
import type { PrometheusConnection } from '../../prometheus/settings';
import { is, selector, span } from '../../text/promql';
import { printable } from '../connection/quote';
import type { Past } from '../protocol';
import type { History } from '../view';
import { counted, formatSpan } from '../words';
import { findExporter, noExporter } from './exporter';

const POINTS = 720;
const MOST_EVENTS = 100;

export async function readPast(connection: PrometheusConnection, groupId: string, windowMs: number): Promise<Past> {
  const prometheus = new Prometheus(connection);
  const given = connection.settings.exporterLabels;
  const exporter = await findExporter(prometheus, given, {
    having: ({ labels }) => [is(labels.group, groupId)],
    window: span(windowMs),
  });
  if (!exporter) throw noExporter(`the group ${printable(groupId)} in the last ${formatSpan(windowMs)}`, given);

  const now = await prometheus.now();
  const skewMs = Date.now() - now;
  const stepMs = 1000 * Math.ceil(windowMs / POINTS / 1000);
  const range = { from: now - Math.floor(windowMs / stepMs) * stepMs, to: now, stepMs };
  const { labels, owner } = exporter;
  const ofGroup = (metric: string, ...more: string[]): string =>
    selector(metric, [is(labels.group, groupId), ...exporter.scope, ...more]);
  const memberCount = owner
    ? `count(count by (${owner.memberId}) (${ofGroup(exporter.lag, `${owner.memberId}!="unknown"`)})) or 0 * count(${ofGroup(exporter.lag)})`
    : `max(${ofGroup(exporter.members ?? '')})`;
  const [[lags], [members]] = await Promise.all([
    prometheus.range(`sum(max by (${labels.topic}, ${labels.partition}) (${ofGroup(exporter.lag)} >= 0))`, range),
    prometheus.range(memberCount, range),
  ]);

  const samples: History['samples'] = [];
  for (const [index, [at, lag]] of lags?.points.entries() ?? []) {
    const before = lags?.points[index - 1]?.[0] ?? at;
    if (at - before > stepMs) samples.push({ at: before + stepMs + skewMs, lag: null });
    samples.push({ at: at + skewMs, lag });
  }
  const events = (members?.points ?? []).flatMap(([at, count], index, all) => {
    const before = all[index - 1]?.[1] ?? count;
    return before === count ? [] : [{ at: at + skewMs, text: `From ${counted(before, 'member')} to ${count}` }];
  });
  const history = { samples, events: events.slice(-MOST_EVENTS) };
  return { history, until: now + skewMs, exporter: exporter.name, warnings: exporter.warnings };
}
