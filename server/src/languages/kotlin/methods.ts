import { callValue } from '../../program/interpreter/calls';
import { choose } from '../../program/interpreter/forks';
import { concatenate, format, not, toNumber } from '../../program/interpreter/operators';
import { cellOf } from '../../program/interpreter/variables';
import { fieldOwner, readField } from '../../program/objects/fields';
import { callMethod, findMethod } from '../../program/objects/members';
import { objectOf } from '../../program/objects/typed';
import {
  type CallSite,
  constant,
  type Constant,
  force,
  isCallable,
  type Known,
  type Value,
} from '../../program/values';
import { callOnCollection, callOnKotlinMap } from './collections';
import { awaited, launch } from './coroutines';
import { callExtension } from './extensions';
import { DELEGATE } from './hidden';
import { asDuration } from './properties';
import { callWithReceiver, takesReceiver } from './receivers';

/** `value.name(…)`, where the value's own class does not say what that does. */

/** Scope functions whose lambda was not written in place, and their kin. */
function callOnAnything(self: Known, name: string, args: Value[], at: CallSite): Value | undefined {
  const block = args.at(-1);
  const local = cellOf(at.scope, name)?.value;
  if (local?.kind === 'function' && takesReceiver(name, at)) return callWithReceiver(local, self, args, at);
  if (!block || !isCallable(force(block)) || isCallable(self)) return undefined;
  switch (name) {
    case 'let':
    case 'use':
      return callValue(block, [self], at);
    case 'also':
      callValue(block, [self], at);
      return self;
    case 'run':
      return callWithReceiver(block, self, [], at);
    case 'apply':
      callWithReceiver(block, self, [], at);
      return self;
    case 'withLock':
    case 'withPermit':
      return callValue(block, [], at);
    case 'takeIf':
    case 'takeUnless': {
      const test = callValue(block, [self], at);
      return choose(
        at.scope,
        name === 'takeIf' ? test : not(test, at.site),
        () => self,
        () => constant(null, at.site),
      );
    }
    case 'launch':
    case 'async':
      return launch(self, args, at);
    default:
      return undefined;
  }
}

function callOnConstant(self: Constant, name: string, args: Value[], at: CallSite): Value | undefined {
  const unit = args[0] && force(args[0]);
  if (self.value === null) return undefined;
  if (name === 'toDuration' && unit?.kind === 'library') return asDuration(self, unit.routes[0]?.path.at(-1) ?? '', at);
  if (name === 'toBoolean' || name === 'toBooleanStrict')
    return { ...self, value: String(self.value).toLowerCase() === 'true' };
  if (name === 'format') return format([self, ...args], at.site);
  if (name === 'lowercase' || name === 'uppercase')
    return callMethod(self, name === 'lowercase' ? 'toLowerCase' : 'toUpperCase', [], at);
  return /^(ifEmpty|ifBlank)$/.test(name) && self.value !== '' ? self : undefined;
}

const withoutMargin = (part: Value): Value =>
  part.kind === 'constant' && typeof part.value === 'string'
    ? { ...part, value: part.value.replace(/\|(?<=\n[ \t]*\|)/g, ' ') }
    : part;

function callOnValue(self: Known, name: string, args: Value[], at: CallSite): Value | undefined {
  if (/^to(Int|Long|Double)(OrNull)?$/.test(name)) return toNumber(self);
  if (/^(trimIndent|to(Java|Kotlin)Duration)$/.test(name)) return self;
  if (name === 'trimMargin')
    return self.kind === 'text' ? concatenate(self.parts.map(withoutMargin), at.site) : withoutMargin(self);
  if (self.kind === 'map') return callOnKotlinMap(self, name, args, at);
  if (self.kind === 'list' && self.optional) return name === 'getOrNull' ? callMethod(self, 'get', [], at) : undefined;
  if (self.kind === 'constant') return callOnConstant(self, name, args, at);
  return (
    awaited(self, name, at) ??
    (self.kind === 'list' || self.kind === 'unknown' ? callOnCollection(self, name, args, at) : undefined)
  );
}

export function callKotlinMethod(self: Known, name: string, args: Value[], at: CallSite): Value | undefined {
  const { run } = at.scope;
  if (self.kind === 'choice') return undefined;
  if (self.kind !== 'instance' && self.kind !== 'type')
    return (
      callExtension(self, name, args, at) ??
      callOnAnything(self, name, args, at) ??
      (name === 'asIterable' && self.kind !== 'map' ? self : callOnValue(self, name, args, at))
    );
  const fn = findMethod(self, name, args, at);
  if (fn?.body) return undefined;
  if (fieldOwner(run, self.type, DELEGATE) && fn) return callMethod(readField(run, self, DELEGATE), name, args, at);
  if (fn) return undefined;
  if (fieldOwner(run, self.type, name)) return callValue(objectOf(readField(run, self, name)), args, at);
  return callExtension(self, name, args, at) ?? callOnAnything(self, name, args, at);
}
