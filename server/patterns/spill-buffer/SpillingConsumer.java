import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.apache.kafka.clients.consumer.CommitFailedException;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.errors.RebalanceInProgressException;
import org.apache.kafka.common.serialization.StringDeserializer;

/** Records that find no room in the buffer go to a spill topic, for a consumer that can take its time. */
class SpillingConsumer {
    private static final String SPILL_SUFFIX = "-spill";
    private static final int WORKERS = 8;
    private static final int CAPACITY = 32;
    /** How long a poll's records may wait for room, all together. */
    private static final Duration PATIENCE = Duration.ofSeconds(1);
    /** How long a poll may take in all. Keep it under max.poll.interval.ms. */
    private static final Duration TIME_LIMIT = Duration.ofMinutes(2);

    private final Semaphore room = new Semaphore(CAPACITY);
    private final ExecutorService workers = Executors.newFixedThreadPool(WORKERS);
    private volatile boolean running = true;

    void run(Properties settings, String topic, Producer<String, String> producer)
            throws InterruptedException, ExecutionException, TimeoutException {
        settings.put(ConsumerConfig.ENABLE_AUTO_COMMIT_CONFIG, "false");
        try (var consumer = new KafkaConsumer<>(settings, new StringDeserializer(), new StringDeserializer())) {
            consumer.subscribe(List.of(topic));
            while (running) {
                ConsumerRecords<String, String> records = consumer.poll(Duration.ofMillis(100));
                handleOrSpill(records, producer);
                try {
                    if (!records.isEmpty()) consumer.commitSync();
                } catch (RebalanceInProgressException | CommitFailedException rebalancing) {
                    // The next commit covers these records, or their next owner repeats them.
                }
            }
        } finally {
            workers.shutdownNow();
        }
    }

    /** Returns when each record has been handled, or the broker has confirmed its copy. Throws otherwise. */
    private void handleOrSpill(ConsumerRecords<String, String> records, Producer<String, String> producer)
            throws InterruptedException, ExecutionException, TimeoutException {
        long start = System.nanoTime();
        List<Future<?>> outcomes = new ArrayList<>();
        for (ConsumerRecord<String, String> record : records) {
            if (room.tryAcquire(start + PATIENCE.toNanos() - System.nanoTime(), TimeUnit.NANOSECONDS)) {
                outcomes.add(workers.submit(() -> work(record)));
            } else {
                String spill = record.topic() + SPILL_SUFFIX;
                outcomes.add(producer.send(
                        new ProducerRecord<>(spill, null, record.key(), record.value(), record.headers())));
            }
        }
        for (Future<?> outcome : outcomes) {
            outcome.get(start + TIME_LIMIT.toNanos() - System.nanoTime(), TimeUnit.NANOSECONDS);
        }
    }

    private Void work(ConsumerRecord<String, String> record) throws Exception {
        try {
            handle(record);
            return null;
        } finally {
            room.release();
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
