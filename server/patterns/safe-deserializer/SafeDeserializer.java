import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.common.serialization.Deserializer;

/** Turns a failure to decode into a value, so that poll() gets past the record. */
final class SafeDeserializer<T> implements Deserializer<SafeDeserializer.Decoded<T>> {
    /** Holds a failure or else the value, and the bytes as they came. */
    record Decoded<T>(T value, RuntimeException failure, byte[] bytes) {}

    private final Deserializer<T> delegate;

    SafeDeserializer(Deserializer<T> configured) {
        this.delegate = configured;
    }

    @Override
    public Decoded<T> deserialize(String topic, byte[] bytes) {
        return deserialize(topic, new RecordHeaders(), bytes);
    }

    @Override
    public Decoded<T> deserialize(String topic, Headers headers, byte[] bytes) {
        try {
            return new Decoded<>(delegate.deserialize(topic, headers, bytes), null, bytes);
        } catch (RetriableException outage) {
            // Such as a schema registry that does not answer: the record may be sound.
            throw outage;
        } catch (RuntimeException failure) {
            return new Decoded<>(null, failure, bytes);
        }
    }

    @Override
    public void close() {
        delegate.close();
    }
}
