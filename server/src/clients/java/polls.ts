import { isOfType } from '../../catalog';
import { JAVA_CONSUMER_TYPES } from '../../catalog/kafka';
import type { CallExpr, Expr, FunctionDecl, Unit } from '../../program/form';
import { scopeAt } from '../../program/interpreter/modules';
import { activationsOf, callSitesOf, start } from '../../program/interpreter/reach';
import type { Run } from '../../program/interpreter/run';
import { renewAllowance } from '../../program/interpreter/summaries';
import { definite } from '../../program/marks';
import { fieldOwner } from '../../program/objects/fields';
import { ancestryOf, resolveType, typeScope } from '../../program/objects/types';
import { bodiesOf, effectsIn, type Reached, type Step } from '../../program/steps';
import { type TypeUse, unknown, type Value } from '../../program/values';
import { callsNamed, functionAround, isStatement, nameOf, nodesAround, nodesIn, typeAround } from '../../program/walk';
import { groupBy } from '../../text/group';
import { contains, siteKey } from '../../text/source';

/** Finds the calls of `poll` in a file, and what happens between one and the next. */

const MAX_WRAPPERS = 3;
const MAX_CALLERS = 8;

export interface Polling {
  poll: Reached;
  /** The outermost function that was run. */
  fn: FunctionDecl;
  steps: Step[];
  returnsRecords: boolean;
}

const isDropped = (unit: Unit, call: CallExpr): boolean =>
  nodesAround(unit, call).some((node) => node.kind === 'evaluate' && node.value === call);

/** Beside others, or outside a loop, a poll whose records are dropped only keeps a consumer in its group or gets it an assignment. */
export function pollsIn(unit: Unit): CallExpr[] {
  const all = callsNamed(unit, 'poll').filter((call) => call.args.length === 1);
  const used = all.filter((call) => !isDropped(unit, call));
  const runsOn = (call: CallExpr): boolean =>
    nodesAround(unit, call).some(
      (node) => node.kind === 'loop' && (!node.test || ['literal', 'name'].includes(node.test.kind)),
    );
  return used.length > 0 ? used : all.filter(runsOn);
}

/** The declared type of a variable or field that is used by its name. */
function declaredTypeOf(run: Run, expr: Expr): TypeUse | undefined {
  const { unit } = scopeAt(run, expr);
  const type = typeAround(unit, expr);
  const isOwnField = expr.kind === 'member' && expr.object.kind === 'this';
  if (!type || !(expr.kind === 'name' || isOwnField)) return undefined;
  const fn = functionAround(unit, expr);
  const locals = nodesIn(fn.body ?? [], false).flatMap((node) => ('variable' in node ? [node.variable] : []));
  const local = [...fn.params, ...locals].findLast(
    ({ name, start }) => !isOwnField && name === nameOf(expr) && start < expr.start,
  );
  const field = local || !fn.owner ? undefined : fieldOwner(run, type, nameOf(expr) ?? '');
  const ref = (local ?? field?.field)?.type;
  return ref && { ref, scope: typeScope(run, field?.type ?? type) };
}

/** A first look, without running any code, at whether a `poll` may be a Kafka consumer's. */
export function mayBeKafkas(run: Run, { callee }: CallExpr): boolean {
  if (callee.kind !== 'member') return false;
  const use = declaredTypeOf(run, callee.object);
  const type = use && resolveType(use);
  if (type?.kind === 'library') return isOfType(type.routes, JAVA_CONSUMER_TYPES);
  return type?.kind !== 'type';
}

function holdsRecords(value: Value): boolean {
  const known = definite(value);
  if (known.kind === 'choice') return known.options.some(holdsRecords);
  return known.kind === 'list' && known.extent.endsWith('records');
}

/** Whether it is the `poll` of a class that stands in for the client, and so consumes nothing by itself. */
const decorates = (run: Run, { name, owner }: FunctionDecl): boolean =>
  name === 'poll' &&
  owner !== undefined &&
  ancestryOf(run, owner).libraries.some(({ type }) => isOfType(type.routes, JAVA_CONSUMER_TYPES));

