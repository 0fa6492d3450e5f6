import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import manifest from '../../package.json';
import { installed } from '../../scripts/cache.mjs';
import { readProjectSettings } from '../../server/src/config/project-settings';
import { rules } from '../../server/src/rules';
import { Source } from '../../server/src/text/source';

const schema = JSON.parse(readFileSync(manifest.contributes.yamlValidation[0].url, 'utf8'));
const install = ['install', '--prefix', '.', '--ignore-scripts', '--no-audit', 'ajv@8.17.1'];
const Ajv = createRequire(join(installed([], 'npm', install), 'index.js'))('ajv');
const validate = new Ajv({ strict: false }).compile(schema);

const names = rules.map(({ name }) => name);
const verdicts = (text: string) => ({
  schema: validate(parse(text)),
  reader: readProjectSettings(new Source('/pollwise.yaml', text), names).mistakes.length === 0,
});

test('the built schema offers each rule, with its summary', () => {
  const offered = Object.entries<{ description: string }>(schema.properties.rules.properties);
  expect(offered.map(([name, { description }]) => [name, description])).toEqual(
    rules.map(({ name, summary }) => [name, summary]),
  );
});

test('it has the keys that the reader has', () => {
  const keysUnder = (text: string) =>
    /Use one of: (.*)\./.exec(readProjectSettings(new Source('', text), names).mistakes[0].message)![1].split(', ');
  expect(Object.keys(schema.properties)).toEqual(keysUnder('zzz: 1'));
  expect(Object.keys(schema.properties.latency.properties)).toEqual(keysUnder('latency: { zzz: 1 }'));
});

test.each([
  '',
  /```yaml\n(.*?)```/s.exec(readFileSync('docs/configuration.md', 'utf8'))![1],
  'safety-factor: 1.5',
  'safetyFactor: "3"',
  'profiles: prod, eu',
  'profiles: [2024]',
  'rules:\nlatency:\n  groups:\nexclude:',
  'rules: { poll-budget: off, blockingCall: WARN, missing_idempotency: false, consume-loop: info }',
  'latency: { groups: { 计费: 2 min }, calls: { A.b: .5S, c: 20µs } }',
  'latency: { groups: { a: { p99: 1s, measured: 2027-01-04, window: 7d }, b: { P99: 2s } } }',
  'prometheus: { window: 7d, labels: { a: b }, exporter-labels: { job: 1 }, selectors: { a: { job: b } }, queries: { a: up } }',
  'environments: { prod: [k8s/prod.yaml], test: a.env }',
])('both accept %j', (text) => {
  expect(verdicts(text)).toEqual({ schema: true, reader: true });
});

test.each([
  '[a]',
  'safetyFator: 2',
  'safetyFactor: 0.5',
  'safetyFactor: twice',
  'safetyFactor:',
  'profiles: { prod: true }',
  'exclude: [[a]]',
  'rules: [poll-budget]',
  'rules: { pol-budget: off }',
  'rules: { poll-budget: true }',
  'rules: { poll-budget: }',
  'latency: { group: {} }',
  'latency: { groups: { a: 1850 } }',
  'latency: { groups: { a: 0.0s } }',
  'latency: { calls: { a: { b: 1s } } }',
  'latency: { groups: { a: { window: 7d } } }',
  'latency: { groups: { a: { p99: 1s, p50: 1s } } }',
  'prometheus: { url: https://prometheus.example.com }',
  'prometheus: { window: a week }',
  'prometheus: { labels: { a-b: c } }',
  'prometheus: { queries: { a: [up] } }',
  'environments: [prod]',
])('both refuse %j', (text) => {
  expect(verdicts(text)).toEqual({ schema: false, reader: false });
});

test('they agree on any latency', () => {
  const units = fc.constantFrom(...',ns,US,μs,ms,msec,millis,s,Secs,seconds,m,min,minute,h,hr,hours,d,x'.split(','));
  const latencies = fc.tuple(fc.stringMatching(/^-?[01]{0,2}\.?[05]{0,2} ?$/), units).map((parts) => parts.join(''));
  fc.assert(
    fc.property(latencies, (latency) => {
      const { schema, reader } = verdicts(`latency: { groups: { a: "${latency}" } }`);
      expect(schema).toBe(reader);
    }),
    { seed: 6, numRuns: 500 },
  );
});
