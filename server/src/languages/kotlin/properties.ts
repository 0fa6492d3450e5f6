import { unitOfTime } from '../../catalog';
import { readEntry } from '../../program/builtins/maps';
import { computed } from '../../program/interpreter/operators';
import { callLibrary } from '../../program/libraries/library';
import { marksOf } from '../../program/marks';
import { fieldOwner, readField } from '../../program/objects/fields';
import { callMethod, callOnObject, findMethod, itemOf } from '../../program/objects/members';
import { objectOf } from '../../program/objects/typed';
import {
  type CallSite,
  constant,
  type Constant,
  constantOf,
  type Known,
  type Library,
  unknown,
  type Value,
} from '../../program/values';
import { callExtension } from './extensions';
import { getterName, setterName } from './lower-properties';

/** `value.name`, where that runs a getter or a setter. */

export function asDuration(amount: Constant, unit: string, { site }: CallSite): Value | undefined {
  const ms = unitOfTime(unit);
  const result =
    ms === undefined || typeof amount.value !== 'number' ? undefined : computed(amount.value * ms, site, [amount]);
  return result?.kind === 'constant' ? { ...result, duration: true } : result;
}

function ofNumber(self: Constant, name: string, at: CallSite): Value | undefined {
  if (!self.duration) return name.endsWith('s') ? asDuration(self, name, at) : undefined;
  const ms = unitOfTime(name.replace(/^inWhole/, ''));
  return ms === undefined ? undefined : computed(Math.trunc(Number(self.value) / ms), at.site, [self]);
}

const PAIR_PARTS = new Map(
  Object.entries({ first: '0', key: '0', component1: '0', second: '1', value: '1', component2: '1' }),
);

function ofObject(object: Known, name: string, at: CallSite): Value | undefined {
  const { run } = at.scope;
  const isMade = object.kind === 'library' && (object.madeBy ?? object.opaque);
  if (isMade) return callExtension(object, name, [], at, getterName) ?? callLibrary(object, getterName(name), [], at);
  if (object.kind !== 'instance' && object.kind !== 'type') return undefined;
  const field = fieldOwner(run, object.type, name)?.field;
  if (field) {
    // A switch such as `state.ready` is set from outside its class, where no one looks. A configured one is not.
    const value = !field.final && field.type?.name === 'Boolean' ? constantOf(readField(run, object, name)) : undefined;
    return value && !value.bare ? unknown() : undefined;
  }
  const position = /^component(\d+)$/.exec(name)?.[1];
  const component =
    position && object.type.methods.find(({ kind }) => kind === 'constructor')?.params[Number(position) - 1];
  if (component) return readField(run, object, component.name);
  if (object.kind === 'type' && name === 'simpleName') return callOnObject(object, getterName(name), [], at, false);
  return findMethod(object, getterName(name), [], at)
    ? callOnObject(object, getterName(name), [], at, false)
    : callExtension(object, name, [], at, getterName);
}

export function readProperty(self: Known, name: string, at: CallSite): Value | undefined {
  if (!/^[a-z]/.test(name) || name === 'class') return undefined;
  switch (self.kind) {
    case 'constant':
      return typeof self.value === 'number' ? ofNumber(self, name, at) : undefined;
    case 'map': {
      const part = self.pair && PAIR_PARTS.get(name);
      if (part) return readEntry(self, part, at.site);
      return /^(keys|values|entries)$/.test(name) ? callMethod(self, name, [], at) : unknown(marksOf([self]));
    }
    case 'list':
      if (/^component\d+$/.test(name)) return itemOf(self, constant(Number(name.slice(9)) - 1, at.site), at);
      return /^(isEmpty|isPresent|values)$/.test(name) ? callMethod(self, name, [], at) : undefined;
    case 'pending':
      return /^is/.test(name) ? callMethod(self, name.replace('isCompleted', 'isDone'), [], at) : undefined;
    case 'unknown':
      if (/^(isEmpty|isPresent|size)$/.test(name)) return callMethod(self, name, [], at);
      return self.marks.record ? undefined : ofObject(objectOf(self), name, at);
    default:
      return ofObject(objectOf(self), name, at);
  }
}

export function writeProperty(self: Library, name: string, value: Value, at: CallSite): void {
  const result = callLibrary(self, setterName(name), [value], at);
  if (result.kind === 'library' && result.madeBy) result.madeBy.discarded = true;
}
