import { contains, textOf } from '../../text/source';
import { concatenated } from '../builtins/lists';
import { mapOf, mergeInto, readAs, writeEntry } from '../builtins/maps';
import { waitFor } from '../builtins/pending';
import type { Expr, ExprOf } from '../form';
import { definite, marksOf } from '../marks';
import { writeField } from '../objects/fields';
import { itemOf, memberOf } from '../objects/members';
import { objectOf, typed } from '../objects/typed';
import { keepOffset } from '../records/uses';
import { type CallSite, constant, defer, type Known, list, numberOf, stringOf, unknown, type Value } from '../values';
import { asSeenCheck, evaluateCall, evaluateNew, evaluateReference } from './call-expressions';
import { choose } from './forks';
import { importModule } from './modules';
import { applyOperator } from './operators';
import { innerScope, isOwnVariable, membersAround, type Scope } from './scope';
import { execute } from './statements';
import { readName, writeName } from './variables';
import { perNode } from '../../text/once';
import { nodesIn } from '../walk';

/** An expression inside more than this many others is unknown: the stack would not hold them. */
const MAX_EXPRESSION_DEPTH = 400;

/** Whether statements are there only for their result. */
const isValue = perNode(
  (expr: ExprOf<'statements'>): boolean =>
    expr.result !== undefined && !nodesIn([expr], false).some((node) => node.kind === 'exit' && node.how === 'return'),
);

/** In a quiet run, puts off a call until its result is needed. */
export function evaluateLater(scope: Scope, expr: Expr): Value {
  const { run } = scope;
  const costly =
    (expr.kind === 'statements' && isValue(expr)) ||
    expr.kind === 'call' ||
    expr.kind === 'new' ||
    expr.kind === 'await' ||
    expr.kind === 'module';
  // Whoever reads the map next must see that the key has gone.
  const takesKey = expr.kind === 'call' && expr.callee.kind === 'member' && expr.callee.name === 'pop';
  if (run.steps || !costly || takesKey || (run.watch && contains(expr, run.watch.expr))) return evaluate(scope, expr);
  const now = run.heap.now();
  return defer(() => run.quietly(() => evaluate(scope, expr), now));
}

export function evaluate(scope: Scope, expr: Expr): Value {
  const { run } = scope;
  if (run.depth >= MAX_EXPRESSION_DEPTH) return unknown();
  run.depth++;
  const value = run.watch?.expr === expr ? run.watch.evaluate(scope) : evaluateAsWritten(scope, expr);
  run.depth--;
  return value;
}

export function evaluateAsWritten(scope: Scope, expr: Expr): Value {
  const at = { scope, site: expr };
  switch (expr.kind) {
    case 'literal':
      return constant(expr.value, expr);
    case 'name':
      return readName(scope, expr);
    case 'this':
    case 'super':
      return membersAround(scope)?.self ?? unknown();
    case 'member':
      return memberOf(evaluate(scope, expr.object), expr.name, at);
    case 'index':
      if (expr.unpacks) return resultAt(evaluate(scope, expr.object), evaluate(scope, expr.index), at);
      return itemOf(evaluate(scope, expr.object), evaluate(scope, expr.index), at);
    case 'call':
      return asSeenCheck(expr, evaluateCall(scope, expr));
    case 'new':
      return initialise(scope, evaluateNew(scope, expr), expr.fields);
    case 'closure':
      return { kind: 'function', fn: expr.fn, outer: scope };
    case 'reference':
      return evaluateReference(scope, expr);
    case 'type':
      return { kind: 'type', type: expr.type, outer: scope.parent && scope };
    case 'module':
      return importModule(scope, expr.from, expr);
    case 'operator':
      return applyOperator(scope, expr);
    case 'conditional':
      return choose(
        scope,
        evaluate(scope, expr.test),
        () => evaluate(scope, expr.then),
        () => evaluate(scope, expr.otherwise),
      );
    case 'assign':
      return assign(scope, expr);
    case 'await':
      return waitFor(scope.run, evaluate(scope, expr.value));
    case 'cast':
      return typed(evaluate(scope, expr.value), expr.type, scope);
    case 'list':
      return concatenated(
        expr.items.map((item) =>
          item.kind === 'spread' ? evaluate(scope, item.value) : list([evaluateLater(scope, item)]),
        ),
      );
    case 'spread':
      return unknown(marksOf([evaluate(scope, expr.value)]));
    case 'object':
      return evaluateObject(scope, expr);
    case 'statements':
      return evaluateStatements(scope, expr);
    case 'opaque':
      return unknown(marksOf(expr.parts.map((part) => evaluate(scope, part))));
  }
}

