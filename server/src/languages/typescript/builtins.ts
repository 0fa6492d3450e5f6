import { findEffect, isOfType } from '../../catalog';
import { PROMISE_POOL } from '../../catalog/node-callbacks';
import { callValue } from '../../program/interpreter/calls';
import { forEachItem } from '../../program/interpreter/loops';
import { declaredLibrary } from '../../program/interpreter/run';
import type { Language } from '../../program/language';
import { Construction } from '../../program/libraries/construction';
import { callLibrary } from '../../program/libraries/library';
import { definite } from '../../program/marks';
import { fillField, handlersIn } from '../../program/objects/registries';
import {
  type CallSite,
  force,
  type Known,
  library,
  type Library,
  stringOf,
  unknown,
  type Value,
} from '../../program/values';
import { callOnConvict, isConfigPackage, settingAt } from './config-package';
import { assignCallback, emitted, pushed } from './dispatch';
import { flagIn } from './options';
import { callOnSchema } from './schemas';
import { mapAll } from './standard-library';

/** A `reduce` that starts with a promise makes a chain, whose end waits for all its links. */
function chainOver(self: Known, [link, start]: Value[], at: CallSite): Value | undefined {
  if (!link || !start || definite(start).kind !== 'pending') return undefined;
  let last = start;
  forEachItem(at.scope, self, (item) => void (last = callValue(link, [last, item, unknown()], at)));
  return last;
}

const isQueryMethod = ({ parent, routes }: Library): boolean =>
  findEffect(parent?.routes ?? [], routes[0]?.path.at(-1) ?? '')?.kind === 'database';

export const callBuiltin: Language['callBuiltin'] = (self, name, args, at) => {
  if (name === 'reduce' && (self.kind === 'list' || self.kind === 'unknown')) return chainOver(self, args, at);
  if (name === 'get' && self.kind === 'map' && at.scope.run.steps && !self.entries.has(name))
    return stringOf(args[0]) === undefined ? handlersIn(self) : undefined;
  if (name === 'emit' || name === 'emitAsync') return emitted(self, name, args, at);
  // A database that a callback stored is still known by how it is used.
  if (name === 'collection' && self.kind === 'unknown' && declaredLibrary(at.scope.run.application, 'mongodb'))
    return callLibrary({ ...library('mongodb'), opaque: true }, name, args, at);
  if (self.kind !== 'library') return undefined;
  if (name === 'bind' && isQueryMethod(self)) return self;
  if (name === 'push' || name === 'pushAsync') return pushed(self, args, at);
  if (name === 'process' && isOfType(self.routes, [PROMISE_POOL])) {
    const [items = unknown()] = new Construction(() => false).add(self).find(['for', 'PromisePool']) ?? [];
    return mapAll([items, ...args].map(force), at, self);
  }
  const path = name === 'get' ? stringOf(args[0]) : undefined;
  if (path !== undefined && isConfigPackage(self)) return settingAt(path, at);
  return callOnConvict(self, name, path, at) ?? callOnSchema(self, name, args, at);
};

export const readMember: Language['readMember'] = (self, name, at) => {
  if (self.kind === 'instance') {
    fillField(at.scope.run, self, name);
    assignCallback(at.scope.run, self, name);
  }
  const isSetting = self.kind === 'library' && isConfigPackage(self) && !/^(default|get|has|util)$/.test(name);
  return isSetting ? settingAt(name, at) : self.kind === 'library' ? flagIn(self, name, at) : undefined;
};
