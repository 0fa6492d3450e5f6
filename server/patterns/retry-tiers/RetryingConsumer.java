import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.consumer.CommitFailedException;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.RebalanceInProgressException;
import org.apache.kafka.common.serialization.StringDeserializer;

/** A record that fails moves on to TOPIC-retry-1, TOPIC-retry-2 and so on, and at last to TOPIC-dlt. */
class RetryingConsumer {
    /** The wait in each retry topic. It may exceed max.poll.interval.ms. */
    private static final long[] DELAYS_MS = {1_000, 3_000, 9_000};

    private final Map<TopicPartition, Long> resumeAt = new HashMap<>();
    private volatile boolean running = true;

    void run(Properties settings, String topic, Producer<String, String> producer)
            throws InterruptedException, ExecutionException {
        List<String> tiers = new ArrayList<>(List.of(topic));
        for (int tier = 1; tier <= DELAYS_MS.length; tier++) tiers.add(topic + "-retry-" + tier);
        settings.put(ConsumerConfig.ENABLE_AUTO_COMMIT_CONFIG, "false");
        // With "latest", a tier would skip what was sent to it before its first commit.
        settings.put(ConsumerConfig.AUTO_OFFSET_RESET_CONFIG, "earliest");
        try (var consumer = new KafkaConsumer<>(settings, new StringDeserializer(), new StringDeserializer())) {
            consumer.subscribe(tiers);
            while (running) {
                // A partition that a rebalance moves starts unpaused, and its next owner pauses it again.
                for (TopicPartition partition : consumer.paused()) {
                    if (resumeAt.get(partition) <= System.currentTimeMillis()) consumer.resume(List.of(partition));
                }
                ConsumerRecords<String, String> records = consumer.poll(Duration.ofMillis(100));
                for (TopicPartition partition : records.partitions()) {
                    int tier = tiers.indexOf(partition.topic());
                    String next = tier < DELAYS_MS.length ? tiers.get(tier + 1) : topic + "-dlt";
                    for (ConsumerRecord<String, String> record : records.records(partition)) {
                        long due = tier == 0 ? 0 : record.timestamp() + DELAYS_MS[tier - 1];
                        if (due > System.currentTimeMillis()) {
                            consumer.seek(partition, record.offset());
                            consumer.pause(List.of(partition));
                            resumeAt.put(partition, due);
                            break;
                        }
                        try {
                            handle(record);
                        } catch (Exception failure) {
                            producer.send(copyOf(record, next, failure)).get();
                        }
                    }
                }
                try {
                    if (!records.isEmpty()) consumer.commitSync();
                } catch (RebalanceInProgressException | CommitFailedException rebalancing) {
                    // The next commit covers these records, or their next owner repeats them.
                }
            }
        }
    }

    /** The producer stamps the copy with the time, from which its wait is counted. */
    private static ProducerRecord<String, String> copyOf(
            ConsumerRecord<String, String> record, String topic, Exception failure) {
        var copy = new ProducerRecord<>(topic, null, record.key(), record.value(), record.headers());
        copy.headers().add("failure", failure.toString().getBytes(StandardCharsets.UTF_8));
        return copy;
    }

    void stop() {
        running = false;
    }

    void handle(ConsumerRecord<String, String> record) throws Exception {
        // Your work
    }
}