function evaluateStatements(scope: Scope, expr: ExprOf<'statements'>): Value {
  const { run } = scope;
  const inner = innerScope(scope);
  // If their value is wanted at all, then all that they do to it is.
  const watch = run.watch && contains(expr, run.watch.expr) ? run.watch : undefined;
  return run.with({ watch }, () => {
    const exit = execute(inner, expr.body, true);
    if (!expr.result) return unknown();
    return exit ? constant(null, expr) : evaluate(inner, expr.result);
  });
}

/** One of a call's several results. Beside a polled record stands no error. */
function resultAt(results: Value, position: Value, at: CallSite): Value {
  const known = definite(results);
  const isPolled = known.kind === 'unknown' && known.polled === true;
  if (known.kind !== 'library' && !isPolled) return itemOf(known, position, at);
  return numberOf(position) === 0 ? known : isPolled ? constant(null, at.site) : unknown();
}

function evaluateObject(scope: Scope, expr: ExprOf<'object'>): Value {
  const map = mapOf(scope.run, expr);
  for (const { key, value } of expr.entries) {
    // An object's methods see it as `this`.
    const home =
      value.kind === 'closure' && !membersAround(scope) ? innerScope(scope, scope.frame, { self: map }) : scope;
    if (key) writeEntry(scope.run, map, evaluate(scope, key), readAs(evaluateLater(home, value), value));
    else mergeInto(scope.run, map, evaluate(scope, value), value);
  }
  if (expr.named) map.named = true;
  return map;
}

function assign(scope: Scope, { target, value: expr, yieldsOld }: ExprOf<'assign'>): Value {
  const old = yieldsOld && evaluate(scope, target);
  // Put off, `config = secured(config)` would be given its own result.
  const readsItself =
    !scope.run.steps && expr.kind === 'call' && expr.args.some((arg) => textOf(arg) === textOf(target));
  const value = readsItself ? evaluate(scope, expr) : evaluateLater(scope, expr);
  if (target.kind !== 'name' || !isOwnVariable(scope, target.name)) keepOffset({ scope, site: target }, value);
  if (target.kind === 'name') writeName(scope, target.name, value, target);
  if (target.kind === 'member' || target.kind === 'index') {
    const holder = definite(evaluate(scope, target.object));
    const key = target.kind === 'member' ? constant(target.name, target) : evaluate(scope, target.index);
    if (holder.kind === 'map') writeEntry(scope.run, holder, key, value);
    else if (target.kind === 'member') setMember(objectOf(holder), target.name, value, { scope, site: target });
  }
  return old ?? value;
}

function setMember(object: Known, name: string, value: Value, at: CallSite): void {
  if (object.kind === 'library') at.scope.language.writeMember?.(object, name, value, at);
  else writeField(at, object, name, value);
}

/** Gives a new object the values that its initialiser lists. */
function initialise(scope: Scope, made: Value, fields: Expr | undefined): Value {
  if (fields?.kind !== 'object') return made;
  const object = definite(made);
  for (const { key, value: expr } of fields.entries) {
    const [name, value] = [key ? evaluate(scope, key) : unknown(), evaluateLater(scope, expr)];
    if (object.kind === 'map') writeEntry(scope.run, object, name, readAs(value, expr), expr, key && [key, expr]);
    else setMember(object, stringOf(name) ?? '', value, { scope, site: key ?? expr });
  }
  return made;
}
