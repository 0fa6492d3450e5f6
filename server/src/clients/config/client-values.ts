import { ASSIGNOR_PACKAGE, COOPERATIVE_ASSIGNOR, EAGER_ASSIGNORS } from '../../catalog/settings/java';
import {
  KAFKA_DESERIALIZERS,
  LIBRARY_SERIALIZERS,
  OTHER_VALUES,
  SERIALIZATION_PACKAGE,
} from '../../catalog/settings/mistakes';
import type { SettingSpec } from '../../catalog/settings/model';
import { commaSeparated } from '../../config/spring-properties';
import { parseLatency, parseSpringDuration } from '../../text/duration';
import { simpleName } from '../../text/names';
import { atLeast } from '../../workspace/versions';
import { parseDataSize } from './boot-values';
import { letters, nearestValue } from './guess';

/** Which texts kafka-clients takes for a setting. */

export interface Objection {
  /** What it must be, after "must be". */
  wanted: string;
  /** The value that was probably meant. */
  meant?: string;
}

const BITS = { short: 16, int: 32, long: 64 };

export const either = (words: readonly string[]): string =>
  [words.slice(0, -1).join(', '), words.at(-1)].filter(Boolean).join(' or ');

/** The number that a person would read in a text such as `5m`, `1MB`, `"300_000"` or `5 * 60 * 1000`. */
export function numberMeant(written: string, unit: SettingSpec['unit']): number | undefined {
  const text = written.replace(/^["']|["']?[;,]?$/g, '').replace(/(?<=\d)(_|,(?=\d{3})|L$|\.0+$)/g, '');
  if (/^\d+(\s*\*\s*\d+)*$/.test(text)) return text.split('*').reduce((product, factor) => product * Number(factor), 1);
  if (unit === 'bytes') return parseDataSize(text.toUpperCase().replace(/(?<=[KMG])(IB)?$/, 'B'));
  if (unit !== 'ms') return undefined;
  const parts = text.split(/(?<=[a-z])\s*(?=\d)/).map(parseLatency);
  const sum = parts.reduce<number>((total, part) => total + (part ?? NaN), 0);
  return parseSpringDuration(text) ?? (Number.isInteger(sum) ? sum : undefined);
}

function numberObjection(spec: SettingSpec, text: string, bits: number): Objection | undefined {
  const { unit, min = -(2 ** (bits - 1)), max = 2 ** (bits - 1) - 1 } = spec;
  if (/^[-+]?\d+$/.test(text))
    return Number(text) < min
      ? { wanted: `at least ${min}` }
      : Number(text) > max
        ? { wanted: `at most ${max}` }
        : undefined;
  const meant = numberMeant(text, unit);
  const fits = meant !== undefined && Number.isInteger(meant) && min <= meant && meant <= max;
  const of = unit === 'ms' ? ' of milliseconds' : unit === 'bytes' ? ' of bytes' : '';
  return { wanted: `a plain whole number${of}`, meant: fits ? String(meant) : undefined };
}

function choiceObjection(spec: SettingSpec, text: string, values: readonly string[]): Objection | undefined {
  const matches = (value: string): boolean =>
    spec.ignoresCase || spec.type === 'boolean' ? value.toLowerCase() === text.toLowerCase() : value === text;
  if (values.some(matches) || spec.pattern?.test(text)) return undefined;
  const meant = OTHER_VALUES[spec.name]?.[text.toLowerCase()] ?? nearestValue(text, values);
  return { wanted: either(values), meant: values.find((value) => value === meant) };
}

function deserializerObjection(text: string): Objection | undefined {
  const name = text.replace(/^["']|["']$|\.class(\.getName\(\))?$/g, '');
  const simple = simpleName(name);
  const reading = simple.replace(/(?<![dD]e)Serializer$/, 'Deserializer');
  const wanted = 'the full name of a deserializer class';
  if (LIBRARY_SERIALIZERS.test(name)) return { wanted, meant: name.replace(simple, reading) };
  const isKafkas = name === `${SERIALIZATION_PACKAGE}.${simple}` || KAFKA_DESERIALIZERS.includes(name);
  if (!isKafkas) return name === text ? undefined : { wanted, meant: name };
  const own = nearestValue(reading, KAFKA_DESERIALIZERS);
  const meant = own && `${SERIALIZATION_PACKAGE}.${own}`;
  return meant === text ? undefined : { wanted, meant };
}

function assignorObjection(text: string, version: string | undefined): Objection | undefined {
  const hasCooperative = atLeast(version, COOPERATIVE_ASSIGNOR.since);
  const own = [...EAGER_ASSIGNORS, ...(hasCooperative ? [COOPERATIVE_ASSIGNOR.name] : [])];
  const written = commaSeparated(text);
  const meant = written.map((item) => {
    const name = item.replace(/\.class$/, '');
    const simple = simpleName(name);
    const known = nearestValue(`${letters(simple).replace(/assign[eo]r$/, '')}assignor`, own);
    const isAnothers = name === simple ? !known && /^[A-Z]/.test(name) : name !== `${ASSIGNOR_PACKAGE}.${simple}`;
    return isAnothers ? name : known && `${ASSIGNOR_PACKAGE}.${known}`;
  });
  if (meant.every((name, i) => name === written[i])) return undefined;
  if (!hasCooperative && /cooperative/i.test(text))
    return { wanted: `an eager assignor before kafka-clients ${COOPERATIVE_ASSIGNOR.since}` };
  return { wanted: 'the full names of assignor classes', meant: meant.every(Boolean) ? meant.join(',') : undefined };
}

/** Whether any text can be wrong for a setting, so that its value is worth working out. */
export const isChecked = ({ name, type, values }: SettingSpec): boolean =>
  type in BITS || type === 'boolean' || values !== undefined || /deserializer$|assignment\.strategy$/.test(name);

export function clientObjection(spec: SettingSpec, text: string, version: string | undefined): Objection | undefined {
  const { name, type, values } = spec;
  if (type === 'short' || type === 'int' || type === 'long') return numberObjection(spec, text, BITS[type]);
  if (type === 'boolean') return choiceObjection(spec, text, ['true', 'false']);
  if (values) return choiceObjection(spec, text, values);
  if (type !== 'class' && type !== 'list') return undefined;
  // Security's lists are not read until they are needed.
  if (/\s(#|\/\/)/.test(text) && !/^(ssl|sasl)/.test(name)) return { wanted: 'free of comments' };
  if (name.endsWith('.deserializer')) return deserializerObjection(text);
  return name === 'partition.assignment.strategy' ? assignorObjection(text, version) : undefined;
}
