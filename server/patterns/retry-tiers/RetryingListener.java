import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.springframework.kafka.annotation.BackOff;
import org.springframework.kafka.annotation.KafkaListener;
import org.springframework.kafka.annotation.RetryableTopic;
import org.springframework.stereotype.Component;

@Component
class RetryingListener {
    private static final String TOPIC = "${app.topic}";

    @RetryableTopic(attempts = "4", backOff = @BackOff(delay = 1_000, multiplier = 3))
    @KafkaListener(topics = TOPIC)
    void handle(ConsumerRecord<String, String> record) throws Exception {
        // Your work
    }
}
