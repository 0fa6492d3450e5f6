import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.*;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.*;
import java.util.concurrent.*;
import org.apache.kafka.clients.admin.*;
import org.apache.kafka.clients.consumer.*;
import org.apache.kafka.clients.producer.*;
import org.apache.kafka.common.*;
import org.apache.kafka.common.errors.*;
import org.apache.kafka.common.serialization.*;

/** Kafka's own clients, driven by one JSON command a line. driver.mjs describes the commands. */
public class Driver {
  static final ObjectMapper json = new ObjectMapper();
  static final Map<String, Runnable> stoppers = new ConcurrentHashMap<>();
  static final Map<String, KafkaProducer<String, String>> producers = new ConcurrentHashMap<>();
  static JsonNode common;
  static Admin admin;

  public static void main(String[] args) throws Exception {
    common = json.readTree(args[0]);
    admin = Admin.create(settings(json.createObjectNode()));
    var input = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
    var output = new PrintStream(System.out, true, StandardCharsets.UTF_8);
    for (String line; (line = input.readLine()) != null; ) {
      JsonNode command = json.readTree(line);
      new Thread(() -> {
        var reply = json.createObjectNode().put("id", command.get("id").asInt());
        try {
          run(command);
        } catch (Exception failure) {
          reply.put("error", failure.toString());
        }
        output.println("reply " + reply);
      }).start();
    }
    Runtime.getRuntime().halt(0);
  }

  static Map<String, Object> settings(JsonNode own) {
    Map<String, Object> all = new HashMap<>();
    for (JsonNode layer : List.of(common, own)) layer.fieldNames().forEachRemaining(key -> all.put(key, layer.get(key).asText()));
    return all;
  }

  static void run(JsonNode c) throws Exception {
    String topic = c.path("topic").asText(), name = c.path("name").asText();
    switch (c.get("do").asText()) {
      case "createTopic" -> createTopic(c, topic);
      case "deleteTopic" -> admin.deleteTopics(List.of(topic)).all().get();
      case "deleteGroup" -> admin.deleteConsumerGroups(List.of(c.path("group").asText())).all().get();
      case "deleteRecords" -> admin.deleteRecords(Map.of(
          new TopicPartition(topic, c.path("partition").asInt()), RecordsToDelete.beforeOffset(c.get("before").asLong()))).all().get();
      case "commit" -> {
        Map<TopicPartition, OffsetAndMetadata> offsets = new HashMap<>();
        for (int p = 0; p < c.get("offsets").size(); p++)
          offsets.put(new TopicPartition(topic, p), new OffsetAndMetadata(c.get("offsets").get(p).asLong()));
        admin.alterConsumerGroupOffsets(c.get("group").asText(), offsets).all().get();
      }
      case "produce" -> produce(c, topic);
      case "endTransaction" -> {
        var producer = producers.get(c.get("transaction").asText());
        if (c.path("abort").asBoolean()) producer.abortTransaction();
        else producer.commitTransaction();
      }
      case "consume" -> consume(c, name);
      case "join" -> join(c.get("kind").asText(), c.get("group").asText(), topic);
      case "stop" -> stoppers.remove(name).run();
      default -> throw new IllegalArgumentException(c.toString());
    }
  }

  static void createTopic(JsonNode c, String topic) throws Exception {
    Map<Integer, List<Integer>> replicas = new HashMap<>();
    for (int p = 0; p < c.path("leaders").size(); p++) replicas.put(p, List.of(c.get("leaders").get(p).asInt()));
    var wanted = replicas.isEmpty() ? new NewTopic(topic, c.path("partitions").asInt(1), (short) 1) : new NewTopic(topic, replicas);
    Map<String, String> config = new HashMap<>();
    c.path("config").fieldNames().forEachRemaining(key -> config.put(key, c.get("config").get(key).asText()));
    admin.createTopics(List.of(wanted.configs(config))).all().get();
    // The topic exists a moment before its leaders serve it.
    Map<TopicPartition, OffsetSpec> ends = new HashMap<>();
    for (int p = 0; p < Math.max(replicas.size(), wanted.numPartitions()); p++) ends.put(new TopicPartition(topic, p), OffsetSpec.latest());
    for (int attempt = 1; ; attempt++) {
      try {
        admin.listOffsets(ends).all().get();
        return;
      } catch (ExecutionException early) {
        if (attempt == 100) throw early;
        Thread.sleep(100);
      }
    }
  }

