import { FRAMEWORK_SETTINGS } from '../../catalog/settings/frameworks';
import { JAVA_SETTINGS } from '../../catalog/settings/java';
import type { SettingSpec } from '../../catalog/settings/model';
import { formatOf, readConfig } from '../../config/entries';
import { relaxed, segmentsOf } from '../../config/keys';
import type { Source } from '../../text/source';
import { openingIn } from './config-lines';
import type { Candidate, Dialect, Key } from './dialect';

/** The keys of Spring Cloud Stream's bindings and of SmallRye's channels, below names that a project chooses. */

interface Level {
  /** Matches up to the dot after a binding's or channel's name, or after the level that stands for all of them. */
  prefix: RegExp;
  /** Each set of keys, with the words between the prefix and them. */
  below: [string, ReadonlyMap<string, SettingSpec>][];
}

interface Framework {
  is: NonNullable<Key['framework']>;
  levels: Level[];
  /** The form in which its own keys are compared. The client's are never relaxed. */
  form: (key: string) => string;
}

const { binding, consumer, kafkaConsumer, channel } = FRAMEWORK_SETTINGS;

const STREAM = String.raw`^(spring\.cloud\.stream\.binders\.[\w-]+\.environment\.)?spring\.cloud\.stream\.`;
const BINDING = String.raw`(bindings\.[\w-]+|default)\.`;

const CLOUD_STREAM: Framework = {
  is: {
    name: 'Spring Cloud Stream',
    defaults: { 'enable.auto.commit': 'false', 'auto.offset.reset': 'earliest' },
  },
  form: relaxed,
  levels: [
    {
      prefix: new RegExp(String.raw`${STREAM}(?![\w.-]*-out-\d)${BINDING}`),
      below: [
        ['', binding],
        ['consumer.', consumer],
      ],
    },
    {
      prefix: new RegExp(String.raw`${STREAM}(?![\w.-]*-out-\d)kafka\.${BINDING}`),
      below: [
        ['consumer.', kafkaConsumer],
        ['consumer.configuration.', JAVA_SETTINGS],
      ],
    },
    {
      prefix: new RegExp(String.raw`${STREAM}kafka\.binder\.`),
      below: [
        ['consumer-properties.', JAVA_SETTINGS],
        ['configuration.', JAVA_SETTINGS],
      ],
    },
  ],
};

const SMALLRYE: Framework = {
  is: { name: 'SmallRye', defaults: { 'enable.auto.commit': 'false' } },
  form: (key) => key,
  levels: [
    {
      prefix: /^(%[\w,-]+\.)?mp\.messaging\.(incoming\.("[^"]+"|[\w-]+)|connector\.smallrye-kafka)\./,
      below: [
        ['', channel],
        ['', JAVA_SETTINGS],
      ],
    },
  ],
};

function keysAt({ is, levels }: Framework, begun: string): Candidate[] {
  return levels.flatMap(({ prefix, below }) => {
    const [start] = prefix.exec(begun) ?? [];
    return (start === undefined ? [] : below).flatMap(([words, specs]) =>
      [...specs.values()]
        .filter(({ name }) => !name.startsWith('share.'))
        .map((spec): Candidate => {
          const reader = specs === JAVA_SETTINGS ? 'client' : 'framework';
          return { reader, spec, framework: is, label: `${start ?? ''}${words}${spec.name}` };
        }),
    );
  });
}

function keyIn(framework: Framework, written: string): Key | undefined {
  const key = written.includes('[') ? segmentsOf(written).join('.') : written;
  const form = framework.form(key);
  return keysAt(framework, key).find(
    ({ reader, spec, label }) =>
      (reader === 'framework' || key.endsWith(`.${spec.name}`)) && framework.form(label) === form,
  );
}

/** A channel of another connector has other keys. */
function isOfOtherConnector(source: Source, key: string): boolean {
  const name = /mp\.messaging\.incoming\.[^.]+\./.exec(key)?.[0];
  return (
    name !== undefined &&
    readConfig(source).documents.some(({ entries }) =>
      entries.some(
        ({ key: each, value }) =>
          each === `${name}connector` && /^smallrye-(?!kafka)[a-z-]+$/.test(value.trim()) && each !== key,
      ),
    )
  );
}

const frameworkOf = (key: string): Framework => (key.startsWith('spring.') ? CLOUD_STREAM : SMALLRYE);

const PREFIXES = [CLOUD_STREAM, SMALLRYE].flatMap(({ levels }) => levels.map(({ prefix }) => prefix.source));
const ROOT = new RegExp(PREFIXES.join('|'));
const SECTION = new RegExp(String.raw`^.*\[|(${ROOT.source})(consumer\.)?((configuration|consumer-?[pP]roperties)\.)?`);

const keyOf = (source: Source, key: string): Key | undefined =>
  ROOT.test(key) && !isOfOtherConnector(source, key) ? keyIn(frameworkOf(key), key) : undefined;

const frameworksDialect: Dialect = {
  written: (source) =>
    readConfig(source)
      .documents.flatMap(({ entries }) => entries)
      .flatMap(({ key, keySite, site }) => {
        const found = keyOf(source, key);
        return found ? { ...found, keySite, value: site } : [];
      }),

  openingAt: (source, offset) =>
    openingIn(source, offset, {
      keyOf: (key) => keyOf(source, key),
      keys: (begun) => (isOfOtherConnector(source, begun) ? [] : keysAt(frameworkOf(begun), begun)),
      section: SECTION,
      root: ROOT,
    }),
};

/** Adds the frameworks' keys to those that a config file has otherwise. Cloud Stream's count only beside Kafka. */
export function withFrameworks(source: Source, other: Dialect | undefined): Dialect | undefined {
  const { path, text } = source;
  const mayHold = /\bmessaging\b/.test(text) || (other !== undefined && /\bstream\b/.test(text));
  if (!mayHold || !['properties', 'yaml'].includes(formatOf(path) ?? '')) return other;
  return {
    written(file) {
      const own = frameworksDialect.written(file);
      const starts = new Set(own.map(({ keySite }) => keySite.start));
      return [...own, ...(other?.written(file) ?? []).filter(({ keySite }) => !starts.has(keySite.start))];
    },
    openingAt(file, offset) {
      const own = frameworksDialect.openingAt(file, offset);
      return own && ('setting' in own || own.keys.length > 0) ? own : other?.openingAt(file, offset);
    },
  };
}
