import type { Site } from '../../text/source';
import { force, type Known, numberOf, type RecordPart, type Unknown, unknown, type Value } from '../values';

/** A record's offset, topic or partition, followed through conversions and sums. */

const NAMES = ['offset', 'topic', 'partition'] as const;

export const recordPart = (name: RecordPart['name'], site: Site): Unknown => ({
  ...unknown(name === 'offset' ? { record: true } : {}),
  part: { name, site, plus: 0, certain: true },
});

/** A member of a record, if it is one of these parts. */
export function readPart(object: Known, member: string, site: Site): Unknown | undefined {
  const name = NAMES.find((each) => each === member);
  if (!name || object.kind !== 'unknown' || !object.marks.record || object.marks.lookup) return undefined;
  return object.standIn && object.standIn.kind !== 'library'
    ? undefined
    : { ...unknown({ ...object.marks }), part: { name, site, plus: 0, certain: object.isRecord } };
}

export function partOf(value: Value | undefined): RecordPart | undefined {
  const known = value && force(value);
  if (known?.kind !== 'text') return known?.kind === 'unknown' ? known.part : undefined;
  const [only, ...more] = known.parts.filter((part) => part.kind !== 'constant' || part.value !== '');
  return more.length === 0 ? partOf(only) : undefined;
}

/** The offset that a value is, or is a wrapper of. */
export function offsetIn(value: Value | undefined): RecordPart | undefined {
  const known = value && force(value);
  const made = known?.kind === 'library' && known.madeBy?.name === 'new' ? known.madeBy.args[0] : undefined;
  const part = partOf(known?.kind === 'map' ? known.entries.get('offset')?.value : (made ?? known));
  return part?.name === 'offset' ? part : undefined;
}

export function partOfSum(operator: string, left: Known, right: Known, site: Site): RecordPart | undefined {
  const [subject, other] = operator === '+' && left.kind === 'constant' ? [right, left] : [left, right];
  const [part, amount] = [partOf(subject), numberOf(other)];
  if (part?.name !== 'offset' || amount === undefined || (operator !== '+' && operator !== '-')) return undefined;
  if (operator === '-') return { ...part, plus: part.plus - amount, numeric: true };
  return { ...part, plus: part.plus + amount, rawSum: part.rawSum ?? (part.numeric ? undefined : site) };
}

export function asNumber(value: Value): RecordPart | undefined {
  const part = partOf(value);
  return part && { ...part, numeric: true };
}

/** What holds of a value that is one of these. Those that owe nothing to a record are starting values. */
export function commonPart(values: readonly Known[]): RecordPart | undefined {
  const part = values.map(partOf).find((each) => each);
  const agrees = (value: Known): boolean => {
    const other = partOf(value);
    if (other) return other.name === part?.name && other.plus === part.plus;
    return part?.name === 'offset' && (value.kind === 'constant' || (value.kind === 'unknown' && !value.marks.record));
  };
  return part && values.every(agrees) ? { ...part, among: part.among ?? 'others' } : undefined;
}

/** The greatest of some values, if one is a record's offset. */
export function highestOf(values: readonly Known[]): Unknown | undefined {
  const part = values.map(partOf).findLast((each) => each?.name === 'offset');
  return part && { ...unknown({ record: true }), part: { ...part, numeric: true, among: 'highest' } };
}
