import { KAFKAJS_SETTINGS, type KafkaJsMethod } from '../../catalog/settings/kafkajs';
import { kafkaJsClient } from '../../clients/kafkajs';
import type { Source } from '../../text/source';
import { type Enclosure, enclosureAt, itemAt, outlineOf } from './code-text';
import { type Dialect, lineAfter, wordAt, type Written } from './dialect';

/** The options that KafkaJS's `consumer`, `subscribe` and `run` are given. */

const TAKERS: [KafkaJsMethod, RegExp][] = [
  ['consumer', /\.\s*consumer\s*\($|:\s*(Partial<)?ConsumerConfig>?\s*=$/],
  ['subscribe', /consumer\w*[\s!?)]*\.\s*subscribe\s*\($|:\s*ConsumerSubscribeTopics?\s*=$/i],
  ['run', /consumer\w*[\s!?)]*\.\s*run\s*\($|:\s*ConsumerRunConfig\s*=$/i],
];

const NAMES = Object.values(KAFKAJS_SETTINGS).flatMap((options) => [...options.keys()]);
const OPTION = new RegExp(String.raw`([{,]\s*)(${NAMES.join('|')})\b(\s*:)?`, 'g');

const takerOf = (source: Source, object: Enclosure | undefined): KafkaJsMethod | undefined =>
  object && source.text[object.open] === '{' ? TAKERS.find(([, lead]) => lead.test(object.lead))?.[0] : undefined;

function written(source: Source): (Written & { open: number })[] {
  const { code } = outlineOf(source);
  return [...code.matchAll(OPTION)].flatMap(({ index: from, 0: whole, 1: lead = '', 2: name = '', 3: colon }) => {
    const index = from + lead.length;
    const object = enclosureAt(source, index);
    const taker = takerOf(source, object);
    const spec = taker && KAFKAJS_SETTINGS[taker].get(name);
    if (!object || !spec) return [];
    // A handler's code is not a value to explain.
    const hasValue = colon && spec.type !== 'function' && spec.type !== 'object';
    return {
      reader: 'kafkajs' as const,
      spec,
      keySite: { source, start: index, end: index + name.length },
      value: hasValue ? itemAt(source, from + whole.length) : undefined,
      givenTo: taker === 'run' && object.lead.endsWith('(') ? code.lastIndexOf('run', object.open) : undefined,
      open: object.open,
    };
  });
}

export const kafkaJsDialect: Dialect = {
  written,
  openingAt(source, offset) {
    const object = enclosureAt(source, offset);
    const taker = takerOf(source, object);
    const { code, comments } = outlineOf(source);
    if (!object || !taker || comments.some(({ start, end }) => start < offset && offset <= end)) return undefined;
    const [, name, value] = /^(\w*)(?:\s*:\s*(\w*))?$/.exec(code.slice(object.items.at(-1), offset).trimStart()) ?? [];
    if (name === undefined) return undefined;
    const word = wordAt(source, offset, value ?? name, /^\w*/);
    const options = KAFKAJS_SETTINGS[taker];
    if (value !== undefined) {
      const spec = options.get(name);
      return spec && { word, setting: { reader: 'kafkajs', spec } };
    }
    const given = written(source).filter(({ open, keySite }) => open === object.open && keySite.start !== word.start);
    const suffix = lineAfter(word).trimStart().startsWith(':') ? '' : ': ';
    const missing = [...options.values()].filter((spec) => !given.some((each) => each.spec === spec));
    return { word, keys: missing.map((spec) => ({ reader: 'kafkajs', spec, label: spec.name, suffix })) };
  },
};

/** Confluent's client copies these names, with other defaults. `usesKafkaJs` tells whether the file's module does. */
export const mayHoldKafkaJsSettings = ({ path, text }: Source, usesKafkaJs: () => boolean): boolean =>
  kafkaJsClient.extensions.some((extension) => path.endsWith(extension)) &&
  /consumer/i.test(text) &&
  !text.includes('@confluentinc/') &&
  (text.includes('kafkajs') || usesKafkaJs());
