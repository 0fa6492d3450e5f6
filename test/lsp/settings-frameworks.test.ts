import { expect, test } from 'vitest';
import { BINDER, CHANNEL, COMMON, KAFKA, quarkus, stream } from '../support/frameworks';
import { project } from './settings-support';

const [FILE, YAML] = ['properties', 'yml'].map((end) => `src/main/resources/application.${end}`);

test('Spring Cloud Stream', async () => {
  const config = `${COMMON}.consumer.backOffMaxInterval=60000
${BINDER}.configuration.max.poll.records=100
${KAFKA}.consumer.configuration.max.poll.records=20`;
  const { hover, hints, offers, labels } = await project(stream(config));
  expect(await hover(FILE, 'backOff‸Max')).toMatch(/longest delay[^]*Default of Spring Cloud Stream: 10000/);
  expect(await hover(FILE, 'records=1‸00')).toMatch(/20[^]*bill/);
  expect(await hints(FILE)).toEqual(['60000 → 1 min']);

  expect((await offers(FILE, `${KAFKA}.consumer.en‸`)).get('enable-dlq')?.line).toBe(`${KAFKA}.consumer.enable-dlq=`);
  const common = await labels(FILE, `${COMMON}.group=a\n${COMMON}.‸`);
  expect(['consumer.max-attempts', 'group', 'consumer.enable-dlq'].map((key) => common.includes(key))).toEqual([
    true,
    false,
    false,
  ]);
  expect(await labels(FILE, `${KAFKA}.consumer.start-offset=‸`)).toEqual(['earliest', 'latest']);
  expect(await labels(FILE, 'spring.cloud.stream.bindings.bill-out-0.‸')).not.toContain('group');
  const yaml =
    'spring:\n  cloud.stream:\n    kafka:\n      bindings:\n        billIt-in-0:\n          consumer:\n            configuration:\n              ‸';
  expect((await offers(YAML, yaml)).get('enable.auto.commit')).toMatchObject({
    line: 'enable.auto.commit:',
    detail: 'default false',
  });
});

test('Quarkus', async () => {
  const config = `%prod.${CHANNEL}.throttled.unprocessed-record-max-age.ms=120000
${CHANNEL}.max.poll.records=20
${CHANNEL}.max-poll-interval-ms=1000`;
  const { hover, hints, offers, labels } = await project(quarkus(config));
  expect(await hover(FILE, 'thro‸ttled')).toMatch(/unacknowledged[^]*Default of SmallRye: 60000/);
  expect(await hover(FILE, 'max.poll‸.records')).toMatch(/20[^]*bill/);
  expect(await hover(FILE, 'max-poll‸-interval')).toBeUndefined();
  expect(await hints(FILE)).toEqual(['120000 → 2 min']);

  expect((await offers(FILE, `%prod.${CHANNEL}.fail‸`)).get('failure-strategy')).toMatchObject({
    line: `%prod.${CHANNEL}.failure-strategy=`,
    detail: 'default fail',
  });
  expect(await labels(FILE, `${CHANNEL}.failure-strategy=‸`)).toContain('dead-letter-queue');
  expect(await labels(FILE, `${CHANNEL}.connector=smallrye-amqp\n${CHANNEL}.‸`)).not.toContain('commit-strategy');
  expect(await labels(FILE, 'mp.messaging.outgoing.bills.‸')).not.toContain('commit-strategy');
  expect(
    await labels(YAML, '"%prod":\n  mp:\n    messaging:\n      incoming:\n        orders:\n          ‸'),
  ).toContain('group.id');
});
