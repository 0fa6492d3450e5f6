// Kafka's own Java clients, in one JVM, for putting a cluster into a known state.
import { tmpdir } from 'node:os';
import path from 'node:path';
import { createInterface } from 'node:readline';
import { root } from '../run.mjs';
import { kafkaClasspath, kill, QUICK_START, spawnJava } from './broker.mjs';

const consumerDefaults = { 'auto.offset.reset': 'earliest', 'enable.auto.commit': false, 'fetch.max.wait.ms': 50 };

/** `clientSettings` go to every client, such as those for security. */
export function startDriver({ address, folder }, clientSettings = {}) {
  const child = spawnJava([
    ...QUICK_START,
    ...[
      `-Djava.io.tmpdir=${folder ?? tmpdir()}`,
      '-cp',
      kafkaClasspath(),
      path.join(root, 'scripts/kafka/Driver.java'),
    ],
    JSON.stringify({ 'bootstrap.servers': address, ...clientSettings }),
  ]);
  const pending = new Map();
  let [lastId, errors] = [0, ''];
  child.stderr.on('data', (chunk) => (errors = (errors + chunk).slice(-5000)));
  child.on('exit', () => pending.forEach((settle) => settle(`The driver ended:\n${errors}`)));
  createInterface({ input: child.stdout }).on('line', (line) => {
    if (!line.startsWith('reply ')) return;
    const { id, error } = JSON.parse(line.slice('reply '.length));
    pending.get(id)(error);
    pending.delete(id);
  });

  const send = (action, details) =>
    new Promise((resolve, reject) => {
      pending.set(++lastId, (error) => (error ? reject(new Error(`${action}: ${error}`)) : resolve()));
      child.stdin.write(`${JSON.stringify({ id: lastId, do: action, ...details })}\n`);
    });

  return {
    /** `options`: `partitions`, or `leaders` (a broker's id for each partition); `config`. */
    createTopic: (topic, options) => send('createTopic', { topic, ...options }),
    deleteTopic: (topic) => send('deleteTopic', { topic }),
    deleteGroup: (group) => send('deleteGroup', { group }),
    deleteRecords: (topic, partition, before) => send('deleteRecords', { topic, partition, before }),
    /** Sets the offsets of a group without members, one for each partition. */
    commit: (group, topic, offsets) => send('commit', { group, topic, offsets }),
    /**
     * Sends so many records to each partition. `options`: `value`, in which `{key}` is the record's random key;
     * `ageMs`; `compression`; `transaction`, an id under which to begin one and leave it open.
     */
    produce: (topic, counts, options) => send('produce', { topic, counts, ...options }),
    endTransaction: (transaction, { abort = false } = {}) => send('endTransaction', { transaction, abort }),
    /**
     * Starts a consumer, and resolves when it has joined.
     * `options`: `settings`; `recordMs`, its time a record; `commits: false`; `paused: true`.
     */
    async consume(group, topics, { settings, ...options } = {}) {
      const name = `consumer-${lastId}`;
      await send('consume', {
        name,
        topics,
        ...options,
        settings: { ...consumerDefaults, 'group.id': group, ...settings },
      });
      return { stop: () => send('stop', { name }) };
    },
    /** Starts a member of a `share`, `streams` or `connect` group. */
    join: (kind, group, topic) => send('join', { kind, group, topic }),
    stop: () => kill(child),
  };
}
