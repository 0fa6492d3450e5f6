import { speaksOfAttempts } from '../../catalog/failures';
import type { Consumer } from '../../clients/consumer';
import { comparesOrder } from '../../program/comparisons';
import type { Expr, FunctionDecl, StmtOf } from '../../program/form';
import { callees } from '../../program/interpreter/callees';
import type { Run } from '../../program/interpreter/run';
import { endlessRetries } from '../../program/libraries/endless';
import type { Handler } from '../../program/steps';
import { writtenCall } from '../../program/values';
import { assignmentsIn, functionAround, nameOf, type Node, nodesIn } from '../../program/walk';
import { unitOf } from '../../program/written';
import { perNode } from '../../text/once';
import { contains, type Site, textOf } from '../../text/source';
import type { Hop } from '../cost';
import { failureFlow, successFlow } from '../flow';
import { alwaysThrows, clauseOf, handlerFor, isBroad, isForControl, isRedelivery, statementOf } from './catches';
import { isRepublished } from './forwards';
import {
  handlerOf,
  isSpawn,
  isWithin,
  outwards,
  type Place,
  placesOf,
  preludeOf,
  sequelOf,
  type StepOf,
  trailTo,
} from './places';
import { onlyReports } from './reports';
import { sendsIn } from './sends';
import { chiefOf, failuresOf, type Work } from './work';

/** Code of the consumer's own that tries a failed record again, and never gives up. */
export type EndlessRetry = { site: Site; trail: Hop[] } & (
  { by: 'loop'; work: Work } | { by: 'redelivery'; call: string } | { by: 'republishing'; topic?: string }
);

const testsIn = (code: readonly Node[]): Expr[] =>
  nodesIn(code).flatMap((node) => (node.kind === 'if' || node.kind === 'conditional' ? node.test : []));

/** Whether a function may decide something by a count of attempts. */
const weighsAttempts = perNode((fn: FunctionDecl): boolean => {
  const tests = testsIn(fn.body ?? []);
  return (
    tests.some((test) => speaksOfAttempts(textOf(test))) || (tests.some(comparesOrder) && speaksOfAttempts(textOf(fn)))
  );
});

const countsAttempts = (run: Run): boolean => [...callees(run).values()].some((fns) => [...fns].some(weighsAttempts));

/** Whether a step follows every failure that comes to the catch in whose body `entry` stands. */
const isUnconditional = (place: Place, entry: Place): boolean => {
  const levels = outwards(place);
  return levels
    .slice(0, levels.indexOf(entry) + 1)
    .every(({ step, body, index }) => step.kind !== 'branch' && failureFlow.of(body.slice(0, index)).may.size === 0);
};

function republishing(consumer: Consumer): EndlessRetry[] {
  return sendsIn(consumer.cycle).flatMap((send) => {
    const { place, inCatch, topic } = send;
    if (!inCatch || !isRepublished(consumer, send) || !isUnconditional(place, inCatch)) return [];
    return { by: 'republishing', topic, site: place.step.effect.call.site, trail: trailTo(place) };
  });
}

/** A catch of chosen failures, or one beside others that take some away, waits out an outage on purpose. */
function redeliveries({ cycle }: Consumer): EndlessRetry[] {
  return placesOf(cycle, 'signal').flatMap((place) => {
    const entry = isRedelivery(place.step) ? outwards(place).find(handlerOf) : undefined;
    const [handler, around] = [entry && handlerOf(entry), entry?.outer?.step];
    if (!entry || !handler || around?.kind !== 'try' || !isBroad(handler) || !isUnconditional(place, entry)) return [];
    if (around.catches.some((other) => other !== handler && !isForControl(other))) return [];
    const { name, site } = place.step.call;
    const skips = name.startsWith('seekTo') || /\+\s*1/.test(textOf(writtenCall(site)?.argsSite ?? site));
    return skips || failuresOf(around.body).length === 0
      ? []
      : { by: 'redelivery', call: name, site, trail: trailTo(place) };
  });
}

