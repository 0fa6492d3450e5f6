import type { Address, Channel } from '../connection/channel';
import { exchange } from './wire';

export interface TopicMetadata {
  topic: string;
  error: number;
  /** By partition, the id of its leader; -1 where it has none. */
  leaders: number[];
}

export interface Metadata {
  brokers: Map<number, Address>;
  topics: TopicMetadata[];
}

/** Without `topics`, of all that this user may describe. */
export const readMetadata = (channel: Channel, topics?: readonly string[]): Promise<Metadata> =>
  exchange(channel, {
    api: 'Metadata',
    // The first with the last field here, which forbids the broker to create a topic that is asked for.
    version: 4,
    write: (request) => (topics ? request.strings(topics) : request.length(-1)).int8(0),
    read(reply) {
      const brokers = new Map<number, Address>();
      reply.structs(() => {
        brokers.set(reply.int32(), { host: reply.string(), port: reply.int32() });
        reply.skipString(); // rack
      });
      reply.skipString().skip(4); // cluster id, controller
      const readTopic = (): TopicMetadata => {
        const [error, topic, leaders] = [reply.int16(), reply.string(), [] as number[]];
        reply.skip(1).structs(() => {
          leaders[reply.skip(2).int32()] = reply.int32();
          reply.skip(4 * reply.length()).skip(4 * reply.length()); // replicas, those in sync
        });
        return { topic, error, leaders };
      };
      return { brokers, topics: reply.structs(readTopic) };
    },
  });

export interface Cleanup {
  isCompacted: boolean;
  /** Absent where age deletes nothing. */
  retentionMs?: number;
}

const TOPIC_RESOURCE = 2;

/** A topic whose settings this user may not see has none. */
export const readCleanup = (channel: Channel, topics: readonly string[]): Promise<[string, Cleanup][]> =>
  exchange(channel, {
    api: 'DescribeConfigs',
    version: 1,
    write: (request) =>
      request
        .structs(topics, (topic) =>
          request.int8(TOPIC_RESOURCE).string(topic).strings(['cleanup.policy', 'retention.ms']),
        )
        .int8(0), // no synonyms
    read: (reply) =>
      reply.structs((): [string, Cleanup] => {
        const topic = reply.skip(2).skipString().skip(1).string();
        const settings = new Map<string, string>();
        reply.structs(() => {
          settings.set(reply.string(), reply.string());
          reply.skip(3).structs(() => reply.skipString().skipString().skip(1));
        });
        const [policy = '', retention] = [settings.get('cleanup.policy'), Number(settings.get('retention.ms'))];
        const retentionMs = policy.includes('delete') && retention > 0 ? retention : undefined;
        return [topic, { isCompacted: policy.includes('compact'), retentionMs }];
      }),
  });
