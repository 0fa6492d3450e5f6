import { callValue } from '../../program/interpreter/calls';
import { innerScope, membersAround, type Scope } from '../../program/interpreter/scope';
import { scopeAt } from '../../program/interpreter/modules';
import { definite } from '../../program/marks';
import { objectOf } from '../../program/objects/typed';
import { type CallSite, force, type Known, type Value } from '../../program/values';
import { GIVEN, PASSED_ON, RECEIVER } from './hidden';
import { textOf } from '../../text/source';

/** The objects that code may use without naming them. */

/** What the variables of a name hold, innermost first. */
function held(scope: Scope | undefined, name: string): Value[] {
  if (!scope) return [];
  const value = scope.cells.get(name)?.value;
  return value ? [value, ...held(scope.parent, name)] : held(scope.parent, name);
}

export const receiversAround = (scope: Scope): Known[] => held(scope, RECEIVER).map(definite);

/** The innermost of them that is an object with members; a lambda that was given one may have it as its receiver. */
export function likeliestReceiver(scope: Scope, isAside: (value: Known) => boolean): Known | undefined {
  for (let level: Scope | undefined = scope; level && !level.members; level = level.parent) {
    const [receiver, given] = [RECEIVER, GIVEN].map((name) => level.cells.get(name)?.value);
    const known = receiver
      ? definite(receiver)
      : given && level.frame.fn.params[0]?.name === GIVEN
        ? definite(given)
        : undefined;
    const isObject =
      known &&
      (receiver ?? (known.kind === 'map' || known.kind === 'instance' || (known.kind === 'library' && known.madeBy)));
    if (isObject && !isAside(known)) return known;
  }
  return undefined;
}

export const thisIn = (scope: Scope): Value | undefined => held(scope, RECEIVER)[0] ?? membersAround(scope)?.self;

/** Calls a lambda with an object as its `this`. */
export function callWithReceiver(block: Value, receiver: Value, args: Value[], at: CallSite): Value {
  const target = force(block);
  if (target.kind !== 'function' || [RECEIVER, PASSED_ON].includes(target.fn.params[0]?.name ?? ''))
    return callValue(objectOf(target), [receiver, ...args], at);
  const outer = innerScope(target.outer ?? scopeAt(at.scope.run, target.fn));
  outer.cells.set(RECEIVER, { value: receiver, born: at.scope.run.heap.now(), local: true });
  return callValue({ ...target, outer }, args, at);
}

/** Whether a parameter is declared as `block: Properties.() -> Unit`. */
export function takesReceiver(name: string, { scope }: CallSite): boolean {
  const declared = scope.frame.fn.params.find((param) => param.name === name);
  return declared !== undefined && /^[^=]*\.\(/.test(textOf(declared));
}
