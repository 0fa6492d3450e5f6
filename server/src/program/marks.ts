import { commonPart } from './records/parts';
import { defer, force, isNull, type Known, type Marks, unknown, type Value } from './values';

const MAX_OPTIONS = 32;
/** How many of an object's parts are looked at. */
const MAX_PARTS = 48;

/** What holds of anything computed from these values. */
export function marksOf(values: readonly Value[]): Marks {
  const marks: Marks = {};
  const queue = [...values];
  const add = (part: Value | undefined): void => {
    if (part && part.kind !== 'constant' && queue.length < MAX_PARTS + values.length) queue.push(part);
  };
  for (const value of queue) {
    if ('marks' in value) {
      if (value.marks.record) marks.record = true;
      if (value.marks.fresh) marks.fresh = true;
      if (value.marks.lookup) marks.lookup = 'state';
    }
    if (value.kind === 'instance' && value.origin !== 'shared')
      for (const cell of value.fields.values()) add(cell.value);
    else if (value.kind === 'map') for (const cell of value.entries.values()) add(cell.value);
    partsOf(value)?.forEach(add);
  }
  return marks;
}

function partsOf(value: Value): (Value | undefined)[] | undefined {
  switch (value.kind) {
    case 'text':
      return value.parts;
    case 'choice':
      return value.options;
    case 'list':
      return value.items;
    case 'map':
      return value.others;
    case 'pending':
      return [value.result];
    case 'deferred':
      return [value.value];
    default:
      return undefined;
  }
}

const isPlain = (value: Value): boolean =>
  value.kind === 'constant' || value.kind === 'unknown' || value.kind === 'text';

const same = (a: Known, b: Known): boolean =>
  a === b || (a.kind === 'constant' && b.kind === 'constant' && a.value === b.value);

/** A value that is one of these. `cause` is what is known of the condition that picks it. */
export function join(values: readonly Value[], cause: Marks = {}): Value {
  const [only] = values;
  if (only && values.every((value) => value === only)) return only;
  if (values.some((value) => value.kind === 'deferred' && !value.value))
    return defer(() => join(values.map(force), cause));
  const all = values.map(force).flatMap((value) => (value.kind === 'choice' ? value.options.map(force) : [value]));
  const [first] = all;
  if (!first) return unknown();
  if (all.every((value) => same(value, first))) return first.kind === 'constant' ? { ...first, derived: true } : first;
  if (all.every((value) => isPolled(value) || isNull(value)) && all.some((value) => value.kind === 'unknown'))
    return all.find(isPolled) ?? first;
  if (all.every(isPlain)) {
    const unknowns = all.filter((value) => value.kind === 'unknown');
    const lookup = unknowns.find((value) => value.marks.lookup)?.marks.lookup;
    return {
      ...unknown({ ...marksOf([...all, unknown(cause)]), ...(lookup && { lookup }) }),
      type: unknowns.find((value) => value.type)?.type,
      stored: unknowns.find((value) => value.stored)?.stored,
      isRecord: unknowns.every((value) => value.isRecord ?? !value.marks.record)
        ? unknowns.find((value) => value.isRecord)?.isRecord
        : undefined,
      part: commonPart(all),
    };
  }
  const options = [...new Set(all)];
  const objects = options.filter((value) => !isNull(value));
  if (options.length > MAX_OPTIONS) return unknown(marksOf(all));
  // Null stays as an option only as the answer to a look-up; elsewhere it would just be dereferenced or skipped.
  if (objects.length < options.length && cause.lookup) return { kind: 'choice', options: [...objects, unknown(cause)] };
  return { kind: 'choice', options };
}

/** Whether it is what a poll gave: records, lists of them, or one. */
export function isPolled(value: Value): boolean {
  if (value.kind !== 'list') return value.kind === 'unknown' && value.polled === true;
  return value.extent.endsWith('records') || (value.extent === 'partitions' && value.items.some(isPolled));
}

/** The one object that a value must be where it is used, or the value itself. */
export function definite(value: Value): Known {
  const known = force(value);
  if (known.kind !== 'choice') return known;
  // A poll is taken to be full, whatever a wrapper returns when it fails.
  const batch = known.options.find(isPolled);
  if (batch) return force(batch);
  const [object, ...more] = known.options.filter((option) => !isNull(option));
  return object && more.length === 0 ? force(object) : known;
}
