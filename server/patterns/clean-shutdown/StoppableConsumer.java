import java.time.Duration;
import java.util.List;
import java.util.Properties;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.consumer.CommitFailedException;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.errors.RebalanceInProgressException;
import org.apache.kafka.common.errors.WakeupException;
import org.apache.kafka.common.serialization.StringDeserializer;

/** On SIGTERM it finishes the batch in hand, commits, and leaves its group. */
class StoppableConsumer {
    void run(Properties settings, String topic) {
        settings.put(ConsumerConfig.ENABLE_AUTO_COMMIT_CONFIG, "false");
        var consumer = new KafkaConsumer<>(settings, new StringDeserializer(), new StringDeserializer());
        CountDownLatch closed = new CountDownLatch(1);
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            // No other method of a consumer is safe from a second thread.
            consumer.wakeup();
            try {
                // The JVM ends when its hooks do. Keep this within the deployment's grace period.
                closed.await(25, TimeUnit.SECONDS);
            } catch (InterruptedException interrupted) {
                Thread.currentThread().interrupt();
            }
        }));
        try (consumer) {
            consumer.subscribe(List.of(topic));
            try {
                while (true) {
                    for (ConsumerRecord<String, String> record : consumer.poll(Duration.ofSeconds(10))) handle(record);
                    commit(consumer);
                }
            } catch (WakeupException stopping) {
                // The wakeup may have cut the last batch's commit short.
                commit(consumer);
            }
        } finally {
            closed.countDown();
        }
    }

    private static void commit(KafkaConsumer<String, String> consumer) {
        try {
            consumer.commitSync();
        } catch (RebalanceInProgressException | CommitFailedException rebalancing) {
            // The next commit covers these records, or their next owner repeats them.
        }
    }

    void handle(ConsumerRecord<String, String> record) {
        // Your work
    }
}
