import { expect, test } from 'vitest';
import { open, ROOT } from '../support/check';

const sleeper = (name: string, ms: number) => `import { Kafka } from 'kafkajs';
import { pause } from './${name}-helper';
const consumer = new Kafka({ brokers: [] }).consumer({ groupId: '${name}' });
consumer.run({ eachMessage: async () => { await pause(${ms}); } });`;

const helper = (factor: number) =>
  `export const pause = (ms) => new Promise((done) => setTimeout(done, ms * ${factor}));`;

const files = {
  'package.json': '{ "dependencies": { "kafkajs": "^2.2.4" } }',
  'a.ts': sleeper('a', 1000),
  'a-helper.ts': helper(1),
  'b.ts': sleeper('b', 50_000),
  'b-helper.ts': helper(1),
};

const plain = ({ consumers, findings, skipped }) => [
  consumers.map(({ headline }) => headline),
  findings.map(({ message, site }) => [message, site.source.path, site.start]),
  skipped,
];

test.each([
  ['a helper', files, { 'a-helper.ts': helper(60) }],
  ['a consumer that goes', files, { 'b.ts': '' }],
  ['a new consumer', files, { 'c.ts': sleeper('a', 70_000) }],
  ['the first consumer', { ...files, 'a.ts': '', 'b.ts': '' }, { 'a.ts': sleeper('a', 70_000) }],
])('an edit at any pause gives a fresh check’s report: %s', async (_, before, edits) => {
  const fresh = plain(await open({ ...before, ...edits }).service.report());
  expect(fresh).not.toEqual(plain(await open(before).service.report()));
  let pauses = 0;
  await open(before).service.report(async () => void pauses++);
  expect(pauses).toBeGreaterThanOrEqual(4);
  for (let at = 0; at < pauses; at++) {
    const { service } = open(before);
    let left = at;
    const report = await service.report(async () => {
      if (left-- === 0) for (const [file, text] of Object.entries(edits)) service.setText(`${ROOT}/${file}`, text);
    });
    expect(plain(report)).toEqual(fresh);
  }
});

test('one file’s consumers are those of the next report, and a helper has none to wait for', async () => {
  const { service } = open(files);
  let pauses = 0;
  const consumersIn = (file: string) => service.consumersIn(`${ROOT}/${file}`, async () => void pauses++);
  expect([await consumersIn('a-helper.ts'), pauses]).toEqual([[], 0]);
  const [own, ...more] = await consumersIn('b.ts');
  expect([own?.groupId, more]).toEqual(['b', []]);
  expect((await service.report()).consumers[1]).toBe(own);
});
