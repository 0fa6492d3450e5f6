import { perNode } from '../../text/once';
import { contains } from '../../text/source';
import { type FunctionDecl, YIELD } from '../form';
import { marksOf } from '../marks';
import { instanceScope, sharedInstance } from '../objects/instances';
import { typed } from '../objects/typed';
import { typeScope } from '../objects/types';
import { matters, type Step, workIn } from '../steps';
import { assume, constant, force, type FunctionValue, isCallable, list, unknown, type Value } from '../values';
import { isLeaf, nodesIn } from '../walk';
import { evaluate } from './expressions';
import { either } from './forks';
import { scopeAt } from './modules';
import type { Run } from './run';
import { type Frame, innerScope, type Scope } from './scope';
import { execute } from './statements';

/** Runs a function for the arguments that it is given, and reuses the outcome for calls that are alike. */

/** After so many different calls of one function, the rest share one summary, which keeps the work linear. */
const MAX_CONTEXTS = 24;
/** A long function gets fewer: about this many nodes are run for it in all. */
const CONTEXT_NODES = 1500;
const MAX_RECURSION = 10;

export interface Summary {
  steps: Step[];
  result: Value;
  lookups: number;
}

interface History {
  runs: number;
  summaries: Map<string, Summary>;
}

/** A name for what a summary can depend on in a value. */
function keyOf(run: Run, value: Value | Scope | undefined): string {
  if (!value) return '';
  if ('kind' in value && value.kind === 'constant') return `${typeof value.value} ${value.value} ${value.assumed}`;
  if ('kind' in value && value.kind === 'unknown' && !value.standIn) {
    const { marks, type, qualifiers, countsRecords, polled, stored, isRecord, part } = value;
    return [
      marks.record,
      marks.fresh,
      marks.lookup,
      type?.ref.name,
      qualifiers,
      countsRecords,
      polled,
      stored?.name,
      stored?.stepped,
      isRecord,
      part && [part.name, part.site.start, part.plus, part.numeric, part.among],
    ].join(' ');
  }
  const ids = run.table<object, string>(keyOf);
  if (!ids.has(value)) ids.set(value, `#${ids.size}`);
  return ids.get(value) ?? '';
}

const keyOfCall = (run: Run, { self, outer, yields }: FunctionValue, args: Value[]): string =>
  `${!run.steps},${run.inTransaction},${keyOf(run, self)},${keyOf(run, outer)},${keyOf(run, yields)},${args.map((arg) => keyOf(run, arg)).join()}`;

const IMMUTABLE = new Set(['constant', 'unknown', 'text', 'function', 'native', 'type']);

const isImmutable = (value: Value | undefined): boolean =>
  !value || IMMUTABLE.has(value.kind) || (value.kind === 'instance' && value.origin === 'shared');

/** Whether running it again would change nothing. A constant passed through must keep each caller's own source. */
function isReusable({ self }: FunctionValue, args: Value[], { result }: Summary): boolean {
  const value = result.kind === 'pending' ? result.result : result;
  const passesThrough =
    value.kind === 'constant' && args.some((arg) => arg.kind === 'constant' && arg.site === value.site);
  return !passesThrough && isImmutable(self) && isImmutable(value) && args.every(isImmutable);
}

/** A function is entered again only where a counter bounds it, or it is a wrapper round other work. */
function mayEnter(run: Run, fn: FunctionDecl, key: string, args: Value[]): boolean {
  const active = run.frames.filter((frame) => frame.fn === fn);
  const last = active.at(-1);
  if (!last) return true;
  if (active.length >= MAX_RECURSION || active.some((frame) => frame.key === key)) return false;
  return last.counts === true || args.some((arg, i) => isCallable(arg) && arg !== last.args[i]);
}

const contextsFor = perNode((fn: FunctionDecl): number =>
  Math.min(MAX_CONTEXTS, Math.max(3, CONTEXT_NODES / nodesIn(fn.body ?? []).length)),
);

/** Gives each way to a consumer the full allowance, however many came before it. */
export function renewAllowance(run: Run): void {
  for (const history of run.table<FunctionDecl, History>(summarise).values()) history.runs = 0;
  run.allowance.renew();
}

