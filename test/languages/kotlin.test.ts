import { describe, expect, test } from 'vitest';
import { about, check, consumersOf, expectMarked, type Files } from '../support/check';
import { kotlinFile, kotlinListener, kotlinLoop, MANUAL } from '../support/kotlin';
import { javaFile, pom } from '../support/projects';

const COROUTINES = [
  'kotlinx.coroutines.*',
  'kotlin.time.Duration.Companion.seconds',
  'org.jetbrains.exposed.sql.transactions.transaction',
];

/** The milliseconds that a record certainly takes, where that is over the budget. */
async function sleepOf(body: string, top = '', files: Files = {}) {
  const { findings, consumers } = await check({ ...kotlinListener(body, { top, imports: COROUTINES }), ...files });
  expect(consumers).toHaveLength(1);
  const finding = findings.find(({ rule, severity }) => rule === 'poll-budget' && severity === 'error');
  return finding && Number(/([\d.]+) s\b/.exec(finding.message)[1]);
}

describe('a sleep of two seconds is reached', () => {
  test.each([
    ['a constant', 'Thread.sleep(PAUSE)', 'private const val PAUSE = 2_000L'],
    [
      'a companion',
      'Pace.rest()',
      'class Pace { companion object {\nconst val MS = 2000L\nfun rest() = Thread.sleep(MS)\n}\n}',
    ],
    ['an object', 'Pace.rest()', 'object Pace {\nprivate val ms = 1000L * 2\nfun rest() { Thread.sleep(ms) }\n}'],
    ['a default', 'rest()', 'fun rest(ms: Long = 2000) = Thread.sleep(ms)'],
    ['a named argument', 'rest(ms = 2000)', 'fun rest(why: String = "", ms: Long = 1) = Thread.sleep(ms)'],
    ['a trailing lambda', 'timed { Thread.sleep(2000) }', 'fun timed(name: String = "", block: () -> Unit) = block()'],
    ['an extension', 'record.rest(2)', 'fun <K, V> ConsumerRecord<K, V>.rest(s: Long) = Thread.sleep(s * 1000)'],
    [
      'a constructor',
      'Pace(1000).rest()',
      'class Pace(ms: Long) {\nval twice = ms * 2\nfun rest() = Thread.sleep(twice)\n}',
    ],
    [
      'an init block',
      'Pace(2000).rest()',
      'class Pace(ms: Long) {\nval t: Long\ninit { t = ms }\nfun rest() = Thread.sleep(t)\n}',
    ],
    [
      'a superclass',
      'Slow().rest()',
      'open class Pace(val ms: Long) {\nfun rest() = Thread.sleep(ms)\n}\nclass Slow : Pace(2000)',
    ],
    ['a getter', 'Thread.sleep(Pace().ms)', 'class Pace {\nval ms: Long get() = 2000\n}'],
    ['lazy', 'Thread.sleep(ms)', 'val ms by lazy { 2000L }'],
    ['when', 'Thread.sleep(when (MODE) { "a" -> 1L; "b", "c" -> 2000L; else -> 3L })', 'const val MODE = "c"'],
    ['let', 'Thread.sleep(1000L.let { it * 2 }.let { it.let { it } })', ''],
    ['with', 'with(Pace(2000)) { Thread.sleep(ms) }', 'data class Pace(val ms: Long)'],
    ['destructuring', 'val (_, ms) = Pace(1, 2000)\nThread.sleep(ms)', 'data class Pace(val a: Int, val ms: Long)'],
    ['repeat', 'repeat(4) { Thread.sleep(500) }', ''],
    ['a range', 'for (i in 1..2) Thread.sleep(1000)', ''],
    ['a reference', 'listOf(2000L).forEach(::rest)', 'fun rest(ms: Long) = Thread.sleep(ms)'],
    ['a negated call', 'if (!Pace.fast()) Thread.sleep(2000)', 'object Pace {\nfun fast() = false\n}'],
    ['a generic call', 'rest<String>(2000)', 'fun <T> rest(ms: Long) = Thread.sleep(ms)'],
    ['a transaction of Exposed', 'transaction { Thread.sleep(2000) }', ''],
    ['delay', 'runBlocking { withContext(Dispatchers.IO) { delay(2.seconds) } }', ''],
    ['a child', 'runBlocking { launch { delay(2000) }\nlaunch { delay(1000) } }', ''],
    ['await', 'runBlocking { async { rest() }.await() }', 'suspend fun rest() = delay(2000)'],
    ['runCatching', 'runCatching { Thread.sleep(2000) }.getOrThrow()', ''],
  ])('through %s', async (_, body, top) => expect(await sleepOf(body, top)).toBe(2));

  test('through Java and back', async () => {
    const files = {
      ...javaFile(
        'public class Bridge { public void go(Pace pace) { RestKt.rest(pace.getMs() + Units.INSTANCE.extra()); } public long getHalf() { return 1000; } }',
      ),
      ...kotlinFile(
        'Rest',
        'class Pace(val ms: Long)\nobject Units {\nfun extra() = 1000L\n}\nfun rest(ms: Long) = Thread.sleep(ms)',
      ),
    };
    expect(await sleepOf('Bridge().run { go(Pace(half)) }', '', files)).toBe(2);
  });

  test('through a Java interface that Kotlin implements', () =>
    expectMarked({
      'pom.xml': pom(),
      ...javaFile('public interface Pace { void rest(); }'),
      ...javaFile(`@Component public class Listener { @Autowired Pace pace;
        @KafkaListener(topics = "t", groupId = "g") //! poll-budget:error
        void on(String value) { pace.rest(); } }`),
      ...kotlinFile(
        'Paces',
        '@Service\n@Primary\nclass Slow(@Value("\\§{ms:1}") val unused: Int) : Pace {\noverride fun rest() = Thread.sleep(2000)\n}',
      ),
    }));
});

