import { describe, expect, test } from 'vitest';
import { about, checkAll, consumersOf, expectMarked, expectMarks } from '../support/check';
import { BOUND, CONNECTED, quarkusProject, streamProject } from '../support/frameworks';
import { kotlinFile, kotlinListener, kotlinLoop, MANUAL } from '../support/kotlin';

describe('Cloud Stream', () => {
  const bean = (code: string) => ({
    ...streamProject(BOUND, []),
    ...kotlinFile('Billing', `@Configuration\nclass Billing {\n@Bean\n${code}\n}`, [
      'java.util.function.Consumer',
      'reactor.core.publisher.*',
    ]),
  });
  test.each([
    'fun bill(): (String) -> Unit = { Thread.sleep(1000) } //! poll-budget:error',
    'fun bill() = Consumer<String> { order -> Thread.sleep(1000) } //! poll-budget:error',
    'fun bill(): Consumer<String> { return Consumer { Thread.sleep(1000) } } //! poll-budget:error',
    'fun bill(): (Flux<String>) -> Mono<Void> = { orders -> orders.then() }',
  ])('%s', async (code) => {
    const { consumers } = await expectMarked(bean(code));
    expect(consumers.map(({ client, groupId }) => `${client} ${groupId}`)).toEqual(['spring-cloud-stream billing']);
  });
});

describe('Quarkus', () => {
  const service = (code: string, config = '') => ({
    ...quarkusProject(`${CONNECTED}\n${config}`, []),
    ...kotlinFile(
      'Billing',
      `@ApplicationScoped\nclass Billing(@ConfigProperty(name = "pause") val pause: Long) {\n${code}\n}`,
      [
        'jakarta.enterprise.context.ApplicationScoped',
        'org.eclipse.microprofile.config.inject.ConfigProperty',
        'org.eclipse.microprofile.reactive.messaging.*',
        'kotlinx.coroutines.*',
      ],
    ),
  });
  test('a record outlasts its age', () =>
    expectMarked(
      service('@Incoming("orders") //! poll-budget:error\nfun on(order: String) = Thread.sleep(pause)', 'pause=70000'),
    ));

  test('a suspending method that acknowledges is sound', async () => {
    const files = service(
      '@Incoming("orders")\nsuspend fun on(order: Message<String>) {\nprintln(order.payload)\norder.ack()\n}',
    );
    expectMarks(files, await checkAll(files));
  });
});

