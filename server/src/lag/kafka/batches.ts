// Looks at the headers of record batches. No record is ever decompressed or decoded.
import type { Channel } from '../connection/channel';
import { PartitionList, type TopicPartition } from './partitions';
import { exchange } from './wire';

export interface Batch {
  first: number;
  /** The offset after its last. */
  next: number;
  /** `nothing` is a batch that compaction has emptied. */
  holds: 'records' | 'marker' | 'aborted' | 'nothing';
  isTransactional: boolean;
}

export interface Peek extends TopicPartition {
  offset: number;
  maxBytes: number;
}

interface AbortedTransaction {
  producer: number;
  first: number;
}

/** Where the fields of a batch's header are. Its length counts from `leaderEpoch`. */
const AT = { length: 8, leaderEpoch: 12, magic: 16, attributes: 21, lastDelta: 23, producer: 43, count: 57, end: 61 };
const [TRANSACTIONAL, CONTROL] = [0x10, 0x20];

/** The last batch may be cut short: its header is enough. */
export function batchesIn(bytes: Buffer, aborted: readonly AbortedTransaction[]): Batch[] {
  const batches: Batch[] = [];
  const unended = new Set(aborted);
  // Formats before 2 know no transactions, and their headers differ.
  for (let at = 0; at + AT.end <= bytes.length && bytes[at + AT.magic] === 2;) {
    const first = Number(bytes.readBigInt64BE(at));
    const producer = Number(bytes.readBigInt64BE(at + AT.producer));
    const attributes = bytes.readInt16BE(at + AT.attributes);
    const [isMarker, isTransactional] = [(attributes & CONTROL) > 0, (attributes & TRANSACTIONAL) > 0];
    const abort = isTransactional && [...unended].find((each) => each.producer === producer && each.first <= first);
    if (abort && isMarker) unended.delete(abort);
    const isEmpty = bytes.readInt32BE(at + AT.count) === 0;
    const holds = isMarker ? 'marker' : abort ? 'aborted' : isEmpty ? 'nothing' : 'records';
    batches.push({ first, next: first + bytes.readInt32BE(at + AT.lastDelta) + 1, holds, isTransactional });
    at += Math.max(AT.end, AT.leaderEpoch + bytes.readInt32BE(at + AT.length));
  }
  return batches;
}

const [CONSUMER, NO_WAIT, READ_COMMITTED, NO_SESSION, NONE] = [-1, 0, 1, 0, -1];

/** Joins no group. A partition gives no batch where its first is larger than `maxBytes`. */
export function peekBatches<T extends Peek>(
  channel: Channel,
  peeks: readonly T[],
  onAnswer: (peek: T, answer: { error: number; batches: Batch[] }) => void,
): Promise<void> {
  const list = new PartitionList(peeks);
  return exchange(channel, {
    api: 'Fetch',
    // The first that a topic compressed with zstd answers.
    version: 10,
    write(request) {
      request.int32(CONSUMER).int32(NO_WAIT).int32(0);
      request.int32(peeks.reduce((sum, { maxBytes }) => sum + maxBytes, 0));
      request.int8(READ_COMMITTED).int32(NO_SESSION).int32(NONE);
      list.write(request, ({ offset, maxBytes }) => request.int32(NONE).int64(offset).int64(NONE).int32(maxBytes));
      request.length(0); // forgotten topics
    },
    read(reply) {
      const readPartition = (): { error: number; batches: Batch[] } => {
        const error = reply.int16();
        const aborted = reply.skip(3 * 8).structs(() => ({ producer: reply.int64(), first: reply.int64() }));
        return { error, batches: batchesIn(reply.bytes(), aborted) };
      };
      list.read(reply.skip(2 + 4), readPartition, onAnswer);
    },
  });
}
