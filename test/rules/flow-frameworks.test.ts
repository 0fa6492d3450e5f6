import { describe, test } from 'vitest';
import { about } from '../support/check';
import { quarkus, stream } from '../support/frameworks';
import { confluentJs } from '../support/node-librdkafka';

const { expectMarked } = about('pause-without-resume', 'consumer-thread-safety');
const [STALLS, INTRUDES] = ['//! pause-without-resume', '//! consumer-thread-safety'];

describe("Cloud Stream's consumer header", () => {
  const GIVEN = 'KafkaConsumer<?, ?> consumer = order.getHeaders().get(KafkaHeaders.CONSUMER, KafkaConsumer.class);';
  const ACK = 'Acknowledgment ack = order.getHeaders().get(KafkaHeaders.ACKNOWLEDGMENT, Acknowledgment.class);';
  test.each([
    `${GIVEN} pool.execute(() -> consumer.commitSync()); ${INTRUDES}`,
    `${ACK} pool.execute(() -> ack.nack(Duration.ofSeconds(1))); ${INTRUDES}`,
    `${GIVEN} consumer.commitSync();`,
    `${GIVEN} pool.execute(() -> consumer.wakeup());`,
    `${GIVEN} CompletableFuture.runAsync(() -> consumer.commitSync()).join();`,
    `${ACK} pool.execute(() -> ack.acknowledge());`,
    `${ACK} ack.nack(Duration.ofSeconds(1));`,
    'pool.execute(() -> { KafkaConsumer<?, ?> own = readers.borrow(); own.commitSync(); });',
  ])('%s', (body) => expectMarked(stream('', body, { takes: 'Message<String>' })));
});

describe("Quarkus's pausable channel", () => {
  const FIELDS =
    '@Inject io.smallrye.reactive.messaging.ChannelRegistry channels; io.smallrye.reactive.messaging.PausableChannel channel;';
  test.each([
    [`if (busy()) channel.pause(); ${STALLS}`, ''],
    [`if (busy()) channels.getPausable("orders").pause(); ${STALLS}`, ''],
    ['if (busy()) channel.pause();', '@Scheduled(every = "10s") void wake() { channel.resume(); }'],
    ['channel.pause(); pool.execute(channel::resume);', ''],
    ['channel.pause(); save(order); channel.resume();', ''],
    ['if (busy()) { channel.pause(); System.exit(1); }', ''],
    ['player.pause();', ''],
  ])('%s %s', (body, more) => expectMarked(quarkus('', body, { above: FIELDS + more })));
});

describe('a last pause in a script', () => {
  const PAUSE = "if (enough()) consumer.pause([{ topic: 'orders' }]);";
  test.each([
    [PAUSE, 'await finished(); await consumer.disconnect();'],
    ['if (enough()) pause();', 'await finished(); await consumer.stop();'],
    [`${PAUSE} consumer.disconnect();`, ''],
    [`${PAUSE} ${STALLS}`, 'await producer.disconnect();'],
    [`${PAUSE} ${STALLS}`, "process.on('SIGTERM', () => consumer.disconnect());"],
    [`${PAUSE} ${STALLS}`, 'if (failed()) await consumer.disconnect();'],
  ])('%s, then %s', (body, after) => {
    const files = confluentJs(body);
    return expectMarked({ ...files, 'src/consumer.ts': files['src/consumer.ts'].replace(/\}\n$/, `${after}\n}\n`) });
  });
});
