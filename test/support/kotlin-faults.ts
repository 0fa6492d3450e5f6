import type { Files } from './check';
import { kotlinFile, kotlinListener, kotlinLoop, MANUAL } from './kotlin';
import { pom } from './projects';

/** For each rule, a Kotlin project that compiles and has its fault. */

const JDBC = 'org.springframework.jdbc.core.JdbcTemplate';
const REST = 'org.springframework.web.client.RestTemplate';
const ACK = 'org.springframework.kafka.support.Acknowledgment';
const STORE =
  'lateinit var jdbc: JdbcTemplate\nval log = org.slf4j.LoggerFactory.getLogger("app")\nfun save(value: String) { jdbc.update("update t set v = ?", value) }';
const INSERT =
  'jdbc.update("""insert into payments (order_id, amount) values (?, ?)""".trimIndent(), record.key(), record.value())';

const loop = (body: string, settings = MANUAL, { before = '', top = '', imports = [] } = {}) =>
  kotlinLoop(body, { settings, before, top: `${STORE}\n${top}`, imports: [JDBC, ...imports] });
const saving = (settings: string) => loop('records.forEach { save(it.value()) }', settings);
const listener = (body: string, { more = '', given = '', imports = [] } = {}) =>
  kotlinListener(body, { more, given, top: STORE, imports: [JDBC, ...imports] });
const boot = (lines: string): Files => ({
  'src/main/resources/application.properties': lines.replace(/^/gm, 'spring.kafka.'),
});
const SAVES = listener('save(record.value())');
const MANUAL_ACKS = boot('listener.ack-mode=manual');
const POOL = 'val pool = Executors.newFixedThreadPool(4)';
const PRODUCER = {
  top: 'lateinit var producer: KafkaProducer<String, String>',
  imports: ['org.apache.kafka.clients.producer.*'],
};
const PARTITION = { imports: ['org.apache.kafka.common.TopicPartition'] };
const offset = (plus: string) =>
  `consumer.commitSync(mapOf(TopicPartition(record.topic(), record.partition()) to OffsetAndMetadata(record.offset()${plus})))`;

const member = (name: string) =>
  kotlinFile(
    name,
    `class ${name} {\nfun run() {\nval consumer = KafkaConsumer<String, String>(mapOf<String, Any>("bootstrap.servers" to "kafka:9092", "group.id" to "g"))\nconsumer.subscribe(listOf("t"))\nwhile (true) {\nfor (record in consumer.poll(Duration.ofSeconds(1))) println("${name} §record")\n}\n}\n}`,
  );

export const LOOP_FAULTS: Record<string, Files> = {
  'group-conflict': { 'pom.xml': pom(), ...member('Ledger'), ...member('Mail') },
  'poll-budget': loop('for (record in records) Thread.sleep(1_000)', ''),
  'blocking-call': loop('records.forEach { CompletableFuture.supplyAsync { save(it.value()) }.get() }', ''),
  'missing-idempotency': loop(`for (record in records) {\n${INSERT}\n}`, ''),
  'auto-commit-loss': loop('records.forEach { pool.submit { save(it.value()) } }', '', { before: POOL }),
  'commit-before-processing': loop('consumer.commitSync()\nrecords.forEach { save(it.value()) }'),
  'out-of-order-commit': loop(
    'for (record in records) {\npool.execute {\nsave(record.value())\ndone[TopicPartition(record.topic(), record.partition())] = OffsetAndMetadata(record.offset() + 1)\n}\n}\nconsumer.commitSync(done)',
    MANUAL,
    { before: `${POOL}\nval done = ConcurrentHashMap<TopicPartition, OffsetAndMetadata>()`, ...PARTITION },
  ),
  'commit-off-by-one': loop(`for (record in records) {\nsave(record.value())\n${offset('')}\n}`, MANUAL, PARTITION),
  'never-committed': saving(MANUAL),
  'unchecked-async-commit': loop('records.forEach { save(it.value()) }\nconsumer.commitAsync()'),
  'swallowed-failure': loop(
    'records.forEach { record ->\nrunCatching { save(record.value()) }.onFailure { log.error("failed", it) }\n}',
    '',
  ),
  'unchecked-forward': loop(
    'for (record in records) {\ntry {\nsave(record.value())\n} catch (e: Exception) {\nproducer.send(ProducerRecord("t-dlq", record.value()))\n}\n}\nconsumer.commitSync()',
    MANUAL,
    PRODUCER,
  ),
  'poison-pill': saving('put("value.deserializer", "org.springframework.kafka.support.serializer.JsonDeserializer")'),
  'unbounded-retry': loop(
    'for (record in records) {\nwhile (true) {\ntry {\nsave(record.value())\nbreak\n} catch (e: Exception) {\nlog.warn("again", e)\n}\n}\n}',
    '',
  ),
  'unbounded-buffer': loop('records.forEach { pool.execute { save(it.value()) } }', MANUAL, { before: POOL }),
  'pause-without-resume': loop(
    'records.forEach { save(it.value()) }\nif (isBusy()) {\nconsumer.pause(consumer.assignment())\n}',
    '',
    { top: 'fun isBusy() = Math.random() > 0.5' },
  ),
  'consumer-thread-safety': loop('records.forEach { save(it.value()) }', '', {
    before: 'Runtime.getRuntime().addShutdownHook(Thread { consumer.close() })',
  }),
  'invalid-config': saving('put("max.poll.records", 100L)'),
  'ignored-config': saving('this["max.poll.record"] = 100'),
  'heartbeat-ratio': saving('put("session.timeout.ms", 10000)\nput("heartbeat.interval.ms", 8000)'),
  'inflated-poll-interval': saving('put("max.poll.interval.ms", 7200000)'),
  'eager-rebalance': saving('put("partition.assignment.strategy", "org.apache.kafka.clients.consumer.RangeAssignor")'),
  'unused-ignore': loop('// pollwise-ignore poll-budget: it was slow\nrecords.forEach { save(it.value()) }', ''),
};

