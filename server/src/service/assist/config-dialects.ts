import { BOOT_PREFIX, BOOT_SETTINGS } from '../../catalog/settings/boot';
import { JAVA_SETTINGS } from '../../catalog/settings/java';
import { type SettingEntry, settingsFileOf } from '../../clients/config/files';
import { type KeyMeaning, plainMeaning, springMeaning } from '../../clients/config/keys';
import { formatOf, readConfig } from '../../config/entries';
import { relaxed, segmentsOf } from '../../config/keys';
import type { Source } from '../../text/source';
import { baseName } from '../../workspace/paths';
import { openingIn } from './config-lines';
import type { Candidate, Dialect, Key, Written } from './dialect';

/** Settings in a consumer's own .properties file, and in Spring's properties and YAML. */

interface Spelling {
  meaningOf(key: string): KeyMeaning | undefined;
  /** Every key in full, given what has been typed of one. */
  keys: (begun: string) => Candidate[];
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

const SECTION = /^.*\[|^spring\.kafka\.((consumer|listener)\.)?(properties\.)?/;

function dialectOf(spelling: Spelling): Dialect {
  const entriesOf = (source: Source): SettingEntry[] =>
    settingsFileOf(source)?.entries ??
    readConfig(source).documents.flatMap((document) =>
      document.entries.flatMap((entry) => {
        const meaning = spelling.meaningOf(entry.key);
        return meaning ? { ...entry, ...meaning, document } : [];
      }),
    );

  return {
    written: (source) =>
      entriesOf(source).flatMap((entry): Written[] => {
        const key = keyMeant(entry, spelling.inSpring);
        return key ? [{ ...key, keySite: entry.keySite, value: entry.site, entry }] : [];
      }),

    openingAt: (source, offset) =>
      openingIn(source, offset, {
        keyOf: (key) => keyMeant(spelling.meaningOf(key), spelling.inSpring),
        keys: (begun) => spelling.keys(begun.toLowerCase()),
        section: SECTION,
        root: /^spring\.kafka/i,
      }),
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
