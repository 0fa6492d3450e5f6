import { setTimeout as sleep } from 'node:timers/promises';
import kafkajs from 'kafkajs';

/** A record to send: its value, or more. */
export type Sent =
  | string
  | Buffer
  | { value: string | Buffer | null; key?: string; partition?: number; headers?: Record<string, string> };

export interface Stored {
  value: string | null;
  key: string | null;
  partition: number;
  headers: Record<string, string>;
}

/** A new broker's coordinator, or a new topic's leader, takes a moment to answer. KafkaJS does not always retry. */
async function retried<T>(request: () => Promise<T>): Promise<T> {
  for (let attempt = 1; ; attempt++) {
    try {
      return await request();
    } catch (error) {
      if (attempt === 100 || !(error.retriable || /coordinator/i.test(error.message))) throw error;
      await sleep(200);
    }
  }
}

/** One proof's share of the broker: the topics and groups under a prefix, named here without it. */
export async function connect(broker: string, prefix: string) {
  const kafka = new kafkajs.Kafka({
    brokers: [broker],
    logLevel: kafkajs.logLevel.NOTHING,
    connectionTimeout: 30_000,
    retry: { initialRetryTime: 50, retries: 10 },
  });
  const admin = kafka.admin();
  const producer = kafka.producer({ createPartitioner: kafkajs.Partitioners.DefaultPartitioner });
  // KafkaJS has no public way to fetch without a group, or to remove a member.
  const factory = Object.getOwnPropertySymbols(kafka).find(({ description }) => description.endsWith('createCluster'));
  const raw = kafka[factory]({});
  await Promise.all([admin.connect(), producer.connect(), raw.connect()]);
  const text = (bytes?: Buffer | null) => bytes?.toString().replaceAll(prefix, '') ?? null;

  async function readPartition(topic: string, partition: number, end: number): Promise<Stored[]> {
    await raw.addTargetTopic(topic);
    const [nodeId] = Object.keys(raw.findLeaderForPartitions(topic, [partition]));
    const leader = await raw.findBroker({ nodeId });
    const stored = [];
    for (let next = 0; next < end;) {
      const partitions = [{ partition, fetchOffset: String(next), maxBytes: 1 << 20 }];
      const { responses } = await leader.fetch({ maxWaitTime: 0, topics: [{ topic, partitions }] });
      const { messages } = responses[0].partitions[0];
      for (const { value, key, headers } of messages.filter(({ isControlRecord }) => !isControlRecord)) {
        const named = Object.entries<Buffer>(headers).map(([name, bytes]) => [name, text(bytes)]);
        stored.push({ value: text(value), key: text(key), partition, headers: Object.fromEntries(named) });
      }
      next = messages.length > 0 ? Number(messages.at(-1).offset) + 1 : end;
    }
    return stored;
  }

  return {
    async createTopic(name: string, partitions: number, config: Record<string, unknown>) {
      const configEntries = Object.entries(config).map(([key, value]) => ({ name: key, value: String(value) }));
      const topics = [{ topic: prefix + name, numPartitions: partitions, configEntries }];
      await admin.createTopics({ topics, waitForLeaders: false });
    },

    async send(name: string, records: Sent[]) {
      const messages = records.map((each) =>
        typeof each === 'string' || Buffer.isBuffer(each) ? { value: each, partition: 0 } : { partition: 0, ...each },
      );
      await producer.send({ topic: prefix + name, messages });
    },

    async read(name: string): Promise<Stored[]> {
      const topic = prefix + name;
      if (!(await admin.listTopics()).includes(topic)) return [];
      const ends = (await retried(() => admin.fetchTopicOffsets(topic))).sort((a, b) => a.partition - b.partition);
      return (await Promise.all(ends.map(({ partition, high }) => readPartition(topic, partition, +high)))).flat();
    },

    async committed(group: string, name: string, partition: number): Promise<number | null> {
      const topics = await retried(() => admin.fetchOffsets({ groupId: prefix + group }));
      const found = topics.find(({ topic }) => topic === prefix + name)?.partitions;
      const offset = Number(found?.find((each) => each.partition === partition)?.offset ?? -1);
      return offset < 0 ? null : offset;
    },

    async members(group: string) {
      const { groups } = await retried(() => admin.describeGroups([prefix + group]));
      return groups[0].members;
    },

    /** Does what the broker would do when the member's session ran out. */
    async expire(group: string, memberId: string) {
      const groupId = prefix + group;
      await (await raw.findGroupCoordinator({ groupId })).leaveGroup({ groupId, memberId });
    },

    async close() {
      const topics = (await admin.listTopics()).filter((topic) => topic.startsWith(prefix));
      if (topics.length > 0) await admin.deleteTopics({ topics });
      await Promise.all([admin.disconnect(), producer.disconnect(), raw.disconnect()]);
    },
  };
}

export type Cluster = Awaited<ReturnType<typeof connect>>;
