import { concatenated, sampleOf } from '../../program/builtins/lists';
import { copyOf, mapOf, mergeInto, open, pairsOf, readEntry, writeEntry } from '../../program/builtins/maps';
import { callValue } from '../../program/interpreter/calls';
import { not } from '../../program/interpreter/operators';
import { definite, marksOf } from '../../program/marks';
import { callMethod } from '../../program/objects/members';
import { elementOf } from '../../program/objects/typed';
import {
  type CallSite,
  force,
  isCallable,
  type Known,
  list,
  type ListValue,
  type MapValue,
  native,
  unknown,
  type Value,
  writtenCall,
} from '../../program/values';

/** Kotlin's functions of lists and maps, in terms of the common ones. */

/** Adds pairs, lists of pairs or other maps. */
export function putPairs(map: MapValue, pairs: readonly Value[], at: CallSite): MapValue {
  const { run } = at.scope;
  for (const pair of pairs.map(definite)) {
    if (pair.kind === 'list') {
      putPairs(map, pair.items, at);
      if (pair.extent !== 'exact') open(run, map, at.site);
    } else if (pair.kind === 'map' && pair.pair)
      writeEntry(
        run,
        map,
        readEntry(pair, '0', at.site),
        readEntry(pair, '1', at.site),
        at.site,
        writtenCall(pair.site)?.args,
      );
    else {
      mergeInto(run, map, pair, at.site);
      // A key that is added there is overridden by none that came before.
      if (pair.kind === 'map' && pair.lastPut) map.lastPut = pair.lastPut;
    }
  }
  return map;
}

export function callOnKotlinMap(self: MapValue, name: string, args: Value[], at: CallSite): Value | undefined {
  const { run } = at.scope;
  if (self.pair) return undefined;
  if (/^to(Map|MutableMap|Properties|SortedMap)$/.test(name)) return copyOf(run, self, self.site);
  if (name === 'plus') return putPairs(copyOf(run, self, at.site), args, at);
  if (name === 'putAll' && args.some((arg) => force(arg).kind === 'list')) return putPairs(self, args, at);
  if (name === 'asIterable' || name === 'toList') return pairsOf(run, self, at.site);
  if (name === 'getValue') return callMethod(self, 'get', args, at);
  if (name === 'getOrPut') return callMethod(self, 'computeIfAbsent', args, at);
  const [key = unknown(), fallback] = args;
  if (name === 'getOrElse' && fallback)
    return callMethod(callMethod(self, 'get', [key], at), 'orElseGet', [fallback], at);
  return name === 'isNotEmpty' || name === 'isEmpty' ? unknown() : undefined;
}

const SAME_ITEMS =
  /^(asSequence|asIterable|asList|toMutableList|toTypedArray|requireNoNulls|sortedBy|sortedByDescending|sortedWith|reversed|orEmpty)$/;
const SOME_ITEMS =
  /^(filter(Not|Indexed|IsInstance|NotNull)|(take|drop)(Last)?(While)?|distinct(By)?|toSet|toMutableSet)$/;
const ONE_ITEM =
  /^((first|last|single|find|findLast|random)(OrNull)?|(max|min)(By|With)?(OrNull)?|getOrNull|elementAt)$/;
/** These call their lambda for each item, and give something else. */
const VISITS =
  /^(any|all|none|count|sumOf|fold|partition|associate(By|With)?|groupBy|joinToString|(max|min)Of(OrNull)?|firstNotNullOf(OrNull)?|forEachIndexed|removeAll)$/;
const MAPS = /^(mapNotNull|map(Indexed|IndexedNotNull))$/;

const isOfRecords = (self: Known): boolean => self.kind === 'list' && self.extent.endsWith('records');

const some = (self: Known): ListValue =>
  self.kind === 'list'
    ? list([...self.items], isOfRecords(self) ? 'some-records' : 'unknown')
    : list([elementOf(self)], 'unknown');

/** Runs a lambda for each item. What comes before the item, an index or a sum so far, is not known. */
function mapped(self: Known, name: string, fn: Value, at: CallSite): Known {
  const before = /Indexed|^fold/.test(name) ? [unknown()] : [];
  return force(
    callMethod(self, 'map', [native(([item = unknown()], where) => callValue(fn, [...before, item], where))], at),
  );
}

function associated(self: ListValue, pairs: Known, at: CallSite): Value {
  return isOfRecords(self) ? unknown(marksOf([self])) : putPairs(mapOf(at.scope.run, at.site), [pairs], at);
}

/** Of a list, or of a value that may be one. */
export function callOnCollection(self: Known, name: string, args: Value[], at: CallSite): Value | undefined {
  const fn = args.findLast(isCallable);
  const isList = self.kind === 'list';
  if (name === 'isNotEmpty' || name === 'isNotBlank' || (name === 'any' && !fn))
    return not(callMethod(self, 'isEmpty', [], at), at.site);
  if (/^(isNullOr(Empty|Blank)|none)$/.test(name) && !fn) return callMethod(self, 'isEmpty', [], at);
  if (name === 'onEach' && isList) return callMethod(self, 'peek', args, at);
  if (SAME_ITEMS.test(name)) return name.startsWith('to') && isList ? concatenated([self]) : self;
  if (isList && name === 'plus')
    return {
      ...concatenated([self, ...args.map((arg) => (force(arg).kind === 'list' ? arg : list([arg])))]),
      ...(at.scope.run.steps && { extent: 'unknown' }),
    };
  if (isList && name === 'toMap') return associated(self, self, at);
  if (isList && /^(chunked|windowed)$/.test(name) && !fn) return list([list([...self.items], 'unknown')], 'unknown');
  if (![SOME_ITEMS, ONE_ITEM, VISITS, MAPS].some((names) => names.test(name))) return undefined;
  // A search may stop at any item.
  const stopsEarly = /^(any|all|none|first|find|takeWhile|dropWhile)/.test(name) && isList;
  const results = fn && mapped(stopsEarly ? list([...self.items], 'unknown') : self, name, fn, at);
  if (results && MAPS.test(name)) return name === 'mapIndexed' || results.kind !== 'list' ? results : some(results);
  if (self.kind !== 'list') {
    const isAnswer = self.kind === 'unknown' && self.marks.lookup;
    if (SOME_ITEMS.test(name) || (ONE_ITEM.test(name) && isAnswer && !self.type?.ref.args.length)) return self;
    return ONE_ITEM.test(name) ? elementOf(self) : unknown(marksOf([self, results ?? self]));
  }
  if (SOME_ITEMS.test(name)) return some(self);
  if (ONE_ITEM.test(name))
    return name.endsWith('OrNull') && !isOfRecords(self) ? unknown(marksOf([self])) : sampleOf(self);
  if (name === 'associate' && results) return associated(self, results, at);
  return name === 'count' && !fn ? undefined : unknown(marksOf([self, results ?? self]));
}
