package proof;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;

/** Loads the classes that most examples need, so that the JVM can archive them and start those in half the time. */
public final class Training {
  public static void main(String[] args) throws Exception {
    String name = "training-" + UUID.randomUUID();
    String broker = System.getenv("POLLWISE_PROOF_BROKER");
    System.setProperty("proof.broker", broker);
    System.setProperty("proof.prefix", name);
    Map<String, Object> settings = Map.of("bootstrap.servers", broker, "group.id", name, "auto.offset.reset", "earliest");
    try (var producer = new KafkaProducer<>(settings, new StringSerializer(), new StringSerializer());
        var consumer = new KafkaConsumer<>(settings, new StringDeserializer(), new StringDeserializer())) {
      producer.send(new ProducerRecord<>(name, name)).get();
      consumer.subscribe(List.of(name));
      consumer.poll(Duration.ofMinutes(1));
      consumer.commitSync();
    }
    System.setProperty("topic", name);
    for (String main : args) Class.forName(main).getMethod("main", String[].class).invoke(null, (Object) new String[0]);
    System.exit(0);
  }
}
