import type { Site } from '../../text/source';
import { callValue } from '../interpreter/calls';
import { either } from '../interpreter/forks';
import { forEachItem } from '../interpreter/loops';
import { computed, concatenate } from '../interpreter/operators';
import type { Run } from '../interpreter/run';
import { definite, join, marksOf } from '../marks';
import { elementOf } from '../objects/typed';
import { mayExit } from '../steps';
import {
  type CallSite,
  constant,
  constantOf,
  force,
  isCallable,
  isNull,
  type LibraryCall,
  list,
  type ListValue,
  numberOf,
  record,
  unknown,
  type Value,
} from '../values';
import { mapOf, open, writeEntry } from './maps';
import { callOnPlain, ITERATORS, membership, OPTIONAL_METHODS, PICKERS, VIEWS } from './plain';

const MAX_SAMPLES = 64;
/** What a handler collects is much alike. */
const MAX_TRACED_SAMPLES = 6;

/** The records of one full poll. */
export const recordBatch = (): ListValue => list([record()], 'records');

export function sampleOf({ items }: ListValue): Value {
  const known = items.map(force);
  return known.some((item) => item.kind === 'pending') ? either(known) : join(known);
}

export function sizeOf({ extent, items }: ListValue, site: Site): Value {
  if (extent === 'records') return { ...unknown(), countsRecords: true };
  // An empty list may be filled by code that was not followed.
  return extent === 'exact' && items.length > 0 ? { ...constant(items.length, site), derived: true } : unknown();
}

/** A new list of what these collections hold. */
export function concatenated(collections: readonly Value[]): ListValue {
  const lists = collections
    .map(definite)
    .map((each) => (each.kind === 'list' ? each : list([elementOf(each)], 'unknown')));
  const extents = new Set(lists.map(({ extent }) => extent));
  return list(
    lists.flatMap(({ items }) => items).slice(0, 1000),
    extents.size > 1 ? 'unknown' : (lists[0]?.extent ?? 'exact'),
  );
}

const thinned = (extent: ListValue['extent']): ListValue['extent'] =>
  extent === 'records' || extent === 'some-records' ? 'some-records' : 'unknown';

function extentAfterAdding({ items, extent }: ListValue, { recordPass, steps }: Run): ListValue['extent'] {
  if (!recordPass) return extent === 'exact' && !steps && items.length < MAX_SAMPLES ? 'exact' : 'unknown';
  const forEveryRecord =
    recordPass.all && steps && steps === recordPass.steps && !mayExit(steps, 'continue', 'break', 'return');
  return forEveryRecord && extent === 'exact' && items.length === 0 ? 'records' : 'some-records';
}

function add(self: ListValue, items: Value[], { scope: { run } }: CallSite): void {
  self.extent = extentAfterAdding(self, run);
  if (self.items.length < (run.steps ? MAX_TRACED_SAMPLES : MAX_SAMPLES)) self.items.push(...items);
}

function iterate(self: ListValue, name: string, fn: Value, at: CallSite): Value {
  const results: Value[] = [];
  forEachItem(
    at.scope,
    self,
    (item) => void results.push(callValue(fn, name === 'reduce' ? [unknown(), item] : [item, unknown()], at)),
  );
  if (name === 'find') return sampleOf(self);
  const verdicts =
    name === 'filter' && self.extent === 'exact' ? results.flatMap((each) => constantOf(each) ?? []) : [];
  if (verdicts.length > 0 && verdicts.length === self.items.length && verdicts.every(({ assumed }) => !assumed))
    return list(self.items.filter((_, i) => verdicts[i]?.value));
  if (name === 'filter') return list([...self.items], thinned(self.extent));
  if (name === 'flatMap') return list(concatenated(results).items, 'unknown');
  if (name === 'peek') return self;
  return ITERATORS.get(name) === 'maps'
    ? list(results, self.extent === 'exact' && results.length !== self.items.length ? 'unknown' : self.extent)
    : unknown(marksOf(results));
}

function callOnOptional(self: ListValue, name: string, args: Value[], at: CallSite): Value {
  const content = force(self.items[0] ?? unknown());
  const [fn] = args;
  if (name === 'get') return content;
  if (name === 'set' && fn && force(fn).kind !== 'constant') self.items = [fn];
  if (name === 'filter' || (name === 'map' && isNull(content)))
    return content.kind === 'constant' || name === 'map'
      ? self
      : { ...self, items: [join([content, constant(null, at.site)])] };
  if (name === 'map' && fn) return { ...self, items: [callValue(fn, [content], at)] };
  return (
    OPTIONAL_METHODS.get(name)?.(content, args, at) ??
    callOnPlain(content.kind === 'constant' ? content : unknown(marksOf([content])), name, args, at)
  );
}

function collect(self: ListValue, collector: LibraryCall | undefined, at: CallSite): Value {
  const [keyOf, valueOf] = collector?.args ?? [];
  if (/^to(Unmodifiable)?(List|Set|Collection)$/.test(collector?.name ?? '')) return self;
  if (!/^to\w*Map$/.test(collector?.name ?? '') || !keyOf || !valueOf || self.extent.endsWith('records'))
    return unknown(marksOf([self]));
  const map = mapOf(at.scope.run, at.site);
  for (const item of self.items)
    writeEntry(at.scope.run, map, callValue(keyOf, [item], at), callValue(valueOf, [item], at));
  if (self.extent !== 'exact') open(at.scope.run, map, at.site);
  return map;
}

export function callOnList(self: ListValue, name: string, args: Value[], at: CallSite): Value {
  if (self.optional) return callOnOptional(self, name, args, at);
  const [first] = args.map(force);
  if (ITERATORS.has(name) && first && isCallable(first)) return iterate(self, name, first, at);
  if (name === 'collect' && first?.kind === 'library') return collect(self, first.madeBy, at);
  if (VIEWS.has(name)) return self;
  if (PICKERS.has(name))
    return (self.extent === 'exact' ? self.items[numberOf(first) ?? -1] : undefined) ?? sampleOf(self);
  switch (name) {
    case 'size':
    case 'count':
    case 'hasNext':
      return name === 'hasNext' && self.extent !== 'records' ? unknown() : sizeOf(self, at.site);
    case 'isEmpty':
      return self.extent === 'records' ? constant(false, at.site) : unknown(marksOf([self]));
    case 'partitions':
      return list([unknown()], 'partitions');
    case 'parallelStream':
    case 'parallel':
    case 'distinct':
    case 'limit':
    case 'skip':
    case 'slice':
    case 'splice':
    case 'subList':
      return list([...self.items], 'unknown');
    case 'add':
    case 'push':
    case 'unshift': {
      const seen =
        self.extent === 'some-records' || self.items.every((item) => item.kind !== 'constant')
          ? membership(name, args)
          : undefined;
      add(self, name === 'add' ? args.slice(-1) : args, at);
      return seen ?? unknown();
    }
    case 'addAll':
      add(self, concatenated(args).items, at);
      self.extent = thinned(self.extent);
      return unknown();
    case 'join':
      if (self.extent !== 'exact') return unknown(marksOf([self]));
      return concatenate(
        self.items.flatMap((item, i) => (i > 0 ? [first ?? computed(',', at.site, []), item] : [item])),
        at.site,
      );
    default:
      // A list of constants is a filter, not a memory of what was seen.
      return (
        (self.items.some((item) => item.kind === 'constant') ? undefined : membership(name, args)) ??
        OPTIONAL_METHODS.get(name)?.(unknown(marksOf([self])), args, at) ??
        unknown(marksOf([self, ...args]))
      );
  }
}
