import { constantNamed } from '../../catalog';
import { perNode } from '../../text/once';
import type { Site } from '../../text/source';
import type { Expr, Unit } from '../form';
import type { Cell, Writing } from '../interpreter/heap';
import type { Run } from '../interpreter/run';
import type { Scope } from '../interpreter/scope';
import { settled } from '../interpreter/variables';
import { definite, join, marksOf } from '../marks';
import {
  assume,
  constant,
  constantOf,
  defer,
  force,
  list,
  type MapValue,
  stringOf,
  unknown,
  type Value,
} from '../values';
import { assignmentsIn } from '../walk';

export const UNSEEN = 'settings that could not be resolved';

export function mapOf(run: Run, site: Site, entries: Record<string, Value> = {}): MapValue {
  const born = run.heap.now();
  return {
    kind: 'map',
    born,
    site,
    others: [],
    entries: new Map(Object.entries(entries).map(([key, value]) => [key, { value, born }])),
  };
}

/** A key as text: a string, or a library's constant for one. */
export function keyOf(key: Value | undefined): string | undefined {
  const known = key && force(key);
  if (known?.kind !== 'library') return stringOf(known);
  return known.madeBy ? undefined : constantNamed(known.routes);
}

const isFromLibrary = (key: Value): boolean => {
  const known = force(key);
  return known.kind === 'library' && !known.madeBy && !known.opaque;
};

/** Notes the name by which a constant was put in a map, so that a fix can leave its other readers alone. */
export function readAs(value: Value, expr: Expr | undefined): Value {
  if (expr?.kind !== 'name' && expr?.kind !== 'member') return value;
  if (value.kind === 'deferred') return defer(() => readAs(force(value), expr));
  return value.kind === 'constant' ? { ...value, readAs: expr } : value;
}

const MAX_WRITINGS = 4;

export function setEntry(run: Run, map: MapValue, key: string, value: Value, writings?: readonly Writing[]): void {
  const cell = map.entries.get(key) ?? { value: undefined, born: map.born };
  map.entries.set(key, cell);
  run.heap.write(cell, value);
  const earlier =
    writings && cell.writings?.filter((each) => !writings.some(({ keySite }) => keySite === each.keySite));
  cell.writings = earlier ? [...earlier, ...writings].slice(-MAX_WRITINGS) : writings;
}

/** Sets an entry whose key is spelled at `keySite`. */
export const setWritten = (run: Run, map: MapValue, key: string, value: Value, keySite: Site | undefined): void =>
  setEntry(run, map, key, value, keySite && [{ keySite, value }]);

/** An entry's key as a value, which knows where it was spelled. */
export const keyIn = (map: MapValue, key: string, site: Site): Value =>
  constant(key, map.entries.get(key)?.writings?.at(-1)?.keySite ?? site);

/** Notes that entries which cannot be seen may have come in, over any that it has. */
export function open(run: Run, map: MapValue, site: Site): void {
  map.openedAt = site;
  for (const cell of map.entries.values()) if (cell.value) run.heap.write(cell, assume(cell.value, UNSEEN));
}

/** `written` is the key and the value as code spells them. */
export function writeEntry(
  run: Run,
  map: MapValue,
  key: Value,
  value: Value,
  site = map.site,
  written: readonly Expr[] = [],
): void {
  const name = keyOf(key);
  if (name !== undefined) {
    const keySite = constantOf(key)?.site ?? written[0];
    setEntry(run, map, name, value, keySite && [{ keySite, value, expr: written[1] }]);
    return;
  }
  map.others.push(value);
  // Another library's constant, such as a security setting's key, is none of the keys that are known.
  if (!isFromLibrary(key)) open(run, map, site);
}

export const entriesOf = (map: MapValue): [string, Value][] =>
  [...map.entries].flatMap(([key, { value }]) => (value ? [[key, value]] : []));

