import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.time.Duration;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import org.apache.kafka.clients.admin.*;
import org.apache.kafka.clients.consumer.*;
import org.apache.kafka.clients.producer.*;
import org.apache.kafka.common.*;
import org.apache.kafka.common.errors.*;
import org.apache.kafka.common.serialization.*;

/** Puts groups of Kafka's own consumer through slow spells, side by side. slow-spell.mjs describes the figures. */
public class SlowSpell {
  static final ObjectMapper json = new ObjectMapper();
  /** Of usual traffic before the spell, which warms the JVM and the broker. */
  static final double LEAD_IN_MS = 3000;
  static String address;

  final JsonNode spell;
  final String name = "spell-" + UUID.randomUUID();
  final AtomicLong produced = new AtomicLong(), evictions = new AtomicLong(), repeated = new AtomicLong();
  final Map<Integer, Long> committed = new ConcurrentHashMap<>();
  final Set<String> handled = ConcurrentHashMap.newKeySet();
  final Map<Integer, Integer> shares = new ConcurrentHashMap<>();
  volatile double start = Double.MAX_VALUE;
  volatile boolean isOver;

  SlowSpell(JsonNode spell) {
    this.spell = spell;
  }

  public static void main(String[] args) throws Exception {
    address = args[0];
    Thread.setDefaultUncaughtExceptionHandler((thread, failure) -> {
      failure.printStackTrace();
      Runtime.getRuntime().halt(1);
    });
    var threads = Executors.newCachedThreadPool(task -> {
      var thread = new Thread(task);
      thread.setDaemon(true);
      return thread;
    });
    List<Future<Object>> running = new ArrayList<>();
    for (JsonNode spell : json.readTree(args[1])) running.add(threads.submit(new SlowSpell(spell)::play));
    List<Object> outcomes = new ArrayList<>();
    for (var each : running) outcomes.add(each.get());
    System.out.println("outcomes " + json.writeValueAsString(outcomes));
    Runtime.getRuntime().halt(0);
  }

  static double now() {
    return System.nanoTime() / 1e6;
  }

  static void sleepUntil(double time) {
    for (double left; (left = time - now()) > 0; ) java.util.concurrent.locks.LockSupport.parkNanos((long) (left * 1e6));
  }

  double figure(String key) {
    return spell.required(key).asDouble();
  }

  Object play() throws Exception {
    int partitions = (int) figure("partitions"), members = (int) figure("members");
    Map<String, Object> cluster = Map.of("bootstrap.servers", address);
    try (var admin = Admin.create(cluster)) {
      admin.createTopics(List.of(new NewTopic(name, partitions, (short) 1))).all().get();
    }
    var producer = new KafkaProducer<>(Map.of("bootstrap.servers", address, "linger.ms", 0), new StringSerializer(), new StringSerializer());
    for (int p = 0; p < partitions; p++) producer.send(new ProducerRecord<>(name, p, null, "")).get();
    produced.set(partitions);
    for (int member = 0; member < members; member++) {
      int id = member;
      new Thread(() -> consume(id)).start();
    }
    while (shares.size() < members || shares.containsValue(0) || lag() > 0) Thread.sleep(20);

    start = now() + LEAD_IN_MS;
    new Thread(() -> {
      for (double due = now(); !isOver; due += 1000 / figure("arrivalRate")) {
        sleepUntil(due);
        producer.send(new ProducerRecord<>(name, (int) (produced.getAndIncrement() % partitions), null, ""));
      }
    }).start();

    double end = start + figure("lengthMs");
    long peakLag = 0;
    sleepUntil(start);
    for (; now() < end || (lag() > figure("usualLag") && now() < end + figure("patienceMs")); Thread.sleep(2)) peakLag = Math.max(peakLag, lag());
    Map<String, Object> outcome = new HashMap<>();
    outcome.put("recoveryMs", now() < end + figure("patienceMs") ? now() - end : null);
    isOver = true;
    outcome.putAll(Map.of("evictions", evictions.get(), "repeated", repeated.get(), "peakLag", peakLag));
    return outcome;
  }

  long lag() {
    return produced.get() - committed.values().stream().mapToLong(offset -> offset).sum();
  }

  void consume(int id) {
    var random = new Random(name.hashCode() + id);
    Map<String, Object> settings = Map.of(
        "bootstrap.servers", address, "group.id", name, "auto.offset.reset", "earliest", "enable.auto.commit", false,
        "max.poll.records", (int) figure("records"), "max.poll.interval.ms", (int) figure("deadlineMs"),
        "heartbeat.interval.ms", (int) figure("rejoinMs"), "retry.backoff.ms", 10, "fetch.max.wait.ms", 50);
    try (var consumer = new KafkaConsumer<>(settings, new StringDeserializer(), new StringDeserializer())) {
      consumer.subscribe(List.of(name));
      while (!isOver) {
        var records = consumer.poll(Duration.ofMillis(100));
        shares.put(id, consumer.assignment().size());
        if (records.isEmpty()) continue;
        // Timed from the batch's start, so that late wake-ups do not add up.
        double due = now();
        for (var record : records) {
          boolean isSlow = due >= start && due < start + figure("lengthMs");
          due += figure(isSlow ? "perRecordMs" : "usualMs") * (1 + figure("spread") * (2 * random.nextDouble() - 1));
          sleepUntil(due);
          if (!handled.add(record.partition() + "-" + record.offset())) repeated.incrementAndGet();
        }
        try {
          consumer.commitSync(records.nextOffsets());
          records.nextOffsets().forEach((partition, next) -> committed.put(partition.partition(), next.offset()));
        } catch (CommitFailedException evicted) {
          evictions.incrementAndGet();
        } catch (RebalanceInProgressException rebalancing) {
          // The next poll rejoins, and the batch comes again.
        }
      }
    }
  }
}
