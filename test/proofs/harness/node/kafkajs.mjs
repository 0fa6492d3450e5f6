// KafkaJS as an example gets it: with the proof's settings laid over its own, and telling what happens.
import real from 'kafkajs';
import { emit } from './link.mjs';

const { broker, prefix, instance, defaults, settings, producer, logLevel: level } = JSON.parse(process.env.PROOF);

export * from 'kafkajs';
export const { logLevel, CompressionTypes, Partitioners, PartitionAssigners } = real;

function watch(consumer) {
  const { FETCH, GROUP_JOIN, COMMIT_OFFSETS, CRASH, REBALANCING } = consumer.events;
  const on = (event, listener) => consumer.on(event, ({ payload }) => listener(payload));
  on(FETCH, ({ numberOfBatches }) => emit('poll', { count: numberOfBatches }));
  on(GROUP_JOIN, ({ memberAssignment }) => {
    const partitions = Object.entries(memberAssignment).flatMap(([topic, ids]) => ids.map((id) => `${topic}-${id}`));
    emit('assigned', { partitions });
  });
  on(REBALANCING, () => emit('revoked', { partitions: [] }));
  on(COMMIT_OFFSETS, () => emit('commit'));
  on(CRASH, ({ error, restart }) => emit('failed', { error: String(error), restart }));
  for (const method of ['pause', 'resume', 'seek', 'disconnect']) {
    const original = consumer[method];
    consumer[method] = (...args) => (emit(method), original(...args));
  }
}

export class Kafka extends real.Kafka {
  constructor(config) {
    super({ ...config, brokers: [broker], clientId: `${instance}-0`, logLevel: logLevel[level.toUpperCase()] });
  }

  consumer(written = {}) {
    const { groupId } = written;
    const { fromBeginning, ...quick } = defaults;
    const unique = groupId && !groupId.startsWith(prefix) ? prefix + groupId : groupId;
    const values = { ...quick, ...written, ...settings, groupId: unique };
    const consumer = super.consumer(values);
    emit('config', { values });
    watch(consumer);
    const { subscribe } = consumer;
    consumer.subscribe = (subscription) => subscribe({ fromBeginning, ...subscription });
    return consumer;
  }

  producer(written) {
    return super.producer({ createPartitioner: Partitioners.DefaultPartitioner, ...written, ...producer });
  }
}

export default { ...real, Kafka };
