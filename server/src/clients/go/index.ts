import { isOfType } from '../../catalog';
import { CONFLUENT_GO, FRANZ, KAFKA_GO } from '../../catalog/go/model';
import type { Expr, Unit } from '../../program/form';
import { Run } from '../../program/interpreter/run';
import { effectsIn } from '../../program/steps';
import { nameOf, nodesIn } from '../../program/walk';
import { calledName } from '../../program/written';
import { groupBy } from '../../text/group';
import { contains } from '../../text/source';
import { SOURCES } from '../../workspace/stacks';
import { applicationAround } from '../applications';
import type { Client, Consumer } from '../consumer';
import { distinct, withGroupLatency } from '../cycle';
import { loopsAt } from '../loops/poll-loop';
import { confluentConsumer } from './confluent';
import { franzConsumer } from './franz';
import { kafkaGoConsumer } from './kafka-go';
import { saramaConsumer } from './sarama';
import { activateClaims } from './sarama-groups';

/** kafka-go, Sarama, franz-go and confluent-kafka-go. */

/** A helper of tests need not be named as one. */
const FOR_TESTS = /^(testing$|github\.com\/(onsi\/g|stretchr\/testify))/;

const POLLS = /^(ReadMessage|FetchMessage|PollFetches|PollRecords|Poll)$/;

/** The calls that may poll, and the reads of a channel that may be Sarama's or librdkafka's. */
function candidatesIn({ main, source }: Unit): { expr: Expr; isChannel: boolean }[] {
  const holders = Array.from(source.text.matchAll(/\b(\w+) :?= [\w.]+\.(?:Messages|Events)\(\)/g), ([, name]) => name);
  const isMessages = (expr: Expr | undefined): boolean =>
    !!expr && (/^(Messages|Events)$/.test(calledName(expr)) || holders.includes(nameOf(expr)));
  return nodesIn(main.body ?? []).flatMap((node) => {
    if (node.kind === 'each') return isMessages(node.iterable) ? { expr: node.iterable, isChannel: true } : [];
    if (node.kind !== 'call') return [];
    const isChannel = calledName(node) === 'receive' && isMessages(node.args[0]);
    return isChannel || (POLLS.test(calledName(node)) && node.args.length > 0) ? { expr: node, isChannel } : [];
  });
}

/** A second read of the same group within a loop's pass, as after an error, is part of that loop. */
function outermost(found: Consumer[]): Consumer[] {
  const reads = (outer: Consumer, { site, group }: Consumer): boolean =>
    outer.site.start !== site.start &&
    outer.group.value === group.value &&
    effectsIn(outer.cycle).some(({ effect }) => effect.entry.kind === 'poll' && contains(effect.call.site, site));
  return found.filter(
    (each) => !found.some((other) => reads(other, each) && (other.site.start < each.site.start || !reads(each, other))),
  );
}

export const goClients: Client = {
  extensions: SOURCES.go.extensions,
  mayHold: (text) =>
    (/\.((Read|Fetch)Message\([^)]|Poll(Fetches|Records)?\(|Messages\(\))/.test(text) &&
      /kafka|sarama|kgo/i.test(text)) ||
    (text.includes('.Events()') && /kafka\.(New)?Consumer\b/.test(text)),
  find(unit, project): Consumer[][] {
    // A client's own source polls for everyone, and is no consumer.
    if (unit.namespace === 'kgo' && !unit.imports.some(({ local }) => local === 'kgo')) return [];
    if (unit.imports.some(({ from }) => FOR_TESTS.test(from))) return [];
    const application = applicationAround(unit, project);
    const found = candidatesIn(unit).flatMap(({ expr, isChannel }) => {
      const run = new Run(application);
      const claims = isChannel ? activateClaims(run, unit) : new Map<never, never>();
      return loopsAt(run, expr).map((loop) => {
        const { routes } = loop.client;
        if (isOfType(routes, KAFKA_GO)) return kafkaGoConsumer(loop);
        if (isOfType(routes, FRANZ)) return franzConsumer(loop);
        return isOfType(routes, CONFLUENT_GO) ? confluentConsumer(loop) : saramaConsumer(loop, claims);
      });
    });
    // Groups that different variables name differ, though none is known.
    const byVariable = groupBy(outermost(found), ({ group }) =>
      group.value === undefined ? (group.assumed ?? '') : '',
    );
    return [...byVariable.values()]
      .flatMap((ways) => distinct([...ways]))
      .map((consumer) => [withGroupLatency(consumer, project)]);
  },
};
