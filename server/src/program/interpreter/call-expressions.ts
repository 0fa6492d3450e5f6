import { isSeenCheck } from '../../catalog/guards';
import type { CallExpr, ExprOf } from '../form';
import { callLibrary } from '../libraries/library';
import { definite, marksOf } from '../marks';
import { constructWith } from '../objects/constructor-functions';
import { fieldOwner } from '../objects/fields';
import { callInherited } from '../objects/inherited';
import { construct, instantiate } from '../objects/instances';
import { callMethod, callOnObject, findMethod } from '../objects/members';
import { objectOf, typed } from '../objects/typed';
import { ancestryOf } from '../objects/types';
import { notePrint } from '../records/shown';
import { useOf } from '../records/uses';
import { type CallSite, force, type Known, native, unknown, type Value } from '../values';
import { nameOf } from '../walk';
import { callValue } from './calls';
import { evaluate, evaluateLater } from './expressions';
import { valueOfBinding } from './modules';
import { unlessNull } from './safe-calls';
import { innerScope, membersAround, type Scope } from './scope';

/** Finds what a call, a `new` or a method reference means. */

/** A check whose workings are out of sight is taken at its word, since doubting it would raise a false alarm. */
export function asSeenCheck(expr: CallExpr, result: Value): Value {
  if (!isSeenCheck(nameOf(expr.callee) ?? '')) return result;
  if (result.kind === 'pending') return { ...result, result: asSeenCheck(expr, result.result) };
  return (result.kind === 'unknown' || result.kind === 'library') && !result.marks.lookup
    ? unknown({ ...result.marks, lookup: 'state' })
    : result;
}

export function evaluateArguments(scope: Scope, expr: CallExpr): Value[] {
  const { discarded } = scope.run;
  const args = expr.args.flatMap((arg) => {
    if (arg.kind !== 'spread') return [evaluateLater(scope, arg)];
    const spread = force(evaluate(scope, arg.value));
    const isSpelledOut =
      spread.kind === 'list' && (spread.extent === 'exact' || spread.items.some(({ kind }) => kind === 'pending'));
    return isSpelledOut ? spread.items : [unknown(marksOf([spread]))];
  });
  scope.run.discarded = discarded;
  return args;
}

function callSuper(name: string | undefined, args: Value[], at: CallSite): Value {
  const { type, self } = membersAround(at.scope) ?? {};
  if (!type || self?.kind !== 'instance') return unknown();
  const base = ancestryOf(at.scope.run, type).types[1];
  if (name !== undefined)
    return base ? callOnObject(self, name, args, at, false, base) : callInherited(self, name, undefined, args, at);
  if (base?.kind === 'class') construct(self, base, args, at);
  const library = base?.kind === 'class' ? undefined : ancestryOf(at.scope.run, self.type).libraries[0]?.type;
  const made = library && args.length > 0 ? callLibrary(library, 'new', args, at) : undefined;
  if (made?.kind === 'library') self.base = { ...made, owner: type };
  return unknown();
}

/** In a class-scoped language, a bare name is a method of the nearest type around that has it. */
function callByName(name: ExprOf<'name'>, args: Value[], at: CallSite): Value {
  const { scope } = at;
  const implied = scope.language.bareNames?.call(name.name, args, at);
  if (implied) return implied;
  for (let level: Scope | undefined = scope; level; level = level.parent) {
    const { self, type } = level.members ?? {};
    const isVariable = (): boolean => level.cells.has(name.name) || !!(type && fieldOwner(scope.run, type, name.name));
    if (scope.language.callsVariables && isVariable()) return callValue(evaluate(scope, name), args, at);
    if (!type || (self?.kind !== 'instance' && self?.kind !== 'type')) continue;
    const fn = findMethod(self, name.name, args, at, type);
    if (fn) return callOnObject(self, name.name, args, at, false, fn.private || fn.static ? type : undefined);
  }
  const imported = scope.run.program.resolveName(scope.unit, name.name);
  if (imported.kind === 'member') return callMethod(valueOfBinding(scope, imported.of, name), name.name, args, at);
  const self = membersAround(scope)?.self;
  return self?.kind === 'instance' ? callOnObject(self, name.name, args, at, false) : unknown(marksOf(args));
}

export function evaluateCall(scope: Scope, expr: ExprOf<'call'>): Value {
  const { callee } = expr;
  const { discarded, steps } = scope.run;
  const receiver = callee.kind === 'member' ? force(evaluate(scope, callee.object)) : undefined;
  const start = steps?.length ?? 0;
  const args = evaluateArguments(scope, expr);
  scope.run.discarded = discarded;
  const before = steps?.length;
  const result = makeCall(scope, expr, receiver, args);
  const use =
    steps && useOf(scope, expr, { receiver, args, dropped: discarded === expr, traced: steps.length !== before });
  if (use) steps.push(use);
  else notePrint(scope, expr);
  if (expr.safe && steps && receiver) steps.push(...unlessNull(receiver, steps.splice(start)));
  return result;
}

