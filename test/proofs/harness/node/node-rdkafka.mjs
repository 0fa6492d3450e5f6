// node-rdkafka as an example gets it: with the proof's settings laid over its own, and telling of an eviction.
import { createRequire } from 'node:module';
import path from 'node:path';
import { emit } from './link.mjs';

const { broker, prefix, instance, settings, packages } = JSON.parse(process.env.PROOF);
const real = createRequire(import.meta.url)(path.join(packages, 'node-rdkafka'));

export class KafkaConsumer extends real.KafkaConsumer {
  constructor(written, topics) {
    const values = {
      'fetch.wait.max.ms': 100,
      'heartbeat.interval.ms': 300,
      ...written,
      ...settings,
      'bootstrap.servers': broker,
      'client.id': `${instance}-0`,
      'group.id': prefix + written['group.id'],
    };
    super(values, { 'auto.offset.reset': 'earliest', ...topics });
    emit('config', { values });
    this.setDefaultConsumeTimeout(200);
    this.on('event.log', ({ fac }) => fac === 'MAXPOLL' && emit('lost', { partitions: [] }));
  }
}
