import { expect } from 'vitest';
import { applied } from '../fixes/apply';
import { checkAll } from '../support/check';
import { fail, never, records, sleep, type Stage } from './harness';
import { nodeProject, observed } from './node-plays';

const GROUP = { group: 'billing-server' };

const service = (body: string, head = "@EventPattern('orders')") =>
  nodeProject(
    '@nestjs/microservices',
    '12.6.3',
    `import 'reflect-metadata';
import { Controller, Module } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import { EventPattern, MessagePattern, Payload, Transport } from '@nestjs/microservices';

@Controller()
class Orders {
  ${head}
  async on(@Payload() order: string) {
    ${body}
  }
}

@Module({ controllers: [Orders] })
class App {}

const app = await NestFactory.createMicroservice(App, {
  transport: Transport.KAFKA,
  options: { client: { brokers: ['localhost:9092'] }, consumer: { groupId: 'billing', heartbeatInterval: 300 } },
});
await app.listen();`,
  );

const slow = service('await handle(order);', "// pollwise: p99=45s\n  @EventPattern('orders')");
const [{ fixes }] = (await checkAll(slow.files)).findings;
const withHeartbeats = {
  ...slow,
  files: applied(
    slow.files,
    fixes().find(({ title }) => /heartbeats/.test(title)),
  ),
};

/** The session and the declared time are shortened alike. */
async function slowRecord(stage: Stage) {
  await stage.produce(records(1));
  stage.onCall = () => sleep(4500);
  return stage.start({ settings: { sessionTimeout: 3000 } });
}

observed('nestjs', 'a handler that outlasts the session', slow, ['poll-budget'], async (stage) => {
  await slowRecord(stage);
  await stage.untilCalled('r0', 2);
  expect((await stage.committed(GROUP)) ?? 0).toBe(0);
  return 'dropped from its group, and given the message again with nothing committed';
});

observed('nestjs', 'the same, after the fix that sends heartbeats', withHeartbeats, [], async (stage) => {
  await slowRecord(stage);
  await stage.untilCommitted(1, GROUP);
  expect(stage.attempts('r0')).toBe(1);
  return 'handled once, and committed to the group billing-server';
});

observed(
  'nestjs',
  'work that is not awaited',
  service('[order].forEach(async (each) => await handle(each));'),
  ['auto-commit-loss'],
  async (stage) => {
    await stage.produce(records(2));
    stage.onCall = () => never;
    await stage.start();
    await stage.untilCommitted(2, GROUP);
    expect(stage.handled).toEqual([]);
    return 'both offsets were committed with neither message handled';
  },
);

observed('nestjs', 'an event handler that throws', service('await handle(order);'), [], async (stage) => {
  await stage.produce(records(2));
  stage.onCall = ({ value, attempt }) => value === 'r0' && attempt < 3 && fail();
  await stage.start();
  await stage.untilCommitted(2, GROUP);
  expect(stage.handled).toEqual(records(2));
  return 'the message came again until it succeeded, and only then was committed';
});

const parsing = service('await handle(order);\n    console.log(JSON.parse(order));');

observed('nestjs', 'a message that cannot be parsed', parsing, ['poison-pill'], async (stage) => {
  await stage.produce(['broken', '1']);
  await stage.start({ settings: { retry: { retries: 1, initialRetryTime: 50 } } });
  await stage.untilCalled('broken', 5);
  expect(stage.attempts('1')).toBe(0);
  return 'came again across restarts of the consumer, and the next message never did';
});

const replying = service("await handle(order);\n    return 'done';", "@MessagePattern('orders')");

observed('nestjs', 'a request whose handler throws', replying, [], async (stage) => {
  await stage.topic('orders.reply');
  const headers = { kafka_correlationId: '1', kafka_replyTopic: `${stage.prefix}orders.reply` };
  await stage.produce([{ value: 'r0', headers }]);
  stage.onCall = () => fail();
  await stage.start();
  await stage.untilCommitted(1, GROUP);
  await stage.until('it has replied', async () => (await stage.read('orders.reply')).length > 0);
  expect(stage.attempts('r0')).toBe(1);
  return 'was answered and committed, and not tried again';
});
