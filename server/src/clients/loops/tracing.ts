import type { Expr, FunctionDecl } from '../../program/form';
import { callSitesOf } from '../../program/interpreter/call-sites';
import { scopeAt } from '../../program/interpreter/modules';
import { activationsOf, start } from '../../program/interpreter/reach';
import type { Run } from '../../program/interpreter/run';
import { renewAllowance } from '../../program/interpreter/summaries';
import { definite, isPolled } from '../../program/marks';
import { bodiesOf, effectsIn, type Reached, type Step } from '../../program/steps';
import { unknown, type Value } from '../../program/values';
import { callsNamed, functionAround, isStatement, nodesAround } from '../../program/walk';
import { groupBy } from '../../text/group';
import { contains, siteKey } from '../../text/source';

/** What happens between one poll of a hand-written loop and the next, in any language. */

const MAX_WRAPPERS = 3;
const MAX_CALLERS = 8;

export interface Polling {
  poll: Reached;
  /** The outermost function that was run. */
  fn: FunctionDecl;
  steps: Step[];
  returnsRecords: boolean;
}

function holdsRecords(value: Value): boolean {
  const known = definite(value);
  if (known.kind === 'choice') return known.options.some(holdsRecords);
  if (known.kind === 'pending') return holdsRecords(known.result);
  // A tuple may hold them beside an error.
  return isPolled(known) || (known.kind === 'list' && known.items.some(isPolled));
}

/** The part of a function that can come between two polls: the loop around a call, or else all from there on. */
function focusOn(run: Run, call: Expr): NonNullable<Run['focus']> {
  const { unit } = scopeAt(run, call);
  const fn = functionAround(unit, call);
  const statements = nodesAround(unit, call).filter((node) => isStatement(node) && node.start >= fn.bodyStart);
  const loop = statements.find(({ kind }) => kind === 'loop' || kind === 'each');
  return { fn, site: loop ?? { source: fn.source, start: (statements.at(-1) ?? fn).start, end: fn.end } };
}

/** Whether a poll is the call at `site`, or is made by a helper to which that call gives the method. */
const isMadeAt = (site: Expr, { effect: { call }, within }: Reached): boolean =>
  call.site === site ||
  (site.kind === 'call' &&
    site.args.some((arg) => arg.kind === 'member' && arg.name === call.name) &&
    within.some((step) => step.kind === 'call' && step.site === site));

/** The polls at `site` when the function around `call` runs, in each way that it does. */
function pollingsAround(run: Run, site: Expr, call: Expr, level: number): Polling[] {
  const focus = focusOn(run, call);
  return activationsOf(run, focus.fn, level).flatMap((activation) => {
    let result: Value = unknown();
    renewAllowance(run);
    const steps = run.with({ focus }, () => run.trace(() => (result = start(run, activation))));
    const poll = effectsIn(steps, (step) => step.kind !== 'join').find(
      (reached) => reached.effect.entry.kind === 'poll' && isMadeAt(site, reached),
    );
    const isWrapped = !('kind' in focus.site) && scopeAt(run, call).language.wrapsRecord?.(result) === true;
    return poll
      ? { poll, fn: focus.fn, steps, returnsRecords: focus.fn.generator ?? (isWrapped || holdsRecords(result)) }
      : [];
  });
}

/** One call from each loop, or each function without one. */
const distinctCalls = (run: Run, calls: readonly Expr[]): Expr[] =>
  [...groupBy(calls, (each) => siteKey(focusOn(run, each).site)).values()]
    .slice(0, MAX_CALLERS)
    .flatMap(([first]) => first ?? []);

/** The calls in loops of its own class or file that lead to a call, or the call itself if it is in one. */
function loopsLeadingTo(run: Run, call: Expr, level: number): Expr[] {
  const { unit } = scopeAt(run, call);
  const { fn, site } = focusOn(run, call);
  if ('kind' in site) return [call];
  const callers = level < MAX_WRAPPERS && fn.name ? callsNamed(unit, fn.name) : [];
  return callers
    .filter((each) => contains(fn.owner ?? unit.main, each) && !contains(fn, each))
    .flatMap((each) => loopsLeadingTo(run, each, level + 1));
}

/**
 * The ways in which the poll at `site` happens. A function that polls once is run from the loop of its class that calls
 * it, and one that returns the records from its callers.
 */
export function tracePolls(run: Run, site: Expr, call: Expr = site, level = 0): Polling[] {
  const looped = distinctCalls(run, loopsLeadingTo(run, call, 0)).flatMap((each) =>
    pollingsAround(run, site, each, level),
  );
  const own = looped.length > 0 ? looped : pollingsAround(run, site, call, level);
  const fn = own.find(({ returnsRecords }) => returnsRecords)?.fn;
  if (!fn || level >= MAX_WRAPPERS) return own;
  const outer = run.with({ wanted: run.wanted ?? fn.owner }, () =>
    distinctCalls(run, callSitesOf(run, fn)).flatMap((each) => tracePolls(run, site, each, level + 1)),
  );
  return outer.length > 0 ? outer : own;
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
