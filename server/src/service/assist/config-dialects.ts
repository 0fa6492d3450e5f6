import { BOOT_PREFIX, BOOT_SETTINGS } from '../../catalog/settings/boot';
import { JAVA_SETTINGS } from '../../catalog/settings/java';
import { type SettingEntry, settingsFileOf } from '../../clients/config/files';
import { type KeyMeaning, plainMeaning, springMeaning } from '../../clients/config/keys';
import { formatOf, readConfig } from '../../config/entries';
import { relaxed, relaxedWords, segmentsOf, sharedLength } from '../../config/keys';
import { type Site, type Source, textOf } from '../../text/source';
import { baseName } from '../../workspace/paths';
import {
  type Candidate,
  type Dialect,
  type Key,
  lineAfter,
  lineBefore,
  touches,
  wordAt,
  type Written,
} from './dialect';

/** Settings in a consumer's own .properties file, and in Spring's properties and YAML. */

interface Spelling {
  meaningOf(key: string): KeyMeaning | undefined;
  /** Every key in full, given what has been typed of one. */
  keys(begun: string): Candidate[];
  inSpring: boolean;
}

export const clientKeys = (prefix = '', inSpring = false): Candidate[] =>
  [...JAVA_SETTINGS.values()]
    // An ordinary consumer refuses these.
    .filter(({ name }) => !name.startsWith('share.'))
    .map((spec) => ({ reader: 'client', spec, inSpring, label: prefix + spec.name }));

const PLAIN: Spelling = { meaningOf: plainMeaning, keys: () => clientKeys(), inSpring: false };

const SPRING: Spelling = {
  meaningOf: springMeaning,
  keys: (begun) => [
    ...[...BOOT_SETTINGS.values()]
      .filter(({ type }) => type !== 'map')
      .map((spec): Candidate => ({ reader: 'boot', spec, inSpring: true, label: `${BOOT_PREFIX}.${spec.name}` })),
    ...clientKeys(`${BOOT_PREFIX}.consumer.properties.`, true),
    ...(begun.startsWith(`${BOOT_PREFIX}.properties`) ? clientKeys(`${BOOT_PREFIX}.properties.`, true) : []),
  ],
  inSpring: true,
};

export function keyMeant(meaning: KeyMeaning | undefined, inSpring: boolean): Key | undefined {
  const spec = meaning?.boot ?? meaning?.client;
  return meaning && spec && { reader: meaning.reader, spec, inSpring };
}

