import { groupBy } from '../../text/group';
import type { Reader, Writer } from './wire';

export interface TopicPartition {
  topic: string;
  partition: number;
}

/** Requests list partitions under their topics, and replies do too, in any order. */
export class PartitionList<T extends TopicPartition> {
  readonly #byTopic: ReadonlyMap<string, readonly T[]>;

  constructor(items: readonly T[]) {
    this.#byTopic = groupBy(items, ({ topic }) => topic);
  }

  write(request: Writer, writeRest: (item: T) => unknown): Writer {
    return request.structs([...this.#byTopic], ([topic, items]) =>
      request.string(topic).structs(items, (item) => {
        request.int32(item.partition);
        writeRest(item);
      }),
    );
  }

  read<R>(reply: Reader, readRest: () => R, onAnswer: (item: T, answer: R) => void): void {
    reply.structs(() => {
      const asked: T[] = [];
      for (const item of this.#byTopic.get(reply.string()) ?? []) asked[item.partition] = item;
      reply.structs(() => {
        const item = asked[reply.int32()];
        const answer = readRest();
        if (item) onAnswer(item, answer);
      });
    });
  }
}
