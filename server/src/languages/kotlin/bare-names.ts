import { callValue } from '../../program/interpreter/calls';
import { cellOf, settled } from '../../program/interpreter/variables';
import type { BareNames } from '../../program/language';
import { fieldOwner, readField, writeField } from '../../program/objects/fields';
import { callMethod, callOnObject, findMethod, memberOf } from '../../program/objects/members';
import { objectOf } from '../../program/objects/typed';
import {
  type CallSite,
  type Instance,
  isCallable,
  type Known,
  type TypeValue,
  type Value,
  writtenCall,
} from '../../program/values';
import { nameOf } from '../../program/walk';
import { isCapitalised } from '../../text/names';
import { isCoroutineScope } from './coroutines';
import { callExtension, callOneOf, importedFunctions, isExtension, selvesAround } from './extensions';
import { FUNCTIONS } from './functions';
import { PASSED_ON, RECEIVER } from './hidden';
import { getterName } from './lower-properties';
import { writeProperty } from './properties';
import { callWithReceiver, likeliestReceiver, receiversAround, takesReceiver, thisIn } from './receivers';

/** What a name by itself means. A library's members are not known, so its objects get what nothing else has. */

const isObject = (value: Known): value is Instance | TypeValue => value.kind === 'instance' || value.kind === 'type';

/** The project's objects whose members are in scope, innermost first. */
const objectsAround = ({ scope }: CallSite): (Instance | TypeValue)[] => [
  ...receiversAround(scope).map(objectOf).filter(isObject),
  ...selvesAround(scope).filter(({ type }) => !type.standsForFile),
];

function callDeclared(name: string, args: Value[], at: CallSite): Value | undefined {
  const { scope } = at;
  const local = cellOf(scope, name)?.value;
  if (local && isCallable(local)) {
    // In an extension, it is most likely for what that extends.
    const receiver = args.length === 0 && takesReceiver(name, at) ? receiversAround(scope).at(-1) : undefined;
    return receiver ? callWithReceiver(local, receiver, args, at) : callValue(local, args, at);
  }
  const objects = objectsAround(at);
  for (const object of objects) {
    const fn = findMethod(object, name, args, at);
    if (fn && !isExtension(fn)) return callOnObject(object, name, args, at, false);
  }
  let result = callOneOf(
    importedFunctions(name, at).filter(({ fn }) => !isExtension(fn)),
    args,
    at,
  );
  for (const receiver of [...receiversAround(scope), ...objects.filter(({ kind }) => kind === 'instance')])
    result ??= callExtension(receiver, name, args, at);
  return result;
}

function callHeld(name: string, args: Value[], at: CallSite): Value | undefined {
  const { scope } = at;
  const cell = cellOf(scope, name);
  const holder = cell
    ? undefined
    : [...objectsAround(at), ...selvesAround(scope)].find(({ type }) => fieldOwner(scope.run, type, name));
  const value = cell ? settled(cell) : holder && readField(scope.run, holder, name);
  const known = value && objectOf(value);
  // `val topic = topic()`
  const mayBeCalled =
    known &&
    (['function', 'native', 'instance'].includes(known.kind) ||
      (known.kind === 'unknown' && !known.type && !known.marks.record));
  return mayBeCalled ? callValue(known, args, at) : undefined;
}

function call(name: string, args: Value[], at: CallSite): Value | undefined {
  const { run, unit } = at.scope;
  if (name.includes('%') || name === 'to') return FUNCTIONS.get(name)?.(args, at);
  const [first] = writtenCall(at.site)?.args ?? [];
  const isOffered = first?.kind === 'spread' && nameOf(first.value) === PASSED_ON;
  let result: Value | undefined;
  for (let count = args.length; count >= (isOffered ? 0 : args.length); count--)
    result ??= callDeclared(name, args.slice(0, count), at);
  result ??= FUNCTIONS.get(name)?.(args, at) ?? callHeld(name, args, at);
  if (result ?? run.program.resolveName(unit, name).kind === 'member') return result;
  const receiver = likeliestReceiver(at.scope, isCoroutineScope);
  return receiver && callMethod(receiver, name, args, at);
}

function read(name: string, at: CallSite): Value | undefined {
  const { run, unit } = at.scope;
  if (name === RECEIVER) return thisIn(at.scope);
  if (name === 'it' || (isCapitalised(name) && /[a-z]/.test(name))) return undefined;
  const holder = objectsAround(at).find(
    (object) => fieldOwner(run, object.type, name) ?? findMethod(object, getterName(name), [], at),
  );
  if (holder) return memberOf(holder, name, at);
  if (run.program.resolveName(unit, name).kind !== 'unknown') return undefined;
  const receiver = likeliestReceiver(at.scope, isCoroutineScope);
  return receiver && memberOf(receiver, name, at);
}

function write(name: string, value: Value, at: CallSite): boolean {
  const { run } = at.scope;
  const given = cellOf(at.scope, name) ? undefined : likeliestReceiver(at.scope, isCoroutineScope);
  const receiver = given && objectOf(given);
  if (receiver && isObject(receiver) && fieldOwner(run, receiver.type, name)) {
    writeField(at, receiver, name, value);
    return true;
  }
  const isOwn = selvesAround(at.scope).some(({ type }) => fieldOwner(run, type, name)?.field.final === false);
  if (receiver?.kind !== 'library' || isOwn) return false;
  writeProperty(receiver, name, value, at);
  return true;
}

export const bareNames: BareNames = { call, read, write };