export function mergeInto(run: Run, map: MapValue, other: Value, site: Site): void {
  const source = definite(other);
  if (source.kind === 'constant') return;
  if (source.kind === 'choice') {
    const maps = source.options.map(force);
    const shared = maps.every((each) => each.kind === 'map') ? sharedEntries(maps) : [];
    // `...(flag ? { a } : {})` can set only the keys that it names.
    for (const option of source.options) maybeMerge(run, map, option, site);
    for (const [key, { value = unknown(), writings }] of shared) setEntry(run, map, key, value, writings);
    return;
  }
  if (source.kind !== 'map') {
    map.others.push(unknown(marksOf([source])));
    open(run, map, site);
    return;
  }
  if (source.openedAt) open(run, map, source.openedAt);
  for (const [key, value] of entriesOf(source)) setEntry(run, map, key, value, source.entries.get(key)?.writings);
  map.others.push(...source.others.slice(0, 32));
  if (source.configure) Object.assign(map, { configure: source.configure, holder: source.holder });
}

/** The entries that hold whichever of these maps it is. */
function sharedEntries([first, ...others]: MapValue[]): [string, Cell][] {
  return [...(first?.entries ?? [])].flatMap(([key, cell]): [string, Cell][] => {
    const values = [cell, ...others.map(({ entries }) => entries.get(key))].map((each) => each?.value);
    return values.every((value) => value !== undefined) ? [[key, { ...cell, value: join(values) }]] : [];
  });
}

function maybeMerge(run: Run, map: MapValue, option: Value, site: Site): void {
  const known = force(option);
  if (known.kind !== 'map') {
    mergeInto(run, map, known, site);
    return;
  }
  if (known.openedAt) open(run, map, known.openedAt);
  for (const [key, value] of entriesOf(known))
    setEntry(run, map, key, join([value, map.entries.get(key)?.value ?? unknown()]), known.entries.get(key)?.writings);
}

/** A map as it stands now, which later changes do not reach. */
export function copyOf(run: Run, value: Value | undefined, site: Site): MapValue {
  const source = value && definite(value);
  const copy = mapOf(run, site);
  if (source) mergeInto(run, copy, source, site);
  if (source?.kind === 'map') Object.assign(copy, { missing: source.missing, lastPut: source.lastPut });
  return copy;
}

/** The member names that a file's functions assign, on whatever object. */
const assignedMembers = perNode(
  (unit: Unit): Set<string> =>
    new Set(
      assignmentsIn(unit.main.body ?? []).flatMap(({ target }) => (target.kind === 'member' ? [target.name] : [])),
    ),
);

/** With `scope`, it is read as a member by a handler, whose earlier runs may have changed it. */
export function readEntry(map: MapValue, key: string, site: Site, scope?: Scope): Value {
  const value = map.entries.get(key)?.value;
  const volatile = scope?.run.steps && !map.missing && assignedMembers(scope.unit).has(key);
  if (value) return volatile ? settled({ value, born: 0, volatile }) : value;
  if (map.missing) return map.missing(key, site);
  return map.openedAt || volatile ? unknown(marksOf(map.others)) : constant(null, site);
}

export const allValues = (map: MapValue): Value[] => [...entriesOf(map).map(([, value]) => value), ...map.others];

export const pairOf = (run: Run, key: Value, value: Value, site: Site): Value => ({
  ...mapOf(run, site, { getKey: key, getValue: value, 0: key, 1: value }),
  pair: true,
});

export function pairsOf(run: Run, map: MapValue, site: Site): Value {
  const pair = (key: Value, value: Value): Value => pairOf(run, key, value, site);
  const known = entriesOf(map).map(([key, value]) => pair(keyIn(map, key, site), value));
  const unseen = (map.openedAt ?? map.others.length > 0) ? [pair(unknown(), join(map.others))] : [];
  return list([...unseen, ...known], unseen.length > 0 ? 'unknown' : 'exact');
}

export const valuesOf = (map: MapValue): Value => list(allValues(map), 'unknown');
