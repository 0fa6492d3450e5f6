import { allValues } from '../../program/builtins/maps';
import { callValue } from '../../program/interpreter/calls';
import { forEachItem } from '../../program/interpreter/loops';
import type { Language } from '../../program/language';
import { definite } from '../../program/marks';
import { hasField, readField } from '../../program/objects/fields';
import { fillRegistry, mayBeRegistry } from '../../program/objects/registries';
import { ancestryOf } from '../../program/objects/types';
import {
  type CallSite,
  force,
  isCallable,
  type Known,
  list,
  type MapValue,
  stringOf,
  unknown,
  type Value,
} from '../../program/values';
import { callOnConvict, isConfigPackage, settingAt } from './config-package';
import { callOnSchema } from './schemas';

/** A `reduce` that starts with a promise makes a chain, whose end waits for all its links. */
function chainOver(self: Known, [link, start]: Value[], at: CallSite): Value | undefined {
  if (!link || !start || definite(start).kind !== 'pending') return undefined;
  let last = start;
  forEachItem(at.scope, self, (item) => void (last = callValue(link, [last, item, unknown()], at)));
  return last;
}

/** Under a key that is not known, a map of lists of handlers may give any of them. */
function handlersIn(map: MapValue): Value | undefined {
  const items = allValues(map)
    .map(force)
    .flatMap((value) => (value.kind === 'list' ? value.items : []));
  return items.some((item) => isCallable(force(item))) ? list(items, 'unknown') : undefined;
}

export const callBuiltin: Language['callBuiltin'] = (self, name, args, at) => {
  if (name === 'reduce' && (self.kind === 'list' || self.kind === 'unknown')) return chainOver(self, args, at);
  if (name === 'get' && self.kind === 'map' && at.scope.run.steps && !self.entries.has(name))
    return stringOf(args[0]) === undefined ? handlersIn(self) : undefined;
  if (self.kind !== 'library') return undefined;
  const path = name === 'get' ? stringOf(args[0]) : undefined;
  if (path !== undefined && isConfigPackage(self)) return settingAt(path, at);
  return callOnConvict(self, name, path, at) ?? callOnSchema(self, name, args, at);
};

export const readMember: Language['readMember'] = (self, name, at) => {
  const { run } = at.scope;
  if (self.kind === 'instance' && self.origin !== 'data' && mayBeRegistry(run, name) && hasField(run, self, name)) {
    const methods = ancestryOf(run, self.type).types.flatMap((type) => type.methods);
    fillRegistry(run, name, readField(run, self, name), methods, self);
  }
  const isSetting = self.kind === 'library' && isConfigPackage(self) && !/^(default|get|has|util)$/.test(name);
  return isSetting ? settingAt(name, at) : undefined;
};
