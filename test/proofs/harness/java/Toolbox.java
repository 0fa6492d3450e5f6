import com.sun.net.httpserver.HttpServer;
import java.io.StringWriter;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.sql.DriverManager;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import javax.tools.JavaCompiler;
import javax.tools.StandardJavaFileManager;
import javax.tools.ToolProvider;

/** Keeps javac and a JDBC driver warm for a whole run. A request is its secret path, and arguments between NULs. */
class Toolbox {
  static final JavaCompiler javac = ToolProvider.getSystemJavaCompiler();
  static final Map<String, StandardJavaFileManager> byClasspath = new HashMap<>();

  public static void main(String[] args) throws Exception {
    HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getByName("127.0.0.1"), 0), 0);
    String path = "/" + java.util.UUID.randomUUID();
    server.createContext(path, exchange -> {
      List<String> words = List.of(new String(exchange.getRequestBody().readAllBytes(), StandardCharsets.UTF_8).split("\0"));
      String answer;
      int status = 200;
      try {
        answer = words.get(0).equals("compile") ? compile(words.get(1), words.get(2), words.subList(3, words.size())) : sql(words.get(1), words.get(2));
      } catch (Exception e) {
        answer = String.valueOf(e.getMessage());
        status = 400;
      }
      exchange.sendResponseHeaders(status, 0);
      exchange.getResponseBody().write(answer.getBytes(StandardCharsets.UTF_8));
      exchange.close();
    });
    server.start();
    System.out.println("http://127.0.0.1:" + server.getAddress().getPort() + path);
    System.in.read();
    System.exit(0);
  }

  static String compile(String classpath, String output, List<String> sources) {
    var files = byClasspath.computeIfAbsent(classpath, key -> {
      var manager = javac.getStandardFileManager(null, null, StandardCharsets.UTF_8);
      manager.handleOption("-classpath", List.of(classpath).iterator());
      return manager;
    });
    var said = new StringWriter();
    var options = List.of("-d", output, "-proc:none", "-parameters");
    if (javac.getTask(said, files, null, options, null, files.getJavaFileObjectsFromStrings(sources)).call()) return "";
    throw new IllegalArgumentException(said.toString());
  }

  /** A line for each row, with tabs between its columns. */
  static String sql(String url, String text) throws Exception {
    try (var connection = DriverManager.getConnection(url); var statement = connection.createStatement()) {
      if (!text.regionMatches(true, 0, "select", 0, 6)) {
        statement.executeUpdate(text);
        return "";
      }
      var lines = new StringBuilder();
      for (var rows = statement.executeQuery(text); rows.next(); ) {
        var columns = new ArrayList<String>();
        for (int i = 1; i <= rows.getMetaData().getColumnCount(); i++) columns.add(rows.getString(i));
        lines.append(String.join("\t", columns)).append('\n');
      }
      return lines.toString();
    }
  }
}
