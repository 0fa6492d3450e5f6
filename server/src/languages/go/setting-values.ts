import { environment } from '../../program/builtins/intrinsics';
import { readEntry } from '../../program/builtins/maps';
import { assume, type CallSite, force, list, unknown, type Value } from '../../program/values';
import { parseDuration } from './durations';

/** Settings come as text, and are given the types that code asks for. */

/** A variable of the environment, which is empty where it is unset. */
export function variableOf(name: string | undefined, at: CallSite, fallback = ''): Value {
  const given = name === undefined ? unknown() : readEntry(environment(at), name, at.site);
  return given.kind === 'constant' && given.value === null ? { ...given, value: fallback, derived: true } : given;
}

/** Text as a value of a type that a flag or a struct's tag names. */
export function converted(text: Value, type: string): Value {
  const known = force(text);
  if (known.kind !== 'constant' || known.value === '') return unknown();
  const written = String(known.value);
  if (/string$/i.test(type)) return known;
  if (/^bool$/i.test(type)) return { ...known, value: /^(1|t|true)$/i.test(written) };
  const value = type.endsWith('Duration') ? parseDuration(written) : Number(written);
  return value === undefined || Number.isNaN(value)
    ? unknown()
    : { ...known, value, derived: type.endsWith('Duration') || known.derived };
}

/** What a file, a variable or a default gives, as a type. `source` could override it. */
export function asSetting(given: Value, type: string, source: string): Value {
  const value = force(given);
  if (type === '[]string' && value.kind === 'list')
    return list(
      value.items.map((item) => assume(item, source)),
      value.extent,
    );
  if (value.kind !== 'constant') return unknown();
  if (typeof value.value !== 'string') return assume(value, source);
  if (type !== '[]string') return assume(converted(value, type), source);
  const items = value.value.split(',').map((item) => ({ ...value, value: item.trim(), derived: true as const }));
  return value.value === '' ? unknown() : asSetting(list(items), type, source);
}
