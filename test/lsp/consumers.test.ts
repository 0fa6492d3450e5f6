import { join } from 'node:path';
import { expect, test } from 'vitest';
import { clustersRequest, type ConsumerInfo, consumersChanged, consumersRequest } from '../../server/src/lsp/protocol';
import { Client, codes, eventually, scratch, uriOf } from './client';
import { copyExample, slowKafkaJs, withoutKafka, writeFiles } from './projects';

const consumersOf = (client: Client) => client.connection.sendRequest<ConsumerInfo[]>(consumersRequest);
const pause = () => new Promise((resolve) => setTimeout(resolve, 600));

test("lists the example's consumer with its breaking point, slow calls and findings", async () => {
  const { root, listener, ledger } = copyExample(scratch());
  const client = await Client.start([root]);
  const [consumer, ...others] = await consumersOf(client);
  const location = { uri: uriOf(listener), range: client.find(listener, '@KafkaListener') };
  expect(others).toEqual([]);
  expect(consumer).toMatchObject({
    location,
    handler: location,
    name: 'BillingListener.onCharge',
    client: 'spring-kafka',
    groupId: 'billing',
    topics: ['billing-event'],
    deadlineMs: 300_000,
    breakingPoint: 'evicted above 600 ms a record',
  });
  expect(consumer.slowCalls.map(({ time, evidence }) => `${time}: ${evidence}`)).toEqual([
    '1.85 s a record: declared P99',
    'unbounded: no timeout',
  ]);
  const diagnostics = [...(await client.pull(listener)), ...(await client.pull(ledger))];
  expect(consumer.findings.map(({ rule, message, location }) => [rule, message, location.range])).toEqual(
    diagnostics.map(({ code, message, range }) => [code, message, range]),
  );
  expect(await client.connection.sendRequest(clustersRequest)).toEqual([
    { bootstrapServers: ['localhost:9092'], groupId: 'billing', profile: null },
  ]);
});

test('tells of changes only a client that has asked, and only when the answer differs', async () => {
  const { root, listener, config } = copyExample(scratch());
  const client = await Client.start([root]);
  await client.replace(config, 'max-poll-records: 500', 'max-poll-records: 50');
  expect(codes(await client.pull(listener))).toEqual([]);
  await pause();
  expect(client.all(consumersChanged)).toEqual([]);

  await consumersOf(client);
  await client.replace(config, 'username: billing', 'username: other');
  await pause();
  expect(client.all(consumersChanged)).toEqual([]);

  await client.replace(config, 'group-id: billing', 'group-id: invoices');
  await eventually(() => client.all(consumersChanged)).toHaveLength(1);
  expect(await consumersOf(client)).toMatchObject([
    { groupId: 'invoices', breakingPoint: 'evicted above 6 s a record' },
  ]);
});

test('names handlers, orders slow calls, and gives a shared finding to each consumer', async () => {
  const start = (group: string, handler: string) =>
    `await new Kafka({ brokers: ['a:1'] }).consumer({ groupId: '${group}' }).run({ eachMessage: ${handler} });`;
  const root = writeFiles(scratch(), {
    'package.json': slowKafkaJs['package.json'],
    'main.ts': `import { Kafka } from 'kafkajs';
      import { handle } from './handle';
      ${start('named', 'handle')}
      ${start('top', 'async () => { await handle(); }')}
      export class Worker { async start() { ${start('inner', 'async () => {}')} } }`,
    'handle.ts': `import axios from 'axios';
      import { setTimeout } from 'node:timers/promises';
      export async function handle() {
        await setTimeout(100);
        await axios.get('http://rates');
        await setTimeout(2000);
      }`,
  });
  const client = await Client.start([root, writeFiles(scratch(), withoutKafka)]);
  const [named, top, inner] = await consumersOf(client);
  expect([named.name, top.name, inner.name]).toEqual(['handle', 'main.ts', 'Worker.start']);
  const file = join(root, 'handle.ts');
  expect(named.handler).toEqual({ uri: uriOf(file), range: client.find(file, 'handle') });
  expect(named.slowCalls.map(({ time }) => time)).toEqual(['2 s a record', '100 ms a record', 'unbounded']);
  expect(named.findings.map(({ rule }) => rule)).toContain('blocking-call');
  expect(top.findings).toEqual(named.findings);
  expect(inner.findings).toEqual([]);
});

test('a workspace without Kafka has no consumers and no clusters', async () => {
  const client = await Client.start([writeFiles(scratch(), withoutKafka)]);
  expect(await consumersOf(client)).toEqual([]);
  expect(await client.connection.sendRequest(clustersRequest)).toEqual([]);
});