export function summarise(run: Run, target: FunctionValue, args: Value[]): Summary | 'recursive' | 'over the limit' {
  const { fn, self } = target;
  // Accessors cost less to run than to look up.
  // A property may read itself, on its parent.
  if (isLeaf(fn))
    return fn.kind === 'getter' && run.frames.some((frame) => frame.fn === fn)
      ? 'recursive'
      : activate(run, target, args, '');
  const histories = run.table<FunctionDecl, History>(summarise);
  const history = histories.get(fn) ?? { runs: 0, summaries: new Map<string, Summary>() };
  histories.set(fn, history);
  let key = keyOfCall(run, target, args);
  const isWatched = run.watch !== undefined && contains(fn, run.watch.expr);
  const widened = !isWatched && history.runs >= contextsFor(fn) && !history.summaries.has(key);
  if (widened) {
    args = args.map((arg) => unknown(marksOf([arg])));
    target = { ...target, self: self?.kind === 'instance' ? sharedInstance(run, self.type) : self };
    key = `widened ${keyOfCall(run, { ...target, outer: undefined }, args)}`;
  }
  const known = history.summaries.get(key);
  if (known) {
    run.lookups += known.lookups;
    return known;
  }
  if (!mayEnter(run, fn, key, args)) return 'recursive';
  if (!(isWatched || run.allowance.takeCall(fn))) return 'over the limit';
  history.runs++;
  const summary = activate(run, target, args, key);

  if (widened || (!run.watch && isReusable(target, args, summary))) history.summaries.set(key, summary);
  return summary;
}

/** The scope around a function's own. */
export function homeOf(run: Run, { fn, self, outer }: FunctionValue): Scope {
  const { owner } = fn;
  if (!owner) return outer ?? scopeAt(run, fn);
  if (fn.static) return typeScope(run, owner);
  return instanceScope(run, self?.kind === 'instance' ? self : sharedInstance(run, owner), owner);
}

function bindParameters(scope: Scope, { params, variadic }: FunctionDecl, args: Value[]): void {
  params.forEach((param, i) => {
    const collects =
      variadic &&
      i === params.length - 1 &&
      (args.length > params.length || !args[i] || force(args[i]).kind !== 'list');
    let value = collects ? list(args.slice(i)) : (args[i] ?? constant(null, param));
    const given = param.init && force(value);
    if (param.init && given?.kind === 'constant' && given.value === null)
      value = assume(evaluate(scope, param.init), given.assumed);
    scope.cells.set(param.name, { value: typed(value, param.type, scope), born: scope.run.heap.now(), local: true });
  });
}

/** A function that only throws decides whether its caller goes on. */
const throwsAtOnce = (steps: Step[]): boolean => steps.some((step) => step.kind === 'exit' && step.how === 'throw');

function activate(run: Run, target: FunctionValue, args: Value[], key: string): Summary {
  const { fn } = target;
  const frame: Frame & { key: string; args: Value[] } = { fn, returns: [], key, args };
  const scope = innerScope(homeOf(run, target), frame);
  bindParameters(scope, fn, args);
  if (target.yields) scope.cells.set(YIELD, { value: target.yields, born: run.heap.now(), local: true });
  const lookupsBefore = run.lookups;
  run.frames.push(frame);
  const steps = run.collect(() => {
    const fallsOff = !execute(scope, fn.body ?? [], true);
    if (fallsOff && frame.returns.length > 0) frame.returns.push(constant(null, fn.nameSite));
  });
  run.frames.pop();
  const lookups = run.lookups - lookupsBefore;
  // Different answers from a function that asks a store are that store's answer.
  const returned =
    frame.likelyReturn ?? assume(either(frame.returns, lookups > 0 ? { lookup: 'state' } : {}), frame.assumed);
  if (fn.annotations.length > 0) run.application.framework?.finish(run, fn, returned);
  return {
    steps: matters(steps) || throwsAtOnce(steps) ? steps : workIn(steps),
    lookups,
    result: typed(returned, fn.returns, scope),
  };
}
