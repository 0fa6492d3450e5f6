import java.time.Duration;
import java.util.List;
import java.util.Properties;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.serialization.StringDeserializer;

class PooledConsumer {
    private static final int WORKERS = 8;
    /** Fetching pauses at so many uncommitted records, and resumes at half as many. */
    private static final int CAPACITY = 1000;

    private volatile boolean running = true;

    void run(Properties settings, String topic) {
        settings.put(ConsumerConfig.ENABLE_AUTO_COMMIT_CONFIG, "false");
        try (var consumer = new KafkaConsumer<>(settings, new StringDeserializer(), new StringDeserializer());
                var pool = new WorkerPool<>(consumer, WORKERS, CAPACITY, this::handle)) {
            consumer.subscribe(List.of(topic), pool);
            while (running) {
                pool.submit(consumer.poll(Duration.ofMillis(100)));
            }
        }
    }

    void stop() {
        running = false;
    }

    /** Runs on several threads at once. */
    void handle(ConsumerRecord<String, String> record) throws Exception {
        // Your work
    }
}
