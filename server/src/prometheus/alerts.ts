// Prometheus rules, with each consumer's own numbers.
import { stringify } from 'yaml';
import { allowanceMs } from '../budget/budget';
import { formatMs, plural } from '../budget/format';
import type { Metered } from '../budget/metered';
import type { Plan } from '../budget/plan';
import { groupBy } from '../text/group';
import { allOf, anyOf, is, matches, selector, span } from '../text/promql';
import { CLUSTER_LABELS, type Exporter, EXPORTERS } from './exporters';
import { clientMetric, LAST_POLL, REBALANCES, savedQuery, type Timer, timersOf } from './timers';

export interface Watched {
  metered: Metered;
  plan: Pick<Plan, 'model' | 'records' | 'deadlineMs' | 'safetyFactor' | 'fixedMs'>;
}

interface Alert {
  alert: string;
  /** Any of them fires it. */
  when: string[];
  forMs?: number;
  severity?: 'critical';
  handler?: string;
  summary: string;
}

const MINUTE = 60_000;
const LAG = 'pollwise:consumer_lag:sum';
const BY_CLUSTER = CLUSTER_LABELS.join(', ');
/** Without a batch size, a lag of a few hundred is still how a busy group looks. */
const USUAL_BATCH = 500;

/** With a safety factor of 1, an alert must still come before the limit. */
const shareOf = ({ plan }: Watched): number => 1 / Math.max(plan.safetyFactor, 1.25);

const seconds = (ms: number): number => Number((ms / 1000).toPrecision(4));

const either = (expressions: readonly string[]): string => expressions.join('\nor ');

/** Labels and annotations are templates. */
const asText = (text: string): string => text.replaceAll('{', '{{ "{" }}');

/** The P99 where there is one, and else the mean, which is all that Spring publishes by default. */
const recentTime = (timer: Timer): string[] => [
  `histogram_quantile(0.99, sum by (${BY_CLUSTER}, le) (${timer('rate', '_bucket', '5m')}))`,
  `max by (${BY_CLUSTER}) (${timer('last_over_time', '', '5m', is('quantile', '0.99'))})`,
  `sum by (${BY_CLUSTER}) (${timer('rate', '_sum', '5m')}) / sum by (${BY_CLUSTER}) (${timer('rate', '_count', '5m')})`,
];

function latencyAlert(watched: Watched): Alert[] {
  const { metered, plan } = watched;
  const { records, deadlineMs, fixedMs } = plan;
  const timesBatch = metered.query === null && metered.timer?.timesBatch;
  if (deadlineMs === null || (records === null && !timesBatch)) return [];
  const limitMs = timesBatch ? deadlineMs : allowanceMs({ records: records ?? 1, deadlineMs, fixedMs });
  if (limitMs === 0) return [];
  const nearMs = limitMs * shareOf(watched);
  // On a line of its own, the bracket is safe from a comment that ends the query.
  const times =
    metered.query === null ? timersOf(metered).flatMap(recentTime) : [`(${savedQuery(metered.query, '5m').trim()}\n)`];
  const unit = timesBatch ? 'a batch' : 'a record';
  const effect = timesBatch ? 'it outlasts' : `${plural(records ?? 1, 'record')} would outlast`;
  return [
    {
      alert: 'KafkaConsumerLatencyNearLimit',
      when: times.map((time) => `${time} > ${seconds(nearMs)}`),
      forMs: 2 * MINUTE,
      handler: metered.name,
      summary: `${metered.name} takes over ${formatMs(nearMs)} ${unit}. Above ${formatMs(limitMs)}, ${effect} ${plan.model.deadlineName} (${formatMs(deadlineMs)}).`,
    },
  ];
}

function pollAlert(watched: Watched): Alert[] {
  const { metered, plan } = watched;
  const lastPoll = clientMetric(LAST_POLL, metered);
  if (!lastPoll || plan.deadlineMs === null) return [];
  const nearMs = plan.deadlineMs * shareOf(watched);
  return [
    {
      alert: 'KafkaConsumerPollOverdue',
      when: [`${lastPoll} > ${seconds(nearMs)}`],
      severity: 'critical',
      summary: `A consumer has not polled for over ${formatMs(nearMs)}. At ${formatMs(plan.deadlineMs)} it leaves its group.`,
    },
  ];
}

const ofGroup = ({ labels }: Exporter, metric: string, groupId: string, { metered }: Watched): string =>
  selector(metric, [is(labels.group, groupId), ...allOf(metered.exporterLabels)]);

/** A deploy rebalances many times and is done. Evictions come once a batch, and go on: so it must outlast its window. */
function rebalanceAlert(groupId: string, slowest: Watched, all: readonly Watched[]): Alert[] {
  if (slowest.plan.deadlineMs === null) return [];
  const windowMs = Math.max(4 * slowest.plan.deadlineMs, 20 * MINUTE);
  const window = span(windowMs);
  const counters = new Set(all.flatMap(({ metered }) => clientMetric(REBALANCES, metered) ?? []));
  const changes =
    counters.size > 0
      ? [...counters].map((counter) => `increase(${counter}[${window}])`)
      : EXPORTERS.flatMap((each) =>
          each.members ? `changes(${ofGroup(each, each.members, groupId, slowest)}[${window}])` : [],
        );
  return [
    {
      alert: 'KafkaConsumerRebalancingRepeatedly',
      when: changes.map((change) => `max by (${BY_CLUSTER}) (${change}) > 0`),
      forMs: 2 * windowMs,
      summary: `The group ${groupId} has rebalanced at least every ${window} for ${span(2 * windowMs)}, as it does when members are evicted.`,
    },
  ];
}

