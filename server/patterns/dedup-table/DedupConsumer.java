import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Properties;
import javax.sql.DataSource;
import org.apache.kafka.clients.consumer.CommitFailedException;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.errors.RebalanceInProgressException;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.serialization.StringDeserializer;

/**
 * Applies each event to a database once, however often it is delivered. It needs a table of its own:
 * CREATE TABLE handled_events (id VARCHAR(255) PRIMARY KEY, handled_at TIMESTAMP DEFAULT CURRENT_TIMESTAMP)
 */
class DedupConsumer {
    /** The header in which the producer names the event. A resend must carry the same one. */
    private static final String ID_HEADER = "event-id";
    /** For PostgreSQL and SQLite. MySQL says INSERT IGNORE. */
    private static final String CLAIM = "INSERT INTO handled_events (id) VALUES (?) ON CONFLICT DO NOTHING";

    private volatile boolean running = true;

    void run(Properties settings, String topic, DataSource database) throws SQLException {
        settings.put(ConsumerConfig.ENABLE_AUTO_COMMIT_CONFIG, "false");
        try (var consumer = new KafkaConsumer<>(settings, new StringDeserializer(), new StringDeserializer())) {
            consumer.subscribe(List.of(topic));
            while (running) {
                ConsumerRecords<String, String> records = consumer.poll(Duration.ofMillis(100));
                for (ConsumerRecord<String, String> record : records) handleOnce(record, database);
                try {
                    if (!records.isEmpty()) consumer.commitSync();
                } catch (RebalanceInProgressException | CommitFailedException rebalancing) {
                    // The records' next owner will find them claimed.
                }
            }
        }
    }

    /** The claim and the work commit together or not at all. */
    private void handleOnce(ConsumerRecord<String, String> record, DataSource database) throws SQLException {
        try (Connection transaction = database.getConnection()) {
            transaction.setAutoCommit(false);
            try {
                if (!claim(idOf(record), transaction)) return;
                handle(record, transaction);
                transaction.commit();
            } finally {
                // Some drivers commit on close.
                transaction.rollback();
            }
        }
    }

    /** Of two members that claim one id, the second waits for the first's transaction. */
    private static boolean claim(String id, Connection transaction) throws SQLException {
        try (PreparedStatement insert = transaction.prepareStatement(CLAIM)) {
            insert.setString(1, id);
            return insert.executeUpdate() == 1;
        }
    }

    /** Without the header, the record's place tells a redelivery, but not a resend. */
    private static String idOf(ConsumerRecord<String, String> record) {
        Header id = record.headers().lastHeader(ID_HEADER);
        if (id == null || id.value() == null) return record.topic() + "/" + record.partition() + "/" + record.offset();
        return new String(id.value(), StandardCharsets.UTF_8);
    }

    void stop() {
        running = false;
    }

    /** Only what is written through this connection happens once. */
    void handle(ConsumerRecord<String, String> record, Connection transaction) throws SQLException {
        // Your work
    }
}
