import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { beforeAll, describe, expect, test } from 'vitest';
import { BOOT_SETTINGS, CLIENTS_OF_BOOT } from '../../server/src/catalog/settings/boot';
import { JAVA_SETTINGS } from '../../server/src/catalog/settings/java';
import { KAFKAJS_SETTINGS } from '../../server/src/catalog/settings/kafkajs';
import type { SettingSpec } from '../../server/src/catalog/settings/model';
import { clientObjection } from '../../server/src/clients/config/client-values';
import { existsIn, specIn } from '../../server/src/clients/config/versions';
import { relaxed } from '../../server/src/config/keys';
import { BOOTS, CLIENTS, describeLibraries } from './libraries';

const CHOICES = [...JAVA_SETTINGS.values()].flatMap((spec) => spec.values ?? []);
const TEXTS = [
  ...[
    '-2',
    '-1',
    '0',
    '1',
    '+7',
    '007',
    '901',
    '3601',
    '32768',
    '86401',
    '2147483647',
    '2147483648',
    '1.5',
    '5m',
    '1 # a',
  ],
  ...['true', 'False', 'yes', 'default', 'coop', 'by_duration:PT1H', 'by_duration:1h'],
  ...new Set(CHOICES.flatMap((value) => [value.toLowerCase(), value.toUpperCase()])),
];

let libraries: ReturnType<typeof describeLibraries>;
beforeAll(() => void (libraries = describeLibraries(TEXTS)));

const specsIn = (all: ReadonlyMap<string, SettingSpec>, version: string) =>
  [...all.values()].filter((spec) => existsIn(spec, version)).map((spec) => specIn(spec, version));

describe.each(CLIENTS)('kafka-clients %s', (version) => {
  test('has the keys, types and defaults of the catalog', () => {
    // Every version reads config.providers, but it was defined only in 4.2.
    const listed = (lines: string[]) => lines.filter((line) => !line.startsWith('config.providers')).sort();
    expect(
      listed(specsIn(JAVA_SETTINGS, version).map((spec) => `${spec.name} ${spec.type} ${spec.default ?? ''}`)),
    ).toEqual(listed(libraries.keysOf(version).map(({ name, type, fallback }) => `${name} ${type} ${fallback}`)));
  });

  test('refuses the values that Pollwise objects to', () => {
    for (const { name, type, refused } of libraries.keysOf(version)) {
      const spec = specIn(JAVA_SETTINGS.get(name), version);
      // Classes are loaded, and the protocol is looked up, only once the client is made.
      if (type === 'class' || type === 'list' || type === 'double' || (name === 'security.protocol' && version < '3.5'))
        continue;
      expect(
        TEXTS.filter((text) => clientObjection(spec, text, version)),
        name,
      ).toEqual(refused);
    }
  });
});

const BOOT_TYPES = {
  int: /Integer$/,
  double: /Float$/,
  boolean: /Boolean$/,
  duration: /Duration$/,
  size: /DataSize$/,
  string: /(String|Resource)$/,
  password: /String$/,
  list: /List</,
  map: /Map</,
  class: /Class</,
  enum: /(AckMode|IsolationLevel|Type)$/,
};

describe.each(BOOTS)('Spring Boot %s', (version) => {
  test('has the keys, types and defaults of the catalog', () => {
    const real = libraries
      .propertiesOf(version)
      .filter(
        ({ name, deprecation }) => /^spring\.kafka\.(consumer|listener)\./.test(name) && deprecation?.level !== 'error',
      );
    const specs = new Map(specsIn(BOOT_SETTINGS, version).map((spec) => [relaxed(`spring.kafka.${spec.name}`), spec]));
    expect([...specs.keys()].sort()).toEqual(real.map(({ name }) => relaxed(name)).sort());
    for (const { name, type, defaultValue } of real) {
      const spec = specs.get(relaxed(name));
      expect(type, name).toMatch(BOOT_TYPES[spec.type]);
      // The metadata leaves out a default that is not a literal.
      if (defaultValue !== undefined) expect(String(spec.default), name).toBe(String(defaultValue));
    }
  });

  test('brings the client that the catalog says', () => {
    expect(CLIENTS_OF_BOOT.find(([line]) => version.startsWith(line))[1]).toBe(libraries.clientOf(version));
  });
});

describe('KafkaJS', () => {
  const sourceOf = (path: string) =>
    readFileSync(createRequire(import.meta.url).resolve(`kafkajs/src/${path}`), 'utf8');
  const [client, consumer] = [sourceOf('index.js'), sourceOf('consumer/index.js')];

  test.each([
    ['consumer', /\n {2}consumer\(\{(.*?)\n {2}\} = \{\}/s.exec(client)[1]],
    ['subscribe', /const subscribe = async \(\{(.*?)\}\)/s.exec(consumer)[1]],
    ['run', /const run = async \(\{(.*?)\} = \{\}/s.exec(consumer)[1]],
  ])('%s() takes the options of the catalog, with its defaults', (method, parameters) => {
    const names = parameters.split(',').flatMap((parameter) => /\w+/.exec(parameter) ?? []);
    expect([...KAFKAJS_SETTINGS[method].keys()].sort()).toEqual(names.sort());
    for (const { name, default: fallback } of KAFKAJS_SETTINGS[method].values()) {
      const written = new RegExp(`\\b${name}(?:: \\w+)? = (\\d+|true|false)\\b`).exec(parameters + consumer)?.[1];
      if (written) expect(String(fallback), name).toBe(written);
    }
  });
});