function lagOf(groupId: string, watched: Watched): string {
  const sums = EXPORTERS.map((each) => {
    const [{ topic, partition }, lag] = [each.labels, ofGroup(each, each.lag, groupId, watched)];
    // Replicas of an exporter each report the partition.
    return `sum by (${BY_CLUSTER}) (max by (${BY_CLUSTER}, ${topic}, ${partition}) (${lag} >= 0))`;
  });
  return either(sums);
}

/** Lag is a sawtooth as tall as a batch, so it is judged at its troughs. */
function lagAlert(groupId: string, { plan }: Watched): Alert {
  const windowMs = Math.min(Math.max(plan.deadlineMs ?? 0, 5 * MINUTE), 30 * MINUTE);
  const [window, lag] = [span(windowMs), selector(LAG, [is('group', groupId)])];
  const least = 2 * ((plan.model.records === 'batch' ? plan.records : null) ?? USUAL_BATCH);
  const trough = `min_over_time(${lag}[${window}])`;
  const rises = `${trough} > min_over_time(${lag}[${window}] offset ${window})`;
  return {
    alert: 'KafkaConsumerLagGrowing',
    when: [`${trough} > ${least}\nand ${rises}\nand ${lag} > ${lag} offset ${window}`],
    forMs: 2 * windowMs,
    summary: `The lag of ${groupId} is above ${plural(least, 'record')}, and has grown for ${span(2 * windowMs)}.`,
  };
}

function setAsideAlert(groupId: string, slowest: Watched, all: readonly Watched[]): Alert {
  const names = anyOf([...new Set([groupId, ...all.flatMap(({ metered }) => metered.topics)])]);
  const pattern = [
    `${names}([-._]${anyOf([groupId])})?[-._](?i:dlt|dlq|dead[-._]?letters?|spill(over)?)`,
    String.raw`error\.${names}\.${anyOf([groupId])}`,
    ...new Set(all.flatMap(({ metered }) => metered.setAside.map((topic) => anyOf([topic])))),
  ].join('|');
  return {
    alert: 'KafkaConsumerSettingRecordsAside',
    when: EXPORTERS.map(({ end, labels: { topic, partition } }) => {
      const ends = selector(end, [matches(topic, pattern), ...allOf(slowest.metered.exporterLabels)]);
      return `sum by (${BY_CLUSTER}, ${topic}) (max by (${BY_CLUSTER}, ${topic}, ${partition}) (delta(${ends}[10m]))) > 0`;
    }),
    summary: `Records have reached a dead-letter or spill topic of ${groupId} in the last 10m.`,
  };
}

function rulesOf(groupId: string, all: readonly Watched[]): object[] {
  const slowestFirst = all.toSorted((a, b) => (b.plan.deadlineMs ?? 0) - (a.plan.deadlineMs ?? 0));
  const [slowest] = slowestFirst;
  if (!slowest) return [];
  // Handlers whose clients or timers cannot be told apart get the limit of the most patient.
  const firstOfEach = (keyOf: (metered: Metered) => string | null): Watched[] =>
    [...groupBy(slowestFirst, ({ metered }) => keyOf(metered)).values()].flatMap(([first]) => first ?? []);
  const polls = firstOfEach(({ clientIds }) => clientIds).filter(({ metered }) => metered.clientIds !== null);
  const alerts = [
    ...firstOfEach(({ name }) => name).flatMap(latencyAlert),
    ...polls.flatMap((each) =>
      pollAlert(each).map((alert) => ({ ...alert, handler: polls.length > 1 ? each.metered.name : undefined })),
    ),
    ...rebalanceAlert(groupId, slowest, all),
    lagAlert(groupId, slowest),
    setAsideAlert(groupId, slowest, all),
  ];
  return [
    { record: LAG, expr: lagOf(groupId, slowest), labels: { group: groupId } },
    ...alerts
      .filter(({ when }) => when.length > 0)
      .map(({ alert, when, forMs, severity = 'warning', handler, summary }) => ({
        alert,
        expr: either(when),
        for: forMs && span(forMs),
        labels: { severity, group: asText(groupId), handler: handler && asText(handler) },
        annotations: { summary: asText(summary) },
      })),
  ];
}

/** The text of a rule file. A consumer whose group is not known is left out. */
export function alertRules(consumers: readonly Watched[]): string {
  const byGroup = groupBy(consumers, ({ metered }) => metered.groupId || undefined);
  const groups = [...byGroup].map(([groupId, all]) => ({ name: `pollwise ${groupId}`, rules: rulesOf(groupId, all) }));
  const heading = '# Written by `pollwise alerts`. Run it again when a batch size or a deadline changes.\n';
  return heading + stringify({ groups }, { lineWidth: 0, compat: 'yaml-1.1', aliasDuplicateObjects: false });
}
