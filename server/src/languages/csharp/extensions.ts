import { findEffect } from '../../catalog';
import type { FunctionDecl } from '../../program/form';
import { invoke } from '../../program/interpreter/calls';
import { selectOverload } from '../../program/interpreter/overloads';
import { extensionCallers } from '../../program/interpreter/callees';
import { findMethod } from '../../program/objects/members';
import { ancestryOf } from '../../program/objects/types';
import type { CallSite, Known, Value } from '../../program/values';
import { functionsOf } from '../../program/walk';
import { simpleName } from '../../text/names';
import { filesNear } from './names';

/** The project's extension methods. */

const extensionsIn = (text: string): string[] =>
  text.includes('this ')
    ? Array.from(text.matchAll(/\b(\w+)\s*(?:<[^()<>]*>)?\(\s*this\s/g), (match) => match[1] ?? '')
    : [];

/** Names that a value of an unknown type is likely to have a method by. */
const COMMON =
  /^(Add|Get|Set|Remove|Contains|To|Log|Send|Publish|Execute|Handle|Process|Write|Read)(Range|String|List)?(Async)?$/;

function typeNamesOf(self: Known, { scope }: CallSite): string[] {
  if (self.kind === 'instance')
    return ancestryOf(scope.run, self.type).types.flatMap(({ name, supertypes }) => [
      name,
      ...supertypes.map((each) => each.name),
    ]);
  if (self.kind !== 'library') return [];
  const names = self.routes.map(({ type }) => simpleName(type));
  return self.madeBy?.name === 'Build' && names.includes('ConsumerBuilder') ? ['IConsumer'] : names;
}

export function callExtension(self: Known, name: string, args: Value[], at: CallSite): Value | undefined {
  const { run, unit } = at.scope;
  const isClass = self.kind === 'type' || (self.kind === 'library' && !self.opaque && !self.parent);
  const paths = isClass || self.kind === 'choice' ? [] : filesNear(run.program, unit, extensionsIn, name);
  if (paths.length === 0 || (self.kind === 'instance' && findMethod(self, name, args, at))) return undefined;
  const types = typeNamesOf(self, at);
  // A library's own method wins, and may be what an extension of the same name calls.
  const isOpen = !COMMON.test(name) && self.kind !== 'instance';
  if (self.kind === 'library' && (findEffect(self.routes, name) ?? at.scope.frame.fn.name === name)) return undefined;
  const fits = ({ name: own, extension, params: [first] }: FunctionDecl): boolean =>
    own === name && !!extension && (isOpen || types.includes(first?.type?.name ?? ''));
  const candidates = paths
    .flatMap((path) => run.program.unit(path) ?? [])
    .flatMap((each) => functionsOf(each).filter(fits));
  const fn = selectOverload(candidates, [self, ...args], at.scope);
  if (!fn) return undefined;
  const callers = extensionCallers(run).set(fn, at);
  const result = invoke({ kind: 'function', fn }, [self, ...args], at);
  callers.delete(fn);
  return result;
}
