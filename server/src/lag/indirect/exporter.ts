// Finds the one exporter to read: two clusters' offsets must never be mixed.
import { type Prometheus, valueOf } from '../../prometheus/client';
import { CLUSTER_LABELS, type Exporter, EXPORTERS } from '../../prometheus/exporters';
import type { Labels } from '../../prometheus/settings';
import { allOf, selector } from '../../text/promql';
import { printable } from '../connection/quote';
import { Failure, type Fault } from '../failure';

export interface FoundExporter extends Exporter {
  /** The matchers that leave its series alone. */
  scope: string[];
  /** How many `lag` series it has. */
  size: number;
  /** That there are others. */
  warnings: Fault[];
}

const TELLING = [...CLUSTER_LABELS, 'instance'];
const CHOOSE = 'To choose another, give its labels in exporterLabels, or with --label.';

/** `having` gives more matchers, and `window` lets the series be that old. */
export async function findExporter(
  prometheus: Prometheus,
  given: Labels | undefined,
  { having = () => [], window }: { having?: (exporter: Exporter) => string[]; window?: string } = {},
): Promise<FoundExporter | undefined> {
  const search = async (
    exporter: Exporter,
    age?: string,
  ): Promise<{ exporter: Exporter; labels: Labels; size: number }[]> => {
    const lag = selector(exporter.lag, [...allOf(given), ...having(exporter)]);
    const series = age ? `last_over_time(${lag}[${age}])` : lag;
    const counts = await prometheus.query(`count by (${(age ? CLUSTER_LABELS : TELLING).join(', ')}) (${series})`);
    return counts
      .map((count) => ({ exporter, labels: count.labels, size: valueOf(count) }))
      .sort((a, b) => (JSON.stringify(a.labels) < JSON.stringify(b.labels) ? -1 : 1));
  };
  const searchAll = async (age?: string): ReturnType<typeof search> =>
    (await Promise.all(EXPORTERS.map((exporter) => search(exporter, age)))).flat();
  let all = await searchAll();
  if (all.length === 0 && window) all = await searchAll(window);
  const [first] = all;
  if (!first) return undefined;

  // As few labels as will do: an instance's name changes when its pod restarts, and its history would be lost.
  const pinned: Labels = {};
  let rivals = all.filter(({ exporter }) => exporter === first.exporter);
  for (const label of TELLING) {
    const same = rivals.filter(({ labels }) => labels[label] === first.labels[label]);
    if (same.length < rivals.length) pinned[label] = first.labels[label] ?? '';
    rivals = same;
  }
  const nameOf = ({ exporter, labels }: typeof first): string => printable(selector(exporter.name, allOf(labels)));
  const others = all.slice(1, 4).map(nameOf).join(', ') + (all.length > 4 ? ` and ${all.length - 4} more` : '');
  const message = `These figures are from ${nameOf(first)}. Prometheus also has ${others}.`;
  return {
    ...first.exporter,
    scope: allOf({ ...given, ...pinned }),
    size: first.size,
    warnings: all.length > 1 ? [{ step: 'exporter', message, remedy: CHOOSE }] : [],
  };
}

export function noExporter(what: string, given: Labels | undefined): Failure {
  const labels = allOf(given).length > 0 ? ` with the labels ${printable(allOf(given).join(', '))}` : '';
  return new Failure({
    step: 'exporter',
    message: `Prometheus has no lag of ${what}${labels}.`,
    remedy: `Check that it scrapes one of ${EXPORTERS.map(({ name }) => name).join(', ')}, with metrics for each partition.`,
  });
}
