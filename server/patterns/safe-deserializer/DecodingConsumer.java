import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.Properties;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.consumer.CommitFailedException;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.errors.RebalanceInProgressException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.Deserializer;

/** A record that cannot be decoded goes to the dead-letter topic, byte for byte. */
class DecodingConsumer<T> {
    private static final String DEAD_LETTER_SUFFIX = "-dlt";

    private volatile boolean running = true;

    void run(Properties settings, String topic, Deserializer<T> values, Producer<byte[], byte[]> producer)
            throws InterruptedException, ExecutionException {
        settings.put(ConsumerConfig.ENABLE_AUTO_COMMIT_CONFIG, "false");
        var safe = new SafeDeserializer<>(values);
        try (var consumer = new KafkaConsumer<>(settings, new ByteArrayDeserializer(), safe)) {
            consumer.subscribe(List.of(topic));
            while (running) {
                var records = consumer.poll(Duration.ofMillis(100));
                for (var record : records) {
                    // A tombstone never reaches a deserializer.
                    var decoded = record.value();
                    if (decoded == null || decoded.failure() == null) {
                        handle(record.key(), decoded == null ? null : decoded.value());
                        continue;
                    }
                    var letter = new ProducerRecord<>(
                            topic + DEAD_LETTER_SUFFIX, null, record.key(), decoded.bytes(), record.headers());
                    letter.headers().add("failure", decoded.failure().toString().getBytes(StandardCharsets.UTF_8));
                    producer.send(letter).get();
                }
                try {
                    if (!records.isEmpty()) consumer.commitSync();
                } catch (RebalanceInProgressException | CommitFailedException rebalancing) {
                    // The next commit covers these records, or their next owner repeats them.
                }
            }
        }
    }

    void stop() {
        running = false;
    }

    void handle(byte[] key, T value) {
        // Your work
    }
}
