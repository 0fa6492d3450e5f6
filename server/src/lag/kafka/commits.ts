import type { Channel } from '../connection/channel';
import { exchange, type Reader } from './wire';

export interface TopicCommits {
  topic: string;
  /** By partition, with holes where nothing is committed. */
  offsets: (number | undefined)[];
}

export interface GroupCommits {
  groupId: string;
  topics: TopicCommits[];
  error: number;
}

/** The hottest loop of a refresh: it runs for each partition of each group. */
function readGroup(groupId: string, reply: Reader, hasEpochs: boolean): GroupCommits {
  let partitionError = 0;
  const topics = reply.structs((): TopicCommits => {
    const topic = reply.string();
    const count = reply.length();
    // Made at its likely size, as growing it costs more than reading it.
    const offsets = new Array<number | undefined>(Math.min(count, 4096));
    for (let left = count; left > 0; left--) {
      const partition = reply.int32();
      const offset = reply.int64();
      const error = reply
        .skip(hasEpochs ? 4 : 0)
        .skipString()
        .int16();
      reply.tags();
      partitionError ||= error;
      if (offset >= 0) offsets[partition] = offset;
    }
    return { topic, offsets };
  });
  return { groupId, topics, error: reply.int16() || partitionError };
}

/** Every offset that these groups have committed: in one request from Kafka 3.0 on, and one a group before. */
export function readCommits(channel: Channel, groupIds: readonly string[]): Promise<GroupCommits[]> {
  if (channel.supports('OffsetFetch', 8)) {
    return exchange(channel, {
      api: 'OffsetFetch',
      version: 8,
      flexible: true,
      write: (request) => request.structs(groupIds, (groupId) => request.string(groupId).length(-1)).int8(0),
      read: (reply) => reply.structs(() => readGroup(reply.string(), reply, true)),
    });
  }
  const readOne = (groupId: string): Promise<GroupCommits> =>
    exchange(channel, {
      api: 'OffsetFetch',
      version: 3,
      write: (request) => request.string(groupId).length(-1),
      read: (reply) => readGroup(groupId, reply, false),
    });
  return Promise.all(groupIds.map(readOne));
}
