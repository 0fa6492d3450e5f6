package proof;

import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.config.AbstractConfig;

/** Called from inside kafka-clients (see Weave): lays the proof's settings over the example's, and tells what happens. */
public final class Probe {
  private static final AtomicInteger consumers = new AtomicInteger();
  private static final ThreadLocal<Boolean> hadCallback = ThreadLocal.withInitial(() -> false);
  private static final ThreadLocal<Set<?>> assignment = ThreadLocal.withInitial(Set::of);

  public static Map<Object, Object> overlay(Object config, Map<?, ?> written) {
    Map<Object, Object> settings = new HashMap<>(written);
    settings.computeIfPresent("bootstrap.servers", (key, servers) -> {
      String list = servers instanceof Collection<?> each ? String.join(",", each.stream().map(String::valueOf).toList()) : servers.toString();
      return list.replaceAll("[\\w.-]+:\\d+", System.getProperty("proof.broker"));
    });
    if (config instanceof ProducerConfig) {
      makeUnique(settings, "transactional.id");
      settings.putAll(given("proof.producer."));
    }
    if (config instanceof ConsumerConfig) {
      makeUnique(settings, "group.id");
      settings.put("client.id", System.getProperty("proof.instance") + "-" + settings.getOrDefault("client.id", consumers.incrementAndGet()));
      var defaults = given("proof.default.");
      if ("consumer".equalsIgnoreCase(String.valueOf(settings.get("group.protocol")))) defaults.remove("heartbeat.interval.ms");
      defaults.forEach(settings::putIfAbsent);
      settings.putAll(given("proof.consumer."));
    }
    return settings;
  }

  private static void makeUnique(Map<Object, Object> settings, String key) {
    String prefix = System.getProperty("proof.prefix");
    if (settings.get(key) instanceof String name && !name.isBlank() && !name.startsWith(prefix)) settings.put(key, prefix + name);
  }

  private static Map<String, String> given(String prefix) {
    Map<String, String> settings = new HashMap<>();
    for (String name : System.getProperties().stringPropertyNames()) {
      if (name.startsWith(prefix)) settings.put(name.substring(prefix.length()), System.getProperty(name));
    }
    return settings;
  }

  public static void configured(AbstractConfig config) {
    if (config instanceof ConsumerConfig) Link.emit("config", Map.of("values", config.values()));
  }

  public static void polled(Consumer<?, ?> consumer, ConsumerRecords<?, ?> records) {
    // No callback runs after assign(), nor under the consumer protocol unless the example has a listener.
    if (!hadCallback.get() && !consumer.assignment().equals(assignment.get())) {
      assignment.set(consumer.assignment());
      Link.emit("assigned", Map.of("partitions", assignment.get()));
    }
    Link.emit("poll", Map.of("count", records.count()));
  }

  public static void rebalanced(String kind, Collection<?> partitions) {
    hadCallback.set(true);
    Link.emit(kind, Map.of("partitions", partitions));
  }

  public static void called(String method) {
    Link.emit(method, Map.of());
  }
}
