import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import manifest from '../../package.json';
import { page, snippets } from '../../scripts/patterns.mjs';
import { compile } from '../fixes/compile';
import { checkAll, type Files } from '../support/check';
import { pom } from '../support/projects';
import { remoteCall } from './loops';
import { expanded, forms, projects } from './projects';

async function expectFoundAndClean(files: Files) {
  const { consumers, findings } = await checkAll(files);
  const warnings = findings.filter(({ severity }) => severity !== 'information');
  expect(warnings.map(({ rule, message }) => `${rule}: ${message}`)).toEqual([]);
  expect(consumers).toHaveLength(1);
}

test('the page is up to date (`npx vitest run test/patterns/snippets -u` rewrites it)', async () => {
  await expect(page()).toMatchFileSnapshot('../../docs/patterns.md');
});

test('the extension contributes the snippets that the build writes', () => {
  const [{ path }] = manifest.contributes.snippets;
  expect(JSON.parse(readFileSync(path, 'utf8'))).toEqual(snippets());
});

test('the name and the constants are placeholders, and what looks like one is escaped', () => {
  const { 'Bounded worker pool, for kafka-clients': pool, ...others } = snippets();
  expect(pool.body.join('\n').match(/\$\{.*\}/g)).toEqual([
    '${1:PooledConsumer}',
    '${2:8}',
    '${3:1000}',
    '${0:// Your work}',
  ]);
  expect(JSON.stringify(others)).toContain(JSON.stringify('${2:"\\${app.topic\\}"}').slice(1, -1));
});

describe.each(forms)('$prefix for $client', ({ prefix, language, client, file, code }) => {
  const text = expanded(prefix, language);
  const files = {
    ...(language === 'java'
      ? { 'pom.xml': pom(client === 'Spring Boot 4' ? '4.1.3' : '3.5.0', 'spring-boot-starter-kafka') }
      : { 'package.json': '{ "dependencies": { "kafkajs": "2.2.4" } }' }),
    [`src/main/${file}`]: text,
    'src/main/resources/application.properties': 'spring.kafka.consumer.group-id=g\napp.topic=t',
  };

  test('expands to its source, which compiles without a warning', async () => {
    expect(text.replaceAll('\t', language === 'java' ? '    ' : '  ')).toBe(code);
    expect(await compile(files)).toEqual([]);
  });

  test('holds a consumer, of which no rule warns', () => expectFoundAndClean(files));

  test('gives no warning once it does real work', () => {
    const caller = `consumeWithRetries(new Kafka({ brokers: [] }).consumer({ groupId: 'g' }), producer, 't', async (message) => {
      await fetch('http://ledger', { method: 'PUT', body: message.value, signal: AbortSignal.timeout(2000) });
    });`;
    const work = remoteCall(text.includes('T value) {') ? 'value' : 'record.value()');
    const working =
      language === 'java' ? expanded(prefix, language, work) : `import { Kafka } from 'kafkajs';\n${text}${caller}`;
    return expectFoundAndClean({ ...files, [`src/main/${file}`]: working });
  });
});

test.each(Object.entries(projects))('no rule warns of the project that is proved: %s', (_, { files }) =>
  expectFoundAndClean(files),
);