/** The part of a function that can come between two polls: the loop around a call, or else all from there on. */
function focusOn(run: Run, call: Expr): NonNullable<Run['focus']> {
  const { unit } = scopeAt(run, call);
  const fn = functionAround(unit, call);
  const statements = nodesAround(unit, call).filter((node) => isStatement(node) && node.start >= fn.bodyStart);
  const loop = statements.find(({ kind }) => kind === 'loop' || kind === 'each');
  return { fn, site: loop ?? { source: fn.source, start: (statements.at(-1) ?? fn).start, end: fn.end } };
}

/** The polls at `site` when the function around `call` runs, in each way that it does. */
function pollingsAround(run: Run, site: CallExpr, call: Expr, level: number): Polling[] {
  const focus = focusOn(run, call);
  return activationsOf(run, focus.fn, level).flatMap((activation) => {
    let result: Value = unknown();
    renewAllowance(run);
    const steps = run.with({ focus }, () => run.trace(() => (result = start(run, activation))));
    const poll = effectsIn(steps, (step) => step.kind !== 'join').find(
      ({ effect }) => effect.entry.kind === 'poll' && effect.call.site === site,
    );
    return poll ? { poll, fn: focus.fn, steps, returnsRecords: holdsRecords(result) } : [];
  });
}

/** One call from each loop, or each function without one. */
const distinctCalls = (run: Run, calls: readonly Expr[]): Expr[] =>
  [...groupBy(calls, (each) => siteKey(focusOn(run, each).site)).values()]
    .slice(0, MAX_CALLERS)
    .flatMap(([first]) => first ?? []);

/** The calls in loops of its own class that lead to a call, or the call itself if it is in one. */
function loopsLeadingTo(run: Run, call: Expr, level: number): Expr[] {
  const { unit } = scopeAt(run, call);
  const { fn, site } = focusOn(run, call);
  if ('kind' in site) return [call];
  const callers = level < MAX_WRAPPERS ? callsNamed(unit, fn.name) : [];
  return callers
    .filter((each) => contains(fn.owner ?? fn, each) && !contains(fn, each))
    .flatMap((each) => loopsLeadingTo(run, each, level + 1));
}

/**
 * The ways in which the poll at `site` happens. A function that polls once is run from the loop of its class that calls
 * it, and one that returns the records from its callers.
 */
export function tracePolls(run: Run, site: CallExpr, call: Expr = site, level = 0): Polling[] {
  const looped = distinctCalls(run, loopsLeadingTo(run, call, 0)).flatMap((each) =>
    pollingsAround(run, site, each, level),
  );
  const own = looped.length > 0 ? looped : pollingsAround(run, site, call, level);
  const fn = own.find(({ returnsRecords }) => returnsRecords)?.fn;
  const decorator = own[0] && decorates(run, own[0].fn);
  if (!fn || level >= MAX_WRAPPERS) return decorator ? [] : own;
  const outer = run.with({ wanted: run.wanted ?? fn.owner }, () =>
    distinctCalls(run, callSitesOf(run, fn)).flatMap((each) => tracePolls(run, site, each, level + 1)),
  );
  return outer.length > 0 || decorator ? outer : own;
}

/** The steps from a poll to the end of its loop's pass, then those of the next pass before it. */
export function cycleOf({ poll: { effect, within }, steps: whole }: Polling): Step[] {
  const loop = within.findLast((step) => step.kind === 'loop');
  const path = within.slice(loop ? within.indexOf(loop) + 1 : 0);
  const leadsOn = (step: Step, depth: number): boolean =>
    depth < path.length ? step === path[depth] : step.kind === 'effect' && step.effect === effect;
  const before: Step[] = [];
  const after = (steps: Step[], depth: number): Step[] => {
    const at = steps.findIndex((step) => leadsOn(step, depth));
    if (loop) before.push({ kind: 'landing', how: 'return', body: steps.slice(0, at) });
    const rest = steps.slice(at + 1);
    const step = path[depth];
    if (!step) return rest;
    const body = bodiesOf(step).find((each) => each.some((inner) => leadsOn(inner, depth + 1)));
    const inner = after(body ?? [], depth + 1);
    const catchesExits = step.kind === 'call' || step.kind === 'landing' || step.kind === 'try';
    // Having polled, the cycle is in this arm of a branch for certain.
    return catchesExits ? [{ ...step, body: inner }, ...rest] : [...inner, ...rest];
  };
  return [...after(loop?.body ?? whole, 0), ...before];
}
