package proof;

import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import javax.sql.DataSource;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.sqlite.SQLiteDataSource;

/** What examples leave out. The proof decides how long each call takes, and whether it fails. */
public final class Collaborators {
  public interface Ledger {
    void post(Object entry);
  }

  public static final Ledger ledger = entry -> call("ledger", entry);
  public static final DataSource dataSource = database();

  /** Takes a record or a value, or several, which it handles in turn. */
  public static void handle(Object work) {
    call("handle", work);
  }

  public static CompletableFuture<Void> handleAsync(Object work) {
    var call = describe("handle", work);
    return Link.ask(call).thenRunAsync(() -> Link.emit("handled", call));
  }

  private static void call(String name, Object work) {
    if (work instanceof Iterable<?> several) {
      several.forEach(each -> call(name, each));
      return;
    }
    var call = describe(name, work);
    try {
      Link.ask(call).get();
      Link.emit("handled", call);
    } catch (ExecutionException e) {
      throw new IllegalStateException(e.getCause().getMessage());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException(e);
    }
  }

  private static Map<String, Object> describe(String name, Object work) {
    Map<String, Object> call = new HashMap<>(Map.of("name", name));
    if (work instanceof ConsumerRecord<?, ?> record) {
      call.putAll(Map.of("topic", record.topic(), "partition", record.partition(), "offset", record.offset()));
      call.put("key", text(record.key()));
      work = record.value();
    }
    call.put("value", text(work));
    return call;
  }

  private static String text(Object value) {
    return value instanceof byte[] bytes ? new String(bytes, StandardCharsets.UTF_8) : value == null ? null : value.toString();
  }

  private static DataSource database() {
    var source = new SQLiteDataSource();
    source.setUrl(System.getProperty("spring.datasource.url"));
    return source;
  }
}
