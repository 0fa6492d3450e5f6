import { execFileSync } from 'node:child_process';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { kafkaClasspath } from '../../scripts/kafka/broker.mjs';
import { BOOT_SETTINGS } from '../../server/src/catalog/settings/boot';
import { FRAMEWORK_SETTINGS } from '../../server/src/catalog/settings/frameworks';
import { JAVA_SETTINGS } from '../../server/src/catalog/settings/java';
import { JAVA_MEANINGS } from '../../server/src/catalog/settings/java-meanings';
import { KAFKAJS_SETTINGS } from '../../server/src/catalog/settings/kafkajs';
import { meaningOf } from '../../server/src/catalog/settings/meanings';
import { plainDialect, springDialect } from '../../server/src/service/assist/config-dialects';
import { javaDialect } from '../../server/src/service/assist/java-dialect';
import { kafkaJsDialect } from '../../server/src/service/assist/kafkajs-dialect';
import { inLargerUnits } from '../../server/src/service/assist/units';
import { suggestionsFor } from '../../server/src/service/assist/wording';
import { suggestsKafka } from '../../server/src/service/files';
import { Source } from '../../server/src/text/source';

test('every setting has a meaning, and every meaning a setting', () => {
  const specs = [
    JAVA_SETTINGS,
    BOOT_SETTINGS,
    ...Object.values(FRAMEWORK_SETTINGS),
    ...Object.values(KAFKAJS_SETTINGS),
  ].flatMap((all) => [...all.values()]);
  expect(specs.filter((spec) => !meaningOf(spec)).map(({ name }) => name)).toEqual([]);
  expect(Object.keys(JAVA_MEANINGS).filter((name) => !JAVA_SETTINGS.has(name))).toEqual([]);
});

test('each constant that is offered is in the real ConsumerConfig, and names its key', () => {
  const type = 'org.apache.kafka.clients.consumer.ConsumerConfig';
  const listing = execFileSync('javap', ['-constants', '-cp', kafkaClasspath(), type], { encoding: 'utf8' });
  const opening = javaDialect.openingAt(new Source('A.java', 'ConsumerConfig.'), 15)!;
  const offered = suggestionsFor(opening, { library: '' }, false).map(({ label }) => label);
  expect(offered.length).toBeGreaterThan(40);
  for (const label of offered) {
    const [{ spec }] = javaDialect.written(new Source('A.java', `ConsumerConfig.${label}`));
    expect(listing).toContain(` ${label} = "${spec.name}";`);
  }
});

test.each([
  ['300000', 'ms', '5 min'],
  ['305000', 'ms', '305 s'],
  ['5400000', 'ms', '90 min'],
  ['1850', 'ms', '1.85 s'],
  ['2147483647', 'ms', '≈ 24.9 d'],
  ['52428800', 'bytes', '50 MiB'],
  ['1000000', 'bytes', '≈ 977 KiB'],
  ['999', 'ms', undefined],
  ['-1', 'bytes', undefined],
  ['300000 # five', 'ms', undefined],
] as const)('%s %s reads %s', (text, unit, expected) => {
  expect(inLargerUnits(text, unit)).toBe(expected);
});

test('a hint is exact unless it says otherwise, and then close', () => {
  const sizes = { s: 1e3, min: 6e4, h: 36e5, d: 864e5 };
  const spans = fc.tuple(fc.integer({ min: 1000, max: 99_999 }), fc.constantFrom(1, 10, 600, 1000));
  fc.assert(
    fc.property(spans, ([count, scale]) => {
      const [, about, amount, unit] = /^(≈ )?(\S+) (\w+)$/.exec(inLargerUnits(String(count * scale), 'ms')!)!;
      expect(Math.abs((Number(amount) * sizes[unit]) / (count * scale) - 1)).toBeLessThan(about ? 0.006 : 1e-12);
    }),
    { seed: 6 },
  );
});

test.each([
  ['consumer.properties', plainDialect, 'group.id=a\\\r\n b\r\n#c\nmax.poll.records : 5\n'],
  ['application.yml', springDialect, 'spring:\r  kafka:\r\n\tconsumer:\n      "[group-id]": a\n---\n- a: |\n b'],
  ['A.java', javaDialect, '@KafkaListener(properties={"group.id=a\\"", """\n"""}) p.put("group.id", \'"\'); /* a */'],
  ['a.ts', kafkaJsDialect, 'k.consumer({ groupId: `a${"`"}`, maxBytes: [1, (2)], /* a */ retry: {} })'],
] as const)('in %s, cut anywhere, what is replaced is one word at the cursor', (name, dialect, whole) => {
  for (let offset = 0; offset <= whole.length; offset++) {
    for (const text of [whole, whole.slice(0, offset)]) {
      const source = new Source(`/${name}`, text);
      const { start, end } = dialect.openingAt(source, offset)?.word ?? { start: offset, end: offset };
      expect([start <= offset && offset <= end, text.slice(start, end)]).toEqual([
        true,
        expect.stringMatching(/^[\w.:-]*$/),
      ]);
      for (const { keySite } of dialect.written(source)) expect(keySite.end).toBeLessThanOrEqual(text.length);
    }
  }
});

test.each([
  ['/a/client.properties', 'max.poll.records=5', true],
  ['/a/consumer.properties', '# new\ngro', true],
  ['/a/application.yml', 'spring:\n  kafka:', true],
  ['/a/consumer.properties', 'rocketmq.topic=a', false],
  ['/consumer/gradle.properties', 'group.id=com.acme', false],
  ['/a/application.yml', 'spring:\n  rabbitmq:', false],
  ['/a/compose.yaml', 'services:\n  kafka:', false],
])('%s with %j starts the server: %s', (path, text, expected) => {
  expect(suggestsKafka(path, text)).toBe(expected);
});
