package proof;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;

/** An example's line to its proof: events go out as JSON on standard output, and answers come in on standard input. */
public final class Link {
  private static final Map<String, CompletableFuture<Void>> waiting = new ConcurrentHashMap<>();
  private static final AtomicInteger ids = new AtomicInteger();

  /** Runs the main class that is named. */
  public static void main(String[] args) throws Throwable {
    Thread answers = new Thread(Link::readAnswers, "proof-answers");
    answers.setDaemon(true);
    answers.start();
    Thread.setDefaultUncaughtExceptionHandler(Link::failed);
    try {
      var main = Class.forName(args[0]).getMethod("main", String[].class);
      main.setAccessible(true);
      main.invoke(null, (Object) new String[0]);
      emit("started", Map.of());
    } catch (java.lang.reflect.InvocationTargetException e) {
      throw e.getCause();
    }
  }

  private static void failed(Thread thread, Throwable error) {
    error.printStackTrace();
    StringBuilder causes = new StringBuilder();
    for (Throwable cause = error; cause != null; cause = cause.getCause()) causes.append(cause).append('\n');
    emit("failed", Map.of("error", causes.toString().trim()));
  }

  static void emit(String kind, Map<String, ?> details) {
    Map<String, Object> event = new LinkedHashMap<>(details);
    event.put("kind", kind);
    event.put("thread", Thread.currentThread().getName());
    System.out.println("@proof " + json(event));
  }

  /** Completes when the proof lets the call return, or fails as the proof says. */
  static CompletableFuture<Void> ask(Map<String, ?> call) {
    String id = String.valueOf(ids.incrementAndGet());
    CompletableFuture<Void> answer = new CompletableFuture<>();
    waiting.put(id, answer);
    Map<String, Object> details = new LinkedHashMap<>(call);
    details.put("id", id);
    emit("call", details);
    return answer;
  }

  private static void readAnswers() {
    try (var lines = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8))) {
      for (String line; (line = lines.readLine()) != null; ) {
        String[] answer = line.split("\t", 2);
        var call = waiting.remove(answer[0]);
        if (answer.length == 1) call.complete(null);
        else call.completeExceptionally(new IllegalStateException(answer[1]));
      }
    } catch (IOException e) {
      e.printStackTrace();
    }
    // The proof has gone, and nothing may outlive it.
    Runtime.getRuntime().halt(1);
  }

  private static String json(Object value) {
    if (value == null || value instanceof Number || value instanceof Boolean) return String.valueOf(value);
    if (value instanceof Collection<?> items) return "[" + String.join(",", items.stream().map(Link::json).toList()) + "]";
    if (value instanceof Map<?, ?> map) {
      var entries = map.entrySet().stream().map(entry -> json(String.valueOf(entry.getKey())) + ":" + json(entry.getValue()));
      return "{" + String.join(",", entries.toList()) + "}";
    }
    StringBuilder text = new StringBuilder("\"");
    for (char c : (value instanceof Class<?> type ? type.getName() : value.toString()).toCharArray()) {
      if (c < ' ' || c > '~' || c == '"' || c == '\\') text.append(String.format("\\u%04x", (int) c));
      else text.append(c);
    }
    return text.append('"').toString();
  }
}
