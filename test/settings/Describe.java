import java.io.File;
import java.lang.reflect.InvocationTargetException;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.zip.ZipFile;

/** Prints each client jar's consumer keys, with which lines of the input each accepts, and each Boot jar's metadata. */
public class Describe {
  public static void main(String[] jars) throws Exception {
    List<String> texts = new String(System.in.readAllBytes()).lines().toList();
    for (String jar : jars) {
      if (jar.startsWith("kafka")) describeClient(jar, texts);
      else describeBoot(jar);
    }
  }

  static void describeBoot(String jar) throws Exception {
    try (var zip = new ZipFile(jar)) {
      byte[] json = zip.getInputStream(zip.getEntry("META-INF/spring-configuration-metadata.json")).readAllBytes();
      System.out.println(jar + "\t" + new String(json).replaceAll("\\s+", " "));
    }
  }

  static void describeClient(String jar, List<String> texts) throws Exception {
    URL[] path = {new File(jar).toURI().toURL(), new File("slf4j-api-1.7.36.jar").toURI().toURL()};
    var loader = new URLClassLoader(path);
    Thread.currentThread().setContextClassLoader(loader);
    var config = loader.loadClass("org.apache.kafka.clients.consumer.ConsumerConfig").getDeclaredField("CONFIG");
    config.setAccessible(true);
    Object definition = config.get(null);
    for (Object key : ((Map<?, ?>) definition.getClass().getMethod("configKeys").invoke(definition)).values()) {
      if ((boolean) field(key, "internalConfig")) continue;
      var verdicts = new StringBuilder();
      for (String text : texts) verdicts.append(accepts(definition, key, text) ? 1 : 0);
      String type = field(key, "type").toString().toLowerCase();
      System.out.println(String.join("\t", jar, (String) field(key, "name"), type, spelled(field(key, "defaultValue")), verdicts));
    }
  }

  static boolean accepts(Object definition, Object key, String text) throws Exception {
    var parse = definition.getClass().getDeclaredMethod("parseValue", key.getClass(), Object.class, boolean.class);
    parse.setAccessible(true);
    try {
      parse.invoke(definition, key, text, true);
      return true;
    } catch (InvocationTargetException refusal) {
      return false;
    }
  }

  static Object field(Object object, String name) throws Exception {
    return object.getClass().getField(name).get(object);
  }

  static String spelled(Object value) {
    if (value instanceof List<?> items) return items.stream().map(Describe::spelled).collect(Collectors.joining(","));
    if (value instanceof Class<?> type) return type.getName();
    // A key that must be set has a bare Object for its default.
    return value == null || value.getClass() == Object.class ? "" : value.toString();
  }
}
