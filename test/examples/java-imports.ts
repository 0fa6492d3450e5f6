/** What an example may name without importing it. Anything else needs an `import` line in its block. */
const PACKAGES = {
  'java.io': 'IOException InputStream FileInputStream UncheckedIOException',
  'java.net': 'URI',
  'java.net.http': 'HttpClient HttpRequest HttpResponse',
  'java.nio': 'ByteBuffer',
  'java.nio.charset': 'StandardCharsets',
  'java.sql': 'Connection PreparedStatement SQLException',
  'javax.sql': 'DataSource',
  'java.time': 'Duration Instant',
  'java.util': `ArrayDeque ArrayList Arrays Collection Collections Deque HashMap HashSet LinkedHashMap LinkedList List
    Map NavigableMap Objects Optional Properties Queue Set SortedMap TreeMap TreeSet UUID`,
  'java.util.concurrent': `ArrayBlockingQueue BlockingQueue Callable CompletableFuture ConcurrentHashMap
    ConcurrentLinkedQueue ConcurrentSkipListMap CountDownLatch ExecutionException Executor ExecutorService Executors
    Future LinkedBlockingQueue ScheduledExecutorService Semaphore SynchronousQueue ThreadPoolExecutor TimeUnit`,
  'java.util.concurrent.atomic': 'AtomicBoolean AtomicInteger AtomicLong AtomicReference',
  'java.util.function': 'Function Supplier',
  'com.fasterxml.jackson.core': 'JsonProcessingException',
  'com.fasterxml.jackson.databind': 'JsonNode ObjectMapper',
  'org.slf4j': 'Logger LoggerFactory',
  'org.apache.kafka.clients.consumer': `CommitFailedException Consumer ConsumerConfig ConsumerRebalanceListener
    ConsumerRecord ConsumerRecords CooperativeStickyAssignor KafkaConsumer OffsetAndMetadata RangeAssignor
    RoundRobinAssignor StickyAssignor`,
  'org.apache.kafka.clients.producer': 'KafkaProducer Producer ProducerConfig ProducerRecord RecordMetadata',
  'org.apache.kafka.common': 'KafkaException TopicPartition',
  'org.apache.kafka.common.errors': 'RecordDeserializationException SerializationException WakeupException',
  'org.apache.kafka.common.header': 'Header Headers',
  'org.apache.kafka.common.serialization': `ByteArrayDeserializer ByteArraySerializer Deserializer IntegerDeserializer
    LongDeserializer StringDeserializer StringSerializer UUIDDeserializer`,
  'org.springframework.beans.factory.annotation': 'Autowired Value',
  'org.springframework.boot': 'SpringApplication',
  'org.springframework.boot.autoconfigure': 'SpringBootApplication',
  'org.springframework.boot.autoconfigure.kafka': 'ConcurrentKafkaListenerContainerFactoryConfigurer KafkaProperties',
  'org.springframework.boot.web.client': 'RestTemplateBuilder',
  'org.springframework.context.annotation': 'Bean Configuration',
  'org.springframework.context.event': 'EventListener',
  'org.springframework.jdbc.core': 'JdbcTemplate',
  'org.springframework.kafka.annotation': 'DltHandler EnableKafka KafkaListener RetryableTopic',
  'org.springframework.kafka.config': 'ConcurrentKafkaListenerContainerFactory KafkaListenerEndpointRegistry',
  'org.springframework.kafka.core': 'ConsumerFactory DefaultKafkaConsumerFactory KafkaOperations KafkaTemplate',
  'org.springframework.kafka.listener': `CommonErrorHandler ContainerProperties DeadLetterPublishingRecoverer
    DefaultErrorHandler MessageListenerContainer`,
  'org.springframework.kafka.listener.ContainerProperties': 'AckMode',
  'org.springframework.kafka.support': 'Acknowledgment KafkaHeaders',
  'org.springframework.kafka.support.serializer': 'ErrorHandlingDeserializer JsonDeserializer',
  'org.springframework.scheduling.annotation': 'Async EnableAsync EnableScheduling Scheduled',
  'org.springframework.stereotype': 'Component Service',
  'org.springframework.transaction.annotation': 'Transactional',
  'org.springframework.util.backoff': 'ExponentialBackOff FixedBackOff',
  'org.springframework.web.client': 'RestClient RestTemplate',
  'static proof.Collaborators': 'dataSource handle handleAsync ledger',
};

/** The lines that import what some code names, beside those that it has. */
export function importsFor(code: string, own: string[]): string[] {
  const named = new Set(code.replace(/"(\\.|[^"\\\n])*"|\/\/.*/g, '').match(/(?<![.\w])\w+/g));
  for (const [, name] of code.matchAll(/\b(?:class|interface|record|enum) ([A-Z]\w*)/g)) named.delete(name);
  for (const line of own) named.delete(/(\w*);/.exec(line)[1]);
  const added = Object.entries(PACKAGES).flatMap(([from, names]) =>
    names.split(/\s+/).flatMap((name) => (named.has(name) ? [`import ${from}.${name};\n`] : [])),
  );
  return [...own, ...added].sort();
}
