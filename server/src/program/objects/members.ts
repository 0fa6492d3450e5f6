import { groupBy } from '../../text/group';
import { perNode } from '../../text/once';
import { callOnList, sampleOf, sizeOf } from '../builtins/lists';
import { callOnMap } from '../builtins/map-methods';
import { readEntry } from '../builtins/maps';
import { callOnPending } from '../builtins/pending';
import { callOnPlain, OPTIONAL_METHODS } from '../builtins/plain';
import type { FunctionDecl, TypeDecl } from '../form';
import { callValue, invoke } from '../interpreter/calls';
import { inTurn } from '../interpreter/forks';
import { exportOf } from '../interpreter/modules';
import { selectOverload } from '../interpreter/overloads';
import { callLibrary, libraryItem, libraryMember } from '../libraries/library';
import { definite, join, marksOf } from '../marks';
import { readPart } from '../records/parts';
import {
  type CallSite,
  force,
  type FunctionValue,
  type Instance,
  isNull,
  type Known,
  native,
  type Native,
  type TypeValue,
  unknown,
  type Value,
} from '../values';
import { hasBody } from '../walk';
import { hasField, readField } from './fields';
import { callInherited } from './inherited';
import { throughProxy } from './proxies';
import { objectOf } from './typed';
import { ancestryOf, nestedType } from './types';

const methodsByName = perNode((type: TypeDecl) =>
  groupBy(type.methods, (fn) => (fn.kind === 'constructor' ? undefined : fn.name)),
);

/** `from` is the type at which the search for a method starts, if not the object's own. */
export function findMethod(
  object: Instance | TypeValue,
  name: string,
  args: Value[] | undefined,
  at: CallSite,
  from = object.type,
): FunctionDecl | undefined {
  const pick = (types: TypeDecl[]): FunctionDecl | undefined => {
    const named = types.flatMap((type) => methodsByName(type).get(name) ?? []);
    const defined = named.filter(hasBody);
    return args
      ? (selectOverload(defined, args, at.scope) ?? selectOverload(named, args, at.scope))
      : (defined[0] ?? named[0]);
  };
  const own = pick([from]);
  return (own && hasBody(own)) || from.supertypes.length === 0 ? own : pick(ancestryOf(at.scope.run, from).types);
}

export const methodValue = (object: Instance | TypeValue, fn: FunctionDecl): FunctionValue => ({
  kind: 'function',
  fn,
  self: fn.static ? undefined : object,
  outer: fn.owner === object.type ? object.outer : undefined,
});

export function memberOf(value: Value, name: string, at: CallSite): Value {
  const { run } = at.scope;
  const known = definite(value);
  const part = at.scope.language.readMember?.(known, name, at) ?? readPart(known, name, at.site);
  if (part) return part;
  // A record's own class is of no interest until one of its methods is called.
  const object =
    known.kind === 'unknown' && known.marks.record && !known.marks.lookup && !known.standIn ? known : objectOf(known);
  switch (object.kind) {
    case 'map':
      return readEntry(object, name, at.site, at.scope);
    case 'list':
      return name === 'length' || name === 'size' ? sizeOf(object, at.site) : unknown(marksOf([object]));
    case 'module':
      return exportOf(object.scope, name) ?? unknown();
    case 'library':
      return libraryMember(object, name, at);
    case 'choice':
      return join(object.options.filter((option) => !isNull(option)).map((option) => memberOf(option, name, at)));
    case 'instance':
    case 'type': {
      if (name === 'class') return object;
      const fn = at.scope.language.classScoped ? undefined : findMethod(object, name, undefined, at);
      if (fn) return fn.kind === 'getter' ? invoke(methodValue(object, fn), [], at) : methodValue(object, fn);
      if (hasField(run, object, name)) return readField(run, object, name);
      const nested = nestedType(run, object.type, name);
      if (nested) return { kind: 'type', type: nested };
      const base = ancestryOf(run, object.type).libraries[0]?.type;
      return base ? libraryMember({ ...base, uses: [], opaque: true }, name, at) : unknown(marksOf([object]));
    }
    case 'constant':
      // A member of an enum stands for its value.
      if (name === 'value' && typeof object.value === 'string') return object;
      // As `options?.name` gives. Where it would throw instead, nothing follows.
      return object.value === null && (object.assumed ?? !at.scope.language.classScoped) ? object : unknown();
    case 'unknown':
      if (/^(length|rows|rowCount)$/.test(name) && object.marks.lookup) return unknown(object.marks);
      return { ...unknown(marksOf([object])), stored: object.marks.lookup && { name } };
    default:
      return unknown(marksOf([object]));
  }
}

