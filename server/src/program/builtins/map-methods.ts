import type { Site } from '../../text/source';
import { callValue } from '../interpreter/calls';
import { maybe } from '../interpreter/forks';
import { forEachItem } from '../interpreter/loops';
import { isPresent, orElse } from '../interpreter/operators';
import { definite, join, marksOf } from '../marks';
import { offsetGiven } from '../records/holders';
import { keepOffset } from '../records/uses';
import {
  assume,
  type CallSite,
  constant,
  force,
  isCallable,
  isNull,
  list,
  type MapValue,
  unknown,
  type Value,
  writtenCall,
} from '../values';
import {
  allValues,
  copyOf,
  entriesOf,
  keyIn,
  keyOf,
  mergeInto,
  pairsOf,
  readAs,
  readEntry,
  UNSEEN,
  valuesOf,
  writeEntry,
} from './maps';
import { membership } from './plain';
import { loadResource } from './resources';

/** The methods of maps, properties and plain objects. */

function get(map: MapValue, key: Value | undefined, site: Site): Value {
  const name = keyOf(key);
  if (name !== undefined) return readEntry(map, name, site);
  const values = allValues(map);
  if (values.length === 0) return unknown(key && marksOf([key]).record ? { lookup: 'found' } : {});
  return join([...values, constant(null, site)]);
}

function put(map: MapValue, key: Value, value: Value, { scope: { run }, site }: CallSite): Value {
  writeEntry(run, map, key, readAs(value, writtenCall(site)?.args[1]), site, writtenCall(site)?.args);
  if (!run.heap.isConditional(map.born) && site.source === map.site.source) map.lastPut = writtenCall(site);
  return map;
}

export function callOnMap(map: MapValue, name: string, args: Value[], at: CallSite): Value {
  const { scope, site } = at;
  const own = map.entries.get(name)?.value;
  if (own && map.pair) return own;
  if (own && !scope.language.classScoped) return callValue(own, args, at);
  const [key = unknown(), value = unknown()] = args;
  switch (name) {
    case 'put':
    case 'set':
    case 'setProperty':
    case 'append':
      keepOffset(at, value, key);
      return put(map, key, value, at);
    case 'merge':
    case 'compute': {
      const offset = offsetGiven(value, at);
      if (offset) callOnMap(map, 'put', [key, offset], at);
      return offset ?? unknown(marksOf([map, ...args]));
    }
    case 'putIfAbsent':
    case 'computeIfAbsent': {
      const made = (): Value => (name === 'putIfAbsent' ? value : maybe(scope, () => callValue(value, [key], at)));
      const known = keyOf(key);
      const present = known === undefined ? undefined : map.entries.get(known)?.value;
      if (present) return present;
      const added = made();
      put(map, key, assume(added, map.openedAt && UNSEEN), at);
      return membership(name, [key]) ?? added;
    }
    case 'putAll':
      mergeInto(scope.run, map, key, site);
      return map;
    case 'load':
      loadResource(scope, map, key, site);
      return map;
    case 'remove':
    case 'delete': {
      const cell = map.entries.get(keyOf(key) ?? '');
      if (cell) scope.run.heap.write(cell, undefined);
      return unknown();
    }
    case 'get':
    case 'getProperty':
    case 'getRequiredProperty':
    case 'getString':
    case 'getOrDefault': {
      const fallback = args.slice(1).findLast((arg) => !['type', 'library'].includes(force(arg).kind));
      const found = get(map, key, site);
      return fallback ? orElse(scope, found, site, () => fallback) : found;
    }
    case 'containsKey':
    case 'containsProperty':
    case 'has':
      return keyOf(key) === undefined || (isNull(get(map, key, site)) && !map.missing && map.entries.size === 0)
        ? (membership(name, args) ?? unknown())
        : isPresent(get(map, key, site), site);
    case 'values':
      return valuesOf(map);
    case 'entrySet':
    case 'entries':
      return pairsOf(scope.run, map, site);
    case 'keySet':
    case 'keys':
    case 'stringPropertyNames':
      return list(
        map.openedAt ? [unknown()] : entriesOf(map).map(([each]) => keyIn(map, each, site)),
        map.openedAt ? 'unknown' : 'exact',
      );
    case 'forEach':
      if (!isCallable(force(key))) return unknown();
      forEachItem(scope, pairsOf(scope.run, map, site), (item) => {
        const pair = definite(item);
        const parts = ['0', '1'].map((part) => (pair.kind === 'map' ? readEntry(pair, part, site) : unknown()));
        callValue(key, scope.language.classScoped ? parts : parts.toReversed(), at);
        return undefined;
      });
      return unknown();
    case 'clone':
    case 'build':
      return copyOf(scope.run, map, site);
    default:
      return unknown(marksOf([map, ...args]));
  }
}
