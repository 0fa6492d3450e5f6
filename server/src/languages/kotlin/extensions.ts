import { findEffect } from '../../catalog';
import type { FunctionDecl } from '../../program/form';
import { invoke } from '../../program/interpreter/calls';
import { valueOfBinding } from '../../program/interpreter/modules';
import { selectOverload, typesSuiting } from '../../program/interpreter/overloads';
import type { Scope } from '../../program/interpreter/scope';
import { methodValue } from '../../program/objects/members';
import { ancestryOf } from '../../program/objects/types';
import {
  type CallSite,
  force,
  type FunctionValue,
  type Instance,
  isCallable,
  type Known,
  type TypeValue,
  type Value,
} from '../../program/values';
import { simpleName } from '../../text/names';
import { RECEIVER } from './hidden';
import { topLevelMembers } from './names';

/** Functions that are found by what the file can see, not by the object that they are called on. */

export const isExtension = (fn: FunctionDecl): boolean => fn.params[0]?.name === RECEIVER;

/** The objects and classes around, innermost first. */
export function selvesAround(scope: Scope | undefined): (Instance | TypeValue)[] {
  const self = scope?.members?.self;
  const outer = scope ? selvesAround(scope.parent) : [];
  return self?.kind === 'instance' || self?.kind === 'type' ? [self, ...outer] : outer;
}

const methodsOf = (holder: Instance | TypeValue, name: string, { scope }: CallSite): FunctionValue[] =>
  ancestryOf(scope.run, holder.type).types.flatMap(({ methods }) =>
    methods.filter((fn) => fn.name === name && fn.body).map((fn) => methodValue(holder, fn)),
  );

/** Top-level functions, and those imported from an object. `spell` gives the function's name from the declared one. */
export function importedFunctions(
  local: string,
  at: CallSite,
  spell = (name: string): string => name,
): FunctionValue[] {
  const { run, unit } = at.scope;
  const first = run.program.resolveName(unit, local);
  if (first.kind !== 'member' || first.of.kind === 'library') return [];
  const topLevel = topLevelMembers(run.program, unit, local);
  return (topLevel.length > 0 ? topLevel : [first]).flatMap((binding) => {
    const holder = binding.kind === 'member' ? force(valueOfBinding(at.scope, binding.of, at.site)) : undefined;
    return holder?.kind === 'type' && binding.kind === 'member' ? methodsOf(holder, spell(binding.name), at) : [];
  });
}

export function callOneOf(candidates: FunctionValue[], args: Value[], at: CallSite): Value | undefined {
  const fn = selectOverload(
    candidates.map((each) => each.fn),
    args,
    at.scope,
  );
  const target = candidates.find((each) => each.fn === fn);
  return target && invoke(target, args, at);
}

const ANYTHING = /^(Object|[A-Z]\d?|)$/;
const NUMBERS = /^(Number|Double|Duration)$/;

/** 2 where the receiver is known to be of the extension's type, 1 where it may be, 0 where it is not. */
function fit({ params: [receiver] }: FunctionDecl, self: Known, { scope }: CallSite): number {
  const wanted = simpleName(receiver?.type?.name ?? '');
  const inherited =
    self.kind === 'instance' ? ancestryOf(scope.run, self.type).libraries.map(({ use }) => use.ref.name) : [];
  const known = [...typesSuiting(self, scope), ...inherited].flatMap((name) =>
    name === undefined ? [] : simpleName(name),
  );
  if (known.includes(wanted) || (self.kind === 'constant' && NUMBERS.test(wanted))) return 2;
  const isOpen = self.kind === 'unknown' || self.kind === 'library' || self.kind === 'type';
  return Number(
    isOpen || ANYTHING.test(wanted) || (self.kind === 'list' && /^(Sequence|CoroutineScope)$/.test(wanted)),
  );
}

export function callExtension(
  self: Known,
  name: string,
  args: Value[],
  at: CallSite,
  spell = (each: string): string => each,
): Value | undefined {
  const members = selvesAround(at.scope).flatMap((holder) =>
    holder.type.standsForFile
      ? []
      : holder.type.methods
          .filter((fn) => isExtension(fn) && fn.name === spell(name))
          .map((fn) => methodValue(holder, fn)),
  );
  const candidates = [...members, ...importedFunctions(name, at, spell)].filter(
    ({ fn }) => isExtension(fn) && fn.body && fn !== at.scope.frame.fn,
  );
  if (candidates.length === 0) return undefined;
  // A member wins over an extension. One of the same name is there to take a lambda.
  if (self.kind === 'library' && findEffect(self.routes, name) && !args.some(isCallable)) return undefined;
  const fits = candidates.map(({ fn }) => fit(fn, self, at));
  const best = Math.max(...fits);
  const left = candidates.filter((_, i) => fits[i] === best);
  const isAmbiguous = best === 1 && new Set(left.map(({ fn }) => fn.params[0]?.type?.name)).size > 1;
  return best === 0 || isAmbiguous ? undefined : callOneOf(left, [self, ...args], at);
}
