// The short texts of rows and lenses. A sidebar is narrow, so what matters most comes first.
import type { Step } from '../../../server/src/lag/failure';
import type { Eviction, Figures, GroupSummary, Status, Trend } from '../../../server/src/lag/view';
import { counted, formatCount, formatRate, formatSpan, KIND_LABELS, TREND_ARROWS } from '../../../server/src/lag/words';

export const joined = (...parts: (string | false | null | undefined)[]): string => parts.filter(Boolean).join(' · ');

export const clockTime = (at: number): string => new Date(at).toLocaleTimeString();

export const STEP_LABELS: Record<Step, string> = {
  settings: 'Settings not usable',
  'name-lookup': 'Name not found',
  refused: 'Connection refused',
  timeout: 'No answer',
  tls: 'TLS failed',
  mechanism: 'Wrong SASL mechanism',
  credentials: 'Sign-in failed',
  'advertised-listener': 'Advertised listener unreachable',
  acl: 'Not authorised',
  exporter: 'Lag exporter',
  text: 'Not read',
  broker: 'Broker fault',
};

export const lagText = ({ lag, trend }: Pick<Figures, 'lag' | 'trend'>): string =>
  lag === null ? 'unknown' : `${formatCount(lag)}${trend ? ` ${TREND_ARROWS[trend]}` : ''}`;

export const staleText = ({ staleSince }: Pick<Figures, 'staleSince'>): string | undefined =>
  staleSince === undefined ? undefined : `stale ${formatSpan(Date.now() - staleSince)}`;

const noteLabels = ({ notes }: Figures): string[] => notes.map(({ label }) => label);

export const figuresText = (figures: Figures): string =>
  joined(figures.lag === null ? 'lag unknown' : lagText(figures), staleText(figures), ...noteLabels(figures));

export const readsOffsets = ({ kind }: GroupSummary): boolean => kind === 'classic' || kind === 'consumer';

export function statusText(group: GroupSummary): string {
  const status = group.eviction ? `evicted ${counted(group.eviction.times, 'time')}` : group.status;
  return group.staleSince === undefined ? status : `was ${status}`;
}

/** Lag and status, as a lens shows them. */
export function headline(group: GroupSummary): string {
  const kind = !readsOffsets(group) && KIND_LABELS[group.kind];
  const fault = group.fault && STEP_LABELS[group.fault.step];
  const status = group.status !== 'unknown' && statusText(group);
  if (group.lag === null) return joined(kind || fault || 'lag unknown', staleText(group), status);
  return joined(lagText(group), staleText(group), status, kind, fault);
}

export const catchUpText = ({ catchUpMs }: GroupSummary): string | undefined =>
  catchUpMs === null ? undefined : `${formatSpan(catchUpMs)} to catch up`;

export const groupText = (group: GroupSummary): string =>
  joined(headline(group), group.staleSince === undefined && catchUpText(group), ...noteLabels(group));

export const ratesText = ({ consumeRate, produceRate }: GroupSummary): string =>
  joined(
    consumeRate !== null && `consumed ${formatRate(consumeRate)}`,
    produceRate !== null && `produced ${formatRate(produceRate)}`,
  );

export const stateText = ({ state, members }: GroupSummary): string =>
  joined(state, members !== null && counted(members, 'member'));

export const rebalancesText = ({ rebalanceMs, stayMs }: Eviction): string =>
  joined(`about ${formatSpan(rebalanceMs)} each`, stayMs !== null && `${formatSpan(stayMs)} in the group at a time`);

/** `0–3, 7`. */
export function partitionRanges(partitions: number[]): string {
  const all = new Set(partitions);
  const firsts = [...all].filter((partition) => !all.has(partition - 1)).sort((a, b) => a - b);
  const ranges = firsts.map((first) => {
    let last = first;
    while (all.has(last + 1)) last++;
    return last === first ? `${first}` : `${first}–${last}`;
  });
  return ranges.join(', ');
}

const TROUBLES = new Set<Status>(['rebalancing repeatedly', 'stalled', 'falling behind', 'stopped', 'rewound']);
const twoDigits = (): Intl.NumberFormat =>
  new Intl.NumberFormat('en', { notation: 'compact', maximumSignificantDigits: 2 });

/** The total is rounded: a change to a cluster's row makes VS Code draw every row below it again. */
export function clusterText(groups: GroupSummary[]): string {
  const known = groups.filter(({ lag }) => lag !== null);
  const total = known.reduce((sum, { lag }) => sum + (lag ?? 0), 0);
  const troubled = groups.filter(({ status }) => TROUBLES.has(status)).length;
  const trend = totalTrend(known);
  return joined(
    known.length > 0 && `${total < 1000 ? total : twoDigits().format(total)}${trend ? ` ${TREND_ARROWS[trend]}` : ''}`,
    troubled > 0
      ? `${formatCount(troubled)} of ${counted(groups.length, 'group')} in trouble`
      : counted(groups.length, 'group'),
  );
}

/** Where groups move both ways, their rates decide. */
function totalTrend(groups: GroupSummary[]): Trend | null {
  const moving = groups.filter(({ trend }) => trend === 'rising' || trend === 'falling');
  const [first] = moving;
  if (!first) return groups.some(({ trend }) => trend) ? 'steady' : null;
  if (moving.every(({ trend }) => trend === first.trend)) return first.trend;
  const gain = moving.reduce((sum, group) => sum + (group.produceRate ?? 0) - (group.consumeRate ?? 0), 0);
  if (gain === 0) return 'steady';
  return gain > 0 ? 'rising' : 'falling';
}

/** A row's text for a screen reader, which would name the arrows and skip the dots. */
export const spoken = (text: string): string =>
  Object.entries(TREND_ARROWS)
    .reduce((words, [trend, arrow]) => words.replaceAll(arrow, trend), text)
    .replaceAll(' · ', ', ');