export function itemOf(value: Value, index: Value, at: CallSite): Value {
  const object = definite(value);
  const key = force(index);
  if (object.kind === 'list') {
    const exact = object.extent === 'exact' && key.kind === 'constant' ? object.items[Number(key.value)] : undefined;
    return exact ?? sampleOf(object);
  }
  if (key.kind === 'constant' && typeof key.value === 'string') return memberOf(object, key.value, at);
  // A result's first row is there if any is.
  if (object.kind === 'unknown' && object.marks.lookup && !object.type) return unknown(object.marks);
  return callMethod(object, 'get', [key], at, true);
}

const GETTER = /^(get|is)[A-Z]|^(key|value|topic|partition|offset|headers|toString)$/;

function callOnFunction(callee: FunctionValue | Native, name: string, args: Value[], at: CallSite): Value {
  if (at.scope.language.classScoped)
    return ['andThen', 'compose', 'toString'].includes(name) ? unknown() : callValue(callee, args, at);
  const [self, ...rest] = args;
  const bound = callee.kind === 'function' && callee.fn.owner && self ? { ...callee, self: force(self) } : callee;
  if (name === 'bind')
    return rest.length === 0 ? bound : native((more, later) => callValue(bound, [...rest, ...more], later));
  const spread = rest[0] && force(rest[0]);
  if (name === 'apply') return callValue(bound, spread?.kind === 'list' ? spread.items : [], at);
  return name === 'call' ? callValue(bound, rest, at) : unknown();
}

export function callOnObject(
  object: Instance | TypeValue,
  name: string,
  args: Value[],
  at: CallSite,
  proxied: boolean,
  from?: TypeDecl,
): Value {
  const fn = findMethod(object, name, args, at, from);
  if (fn && hasBody(fn) && fn.kind !== 'getter') {
    const target = methodValue(object, fn);
    return proxied ? throughProxy(target, args, at) : invoke(target, args, at);
  }
  if (!at.scope.language.classScoped && (fn?.body || hasField(at.scope.run, object, name)))
    return callValue(memberOf(object, name, at), args, at);
  if (name === 'getClass' && args.length === 0) return { kind: 'type', type: object.type };
  return callInherited(object, name, fn, args, at);
}

/** An optional is typed as its content, whose class lacks the optional's methods. */
function isOptionalCall(value: Known, name: string, args: Value[], at: CallSite): boolean {
  if (value.kind !== 'unknown' || !value.type || !at.scope.language.classScoped) return false;
  if (OPTIONAL_METHODS.has(name)) return true;
  const mayBeOptional = value.marks.lookup
    ? /^(isEmpty|get|map|filter)$/.test(name)
    : !value.marks.record && name === 'get' && args.length === 0;
  if (!mayBeOptional) return false;
  const content = objectOf(value);
  return (content.kind === 'choice' && !value.marks.lookup ? content.options : [content]).every(
    (each) => each.kind === 'instance' && !findMethod(each, name, args, at),
  );
}

/** `indexing` marks `value[key]`, which never runs a method of the project's. */
export function callMethod(value: Value, name: string, args: Value[], at: CallSite, indexing = false): Value {
  const known = definite(value);
  const part = args.length === 0 ? readPart(known, name, at.site) : undefined;
  if (part) return part;
  const plainGetter =
    known.kind === 'unknown' &&
    known.marks.record &&
    !known.marks.lookup &&
    !known.standIn &&
    args.length === 0 &&
    GETTER.test(name);
  const object = plainGetter || indexing || isOptionalCall(known, name, args, at) ? known : objectOf(known);
  const builtin = indexing ? undefined : at.scope.language.callBuiltin?.(object, name, args, at);
  if (builtin) return builtin;
  switch (object.kind) {
    case 'instance':
    case 'type':
      if (indexing) return unknown();
      return callOnObject(object, name, args, at, true);
    case 'module':
      return callValue(memberOf(object, name, at), args, at);
    case 'function':
    case 'native':
      return callOnFunction(object, name, args, at);
    case 'map':
      return callOnMap(object, name, args, at);
    case 'list':
      return callOnList(object, name, args, at);
    case 'pending':
      return callOnPending(object, name, args, at);
    case 'library':
      return indexing ? libraryItem(object) : callLibrary(object, name, args, at);
    case 'choice':
      return inTurn(object, at.scope, (option) => callMethod(option, name, args, at, indexing));
    default:
      return callOnPlain(object, name, args, at);
  }
}
