import java.io.File;
import java.util.List;
import java.util.spi.ToolProvider;
import javassist.ClassPool;
import javassist.CtClass;

/** Builds probe.jar: the harness's classes, and the few of kafka-clients that now call Probe. Their logic is unchanged. */
class Weave {
  static final String CONSUMER = "org.apache.kafka.clients.consumer.";
  static final List<String> WATCHED = List.of("commitSync", "commitAsync", "pause", "resume", "seek", "wakeup", "close");

  /** Takes the sources to compile. */
  public static void main(String[] sources) throws Exception {
    new File("classes").mkdir();
    run("javac", List.of("-proc:none", "-d", "classes", "-cp", System.getProperty("java.class.path")), sources);
    ClassPool pool = ClassPool.getDefault();
    pool.appendClassPath("classes");

    CtClass config = pool.get("org.apache.kafka.common.config.AbstractConfig");
    for (var constructor : config.getDeclaredConstructors()) {
      if (!constructor.callsSuper()) continue;
      constructor.insertBeforeBody("$2 = proof.Probe.overlay($0, $2);");
      constructor.insertAfter("proof.Probe.configured($0);");
    }

    CtClass consumer = pool.get(CONSUMER + "KafkaConsumer");
    for (var method : consumer.getDeclaredMethods()) {
      if (WATCHED.contains(method.getName())) method.insertBefore("proof.Probe.called(\"" + method.getName() + "\");");
      if (method.getName().equals("poll") && method.getParameterTypes().length == 1) method.insertAfter("proof.Probe.polled($0, $_);");
    }

    // Before 3.7, the coordinator called rebalance listeners itself.
    CtClass invoker = pool.getOrNull(CONSUMER + "internals.ConsumerRebalanceListenerInvoker");
    if (invoker == null) invoker = pool.get(CONSUMER + "internals.ConsumerCoordinator");
    for (String kind : List.of("Assigned", "Revoked", "Lost")) {
      invoker.getDeclaredMethod("invokePartitions" + kind).insertBefore("proof.Probe.rebalanced(\"" + kind.toLowerCase() + "\", $1);");
    }

    for (CtClass woven : List.of(config, consumer, invoker)) woven.writeFile("classes");
    run("jar", List.of("cf", "probe.jar", "-C", "classes"), ".");
  }

  static void run(String tool, List<String> options, String... rest) {
    var args = new java.util.ArrayList<>(options);
    args.addAll(List.of(rest));
    if (ToolProvider.findFirst(tool).orElseThrow().run(System.out, System.err, args.toArray(String[]::new)) != 0) System.exit(1);
  }
}
