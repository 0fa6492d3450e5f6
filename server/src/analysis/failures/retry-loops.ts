import { speaksOfAttempts } from '../../catalog/failures';
import type { Consumer } from '../../clients/consumer';
import { comparesOrder } from '../../program/comparisons';
import type { Expr, FunctionDecl, Stmt, StmtOf } from '../../program/form';
import { callees } from '../../program/interpreter/callees';
import type { Run } from '../../program/interpreter/run';
import { endlessRetries } from '../../program/libraries/endless';
import type { Handler, StepOf } from '../../program/steps';
import { assignmentsIn, functionAround, nameOf, type Node, nodesIn } from '../../program/walk';
import { unitOf } from '../../program/written';
import { hopsTo, outwards } from '../../program/threads/placed';
import { perNode } from '../../text/once';
import { contains, type Site, textOf } from '../../text/source';
import type { Hop } from '../cost';
import { successFlow } from '../flow';
import { clauseOf, handlerFor, reactionOf, statementOf } from './catches';
import { isSpawn, isWithin, type Place, placesOf } from './places';
import { onlyReports } from './reports';
import { chiefOf, failuresOf, type Work } from './work';

/** Work that is tried again where it stands, until it succeeds. */
export interface EndlessLoop {
  by: 'loop';
  work: Work;
  site: Site;
  trail: Hop[];
}

export const testsIn = (code: readonly Node[]): Expr[] =>
  nodesIn(code).flatMap((node) => (node.kind === 'if' || node.kind === 'conditional' ? node.test : []));

/** Whether a function may decide something by a count of attempts. */
export const weighsAttempts = perNode((fn: FunctionDecl): boolean => {
  const tests = testsIn(fn.body ?? []);
  return (
    tests.some((test) => speaksOfAttempts(textOf(test))) || (tests.some(comparesOrder) && speaksOfAttempts(textOf(fn)))
  );
});

const unblocked = (body: readonly Stmt[]): Stmt[] =>
  body.flatMap((stmt) => (stmt.kind === 'block' ? unblocked(stmt.body) : stmt));

/** What follows an attempt and leaves its loop, where a failure skips that by `continue`. */
function wayOutAfter(loop: StmtOf<'loop'>, attempt: StmtOf<'try'>, handler: Handler): Stmt[] {
  const all = unblocked(loop.body);
  const after = all.slice(all.indexOf(attempt) + 1);
  const continues = (node: Node | undefined): boolean => node?.kind === 'exit' && node.how === 'continue';
  const isWayOut = after.at(-1)?.kind === 'exit' && !nodesIn(after, false).some(continues);
  return isWayOut && continues(clauseOf(handler)?.body.at(-1)) ? after : [];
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
  const onSuccess = [attempt, ...wayOutAfter(loop, attempt, handler)];
  const rest = [
    ...unblocked(loop.body).filter((stmt) => !onSuccess.includes(stmt)),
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

function loopAround({ run }: Consumer, place: Place<StepOf<'try'>>): EndlessLoop[] {
  const around = place.parent?.parent?.step;
  const loop = around?.kind === 'loop' && around.times === undefined ? (around.site as Node | undefined) : undefined;
  if (loop?.kind !== 'loop' || isWithin(place, isSpawn)) return [];
  const { body, catches } = place.step;
  const work = chiefOf(failuresOf(body).filter((each) => handlerFor(each, catches)));
  const handler = work && handlerFor(work, catches);
  const attempt = handler && statementOf(run, handler);
  if (!work || !handler || !attempt || !unblocked(loop.body).includes(attempt)) return [];
  const flags = nodesIn([loop.test]).flatMap((node) => (node.kind === 'name' ? node.name : []));
  const { always, may } = successFlow.of(body);
  const leaves =
    (always && !may.has('continue')) ||
    wayOutAfter(loop, attempt, handler).length > 0 ||
    assignmentsIn(attempt.body).some(({ target }) => flags.includes(nameOf(target) ?? ''));
  if (!leaves || !endsOnlyOnSuccess(run, loop, attempt, handler)) return [];
  return [{ by: 'loop', work, site: loop, trail: hopsTo(place) }];
}

/** `while (!tryOnce()) sleep()` */
function loopOnAnswer({ run }: Consumer, place: Place<StepOf<'try'>>): EndlessLoop[] {
  const levels = outwards(place).map(({ step }) => step);
  const [call, around] = [levels.find(({ kind }) => kind === 'call'), levels.find(({ kind }) => kind === 'loop')];
  const loop = around?.kind === 'loop' && around.times === undefined ? (around.site as Node | undefined) : undefined;
  if (loop?.kind !== 'loop' || loop.test?.kind !== 'operator' || loop.test.operator !== '!') return [];
  const [asked] = loop.test.operands;
  if (call?.kind !== 'call' || (asked?.kind === 'await' ? asked.value : asked) !== call.site) return [];
  const work = chiefOf(failuresOf(place.step.body));
  const handler = work && handlerFor(work, place.step.catches);
  const answer = handler && clauseOf(handler)?.body.at(-1);
  const saysNo = answer?.kind === 'exit' && answer.value?.kind === 'literal' && answer.value.value === false;
  if (!work || !handler || !saysNo || reactionOf(run, handler) !== 'logs' || isWithin(place, isSpawn)) return [];
  const decides = testsIn([...loop.body, ...(functionAround(unitOf(run, answer), answer).body ?? [])]).length > 0;
  return decides || !onlyReports(run, loop.body)
    ? []
    : [{ by: 'loop', work, site: loop, trail: hopsTo(place).slice(0, -1) }];
}

/** A function whose catch always calls it again. */
function recursion({ run }: Consumer, place: Place<StepOf<'try'>>): EndlessLoop[] {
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
    ? [{ by: 'loop', work, site: again, trail: hopsTo(place) }]
    : [];
}

function byLibrary({ run, cycle }: Consumer): EndlessLoop[] {
  return [...endlessRetries(run)].flatMap(([site, body]) => {
    const [work, last] = [chiefOf(failuresOf(body)), body.at(-1)];
    const place = last && placesOf(cycle, last.kind).find(({ step }) => step === last);
    return work && place && !isWithin(place, isSpawn)
      ? { by: 'loop', work, site, trail: place.parent ? hopsTo(place.parent) : [] }
      : [];
  });
}

export const endlessLoopsIn = (consumer: Consumer): EndlessLoop[] => [
  ...placesOf(consumer.cycle, 'try').flatMap((place) =>
    [loopAround, loopOnAnswer, recursion].flatMap((find) => find(consumer, place)),
  ),
  ...byLibrary(consumer),
];
