import { aiokafka, confluent, kafkaPython } from '../support/python';
import { OWN_LOOP } from '../support/reasons';
import { supports } from './row';

const POST = 'requests.post("http://ledger", message.value, timeout=1)';
const POOL = 'from concurrent.futures import ThreadPoolExecutor\npool = ThreadPoolExecutor(4)';
const OTHERS = {
  ...OWN_LOOP,
  'ack-mode-mismatch': 'it has no listener container.',
};

/** `own` spells what differs between the clients. */
function cellsOf(project: typeof confluent, own: Record<string, string>) {
  const manual = { settings: own.manual };
  const first = project(POST, { settings: own.servers })['worker.py'];
  return {
    ...OTHERS,
    'poll-budget': project('time.sleep(400)'),
    'blocking-call': project('requests.get("http://ledger")'),
    'missing-idempotency': project('stripe.Charge.create(amount=message.value)', { top: 'import stripe' }),
    'auto-commit-loss': project('pool.submit(handle, message)', { top: `${POOL}\ndef handle(message):\n    ${POST}` }),
    'commit-before-processing': project(`${own.commit}\n${POST}`, manual),
    'out-of-order-commit': project(own.spawn, {
      ...manual,
      top: `${POOL}\nlock = threading.Lock()\n${own.def} handle(consumer, message):\n    ${own.work}\n    ${own.commitAt.replace('@', ' + 1')}`,
    }),
    'commit-off-by-one': project(`${POST}\n${own.commitAt.replace('@', '')}`, manual),
    'never-committed': project(POST, manual),
    'swallowed-failure': project(`try:\n    ${POST}\nexcept Exception:\n    logging.exception("failed")`),
    'unchecked-forward': project(`try:\n    ${POST}\nexcept Exception:\n    ${own.send}("orders.dlq", message.value)`, {
      top: own.producer,
    }),
    'poison-pill': project('print(json.loads(message.value))'),
    'unbounded-retry': project(
      `while True:\n    try:\n        ${POST}\n        break\n    except Exception:\n        time.sleep(1)`,
    ),
    'unbounded-buffer': project('pool.submit(handle, message)', { top: `${POOL}\ndef handle(message):\n    ${POST}` }),
    'pause-without-resume': project('if busy():\n    consumer.pause(consumer.assignment())'),
    'group-conflict': { 'ledger.py': asService(first), 'mail.py': asService(first.replace(POST, 'mail(message)')) },
    'invalid-config': project('pass', { settings: own.misspelt }),
    'heartbeat-ratio': project('pass', { settings: own.heartbeat }),
  };
}

/** Puts a script's loop in a function, which any program may call. */
const asService = (script: string) =>
  script.replace(/^consumer = [^]*/m, (loop) => `def serve():\n${loop.replace(/^(?=.)/gm, '    ')}`);

const KEYWORDS = {
  manual: 'enable_auto_commit=False,',
  servers: 'bootstrap_servers="kafka:9092",',
  misspelt: 'max_poll_interval=60000,',
  heartbeat: 'heartbeat_interval_ms=9000, session_timeout_ms=10000,',
  def: 'def',
  spawn: 'pool.submit(handle, consumer, message)',
  work: POST,
};
const PROVED = 'Its deadline and commit model are proved on a broker.';

supports(
  { title: 'kafka-python', language: 'Python', client: 'kafka-python', proved: PROVED },
  {
    ...cellsOf(kafkaPython, {
      ...KEYWORDS,
      commit: 'consumer.commit()',
      commitAt:
        'consumer.commit({TopicPartition(message.topic, message.partition): OffsetAndMetadata(message.offset@, "", -1)})',
      producer: 'producer = KafkaProducer()',
      send: 'producer.send',
    }),
    'consumer-thread-safety': kafkaPython('pool.submit(lambda: consumer.commit())', { top: POOL }),
    'unchecked-async-commit': kafkaPython(`${POST}\nconsumer.commit_async()`, { settings: KEYWORDS.manual }),
    'ignored-config': kafkaPython('pass', { settings: 'enable_auto_commit="false",' }),
    'inflated-poll-interval': kafkaPython('pass', { settings: 'max_poll_interval_ms=3_600_000,' }),
    'eager-rebalance': kafkaPython('pass', { settings: 'partition_assignment_strategy=[RangePartitionAssignor],' }),
  },
);

supports(
  { title: 'aiokafka', language: 'Python', client: 'aiokafka', proved: PROVED },
  {
    ...cellsOf(aiokafka, {
      ...KEYWORDS,
      commit: 'await consumer.commit()',
      commitAt: 'await consumer.commit({TopicPartition(message.topic, message.partition): message.offset@})',
      def: 'async def',
      spawn: 'asyncio.create_task(handle(consumer, message))',
      work: 'await ledger.post(message)',
      producer: 'producer = AIOKafkaProducer()',
      send: 'await producer.send',
    }),
    'consumer-thread-safety': aiokafka('pool.submit(lambda: consumer.pause(message.partition))', { top: POOL }),
    'unchecked-async-commit': 'its only commit is awaited.',
    'ignored-config': aiokafka('pass', { settings: 'enable_auto_commit="false",' }),
    'inflated-poll-interval': {
      'worker.py': aiokafka('pass', { settings: 'max_poll_interval_ms=3_600_000, max_poll_records=500,' })[
        'worker.py'
      ].replace('async for message in consumer:', 'while polled := await consumer.getmany():'),
    },
    'eager-rebalance': 'it has no cooperative assignor.',
  },
);

supports(
  { title: 'confluent-kafka', language: 'Python', client: 'librdkafka', proved: PROVED },
  {
    ...cellsOf(confluent, {
      ...KEYWORDS,
      manual: '"enable.auto.commit": False,',
      servers: '"bootstrap.servers": "kafka:9092",',
      misspelt: '"fetch.max.wait.ms": 100,',
      heartbeat: '"heartbeat.interval.ms": 30000,',
      commit: 'consumer.commit(message, asynchronous=False)',
      commitAt:
        'consumer.commit(offsets=[TopicPartition(message.topic(), message.partition(), message.offset()@)], asynchronous=False)',
      producer: 'producer = Producer({})',
      send: 'producer.produce',
    }),
    'unchecked-async-commit': confluent(`${POST}\nconsumer.commit(message)`, {
      settings: '"enable.auto.commit": False,',
    }),
    'consumer-thread-safety': 'librdkafka is thread-safe.',
    'ignored-config': confluent('pass', { settings: '"max.poll.records": 10,' }),
    'inflated-poll-interval': {
      'worker.py': confluent('pass', { settings: '"max.poll.interval.ms": 3600000,' })['worker.py'].replace(
        'poll(1.0)',
        'consume(500)',
      ),
    },
    'eager-rebalance': confluent('pass', { settings: '"partition.assignment.strategy": "range",' }),
  },
);
