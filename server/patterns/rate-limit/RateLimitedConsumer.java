import java.time.Duration;
import java.util.List;
import java.util.Properties;
import org.apache.kafka.clients.consumer.CommitFailedException;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.RebalanceInProgressException;
import org.apache.kafka.common.serialization.StringDeserializer;

/** Finds the rate that a service can take: it creeps up while calls succeed, and halves when one is refused. */
class RateLimitedConsumer {
    /** In records a second. */
    private static final double MIN_RATE = 1;
    private static final double MAX_RATE = 100;
    /** What each second of success adds to the rate. */
    private static final double STEP = 5;

    private double rate = MAX_RATE;
    private volatile boolean running = true;

    void run(Properties settings, String topic) {
        settings.put(ConsumerConfig.ENABLE_AUTO_COMMIT_CONFIG, "false");
        // The client keeps the rest of each fetch, so a rebalance finds no record waiting here.
        settings.put(ConsumerConfig.MAX_POLL_RECORDS_CONFIG, "1");
        try (var consumer = new KafkaConsumer<>(settings, new StringDeserializer(), new StringDeserializer())) {
            consumer.subscribe(List.of(topic));
            long nextTurn = System.nanoTime();
            while (running) {
                long waitMs = (nextTurn - System.nanoTime()) / 1_000_000;
                if (waitMs > 0) consumer.pause(consumer.assignment());
                else consumer.resume(consumer.paused());
                for (var record : consumer.poll(Duration.ofMillis(waitMs > 0 ? waitMs : 100))) {
                    long start = System.nanoTime();
                    if (tryHandle(record)) {
                        rate = Math.min(MAX_RATE, rate + STEP / rate);
                        commit(consumer);
                    } else {
                        rate = Math.max(MIN_RATE, rate / 2);
                        consumer.seek(new TopicPartition(record.topic(), record.partition()), record.offset());
                    }
                    nextTurn = start + (long) (1e9 / rate);
                }
            }
        }
    }

    private static void commit(KafkaConsumer<String, String> consumer) {
        try {
            consumer.commitSync();
        } catch (RebalanceInProgressException | CommitFailedException rebalancing) {
            // The next commit covers this record, or its next owner repeats it.
        }
    }

    void stop() {
        running = false;
    }

    /** Returns false if the service says that it is overloaded, as with HTTP 429 or 503. The record comes again. */
    boolean tryHandle(ConsumerRecord<String, String> record) {
        // Your work
        return true;
    }
}
