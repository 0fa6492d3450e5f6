import type { Consumer, KafkaMessage, Producer } from 'kafkajs';

/** The wait in each retry topic. It may exceed the session timeout. */
const DELAYS_MS = [1_000, 3_000, 9_000];

/** A message that fails moves on to TOPIC-retry-1, TOPIC-retry-2 and so on, and at last to TOPIC-dlt. */
export async function consumeWithRetries(
  consumer: Consumer,
  producer: Producer,
  topic: string,
  handle: (message: KafkaMessage) => Promise<void>,
): Promise<void> {
  const tiers = [topic, ...DELAYS_MS.map((_, i) => `${topic}-retry-${i + 1}`)];
  // From the end, a tier would skip what was sent to it before its first commit.
  await consumer.subscribe({ topics: tiers, fromBeginning: true });
  await consumer.run({
    // Otherwise leaving a batch early would commit the rest of it.
    eachBatchAutoResolve: false,
    eachBatch: async ({ batch, resolveOffset, heartbeat, pause, isRunning, isStale }) => {
      const tier = tiers.indexOf(batch.topic);
      const delay = DELAYS_MS[tier - 1];
      for (const message of batch.messages) {
        if (!isRunning() || isStale()) return;
        const wait = delay === undefined ? 0 : Number(message.timestamp) + delay - Date.now();
        if (wait > 0) {
          setTimeout(pause(), wait).unref();
          return;
        }
        try {
          await handle(message);
        } catch (failure) {
          const { key, value, headers } = message;
          await producer.send({
            topic: tiers[tier + 1] ?? `${topic}-dlt`,
            messages: [{ key, value, headers: { ...headers, failure: String(failure) } }],
          });
        }
        resolveOffset(message.offset);
        await heartbeat();
      }
    },
  });
}
