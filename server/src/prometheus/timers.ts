// Which series are one consumer's. Spring's timer names a group only where observation is on.
import type { Metered } from '../budget/metered';
import { allOf, anyOf, is, literal, matches, selector } from '../text/promql';

export const TIMER = 'spring_kafka_listener_seconds';
export const LAST_POLL = 'kafka_consumer_last_poll_seconds_ago';
export const REBALANCES = 'kafka_consumer_coordinator_rebalance_total';

const NUMBERED = String.raw`org\.springframework\.kafka\.KafkaListenerEndpointContainer#\d+`;

/** Writes `over(timer[window])` for the timer with this suffix, and with any more matchers. */
export type Timer = (over: string, suffix: string, window: string, ...more: string[]) => string;

const scopeOf = ({ labels, selector: own }: Metered): string[] => allOf({ ...labels, ...own });

/** One of the Java client's metrics, for this consumer's clients. */
export function clientMetric(metric: string, consumer: Metered): string | undefined {
  // A selector may name the timer's container, which a client's metrics do not have.
  const scope = scopeOf(consumer).filter((matcher) => !matcher.startsWith('name='));
  return consumer.clientIds === null
    ? undefined
    : selector(metric, [matches('client_id', consumer.clientIds), ...scope]);
}

/** The ways to find its listener's timer, the surest first. */
export function timersOf(consumer: Metered): Timer[] {
  const { timer, groupId, topics, sharesGroup, selector: own } = consumer;
  if (!timer) return [];
  const having =
    (matchers: string[], beside?: string): Timer =>
    (over, suffix, window, ...more) => {
      const series = `${over}(${selector(TIMER + suffix, [...matchers, ...scopeOf(consumer), ...more])}[${window}])`;
      return beside ? `(${series} and on (job, instance, pod) last_over_time(${beside}[${window}]))` : series;
    };
  const timers: Timer[] = [];
  if (groupId !== null && (!sharesGroup || topics.length > 0)) {
    const topic = sharesGroup ? [matches('messaging_source_name', anyOf(topics))] : [];
    timers.push(having([is('messaging_kafka_consumer_group', groupId), ...topic]));
  }
  if (own?.name !== undefined) return [...timers, having([])];
  if (!timer.isDistinct) return timers;
  // Each of a container's threads has its number after the id.
  const container = [matches('name', String.raw`${timer.id === null ? NUMBERED : literal(timer.id)}-\d+`)];
  const client = clientMetric(LAST_POLL, consumer);
  if (client && !own) timers.push(having(container, client));
  // Every service numbers its listeners from 0, so a number alone could be another service's.
  if (own || timer.id !== null) timers.push(having(container));
  return timers;
}

/** A saved query, in which `$window` stands for the window. Grafana's own names for it work too. */
export const savedQuery = (query: string, window: string): string =>
  query.replace(/\$(window|__range|__rate_interval)\b|\$\{(window|__range|__rate_interval)\}/g, window);