/** The indented `key:` lines around a line. The parser cannot tell, while the line is half typed. */
function yamlParent(source: Source, offset: number, indent: number): string {
  const path: string[] = [];
  for (let line = source.lineAt(offset); indent > 0 && line.start > 0;) {
    line = source.lineAt(line.start - (source.text.endsWith('\r\n', line.start) ? 2 : 1));
    const [, margin = '', content] = /^(\s*)([^\s#].*)?/.exec(textOf(line)) ?? [];
    if (content === undefined || margin.length >= indent) continue;
    indent = margin.length;
    // A list item or a block of text is no place for a setting.
    path.unshift(/^["']?([\w.[\]-]+)["']?\s*:\s*(&\S+\s*)?(#.*)?$/.exec(content)?.[1] ?? '?');
  }
  return path.join('.');
}

const isContinued = (source: Source, offset: number): boolean =>
  /(?<!\\)(\\\\)*\\(\r\n|\r|\n)$/.test(source.text.slice(Math.max(0, offset - 64), offset));

const PROPERTY = /^(\s*)()([\w.[\]-]*)(?:(?:\s*[=:]\s*|(?<=\S)\s+)(?:[\w.,\s]*,\s*)?([\w.:-]*))?$/;
const YAML_ENTRY = /^( *)(["']?)([\w.[\]-]*)(?:["']?\s*:\s+["']?(?:[\w.,\s]*,\s*)?([\w.:-]*))?$/;

/** What is typed already and left out of the labels, whose ends an editor would otherwise cut off. */
const SECTION = /^.*\[|^spring\.kafka\.((consumer|listener)\.)?(properties\.)?/;

/** The keys below `parent`, each by the rest of its name. */
function keysBelow(keys: Candidate[], parent: string, suffix: string): Candidate[] {
  const words = parent === '' ? [] : relaxedWords(parent);
  return keys
    .filter(({ label }) => sharedLength(words, relaxedWords(label)) === words.length)
    .map((key) => ({ ...key, label: key.label.split('.').slice(words.length).join('.'), suffix }))
    .filter(({ label }) => label !== '');
}

function dialectOf(spelling: Spelling): Dialect {
  const entriesOf = (source: Source): SettingEntry[] =>
    settingsFileOf(source)?.entries ??
    readConfig(source).documents.flatMap((document) =>
      document.entries.flatMap((entry) => {
        const meaning = spelling.meaningOf(entry.key);
        return meaning ? { ...entry, ...meaning, document } : [];
      }),
    );

  const isSetBeside = (word: Site): ((key: Candidate) => boolean) => {
    const others = entriesOf(word.source).filter(
      ({ document, keySite }) => touches(document, word.start) && !touches(keySite, word.start),
    );
    const keys = new Set(others.map(({ key }) => relaxed(key)));
    return ({ label }) => keys.has(relaxed(label));
  };

  return {
    written: (source) =>
      entriesOf(source).flatMap((entry): Written[] => {
        const key = keyMeant(entry, spelling.inSpring);
        return key ? [{ ...key, keySite: entry.keySite, value: entry.site, entry }] : [];
      }),

    openingAt(source, offset) {
      const isYaml = formatOf(source.path) === 'yaml';
      const [line, margin = '', quote = '', key = '', value] =
        (isYaml ? YAML_ENTRY : PROPERTY).exec(lineBefore(source, offset)) ?? [];
      if (line === undefined || (!isYaml && isContinued(source, offset - line.length))) return undefined;
      const around = isYaml ? yamlParent(source, offset, margin.length) : '';
      const below = (rest: string): string => [around, rest].filter(Boolean).join('.');
      if (value !== undefined) {
        const setting = keyMeant(spelling.meaningOf(below(key)), spelling.inSpring);
        return setting && { word: wordAt(source, offset, value, /^[\w.:-]*/), setting };
      }
      const begun = below(key).toLowerCase();
      // Most of a Spring file is not about Kafka.
      if (isYaml && !begun.startsWith(BOOT_PREFIX)) return undefined;
      const section = SECTION.exec(key)?.[0] ?? '';
      const word = wordAt(source, offset, key.slice(section.length));
      const ending = `${section.endsWith('[') ? ']' : ''}${quote}${isYaml ? ': ' : '='}`;
      const isSet = isSetBeside(word);
      const unset = spelling.keys(begun).filter((each) => !isSet(each));
      const parent = below(section.slice(0, -1));
      return { word, keys: keysBelow(unset, parent, lineAfter(word).trim() === '' ? ending : '') };
    },
  };
}

/** The client's keys below a prefix of the project's own, or of another framework's. Who reads them is not known. */
function belowOtherPrefixes(source: Source): Written[] {
  const entries = readConfig(source).documents.flatMap((document) => document.entries);
  return entries.flatMap(({ key, keySite, site }): Written[] => {
    if (!/kafka/i.test(key) || /producer|admin|streams/i.test(key) || relaxed(key).startsWith(`${BOOT_PREFIX}.`))
      return [];
    const dotted = segmentsOf(key).join('.');
    const spec = [...JAVA_SETTINGS.values()].find(({ name }) => dotted.endsWith(`.${name}`));
    return spec ? [{ reader: 'client', spec, keySite, value: site }] : [];
  });
}

export const plainDialect = dialectOf(PLAIN);

const belowBoots = dialectOf(SPRING);

export const springDialect: Dialect = {
  ...belowBoots,
  written: (source) => [...belowBoots.written(source), ...belowOtherPrefixes(source)],
};

/** A consumer's file that has too few keys yet to be known by them. */
function isBegunForConsumer(source: Source): boolean {
  const name = baseName(source.path);
  const entries = readConfig(source).documents.flatMap((document) => document.entries.filter(({ value }) => value));
  const isNamed = /consumer|kafka/i.test(name) || entries.some(({ key }) => key === 'bootstrap.servers');
  return isNamed && !/producer|admin/i.test(name) && entries.every(({ key }) => JAVA_SETTINGS.has(key));
}

/** `usesKafka` tells whether the file's module does. */
export function configDialect(source: Source, usesKafka: () => boolean): Dialect | undefined {
  const format = formatOf(source.path);
  if (format !== 'properties' && format !== 'yaml') return undefined;
  const kind = settingsFileOf(source)?.kind;
  if (kind) return kind === 'plain' ? plainDialect : springDialect;
  const mentionsKafka = source.text.includes('kafka');
  const isSprings = /^(application|bootstrap)\b/.test(baseName(source.path));
  if (isSprings ? mentionsKafka || usesKafka() : mentionsKafka && /^spring[.:]/m.test(source.text))
    return springDialect;
  return format === 'properties' && isBegunForConsumer(source) ? plainDialect : undefined;
}