describe('no sleep is certain', () => {
  test.each([
    ['after ?: return', 'val value = record.value() ?: return\nif (value == "x") Thread.sleep(2000)'],
    ['in ?.let', 'record.value()?.let { Thread.sleep(2000) }'],
    ['after return@run', 'run { if (record.key() == null) return@run\nThread.sleep(2000) }'],
    ['in one case', 'when (record.key()) { "a" -> Thread.sleep(2000) }'],
    ['in the one case of a last when', 'Optional.of(1).map { when (record.key()) { "a" -> Thread.sleep(2000) } }'],
    ['in a coroutine of another scope', 'CoroutineScope(Dispatchers.IO).launch { delay(2000) }'],
    ['on a thread', 'kotlin.concurrent.thread { Thread.sleep(2000) }'],
    ['under a timeout', 'runBlocking { withTimeoutOrNull(100) { delay(2000) } }'],
    ['in a failure', 'runCatching { save(record) }.onFailure { Thread.sleep(2000) }'],
    ['in a lambda that is not called', 'val later = { Thread.sleep(2000) }'],
  ])('%s', async (_, body) => expect(await sleepOf(body)).toBeUndefined());
});

describe('settings', () => {
  const loop = (props: string, top = '') => ({
    'pom.xml': pom(),
    ...kotlinFile(
      'Main',
      `fun main() {
      KafkaConsumer<String, String>(${props}).use { consumer ->
        consumer.subscribe(listOf("t"))
        while (true) consumer.poll(Duration.ofSeconds(1)).forEach { println(it) }
      }
    }\n${top}`,
    ),
  });
  test.each([
    ['mapOf("group.id" to "g", ConsumerConfig.MAX_POLL_RECORDS_CONFIG to 7)', ''],
    ['base + ("max.poll.records" to 7)', 'val base = mapOf<String, Any>("group.id" to "g", "max.poll.records" to 1)'],
    ['(base + mapOf("max.poll.records" to "7")).toProperties()', 'val base = mapOf("group.id" to "g")'],
    ['Properties().also { it["group.id"] = "g"; it["max.poll.records"] = 7 }', ''],
    [
      'Properties().apply { this["group.id"] = "§NAME"; small() }',
      'const val NAME = "g"\nfun Properties.small() { put("max.poll.records", 7) }',
    ],
    [
      'props { put("max.poll.records", 7) }',
      'fun props(block: Properties.() -> Unit) = Properties().apply { put("group.id", "g") }.apply(block)',
    ],
    [
      'props { put("max.poll.records", 7) }',
      'fun props(block: Properties.() -> Unit): Properties { val p = Properties(); p["group.id"] = "g"; p.block(); return p }',
    ],
    ['buildMap { put("group.id", "g"); put("max.poll.records", (System.getenv("N") ?: "7").toInt()) }', ''],
  ])('%s', async (props, top) => expect(await consumersOf(loop(props, top))).toEqual(['java g 7 300000']));

  test('a variable that must be set is unknown', async () => {
    const files = loop(
      'mapOf("group.id" to "g", "max.poll.records" to env("N"))',
      'fun env(name: String) = System.getenv(name) ?: error("no §name")',
    );
    expect(await consumersOf(files)).toEqual(['java g null 300000']);
  });

  test('a class gets them from whoever makes it', async () => {
    const files = {
      ...kotlinFile(
        'Worker',
        `class Worker(private val consumer: KafkaConsumer<String, String>) {
        fun start() = with(consumer) { subscribe(listOf("t")); while (true) { poll(Duration.ofSeconds(1)).forEach(::println) } }
      }`,
      ),
      ...kotlinFile(
        'Main',
        `fun main() {
        val props = Properties()
        props.apply { put("group.id", "g"); put("max.poll.records", 7) }
        Worker(consumer = KafkaConsumer(props)).start()
      }`,
      ),
    };
    expect(await consumersOf(files)).toEqual(['java g 7 300000']);
  });

  test.each(['"\\§{app.group}"', '§§"§{app.group}"', '"""§{\'§\'}{app.group}"""', '"\\§{§KEY}"'])(
    'placeholder %s',
    async (text) => {
      const files = {
        'pom.xml': pom(),
        'src/main/resources/application.yml': 'app:\n  group: g\n',
        ...kotlinFile(
          'L',
          `const val KEY = "app.group"\n@Component\n@Profile("!x")\nclass L {\n@KafkaListener(topics = ["t"], groupId = ${text}, properties = [])\nfun on(v: String) {}\n}`,
        ),
      };
      expect(await consumersOf(files)).toEqual(['spring-kafka g 500 300000']);
    },
  );

  test('a factory bean with an inferred type, from bound properties', async () => {
    const config = `@org.springframework.boot.context.properties.ConfigurationProperties("app")
      data class Limits(val batch: Int = 1, val interval: Int = 60000)
      @Configuration
      class Config(private val limits: Limits) {
        @Bean
        fun consumerFactory() = DefaultKafkaConsumerFactory<String, String>(mapOf("max.poll.records" to limits.batch, "max.poll.interval.ms" to limits.interval))
        @Bean
        fun kafkaListenerContainerFactory(factory: ConsumerFactory<String, String>) =
          ConcurrentKafkaListenerContainerFactory<String, String>().apply { consumerFactory = factory }
      }`;
    const files = {
      ...kotlinListener(''),
      'src/main/resources/application.yml': 'app:\n  batch: 7\n',
      ...kotlinFile('Config', config, ['org.springframework.kafka.core.*', 'org.springframework.kafka.config.*']),
    };
    expect(await consumersOf(files)).toEqual(['spring-kafka g 7 60000']);
  });
});

