import { constantNamed } from '../../catalog';
import { CONSUMER_CONFIG_TYPES } from '../../catalog/kafka';
import { IRREGULAR_CONSTANTS, JAVA_SETTINGS } from '../../catalog/settings/java';
import { type Site, type Source, textOf } from '../../text/source';
import { enclosureAt, itemAt, outlineOf } from './code-text';
import { clientKeys } from './config-dialects';
import {
  type Candidate,
  type Dialect,
  type Key,
  lineBefore,
  MAX_TYPED,
  type Opening,
  touches,
  wordAt,
  type Written,
} from './dialect';
import { JVM_EXTENSIONS } from '../../workspace/stacks';

/** Settings in Java and Kotlin: strings, the constants of `ConsumerConfig`, and the `properties` of a `@KafkaListener`. */

const CONSTANT = /(?:\b(?:ConsumerConfig|CommonClientConfigs)\s*\.\s*|(?<![.\w]))([A-Z][A-Z_]*_CONFIG)\b/g;
const PUTS = /\b(put|putIfAbsent|setProperty|of|entry|SimpleEntry(<.*>)?)$/;

/** Keys whose constants other classes hold. */
const NOT_IN_CONSUMER_CONFIG = /^(ssl|sasl|security\.protocol|config\.providers|metadata\.(recovery|cluster))/;
const CONSTANT_OF = new Map([...IRREGULAR_CONSTANTS].map(([constant, key]) => [key, constant]));

const constants = (): Candidate[] =>
  clientKeys()
    .filter(({ label }) => !NOT_IN_CONSUMER_CONFIG.test(label))
    .map(({ label, ...key }) => ({
      ...key,
      label: CONSTANT_OF.get(label) ?? `${label.toUpperCase().replaceAll('.', '_')}_CONFIG`,
      isConstant: true,
    }));

function keyNamed(name: string | undefined, inSpring: boolean): Key | undefined {
  const spec = JAVA_SETTINGS.get(name ?? '');
  return spec && { reader: 'client', spec, inSpring };
}

const usesSpring = ({ text }: Source): boolean => text.includes('org.springframework.kafka');