/** Whether nothing but the success of `attempt`, or a flag that is set elsewhere, ends a loop. */
function endsOnlyOnSuccess(run: Run, loop: StmtOf<'loop'>, attempt: StmtOf<'try'>, handler: Handler): boolean {
  const tested = nodesIn([loop.test]);
  const flags = new Set(tested.flatMap((node) => (node.kind === 'name' ? node.name : [])));
  const asks = tested.some(
    (node) => node.kind === 'call' && !/^(get|is[A-Z]\w*|currentThread)$/.test(nameOf(node.callee) ?? ''),
  );
  if (loop.test && (asks || comparesOrder(loop.test) || speaksOfAttempts(textOf(loop.test)))) return false;
  if (testsIn(attempt.body).some((test) => comparesOrder(test) || speaksOfAttempts(textOf(test)))) return false;
  const rest = [
    ...loop.body.filter((stmt) => stmt !== attempt),
    ...(clauseOf(handler)?.body ?? []),
    ...attempt.finally,
  ];
  const nested = nodesIn(rest).flatMap((node) => (node.kind === 'try' ? node.catches : []));
  // What a sleep's own catch does about an interrupt is no limit.
  const own = nodesIn(rest, false).filter(
    (node) => node.kind !== 'try' && !nested.some((each) => contains(each, node)),
  );
  const statements = own.filter(({ kind }) => ['evaluate', 'declare', 'exit'].includes(kind));
  return (
    !own.some((node) => node.kind === 'exit' && (node.how === 'break' || node.how === 'return')) &&
    onlyReports(run, [...statements, ...testsIn(own)], ({ target }) => !flags.has(nameOf(target) ?? ''))
  );
}

function loopAround({ run }: Consumer, place: Place<StepOf<'try'>>): EndlessRetry[] {
  const around = place.outer?.outer?.step;
  const loop = around?.kind === 'loop' && around.times === undefined ? (around.site as Node | undefined) : undefined;
  if (loop?.kind !== 'loop' || isWithin(place, isSpawn)) return [];
  const { body, catches } = place.step;
  const work = chiefOf(failuresOf(body).filter((each) => handlerFor(each, catches)));
  const handler = work && handlerFor(work, catches);
  const attempt = handler && statementOf(run, handler);
  if (!work || !handler || !attempt || !loop.body.includes(attempt)) return [];
  const flags = nodesIn([loop.test]).flatMap((node) => (node.kind === 'name' ? node.name : []));
  const { always, may } = successFlow.of(body);
  const leaves =
    (always && !may.has('continue')) ||
    assignmentsIn(attempt.body).some(({ target }) => flags.includes(nameOf(target) ?? ''));
  if (!leaves || !endsOnlyOnSuccess(run, loop, attempt, handler)) return [];
  return [{ by: 'loop', work, site: loop, trail: trailTo(place) }];
}

/** A function whose catch always calls it again. */
function recursion({ run }: Consumer, place: Place<StepOf<'try'>>): EndlessRetry[] {
  const work = chiefOf(failuresOf(place.step.body));
  const handler = work && handlerFor(work, place.step.catches);
  const clause = handler && clauseOf(handler);
  if (!work || !clause || isWithin(place, isSpawn) || testsIn(clause.body).length > 0) return [];
  const fn = functionAround(unitOf(run, clause), clause);
  const again = nodesIn(clause.body, false).find((node) => callees(run).get(node)?.has(fn));
  if (!again || weighsAttempts(fn) || testsIn(fn.body ?? []).some(comparesOrder)) return [];
  return onlyReports(
    run,
    clause.body.filter((stmt) => !contains(stmt, again)),
  )
    ? [{ by: 'loop', work, site: again, trail: trailTo(place) }]
    : [];
}

function byLibrary({ run, cycle }: Consumer): EndlessRetry[] {
  return [...endlessRetries(run)].flatMap(([site, body]) => {
    const [work, last] = [chiefOf(failuresOf(body)), body.at(-1)];
    const place = last && placesOf(cycle, last.kind).find(({ step }) => step === last);
    return work && place && !isWithin(place, isSpawn)
      ? { by: 'loop', work, site, trail: place.outer ? trailTo(place.outer) : [] }
      : [];
  });
}

/** Whether a catch of everything lets only chosen failures reach the client, to be retried for ever on purpose. */
export const choosesFailures = ({ cycle }: Consumer): boolean =>
  placesOf(cycle, 'try').some(
    (place) =>
      preludeOf(place).every((step) => failuresOf([step]).length === 0) &&
      failuresOf(sequelOf(place).steps).length === 0 &&
      place.step.catches.some((handler) => isBroad(handler) && !alwaysThrows(handler)),
  );

export function endlessRetriesIn(consumer: Consumer): EndlessRetry[] {
  const acrossDeliveries = [...republishing(consumer), ...redeliveries(consumer)];
  return [
    ...placesOf(consumer.cycle, 'try').flatMap((place) => [
      ...loopAround(consumer, place),
      ...recursion(consumer, place),
    ]),
    ...byLibrary(consumer),
    ...(acrossDeliveries.length > 0 && countsAttempts(consumer.run) ? [] : acrossDeliveries),
  ];
}
