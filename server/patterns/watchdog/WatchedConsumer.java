import java.time.Duration;
import java.util.List;
import java.util.Properties;
import org.apache.kafka.clients.consumer.CommitFailedException;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.errors.RebalanceInProgressException;
import org.apache.kafka.common.serialization.StringDeserializer;

class WatchedConsumer {
    private volatile ProgressWatchdog current;
    private volatile boolean running = true;

    /** The limit belongs above the slowest healthy record, and below max.poll.interval.ms. */
    void run(Properties settings, String topic, Duration limit) {
        settings.put(ConsumerConfig.ENABLE_AUTO_COMMIT_CONFIG, "false");
        try (var consumer = new KafkaConsumer<>(settings, new StringDeserializer(), new StringDeserializer());
                var watchdog = new ProgressWatchdog(limit)) {
            current = watchdog;
            consumer.subscribe(List.of(topic));
            while (running) {
                watchdog.polling(consumer);
                ConsumerRecords<String, String> records = consumer.poll(Duration.ofMillis(100));
                for (ConsumerRecord<String, String> record : records) {
                    watchdog.progressed();
                    handle(record);
                }
                try {
                    if (!records.isEmpty()) consumer.commitSync();
                } catch (RebalanceInProgressException | CommitFailedException rebalancing) {
                    // The next commit covers these records, or their next owner repeats them.
                }
            }
        }
    }

    /** For a liveness probe: only a restart frees a handler that hangs. It also turns false once the loop has ended. */
    boolean isLive() {
        return current == null || !current.isStalled();
    }

    void stop() {
        running = false;
    }

    void handle(ConsumerRecord<String, String> record) {
        // Your work
    }
}
