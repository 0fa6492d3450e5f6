import { describe, expect, test } from 'vitest';
import type { Files } from '../support/check';
import { text, tryFixes } from './apply';

const project = (file: string, code: string, p99: string, kafkajs = '2.2.4'): Files => ({
  'package.json': JSON.stringify({ type: 'module', dependencies: { kafkajs } }),
  [`src/${file}`]: `import * as kafkajs from 'kafkajs';

const consumer = new kafkajs.Kafka({ brokers: ['localhost:9092'] }).consumer({ groupId: 'g' });

// pollwise: p99=${p99}
async function work(value${file.endsWith('.ts') ? ': unknown' : ''}) {
  console.log(value);
}

${code}
`,
});

const heartbeatFixes = async (files: Files) =>
  (await tryFixes(files, 'poll-budget')).filter(({ title }) => title.includes('heartbeat'));

describe.each(['a.ts', 'a.js'])('in %s', (file) => {
  const typed = (code: string) => code.replace(/<(: .*?)>/g, file.endsWith('.ts') ? '$1' : '');

  test.each([
    [
      'inline',
      '',
      'eachMessage: async ({ message }) => { await work(message); }',
      'eachMessage: withHeartbeat(async ({ message }) => { await work(message); })',
    ],
    [
      'named',
      'const handle = (payload<: kafkajs.EachMessagePayload>) => work(payload.message);',
      'eachMessage: handle',
      'eachMessage: withHeartbeat(handle)',
    ],
    [
      'shorthand',
      'async function eachMessage({ message }<: { message: kafkajs.KafkaMessage }>) { await work(message); }',
      'eachMessage',
      'eachMessage: withHeartbeat(eachMessage)',
    ],
    [
      'method',
      '',
      'async eachMessage({ message }) { await work(message); }',
      'eachMessage: withHeartbeat(async function ({ message }) { await work(message); })',
    ],
    [
      'bound',
      'class A { async on(payload<: kafkajs.EachMessagePayload>) { await work(payload); } }\nconst a = new A();',
      'eachMessage: a.on.bind(a)',
      'eachMessage: withHeartbeat(a.on.bind(a))',
    ],
    [
      'batch',
      '',
      'eachBatch: async ({ batch }) => { await work(batch); }',
      'eachBatch: withHeartbeat(async ({ batch }) => { await work(batch); })',
    ],
  ])('a timer wraps a handler that is %s', async (_, top, before, after) => {
    const [fix, ...more] = await heartbeatFixes(
      project(file, typed(`${top}\nawait consumer.run({ ${before} });`), '40s'),
    );
    expect(fix.files[`src/${file}`]).toContain(`await consumer.run({ ${after} });`);
    expect([fix.safety, ...more]).toEqual(['manual']);
  });

  const LOOP = 'for (const message of batch.messages)';

  test.each([
    [
      '{ batch }',
      `${LOOP} {\n  await work(message);\n}`,
      '{ batch, heartbeat }',
      `${LOOP} {\n  await work(message);\n  await heartbeat();\n}`,
    ],
    [
      '{\n  batch,\n}',
      `${LOOP} await work(message);`,
      '{\n  batch,\n  heartbeat,\n}',
      `${LOOP} {\n  await work(message);\n  await heartbeat();\n}`,
    ],
    [
      '{ batch, heartbeat: beat }',
      `await beat(); ${LOOP} { await work(message); }`,
      undefined,
      `await beat(); ${LOOP} { await work(message); await beat(); }`,
    ],
    [
      '{ batch: { messages } }',
      'for (const m of messages) { await work(m); }',
      '{ batch: { messages }, heartbeat }',
      'for (const m of messages) { await work(m); await heartbeat(); }',
    ],
    [
      'payload<: kafkajs.EachBatchPayload>',
      'for (const m of payload.batch.messages) { await work(m); }',
      undefined,
      'for (const m of payload.batch.messages) { await work(m); await payload.heartbeat(); }',
    ],
    [
      '{ batch }',
      `${LOOP} {\n  await work(message);\n  if (!message.key) continue;\n}`,
      '{ batch, heartbeat }',
      `${LOOP} {\n  await heartbeat();\n  await work(message);\n  if (!message.key) continue;\n}`,
    ],
    [
      '{ batch }',
      'for (let i = 0; i < batch.messages.length; i++) { await work(i); }',
      '{ batch, heartbeat }',
      'for (let i = 0; i < batch.messages.length; i++) { await work(i); await heartbeat(); }',
    ],
  ])('a batch handler of %j with %j beats for each message', async (payload, body, fixedPayload, fixedBody) => {
    const handler = (payload, body) =>
      project(file, typed(`await consumer.run({ eachBatch: async (${payload}) => {\n${body}\n} });`), '1s');
    const [fix] = await heartbeatFixes(handler(payload, body));
    expect(fix.files).toEqual(handler(fixedPayload ?? payload, fixedBody));
    expect(fix.safety).toBe('safe');
  });
});

test('the wrapper is declared in the style of the file, beside options that are held in a variable', async () => {
  const files = project('a.js', 'const options = {\n  eachMessage: work,\n};\nconsumer.run(options);', '40s');
  files['src/a.js'] = files['src/a.js'].replaceAll(';', '').replaceAll('  ', '    ');
  const [{ diff }] = await heartbeatFixes(files);
  expect(diff).toBe(text`
    # a.js
    -    eachMessage: work,
    +    eachMessage: withHeartbeat(work),
    +/** Keeps the consumer in its group while a slow handler runs: KafkaJS has no heartbeat timer of its own. */
    +function withHeartbeat(handle) {
    +    return async (payload) => {
    +        // A failed heartbeat fails again after the handler, where KafkaJS deals with it.
    +        const timer = setInterval(() => void payload.heartbeat().catch(() => undefined), 3000)
    +        try {
    +            await handle(payload)
    +        } finally {
    +            clearInterval(timer)
    +        }
    +    }
    +}`);
});

test('a P99 above the handler still has its effect once that is wrapped', async () => {
  const code =
    'await consumer.run({\n  // pollwise: p99=40s\n  eachMessage: async ({ message }) => {\n    await work(message);\n  },\n});';
  expect(await heartbeatFixes(project('a.ts', code, '1s'))).toHaveLength(1);
});

test.each([
  [
    'a payload whose type has no heartbeat',
    '{ batch }: { batch: kafkajs.Batch }',
    'for (const m of batch.messages) await work(m);',
    '1s',
  ],
  ['a message that alone is too slow', '{ batch }', 'for (const m of batch.messages) await work(m);', '40s'],
])('only the timer is offered for %s', async (_, payload, body, p99) => {
  const fixes = await heartbeatFixes(
    project('a.ts', `await consumer.run({ eachBatch: async (${payload}) => { ${body} } });`, p99),
  );
  expect(fixes.map(({ safety }) => safety)).toEqual(['manual']);
});

test('none is offered where KafkaJS gives eachMessage no heartbeat', async () => {
  expect(await heartbeatFixes(project('a.js', 'await consumer.run({ eachMessage: work });', '40s', '1.15.0'))).toEqual(
    [],
  );
});