describe('failures and threads', () => {
  const rules = about(
    'swallowed-failure',
    'consumer-thread-safety',
    'auto-commit-loss',
    'commit-before-processing',
    'never-committed',
    'poll-budget',
  );
  const loop = (body: string) =>
    kotlinLoop(body, {
      settings: MANUAL,
      imports: [...COROUTINES, 'org.springframework.jdbc.core.JdbcTemplate'],
      top: 'lateinit var jdbc: JdbcTemplate\nval log = org.slf4j.LoggerFactory.getLogger("a")\nval failed = mutableListOf<Throwable>()\nfun save(value: String) { jdbc.update("update t set v = ?", value) }',
    });
  test.each([
    'records.forEach { runCatching { save(it.value()) }.onFailure { e -> log.error("failed", e) } } //! swallowed-failure',
    'records.forEach { runCatching { save(it.value()) }.onFailure { e -> log.error("failed", e) }.getOrThrow() }',
    'records.forEach { runCatching { save(it.value()) }.onFailure { e -> throw e } }',
    'records.forEach { runCatching { save(it.value()) }.onFailure { e -> failed += e } }',
    'records.map { runCatching { save(it.value()) } }.forEach { it.getOrThrow() }',
    'runBlocking { records.forEach { launch(Dispatchers.IO) { save(it.value()) } } }',
    'runBlocking { records.map { async(Dispatchers.IO) { delay(1000) } }.awaitAll() }',
    'runBlocking { records.forEach { save(it.value()) }\nlaunch { consumer.commitSync() } }',
  ])('%s', (body) => rules.expectMarked(loop(`${body}\nconsumer.commitSync()`)));

  test('a commit does not wait for another scope', () =>
    rules.expectMarked(
      loop(
        'records.forEach { GlobalScope.launch { save(it.value()) } }\nconsumer.commitSync() //! commit-before-processing',
      ),
    ));

  test('a suspending listener does not hold the poll up', () =>
    about(
      'poll-budget',
      'blocking-call',
      'auto-commit-loss',
      'never-committed',
      'ack-mode-mismatch',
      'unbounded-buffer',
    ).expectMarked({
      'pom.xml': pom(),
      ...kotlinFile(
        'L',
        '@Component\nclass L {\n@KafkaListener(topics = ["t"], groupId = "g")\nsuspend fun on(v: String) { delay(2000); save(v) }\n}',
        COROUTINES,
      ),
    }));
});

describe('a file as people save it', () => {
  const [[path, text]] = Object.entries(kotlinListener('// 等待 "@x\n/* a /* b */ @c */ Thread.sleep(2000)')).slice(1);
  const rulesIn = async (changed: string) =>
    (await check({ 'pom.xml': pom(), [path]: changed })).findings.map(({ rule }) => rule);
  test.each([
    ['CRLF and a byte-order mark', `\uFEFF${text.replaceAll('\n', '\r\n')}`],
    ['tabs, and no last line end', text.replaceAll('    ', '\t').trimEnd()],
    ['a half-typed function', `${text}\nfun other() {\n  val x = foo(\n}\n`],
    ['a half-typed annotation', `${text}\n@Value("x"\nfun other() {}\n`],
    [
      'syntax newer than the grammar',
      `${text}\nfun f(x: Any) = when (x) {\n is String if x.isEmpty() -> 1\n else -> 2\n}\n`,
    ],
  ])('%s', async (_, changed) => expect(await rulesIn(changed)).toEqual(['poll-budget']));

  test('can be cut anywhere', async () => {
    const [, whole] = Object.values(
      kotlinLoop('records.forEach { (a, b) -> runCatching { "§{a}" }.fold({ }) { when (it) { is E -> 1 } } }'),
    );
    for (let end = whole.indexOf('fun main'); end < whole.length; end += 11)
      await check({ [path]: whole.slice(0, end) });
  });
});