describe('sound loops are silent', () => {
  const top = `lateinit var jdbc: JdbcTemplate
    lateinit var producer: KafkaProducer<String, String>
    val log = org.slf4j.LoggerFactory.getLogger("app")
    val lock = ReentrantLock()
    fun save(value: String) { jdbc.update("update t set v = ?", value) }
    fun <T> ResultSet.toList(mapper: ResultSet.() -> T) = mutableListOf<T>().apply { while (next()) add(mapper()) }
    data class Order(val status: String) {
      fun isOpen() = status == "open"
    }
    lateinit var db: Connection
    fun find(id: String) = db.prepareStatement("select * from orders where id = ?").use { it.setString(1, id); it.executeQuery().toList { Order(getString("status")) } }
    fun isThere(id: String): Boolean = jdbc.queryForObject("select count(*) from t where id = ?", Int::class.java, id)!! > 0
    fun insert(id: String) { jdbc.update("insert into t (id) values (?)", id) }`;
  const imports = [
    'org.springframework.jdbc.core.JdbcTemplate',
    'org.apache.kafka.clients.producer.*',
    'org.apache.kafka.common.*',
    'java.sql.*',
    'java.util.concurrent.locks.*',
    'kotlinx.coroutines.*',
  ];
  const COMMIT = '\nconsumer.commitSync()';
  test.each([
    'if (records.isEmpty) { Thread.sleep(100); continue }\nrecords.forEach { save(it.value()) }' + COMMIT,
    'records.takeUnless { it.isEmpty }?.let { batch -> batch.forEach { save(it.value()) }\nconsumer.commitSync() }',
    'records.onEach { save(it.value()) }.also { consumer.commitSync() }',
    'records.asSequence().mapNotNull { it.value() }.chunked(10).forEach { chunk -> chunk.forEach(::save) }' + COMMIT,
    'records.groupBy { it.partition() }.forEach { (_, group) -> group.forEach { save(it.value()) } }' + COMMIT,
    'records.forEachIndexed { i, record -> save(record.value()); if (i == records.count() - 1) consumer.commitSync() }',
    'records.forEach { if (isThere(it.key())) return@forEach\ninsert(it.key()) }' + COMMIT,
    'records.filterNot { isThere(it.key()) }.forEach { insert(it.key()) }' + COMMIT,
    'records.filter { !isThere(it.key()) }.forEach { insert(it.key()) }' + COMMIT,
    'for (record in records) find(record.key()).firstOrNull() ?: insert(record.key())' + COMMIT,
    'for (record in records) { find(record.key()).first().takeIf { it.isOpen() } ?: continue\ninsert(record.key()) }' +
      COMMIT,
    'for (record in records) { check(!isThere(record.key()))\ninsert(record.key()) }' + COMMIT,
    'for (record in records) when { isThere(record.key()) -> log.info("seen"); else -> insert(record.key()) }' + COMMIT,
    'for (record in records) { runCatching { save(record.value()) }.onFailure { producer.send(ProducerRecord("t-dlq", record.value())).get() } }' +
      COMMIT,
    'records.map { producer.send(ProducerRecord("t-retry", it.value())) }.forEach { it.get() }' + COMMIT,
    'records.forEach { save(it.value()) }\nconsumer.commitSync(records.associate { TopicPartition(it.topic(), it.partition()) to OffsetAndMetadata(it.offset() + 1) })',
    'records.forEach { save(it.value()) }\nconsumer.commitAsync { _, failure -> failure?.let { log.warn("commit", it) } }',
    'runBlocking { val jobs = records.map { launch(Dispatchers.IO) { save(it.value()) } }\njobs.joinAll()\nconsumer.commitSync() }',
    'runBlocking { coroutineScope { for (record in records) launch { save(record.value()) } }\nwithContext(Dispatchers.IO) { consumer.commitSync() } }',
    'runBlocking { records.map { GlobalScope.async { save(it.value()) } }.forEach { it.await() } }' + COMMIT,
    'for (record in records) { var tries = 0\nwhile (true) { try { save(record.value()); break } catch (e: Exception) { if (++tries > 3) throw e } } }' +
      COMMIT,
  ])('%s', async (body) => {
    const files = kotlinLoop(body, { settings: MANUAL, top, imports });
    expectMarks(files, await checkAll(files));
  });

  test('a close under the lock that the poll takes', () =>
    about('consumer-thread-safety').expectMarked(
      kotlinFile(
        'Worker',
        `class Worker(props: Properties) {
        private val consumer = KafkaConsumer<String, String>(props)
        fun start() {
          Runtime.getRuntime().addShutdownHook(Thread { consumer.wakeup(); synchronized(consumer) { consumer.pause(listOf()) } })
          while (true) synchronized(consumer) { consumer.poll(Duration.ofSeconds(1)).forEach { println(it) } }
        }
      }`,
      ),
    ));
});

test('a lost call of Ktor is named', async () => {
  const body =
    'try {\nrunBlocking { http.post("http://ledger") { setBody(record.value()) } }\n} catch (e: Exception) { //! swallowed-failure\ne.printStackTrace()\n}';
  const files = kotlinListener(body, {
    given: 'val http: HttpClient',
    imports: ['io.ktor.client.HttpClient', 'io.ktor.client.request.*'],
  });
  const { findings } = await about('swallowed-failure', 'blocking-call').expectMarked(files);
  expect(findings[0].message).toContain('HttpClient.post');
});

test('settings that hold on each way through a function are known', async () => {
  const files = kotlinFile(
    'Main',
    `fun settings(): Map<String, Any> {
      val base = mutableMapOf("group.id" to "g", "max.poll.records" to 7)
      if (isCloud()) return base + mapOf("security.protocol" to "SSL")
      return base.toMap()
    }
    fun main() {
      val consumer = KafkaConsumer<String, String>(settings())
      while (true) consumer.poll(Duration.ofSeconds(1)).forEach(::println)
    }`,
  );
  expect(await consumersOf(files)).toEqual(['java g 7 300000']);
});

test('a loop is found although its switch is first off', async () => {
  const files = kotlinFile(
    'Main',
    `class State(var ready: Boolean = false)
    fun consume(state: State, consumer: KafkaConsumer<String, String>) {
      while (state.ready) consumer.poll(Duration.ofSeconds(1)).forEach(::println)
    }
    fun main() = consume(State(), KafkaConsumer(mapOf("group.id" to "g")))`,
  );
  expect(await consumersOf(files)).toEqual(['java g 500 300000']);
});

test('no fix changes the parameters of an override', async () => {
  const { findings } = await about('ack-mode-mismatch').check({
    ...kotlinFile(
      'L',
      '@Component\nclass L : Handler {\n@KafkaListener(topics = ["t"], groupId = "g")\noverride fun on(value: String) {\nprintln(value)\n}\n}',
    ),
    'src/main/resources/application.properties': 'spring.kafka.listener.ack-mode=manual',
  });
  expect(
    findings[0]
      .fixes()
      .map(({ title }) => title)
      .join(),
  ).not.toContain('Acknowledgment');
});