function isListenerProperty({ source, start }: Site): boolean {
  const inner = enclosureAt(source, start);
  const isArray = inner && /[{[]/.test(source.text.charAt(inner.open));
  const call = isArray ? enclosureAt(source, inner.open) : inner;
  const element = call && outlineOf(source).code.slice(call.items.at(-1), start);
  return /@[\w.]*KafkaListener$/.test(call?.lead ?? '') && /^\s*properties\s*=/.test(element ?? '');
}

/** Whether a key stands in a statement about a producer or an admin client, which share some. */
const isForOthers = ({ source, start }: Site): boolean =>
  /(producer|admin)\w*\s*\.\s*\w+$/i.test(enclosureAt(source, start)?.lead ?? '');

/** A key, with the argument that follows it. `end` is where its own argument ends. */
function withValue(name: string | undefined, keySite: Site, end: number): Written[] {
  const { source } = keySite;
  const key = keyNamed(name, usesSpring(source));
  if (!key || isForOthers(keySite)) return [];
  // Kotlin also has `key to value`.
  const comma = /^\s*(,|to\b)/.exec(outlineOf(source).code.slice(end, end + 200))?.[0];
  const isPut =
    comma !== undefined && (!comma.endsWith(',') || PUTS.test(enclosureAt(source, keySite.start)?.lead ?? ''));
  return [{ ...key, keySite, value: isPut ? itemAt(source, end + comma.length) : undefined }];
}

function writtenIn(string: Site): Written[] {
  const text = textOf(string);
  if (JAVA_SETTINGS.has(text)) return withValue(text, string, string.end + 1);
  return [...text.matchAll(/^([ \t]*)([a-z.]+)([ \t]*[=: ][ \t]*)(.*)/gm)].flatMap(
    ({ index, 1: margin = '', 2: name = '', 3: sign = '', 4: value = '' }) => {
      const key = keyNamed(name, true);
      if (!key || !isListenerProperty(string)) return [];
      const at = (start: number, { length }: string): Site => ({ ...string, start, end: start + length });
      const keySite = at(string.start + index + margin.length, name);
      return { ...key, keySite, value: at(keySite.end + sign.length, value.trimEnd()) };
    },
  );
}

function written(source: Source): Written[] {
  const { code, strings } = outlineOf(source);
  const importsConstants = /import\s+static\s+[\w.]*\.ConsumerConfig\./.test(code);
  const named = [...code.matchAll(CONSTANT)].flatMap(({ index, 0: whole, 1: constant = '' }) => {
    const keySite = { source, start: index, end: index + whole.length };
    if ((whole === constant && !importsConstants) || /^\s*import\b/.test(lineBefore(source, index))) return [];
    const routes = CONSUMER_CONFIG_TYPES.map((type) => ({ type, path: [constant] }));
    return withValue(constantNamed(routes), keySite, keySite.end);
  });
  return [...named, ...strings.flatMap(writtenIn)];
}

function inListener(source: Source, offset: number, before: string): Opening | undefined {
  const [, name, value] = /(?:^|\n)\s*([\w.]*)(?:(?:\s*[=:]\s*|(?<=\w) +)([\w.:-]*))?$/.exec(before) ?? [];
  if (name === undefined) return undefined;
  const word = wordAt(source, offset, value ?? name);
  if (value !== undefined) {
    const setting = keyNamed(name, true);
    return setting && { word, setting };
  }
  const suffix = /[=:]/.test(source.text.charAt(word.end)) ? '' : '=';
  // The annotation has elements of its own for these two, and ignores them here.
  const keys = clientKeys('', true).filter(({ label }) => label !== 'group.id' && label !== 'client.id');
  return { word, keys: keys.map((key) => ({ ...key, suffix })) };
}

function inArgument(source: Source, offset: number, before: string): Opening | undefined {
  const call = enclosureAt(source, offset);
  const typed = /^(?:[\w.,\s]*,\s*)?([\w.:-]*)$/.exec(before)?.[1];
  if (!call || typed === undefined || !PUTS.test(call.lead)) return undefined;
  const word = wordAt(source, offset, typed);
  const known = written(source);
  if (call.items.length % 2 === 0) {
    const setting = known.find(({ value }) => value && touches(value, offset));
    return setting && { word, setting };
  }
  const callee = (lead = ''): string | undefined => /\b\w+\s*\.\s*\w+$/.exec(lead)?.[0];
  const isBesideKey = ({ keySite }: Written): boolean => {
    const other = enclosureAt(source, keySite.start);
    return other?.open === call.open || (!call.lead.endsWith('of') && callee(other?.lead) === callee(call.lead));
  };
  const isSettings = /prop|conf|setting|consumer/i.test(call.lead) || known.some(isBesideKey);
  return isSettings && !isForOthers(word) ? { word, keys: clientKeys('', usesSpring(source)) } : undefined;
}

export const javaDialect: Dialect = {
  written,
  openingAt(source, offset) {
    const { code, strings } = outlineOf(source);
    const string = strings.find((each) => touches(each, offset));
    if (string && offset - string.start > MAX_TYPED) return undefined;
    if (string)
      return (isListenerProperty(string) ? inListener : inArgument)(
        source,
        offset,
        source.text.slice(string.start, offset),
      );
    const typed = /\bConsumerConfig\s*\.(\w*)$/.exec(code.slice(Math.max(0, offset - 100), offset))?.[1];
    return typed === undefined ? undefined : { word: wordAt(source, offset, typed, /^\w*/), keys: constants() };
  },
};

export const mayHoldJavaSettings = ({ path, text }: Source): boolean =>
  JVM_EXTENSIONS.some((ending) => path.endsWith(ending)) && /kafka/i.test(text) && /consumer|KafkaListener/i.test(text);
