import { describe, expect } from 'vitest';
import { checkAll } from '../support/check';
import { dedent } from '../support/python';
import { never, type Play, records, scenario, sleep, type Stage } from './harness';

/** Each script is checked by Pollwise and then run, so that a finding and its harm are seen of the same text. */

const HEAD = 'import asyncio, json, time\nfrom proof import CLIENT, GROUP, SERVERS, TOPIC, handle, handle_async\n';
const KEYWORDS =
  'TOPIC, bootstrap_servers=SERVERS, group_id=GROUP, client_id=CLIENT, auto_offset_reset="earliest", auto_commit_interval_ms=200, heartbeat_interval_ms=500';

const kafkaPython = (settings: string, body: string) => `
  from kafka import KafkaConsumer
  consumer = KafkaConsumer(${KEYWORDS}, session_timeout_ms=6000, ${settings})
  for message in consumer:
      ${body}`;

const aiokafka = (settings: string, body: string) => `
  from aiokafka import AIOKafkaConsumer
  async def main():
      consumer = AIOKafkaConsumer(${KEYWORDS}, session_timeout_ms=6000, ${settings})
      await consumer.start()
      async for message in consumer:
          ${body}
  asyncio.run(main())`;

const confluent = (settings: string, body: string) => `
  from confluent_kafka import Consumer
  consumer = Consumer({"bootstrap.servers": SERVERS, "group.id": GROUP, "client.id": CLIENT, "auto.offset.reset": "earliest", "auto.commit.interval.ms": 200, "session.timeout.ms": 6000, "heartbeat.interval.ms": 500, ${settings}})
  consumer.subscribe([TOPIC])
  while True:
      message = consumer.poll(0.1)
      if message is None or message.error():
          continue
      ${body}`;

function proves(rule: string, title: string, fires: boolean, script: string, play: Play) {
  const files = { 'worker.py': HEAD + dedent(script) };
  scenario(rule, title, { client: 'python', files }, async (stage) => {
    const { findings, consumers } = await checkAll(files);
    expect(consumers).toHaveLength(1);
    expect(findings.some((finding) => finding.rule === rule)).toBe(fires);
    return play(stage);
  });
}

const p99 = (time: string, call: string) => `${call}  # pollwise: p99=${time}`;

const evicted =
  (count: number, ms: number, sign: RegExp): Play =>
  async (stage) => {
    await stage.produce(records(count));
    stage.onCall = () => sleep(ms);
    await (await stage.start()).logged(sign);
    return `put out of its group, within ${count} records`;
  };

const stays =
  (count: number, ms: number): Play =>
  async (stage) => {
    await stage.produce(records(count));
    stage.onCall = () => sleep(ms);
    const app = await stage.start();
    await stage.untilHandled(...records(count));
    await stage.untilCommitted(count);
    expect(app.log).not.toMatch(/poll interval|poll timeout|UnknownMember|not recognized/i);
    expect(stage.repeated).toEqual([]);
    return `stayed in its group over ${count} × ${ms} ms`;
  };

async function hangAtSecond(stage: Stage) {
  await stage.produce(records(3));
  stage.onCall = ({ value }) => value === 'r1' && never;
  await stage.start();
  await stage.untilCalled('r1');
}

const loses: Play = async (stage) => {
  await hangAtSecond(stage);
  await stage.untilCommitted(2);
  expect(stage.handled).toEqual(['r0']);
  return 'the record in hand was committed while its work hung';
};

const keeps: Play = async (stage) => {
  await hangAtSecond(stage);
  await sleep(2000);
  expect((await stage.committed()) ?? 0).toBeLessThanOrEqual(1);
  return 'ten commit intervals later, the record in hand was not committed';
};

const refused =
  (why: RegExp): Play =>
  async (stage) => {
    await stage.produce(['not JSON']);
    expect(await (await stage.start()).failure()).toMatch(why);
    expect((await stage.committed()) ?? 0).toBe(0);
    return 'it stopped with an error, and committed nothing';
  };

describe.concurrent('Python', () => {
  const [SHORT, DOTTED_SHORT] = ['max_poll_interval_ms=6000', '"max.poll.interval.ms": 6000'];
  const [WORK, CALL, AWAITED] = [
    'handle(message.value)',
    'handle(message.value())',
    'await handle_async(message.value)',
  ];

  proves(
    'poll-budget',
    "kafka-python's iterator",
    true,
    kafkaPython(SHORT, p99('500ms', WORK)),
    evicted(20, 500, /poll timeout/i),
  );
  proves(
    'poll-budget',
    'kafka-python, a smaller batch',
    false,
    kafkaPython(`${SHORT}, max_poll_records=2`, p99('500ms', WORK)),
    stays(16, 500),
  );
  proves(
    'poll-budget',
    'confluent-kafka, one slow record',
    true,
    confluent(DOTTED_SHORT, p99('8s', CALL)),
    evicted(1, 8000, /maximum poll interval/),
  );
  proves(
    'poll-budget',
    'confluent-kafka, many short ones',
    false,
    confluent(DOTTED_SHORT, p99('500ms', CALL)),
    stays(16, 500),
  );
  proves(
    'poll-budget',
    'aiokafka, blocks that add up',
    true,
    aiokafka('', `time.sleep(0.5); ${WORK}`),
    evicted(16, 0, /UnknownMember|not recognized|session expired/i),
  );
  proves('poll-budget', 'aiokafka, awaited past the session', false, aiokafka('', p99('8s', AWAITED)), stays(1, 8000));

  const COMMITS = `${CALL}; consumer.commit(message, asynchronous=False)`;
  proves('auto-commit-loss', 'confluent-kafka, by default', true, confluent('', COMMITS), loses);
  proves(
    'auto-commit-loss',
    'confluent-kafka, storing after',
    false,
    confluent('"enable.auto.offset.store": False', `${CALL}; consumer.store_offsets(message)`),
    keeps,
  );
  proves('auto-commit-loss', 'aiokafka, by default', true, aiokafka('', `${AWAITED}; await consumer.commit()`), loses);
  proves(
    'auto-commit-loss',
    'aiokafka, committing after',
    false,
    aiokafka('enable_auto_commit=False', `${AWAITED}; await consumer.commit()`),
    keeps,
  );
  proves('auto-commit-loss', 'kafka-python, by default', false, kafkaPython('', WORK), keeps);
  proves(
    'commit-before-processing',
    "kafka-python's iterator, a commit a record",
    false,
    kafkaPython('enable_auto_commit=False', `${WORK}; consumer.commit()`),
    keeps,
  );

  proves(
    'poison-pill',
    'kafka-python',
    true,
    kafkaPython('value_deserializer=lambda data: json.loads(data)', 'pass'),
    refused(/JSONDecodeError/),
  );
  proves(
    'poison-pill',
    'aiokafka',
    true,
    aiokafka('value_deserializer=json.loads', 'pass'),
    refused(/JSONDecodeError/),
  );
  proves(
    'invalid-config',
    'confluent-kafka, a short interval',
    true,
    confluent('"max.poll.interval.ms": 5000', 'pass'),
    refused(/must be >= .session/),
  );
  proves(
    'invalid-config',
    "confluent-kafka, Java's key",
    true,
    confluent('"fetch.max.wait.ms": 100', 'pass'),
    refused(/No such configuration/),
  );
  proves(
    'invalid-config',
    'kafka-python, a misspelt keyword',
    true,
    kafkaPython('max_poll_interval=9000', 'pass'),
    refused(/Unrecognized configs/),
  );
});
