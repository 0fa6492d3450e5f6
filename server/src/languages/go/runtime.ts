import { findEffect } from '../../catalog';
import { go } from '../../catalog/go/model';
import { ITERATE } from '../../catalog/model';
import { mathOf } from '../../program/builtins/intrinsics';
import { sizeOf } from '../../program/builtins/lists';
import { entriesOf, keyIn } from '../../program/builtins/maps';
import { spawnCall } from '../../program/builtins/pending';
import { callValue } from '../../program/interpreter/calls';
import { computed } from '../../program/interpreter/operators';
import type { Intrinsic } from '../../program/language';
import { callLibrary } from '../../program/libraries/library';
import { definite, isPolled, join, marksOf } from '../../program/marks';
import { dataInstance } from '../../program/objects/instances';
import { elementOf, objectOf } from '../../program/objects/typed';
import { itemTakenAt } from '../../program/threads/receivers';
import {
  type CallSite,
  constant,
  force,
  isNull,
  type Known,
  library,
  type LibraryCall,
  type MapValue,
  numberOf,
  stringOf,
  unknown,
  type Value,
} from '../../program/values';
import { isDecoded } from './config-structs';
import { CHANNEL } from './lower-types';
import { converted, variableOf } from './setting-values';

/** What the lowering calls on for the language's own operations. */

export const waitAt = ({ scope, site }: CallSite, name: string): Value => {
  scope.run.emit({ kind: 'work', site, name, waits: true });
  return unknown();
};

const isTuple = (value: Known): boolean => value.kind === 'map' && value.entries.has('%0');

function resultOf(results: Known, position: number, at: CallSite): Value {
  if (results.kind === 'choice' && results.options.map(force).some(isTuple))
    return join(results.options.map((option) => resultOf(force(option), position, at)));
  if (results.kind === 'map' && isTuple(results)) return results.entries.get(`%${position}`)?.value ?? unknown();
  if (position === 0) return results;
  // The `ok` beside a record, or beside a variable of the environment.
  if (isPolled(results)) return constant(true, at.site);
  return results.kind === 'constant' && results.assumed
    ? computed(results.value !== '', at.site, [results])
    : unknown(marksOf([results]));
}

const isFromEnvironment = (value: Known): boolean =>
  value.kind === 'instance' && value.type.fields.some(({ init }) => init);

/** What a decoder or a query leaves in a variable. */
const getFilled: Intrinsic = ([target = unknown(), ...sources], { scope: { run } }) => {
  const { record, lookup } = marksOf(sources);
  const marks = { record, lookup: sources[0]?.kind === 'unknown' ? sources[0].marks.lookup : lookup };
  if (target.kind === 'unknown' && (record ?? lookup)) return { ...unknown(marks), type: target.type };
  const object = objectOf(target);
  if (object.kind !== 'instance') return unknown(marks);
  const isSettings = !record && !lookup && (isFromEnvironment(object) || isDecoded(run, object.type));
  return isSettings ? object : dataInstance(run, object.type, marks);
};

const receive: Intrinsic = ([given = unknown()], at) => {
  const taken = itemTakenAt(at);
  if (taken) return taken;
  const channel = definite(given);
  if (channel.kind === 'library') {
    if (findEffect(channel.routes, ITERATE)) return callLibrary(channel, ITERATE, [], at);
    if (channel.madeBy?.name === 'After') return callLibrary(library(go('time')), 'Sleep', channel.madeBy.args, at);
    return unknown();
  }
  waitAt(at, 'receive');
  return elementOf(channel);
};

/** The key under which a map holds a value, if it does so under just one. */
function keyOf(map: MapValue, item: Value, { site }: CallSite): Value {
  const [only, another] = entriesOf(map).filter(([, value]) => force(value) === item);
  return only && !another ? keyIn(map, only[0], site) : unknown(marksOf([item]));
}

const OPERATIONS: Record<string, Intrinsic> = {
  getFilled,
  receive,
  go([task = unknown()], at, receiver) {
    const by: LibraryCall = { ...at, receiver, name: 'go', args: [] };
    if (at.scope.run.steps) spawnCall(by, () => callValue(task, [], at));
    // The function whose arguments are looked for may be the one that it starts.
    else if (at.scope.run.intercept) callValue(task, [], at);
    return unknown();
  },
  getResult: ([results = unknown(), position], at) => resultOf(definite(results), numberOf(position) ?? 0, at),
  getError: ([results = unknown()], { site }) =>
    isPolled(definite(results)) ? constant(null, site) : unknown({ lookup: marksOf([results]).lookup }),
  getOutcome: ([value]) => (value && !isNull(value) ? value : unknown()),
  getKey([items, item = unknown()], at) {
    if (items?.kind === 'unknown' && items.type?.ref.name === CHANNEL) waitAt(at, 'receive');
    if (items?.kind === 'map') return keyOf(items, item, at);
    return items?.kind === 'list' ? unknown() : item;
  },
  getKeyBeside: ([items, item = unknown()], at) => (items?.kind === 'map' ? keyOf(items, item, at) : unknown()),
  getSetting: ([name, type, fallback], at) =>
    converted(variableOf(stringOf(name), at, stringOf(fallback)), stringOf(type) ?? ''),
  getLength([value = unknown()], { site }) {
    const known = definite(value);
    if (known.kind === 'list') return sizeOf(known, site);
    if (known.kind !== 'constant') return unknown(known.kind === 'unknown' ? known.marks : {});
    return computed(String(known.value ?? '').length, site, [known]);
  },
  // Of the events that a poll may give, it is taken to give a record.
  isType: ([value = unknown(), type], { site }) =>
    isPolled(definite(value)) ? constant(stringOf(type)?.endsWith('.Message') === true, site) : unknown(),
};

export const RUNTIME_INTRINSICS: [string, Intrinsic][] = [
  ...Object.entries(OPERATIONS).map(([name, model]): [string, Intrinsic] => [`${go('runtime')}.${name}`, model]),
  ...mathOf(go('runtime')),
];