  static void produce(JsonNode c, String topic) throws Exception {
    String transaction = c.path("transaction").asText(""), compression = c.path("compression").asText("none");
    var producer = producers.computeIfAbsent(transaction.isEmpty() ? compression : transaction, key -> {
      var own = json.createObjectNode().put("compression.type", compression);
      if (!transaction.isEmpty()) own.put("transactional.id", transaction).put("transaction.timeout.ms", 600_000);
      var made = new KafkaProducer<>(settings(own), new StringSerializer(), new StringSerializer());
      if (!transaction.isEmpty()) made.initTransactions();
      return made;
    });
    if (!transaction.isEmpty()) producer.beginTransaction();
    List<Future<RecordMetadata>> sent = new ArrayList<>();
    long time = System.currentTimeMillis() - c.path("ageMs").asLong();
    for (int p = 0; p < c.get("counts").size(); p++)
      for (int n = 0; n < c.get("counts").get(p).asInt(); n++) {
        String key = UUID.randomUUID().toString();
        sent.add(producer.send(new ProducerRecord<>(topic, p, time, key, c.path("value").asText("{key}").replace("{key}", key))));
      }
    producer.flush();
    for (var each : sent) each.get();
  }

  /** Puts a member in a group that is not a consumer group, until the driver ends. */
  static void join(String kind, String group, String topic) throws Exception {
    Map<String, String> settings = new HashMap<>();
    settings(json.createObjectNode().put("group.id", group)).forEach((key, value) -> settings.put(key, (String) value));
    if (kind.equals("connect")) {
      for (String part : List.of("config", "offset", "status")) {
        settings.put(part + ".storage.topic", group + "-" + part);
        settings.put(part + ".storage.replication.factor", "1");
      }
      for (String part : List.of("key", "value")) settings.put(part + ".converter", "org.apache.kafka.connect.storage.StringConverter");
      settings.putAll(Map.of("offset.storage.partitions", "1", "status.storage.partitions", "1"));
      settings.putAll(Map.of("listeners", "http://127.0.0.1:0", "plugin.discovery", "service_load"));
      new org.apache.kafka.connect.cli.ConnectDistributed().startConnect(settings);
    } else if (kind.equals("streams")) {
      var streams = new Properties();
      streams.putAll(settings);
      streams.remove("group.id");
      streams.putAll(Map.of("application.id", group, "group.protocol", "streams", "commit.interval.ms", "100"));
      streams.put("state.dir", java.nio.file.Files.createTempDirectory("pollwise-streams").toString());
      var builder = new org.apache.kafka.streams.StreamsBuilder();
      builder.stream(topic, org.apache.kafka.streams.kstream.Consumed.with(Serdes.String(), Serdes.String())).foreach((key, value) -> {});
      new org.apache.kafka.streams.KafkaStreams(builder.build(), streams).start();
    } else {
      var consumer = new KafkaShareConsumer<>(new HashMap<String, Object>(settings), new StringDeserializer(), new StringDeserializer());
      new Thread(() -> {
        consumer.subscribe(List.of(topic));
        while (true) consumer.poll(Duration.ofMillis(500));
      }).start();
    }
  }

  static void consume(JsonNode c, String name) throws Exception {
    var settings = settings(c.get("settings"));
    List<String> topics = new ArrayList<>();
    c.get("topics").forEach(topic -> topics.add(topic.asText()));
    var consumer = new KafkaConsumer<>(settings, new StringDeserializer(), new StringDeserializer());
    var joined = new CompletableFuture<Void>();
    var stopping = new CountDownLatch(1);
    var thread = new Thread(() -> {
      try (consumer) {
        consumer.subscribe(topics, new ConsumerRebalanceListener() {
          public void onPartitionsRevoked(Collection<TopicPartition> partitions) {}
          public void onPartitionsAssigned(Collection<TopicPartition> partitions) {
            if (c.path("paused").asBoolean()) consumer.pause(partitions);
            joined.complete(null);
          }
        });
        while (stopping.getCount() > 0) {
          var records = consumer.poll(Duration.ofMillis(100));
          if (records.isEmpty() || stopping.await(c.path("recordMs").asLong() * records.count(), TimeUnit.MILLISECONDS)) continue;
          // Like Spring and most hand-written loops, it commits the offset after its last record, not its position.
          Map<TopicPartition, OffsetAndMetadata> next = new HashMap<>();
          records.forEach(record -> next.put(new TopicPartition(record.topic(), record.partition()), new OffsetAndMetadata(record.offset() + 1)));
          try {
            if (c.path("commits").asBoolean(true)) consumer.commitSync(next);
          } catch (CommitFailedException | RebalanceInProgressException evicted) {
            // The next poll rejoins.
          }
        }
      } catch (Exception failure) {
        joined.completeExceptionally(failure);
      }
    });
    stoppers.put(name, () -> {
      stopping.countDown();
      try {
        thread.join();
      } catch (InterruptedException interrupted) {
        throw new IllegalStateException(interrupted);
      }
    });
    thread.start();
    joined.get(120, TimeUnit.SECONDS);
  }
}
