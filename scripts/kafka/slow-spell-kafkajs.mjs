// One real KafkaJS consumer through a slow spell, measured as slow-spell.mjs measures Java's.
import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import kafkajs from 'kafkajs';

const LEAD_IN_MS = 3000;
const now = () => performance.now();

export async function playInKafkaJs({ address }, { budget, patienceMs = 60_000, ...spell }) {
  const topic = `spell-${randomUUID()}`;
  const kafka = new kafkajs.Kafka({ brokers: [address], logLevel: kafkajs.logLevel.NOTHING });
  const [admin, producer] = [
    kafka.admin(),
    kafka.producer({ createPartitioner: kafkajs.Partitioners.DefaultPartitioner }),
  ];
  const consumer = kafka.consumer({
    groupId: topic,
    sessionTimeout: budget.deadlineMs,
    heartbeatInterval: spell.rejoinMs,
    maxWaitTimeInMs: 50,
  });
  const handled = new Set();
  let [start, produced, committed, joins, repeated, peakLag] = [Infinity, 0, 0, 0, 0, 0];
  consumer.on(consumer.events.GROUP_JOIN, () => joins++);
  consumer.on(consumer.events.COMMIT_OFFSETS, ({ payload }) => (committed = +payload.topics[0].partitions[0].offset));

  async function handle(messages) {
    let due = now();
    for (const { offset } of messages) {
      due += due >= start && due < start + spell.lengthMs ? budget.perRecordMs : spell.usualMs;
      await sleep(Math.max(0, due - now()));
      if (handled.has(offset)) repeated++;
      handled.add(offset);
    }
  }

  try {
    await Promise.all([admin.connect(), producer.connect(), consumer.connect()]);
    await admin.createTopics({ topics: [{ topic, numPartitions: 1 }], waitForLeaders: false });
    await producer.send({ topic, messages: [{ value: '' }] });
    produced = 1;
    await consumer.subscribe({ topic, fromBeginning: true });
    await consumer.run(
      spell.kind === 'one'
        ? { eachMessage: ({ message }) => handle([message]) }
        : { eachBatch: ({ batch }) => handle(batch.messages) },
    );
    const first = now();
    start = first + LEAD_IN_MS;
    const end = start + spell.lengthMs;
    while (now() < end || (produced - committed > spell.usualLag && now() < end + patienceMs)) {
      const due = Math.floor(((now() - first) * spell.arrivalRate) / 1000) - produced;
      if (due > 0) {
        produced += due;
        await producer.send({ topic, messages: Array.from({ length: due }, () => ({ value: '' })) });
      } else await sleep(2);
      if (now() > start) peakLag = Math.max(peakLag, produced - committed);
    }
    return { evictions: joins - 1, repeated, peakLag, recoveryMs: now() < end + patienceMs ? now() - end : null };
  } finally {
    await Promise.all([admin.disconnect(), producer.disconnect(), consumer.disconnect()]);
  }
}