const config = (code: string) =>
  kotlinFile(
    'Config',
    `@Configuration\nclass Config {\n${code}\n}`,
    ['config', 'core', 'listener']
      .map((name) => `org.springframework.kafka.${name}.*`)
      .concat('org.springframework.util.backoff.*', 'org.springframework.kafka.support.serializer.JsonDeserializer'),
  );

export const FACTORY = (settings: string) =>
  config(
    `@Bean\nfun kafkaListenerContainerFactory() = ConcurrentKafkaListenerContainerFactory<String, String>().apply {\nconsumerFactory = DefaultKafkaConsumerFactory(${settings})\n}`,
  );

export const SPRING_FAULTS: Record<string, Files> = {
  'poll-budget': listener('Thread.sleep(1_000)'),
  'blocking-call': {
    ...listener('rest.postForObject("http://ledger", record.value(), String::class.java)', {
      given: 'private val rest: RestTemplate',
      imports: [REST],
    }),
    ...kotlinFile('Clients', '@Configuration\nclass Clients {\n@Bean\nfun rest() = RestTemplate()\n}', [REST]),
  },
  'missing-idempotency': listener(INSERT),
  'auto-commit-loss': listener('CoroutineScope(Dispatchers.IO).launch { save(record.value()) }', {
    imports: ['kotlinx.coroutines.*'],
  }),
  'commit-before-processing': {
    ...listener('ack.acknowledge()\nsave(record.value())', { more: ', ack: Acknowledgment', imports: [ACK] }),
    ...MANUAL_ACKS,
  },
  'out-of-order-commit': {
    ...listener('CompletableFuture.runAsync {\nsave(record.value())\nack.acknowledge()\n}', {
      more: ', ack: Acknowledgment',
      imports: [ACK],
    }),
    ...MANUAL_ACKS,
  },
  'never-committed': {
    ...listener('save(record.value())', { more: ', ack: Acknowledgment?', imports: [ACK] }),
    ...MANUAL_ACKS,
  },
  'commit-off-by-one': {
    ...listener(`save(record.value())\n${offset('')}`, { more: ', consumer: Consumer<*, *>', ...PARTITION }),
    ...MANUAL_ACKS,
  },
  'unchecked-async-commit': {
    ...listener('save(record.value())\nconsumer.commitAsync()', { more: ', consumer: Consumer<*, *>' }),
    ...boot('listener.ack-mode=manual\nconsumer.max-poll-records=1'),
  },
  'swallowed-failure': listener('try {\nsave(record.value())\n} catch (e: Exception) {\nlog.error("failed", e)\n}'),
  'unchecked-forward': listener(
    'try {\nsave(record.value())\n} catch (e: Exception) {\ntemplate.send("t-dlq", record.value())\n}',
    {
      given: 'private val template: KafkaTemplate<String, String>',
      imports: ['org.springframework.kafka.core.KafkaTemplate'],
    },
  ),
  'ack-mode-mismatch': { ...SAVES, ...MANUAL_ACKS },
  'poison-pill': { ...SAVES, ...FACTORY('mapOf<String, Any>("value.deserializer" to JsonDeserializer::class.java)') },
  'unbounded-retry': {
    ...SAVES,
    ...config('@Bean\nfun errorHandler() = DefaultErrorHandler(FixedBackOff(1000L, Long.MAX_VALUE))'),
  },
  'unbounded-buffer': kotlinListener('pool.execute { save(record.value()) }', {
    top: `${STORE}\n${POOL}`,
    imports: [JDBC],
  }),
  'pause-without-resume': listener('consumer.pause(consumer.assignment())', { more: ', consumer: Consumer<*, *>' }),
  'consumer-thread-safety': listener('CompletableFuture.runAsync { consumer.commitSync() }', {
    more: ', consumer: Consumer<*, *>',
  }),
  'group-conflict': {
    'pom.xml': pom(),
    ...kotlinFile(
      'Listeners',
      `@Component\nclass Listeners {\n${['bill', 'ship'].map((name) => `@KafkaListener(topics = ["t"], groupId = "g")\nfun ${name}(value: String) = println("${name} §value")`).join('\n')}\n}`,
    ),
  },
  'invalid-config': { ...SAVES, ...boot('consumer.max-poll-records=0') },
  'ignored-config': { ...SAVES, ...boot('consumer.max-poll-interval-ms=600000') },
  'heartbeat-ratio': { ...SAVES, ...boot('consumer.heartbeat-interval=30s') },
  'inflated-poll-interval': { ...SAVES, ...boot('consumer.properties.max.poll.interval.ms=7200000') },
  'eager-rebalance': {
    ...SAVES,
    ...boot('consumer.properties.partition.assignment.strategy=org.apache.kafka.clients.consumer.RangeAssignor'),
  },
  'unused-ignore': listener('// pollwise-ignore poll-budget: it was slow\nprintln(record)'),
};
