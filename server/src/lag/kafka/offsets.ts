import type { Channel } from '../connection/channel';
import { PartitionList, type TopicPartition } from './partitions';
import { exchange } from './wire';

/** `stable` is where the oldest open transaction begins, or else the end. A function gives a record's time. */
export type Position<T> = 'start' | 'end' | 'stable' | ((partition: T) => number);

export interface OffsetAnswer {
  error: number;
  /** -1 where no record is as late as the time. */
  offset: number;
}

const [CONSUMER, LATEST, EARLIEST] = [-1, -1, -2];

export function listOffsets<T extends TopicPartition>(
  channel: Channel,
  partitions: readonly T[],
  position: Position<T>,
  onAnswer: (partition: T, answer: OffsetAnswer) => void,
): Promise<void> {
  const list = new PartitionList(partitions);
  const timeOf = typeof position === 'function' ? position : () => (position === 'start' ? EARLIEST : LATEST);
  return exchange(channel, {
    api: 'ListOffsets',
    version: 2,
    write: (request) =>
      list.write(request.int32(CONSUMER).int8(position === 'stable' ? 1 : 0), (each) => request.int64(timeOf(each))),
    read: (reply) => list.read(reply, () => ({ error: reply.int16(), offset: reply.skip(8).int64() }), onAnswer),
  });
}