function makeCall(scope: Scope, expr: ExprOf<'call'>, receiver: Known | undefined, args: Value[]): Value {
  const at = { scope, site: expr };
  const { callee } = expr;
  if (callee.kind === 'member' && receiver) {
    if (callee.object.kind === 'super') return callSuper(callee.name, args, at);
    if (callee.object.kind === 'this' && receiver.kind === 'instance')
      return callOnObject(receiver, callee.name, args, at, false);
    return callMethod(receiver, callee.name, args, at);
  }
  if (callee.kind === 'super') return callSuper(undefined, args, at);
  if (callee.kind === 'this') {
    const { type, self } = membersAround(scope) ?? {};
    if (type && self?.kind === 'instance') construct(self, type, args, at);
    return unknown();
  }
  if (callee.kind === 'name' && scope.language.classScoped) return callByName(callee, args, at);
  return callValue(objectOf(evaluate(scope, callee)), args, at);
}

export function evaluateNew(scope: Scope, expr: ExprOf<'new'>): Value {
  const at = { scope, site: expr };
  const type = definite(evaluate(scope, expr.callee));
  const args = evaluateArguments(scope, expr);
  if (expr.body?.methods.some((fn) => fn.kind !== 'initializer'))
    return instantiate({ kind: 'type', type: expr.body, outer: scope }, args, at);
  if (type.kind === 'type') {
    const around = membersAround(scope);
    // An inner class sees the object that made it.
    const outer =
      type.outer ??
      (type.type.outer && type.type.outer === around?.type && scope.parent ? enclosing(scope) : undefined);
    return instantiate({ ...type, outer }, args, at);
  }
  if (type.kind === 'function' && scope.language.constructsByCall) return callValue(type, args, at);
  if (type.kind === 'function' && scope.language.eventLoop) return constructWith(type, args, at);
  if (type.kind !== 'library') return unknown(marksOf(args));
  const made = callLibrary(type, 'new', args, at);
  // `new HashMap<>() {{ put(…); }}`
  for (const stmt of expr.body?.methods.flatMap((fn) => fn.body ?? []) ?? []) {
    if (stmt.kind !== 'evaluate' || stmt.value.kind !== 'call' || stmt.value.callee.kind !== 'name') continue;
    callMethod(made, stmt.value.callee.name, evaluateArguments(innerScope(scope), stmt.value), {
      scope,
      site: stmt.value,
    });
  }
  return made;
}

const enclosing = (scope: Scope): Scope => (scope.members || !scope.parent ? scope : enclosing(scope.parent));

export function evaluateReference(scope: Scope, site: ExprOf<'reference'>): Value {
  const { object: target, name } = site;
  const at = { scope, site };
  const object = force(evaluate(scope, target));
  /** Whoever calls it may offer more arguments than the method takes. */
  const fitted = (holder: Known, args: Value[]): Value[] => {
    if (holder.kind !== 'instance' && holder.kind !== 'type') return args.slice(0, holder.kind === 'map' ? 2 : 1);
    const counts = [...args.keys(), args.length].reverse();
    return args.slice(0, counts.find((count) => findMethod(holder, name, args.slice(0, count), at)) ?? 1);
  };
  return native((args) => {
    const [first, ...rest] = args;
    if (name === 'new')
      return object.kind === 'library'
        ? callLibrary(object, name, args.slice(0, 1), at)
        : callValue(object, args.slice(0, 1), at);
    // `Order::total` takes its receiver as the first argument.
    if (first && object.kind === 'type' && !findMethod(object, name, undefined, at)?.static) {
      return callMethod(typed(first, { name: object.type.name, args: [] }, scope), name, fitted(object, rest), at);
    }
    if (
      first &&
      object.kind === 'library' &&
      !object.opaque &&
      !object.madeBy &&
      ['pending', 'map'].includes(force(first).kind) &&
      /^(get|join)/.test(name)
    )
      return callMethod(first, name, [], at);
    const holder = objectOf(object);
    const given = fitted(holder.kind === 'choice' ? force(holder.options[0] ?? holder) : holder, args);
    return target.kind === 'this' && holder.kind === 'instance'
      ? callOnObject(holder, name, given, at, false)
      : callMethod(holder, name, given, at);
  });
}
