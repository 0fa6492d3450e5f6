import { findSignal, isOfType } from '../../catalog';
import { acts, isAside, prepares, waits } from '../../catalog/work';
import { uncapitalised } from '../../text/names';
import { perNode } from '../../text/once';
import type { Expr, ExprOf, FunctionDecl } from '../form';
import { isOwnVariable, type Scope } from '../interpreter/scope';
import { definite, marksOf } from '../marks';
import type { Step } from '../steps';
import type { CallSite, FunctionValue, Known, Value } from '../values';
import { nameOf, nodesIn } from '../walk';
import { offsetIn } from './parts';

/** What a trace notes of calls that have no effect in the catalog: that they work on the record, keep it, or wait. */

const holdsRecord = (values: readonly Value[]): boolean => marksOf(values).record === true;

const returnsNothing = perNode(
  (fn: FunctionDecl): boolean =>
    !nodesIn(fn.body ?? [], false).some((node) => node.kind === 'exit' && node.how === 'return' && node.value),
);

const soundsLikeWork = perNode(
  (fn: FunctionDecl): boolean =>
    fn.kind === 'function' &&
    fn.name !== '' &&
    !isAside(fn.name) &&
    (acts(fn.name) || (!prepares(fn.name) && (fn.async || returnsNothing(fn)))),
);

/** Whether a function of the project's is given the record, or is a task made from it, to do something with. */
export function worksOnRecord({ fn, self }: FunctionValue, args: Value[]): boolean {
  if (!soundsLikeWork(fn)) return false;
  return holdsRecord(self?.kind === 'instance' && self.origin === 'made' ? [self, ...args] : args);
}

/** Whether an asynchronous function can do anything after it has returned. */
export const suspends = perNode((fn: FunctionDecl): boolean =>
  nodesIn(fn.body ?? [], false).some((node) => node.kind === 'await' || (node.kind === 'exit' && node.value)),
);

/** `this.log.info` gives `log.info`. */
function pathOf(expr: Expr): string {
  if (expr.kind === 'call') return pathOf(expr.callee);
  const before = expr.kind === 'member' ? pathOf(expr.object) : '';
  return (before && `${before}.`) + (nameOf(expr) ?? '');
}

const isReport = perNode((call: ExprOf<'call'>): boolean => isAside(pathOf(call.callee)));

/** Whether a collection is a field, or a variable that the function in hand did not make for itself. */
function mayOutlast(scope: Scope, holder: Expr): boolean {
  if (holder.kind === 'call') return holder.callee.kind === 'member' && mayOutlast(scope, holder.callee.object);
  const { fn } = scope.frame;
  if (holder.kind === 'member')
    return holder.object.kind === 'this' || (fn.receiver !== undefined && nameOf(holder.object) === fn.params[0]?.name);
  return holder.kind === 'name' && (!isOwnVariable(scope, holder.name) || scope.run.focus?.fn === scope.frame.fn);
}

const QUEUE = /(Blocking|Linked|Synchronous|Transfer)(Queue|Deque)$/;

function collectionKind(receiver: Known, method: string): 'list' | 'queue' | undefined {
  if (receiver.kind === 'list') return receiver.optional ? undefined : 'list';
  if (receiver.kind === 'library')
    return isOfType(receiver.routes, [QUEUE]) || findSignal(receiver.routes, method)?.signal === 'enqueue'
      ? 'queue'
      : undefined;
  if (receiver.kind === 'unknown' && receiver.type?.ref.name === '[]' && receiver.type.scope.language.structural)
    return 'list';
  return receiver.kind === 'unknown' && QUEUE.test(receiver.type?.ref.name ?? '') ? 'queue' : undefined;
}

const ADDS =
  /^(add|addAll|addLast|addRange|enqueue|tryAdd|tryWrite|writeAsync|push|append|extend|put|put_nowait|putLast|offer|offerLast)$/;

/** The whole body of a lambda, whose result is likely dropped. */
const isWholeLambda = ({ frame: { fn } }: Scope, call: Expr): boolean =>
  fn.name === '' && fn.body?.length === 1 && fn.body[0]?.kind === 'exit' && fn.body[0].value === call;

export interface Made {
  receiver: Known | undefined;
  args: Value[];
  dropped: boolean;
  /** It has given steps of its own. */
  traced: boolean;
}

/** The step, if any, that a written call gives beside its own. */
export function useOf(scope: Scope, site: ExprOf<'call'>, { receiver, args, dropped, traced }: Made): Step | undefined {
  const { callee } = site;
  const name = nameOf(callee) ?? '';
  const object = receiver && definite(receiver);
  const into = object && ADDS.test(uncapitalised(name)) ? collectionKind(object, name) : undefined;
  if (into && callee.kind === 'member') {
    const value = args.find((arg) => holdsRecord([arg]) && !(arg.kind === 'unknown' && arg.part));
    const lasts = value && (into === 'queue' || mayOutlast(scope, callee.object));
    return lasts
      ? { kind: 'keep', site, into, name: pathOf(callee.object).replace(/\.(get\w*|computeIfAbsent)$/, ''), value }
      : undefined;
  }
  if (traced || (object && ['list', 'constant', 'text', 'pending'].includes(object.kind))) return undefined;
  // With a separator or several parts, it joins text.
  if (waits(name) && !(/^join$/i.test(name) && args.length > 1)) return { kind: 'work', site, name, waits: true };
  const does = acts(name) || ((dropped || isWholeLambda(scope, site)) && !prepares(name));
  return does && object?.kind !== 'map' && !isReport(site) && holdsRecord(args)
    ? { kind: 'work', site, name }
    : undefined;
}

/** Notes that a record's offset is written over whatever a variable, a field or a map's entry held. */
export function keepOffset({ scope: { run }, site }: CallSite, value: Value, key?: Value): void {
  if (run.steps && value.kind !== 'deferred' && offsetIn(value) && !offsetIn(key))
    run.emit({ kind: 'keep', site, into: 'slot', name: '', value });
}
