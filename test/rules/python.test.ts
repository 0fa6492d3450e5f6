import { describe, test } from 'vitest';
import { about } from '../support/check';
import { aiokafka, confluent, kafkaPython, pythonFiles } from '../support/python';

const POST = 'requests.post("http://ledger", message.value, timeout=0.1)';
const POOL = `import queue, threading
from concurrent.futures import ThreadPoolExecutor, as_completed, wait
pool = ThreadPoolExecutor(4)
def handle(message):
    ${POST}`;
const TASK = 'async def handle(message):\n    await ledger.post(message)';
const MODEL = `import json
from sqlmodel import Session, SQLModel
session = Session(engine)
class Entry(SQLModel, table=True):
    amount: int`;
const [MANUAL, DOTTED_MANUAL] = ['enable_auto_commit=False,', '"enable.auto.commit": False,'];
const NO_STORE = '"enable.auto.offset.store": False,';

/** A `poll` loop of kafka-python, with `records` in scope. */
const batches = (body: string, settings = '') => ({
  'worker.py': kafkaPython(body, { settings, top: POOL })['worker.py'].replace(
    'for message in consumer:',
    'while True:\n    records = [each for part in consumer.poll(500).values() for each in part]',
  ),
});

function cases(rules: string[], all: Record<string, Record<string, string>>) {
  describe(rules.join(', '), () =>
    test.each(Object.entries(all))('%s', (_, files) => about(...rules).expectMarked(files)),
  );
}

cases(['auto-commit-loss'], {
  'librdkafka, by default': confluent(POST, { mark: 'auto-commit-loss' }),
  'aiokafka, by default': aiokafka(POST, { mark: 'auto-commit-loss' }),
  'a model that the record is spread into': aiokafka('session.add(Entry(**json.loads(message.value)))', {
    top: MODEL,
    mark: 'auto-commit-loss',
  }),
  'a model of something else': aiokafka('session.add(Entry(**defaults))', { top: MODEL }),
  'kafka-python commits at the next poll': kafkaPython(POST),
  'a consumer that only prints': confluent('print(message.value())'),
  'or only reads': confluent('requests.get("http://a", message.key(), timeout=1)'),
  'storing after the work': confluent(`${POST}\nconsumer.store_offsets(message)`, { settings: NO_STORE }),
  'unseen settings beside a commit': confluent(`${POST}\nconsumer.commit(message)`, { settings: '**more(),' }),
  'a new group at each start': {
    'worker.py': `import uuid\n${confluent(POST)['worker.py'].replace('"g"', 'f"g-{uuid.uuid4()}"')}`,
  },
  'no group': { 'worker.py': aiokafka(POST)['worker.py'].replace('group_id="g",', '') },
  'a thread': kafkaPython('threading.Thread(target=handle, args=(message,)).start()  #! auto-commit-loss', {
    top: POOL,
  }),
  'a queue': kafkaPython('inbox.put(message)  #! auto-commit-loss', { top: `${POOL}\ninbox = queue.Queue(10)` }),
  'a task': aiokafka('asyncio.create_task(handle(message))  #! auto-commit-loss', { top: TASK }),
  'a future that is waited for': kafkaPython('pool.submit(handle, message).result(timeout=1)', { top: POOL }),
  'futures that are waited for': batches('wait([pool.submit(handle, each) for each in records])'),
  'as they complete': batches(
    'futures = [pool.submit(handle, each) for each in records]\nfor future in as_completed(futures):\n    future.result()',
  ),
  'a pool for the batch': batches(
    'with ThreadPoolExecutor() as own:\n    for each in records:\n        own.submit(handle, each)',
  ),
});

cases(['commit-before-processing', 'commit-off-by-one', 'out-of-order-commit'], {
  'an iterator commits record by record': kafkaPython(`${POST}\nconsumer.commit()`, { settings: MANUAL }),
  'a poll does not': {
    'worker.py': kafkaPython(`for message in part:\n    ${POST}\n    consumer.commit()  #! commit-before-processing`, {
      settings: MANUAL,
    })['worker.py'].replace(
      /for message in consumer:([^]*)/,
      (_, body) => `while True:\n    for part in consumer.poll(500).values():${body.replaceAll('\n', '\n    ')}`,
    ),
  },
  'a commit of only what was stored before': confluent(`consumer.commit()\n${POST}\nconsumer.store_offsets(message)`, {
    settings: DOTTED_MANUAL + NO_STORE,
  }),
  'storing first': confluent(`consumer.store_offsets(message)  #! commit-before-processing\n${POST}`, {
    settings: NO_STORE,
  }),
  'the next offset': aiokafka(`${POST}\nawait consumer.commit({TopicPartition("t", 0): message.offset + 1})`, {
    settings: MANUAL,
  }),
  'gathered tasks': aiokafka(
    'await asyncio.gather(*[handle(part) for part in message.value])\nawait consumer.commit()',
    { settings: MANUAL, top: TASK },
  ),
  'a context manager that commits at its end': kafkaPython(`with committing():\n    ${POST}`, {
    settings: MANUAL,
    top: 'from contextlib import contextmanager\n@contextmanager\ndef committing():\n    yield\n    consumer.commit()',
  }),
});

cases(['never-committed', 'unchecked-async-commit'], {
  'nothing stored for a commit to send': confluent(`${POST}\nconsumer.commit(asynchronous=False)`, {
    settings: DOTTED_MANUAL + NO_STORE,
    mark: 'never-committed',
  }),
  'nothing stored for the timer': confluent(POST, { settings: NO_STORE, mark: 'never-committed' }),
  'a commit of the message needs no store': confluent(`${POST}\nconsumer.commit(message, asynchronous=False)`, {
    settings: DOTTED_MANUAL + NO_STORE,
  }),
  'a callback that looks': confluent(`${POST}\nconsumer.commit()`, {
    settings: `${DOTTED_MANUAL} "on_commit": lambda error, parts: print(error),`,
  }),
  'a last commit in step': confluent(`${POST}\nconsumer.commit()`, {
    settings: DOTTED_MANUAL,
    top: 'def stop():\n    consumer.commit(asynchronous=False)',
  }),
  'a reader that stops when idle': kafkaPython(POST, { settings: `${MANUAL} consumer_timeout_ms=1000,` }),
  'a reader that stops at a count': kafkaPython('if message.offset > 9:\n    break', { settings: MANUAL }),
  "a database's commit is not the consumer's": kafkaPython(`${POST}\nconnection.commit()`, {
    settings: MANUAL,
    mark: 'never-committed',
  }),
});

cases(['swallowed-failure', 'unbounded-retry', 'poison-pill', 'unchecked-forward'], {
  'a catch that prints': kafkaPython(
    `try:\n    ${POST}\nexcept requests.RequestException as e:  #! swallowed-failure\n    print(str(e))`,
  ),
  'one that raises': kafkaPython(`try:\n    ${POST}\nexcept Exception:\n    logging.exception("failed")\n    raise`),
  'one that exits': kafkaPython(`try:\n    ${POST}\nexcept Exception:\n    sys.exit(1)`),
  'one for an interrupt': kafkaPython(`try:\n    ${POST}\nexcept KeyboardInterrupt:\n    pass`),
  "work in a try's else": kafkaPython(
    `try:\n    json.loads(message.value)\nexcept Exception:\n    logging.exception("bad")\nelse:\n    ${POST}`,
  ),
  'a counted retry': kafkaPython(
    `for attempt in range(3):\n    try:\n        ${POST}\n        break\n    except Exception:\n        time.sleep(0.01)`,
  ),
  'a ValueError': kafkaPython('try:\n    order = json.loads(message.value)\nexcept ValueError:\n    continue'),
  'a KeyError': kafkaPython(
    'try:\n    order = json.loads(message.value)  #! poison-pill\nexcept KeyError:\n    continue',
  ),
  'a deserializer': kafkaPython('pass', {
    settings: 'value_deserializer=lambda data: json.loads(data.decode()),  #! poison-pill',
  }),
  'one that catches': kafkaPython('pass', {
    settings: 'value_deserializer=parse,',
    top: 'def parse(data):\n    try:\n        return json.loads(data)\n    except json.JSONDecodeError:\n        return None',
  }),
  'a dead letter that is flushed': confluent(
    `try:\n    ${POST}\nexcept Exception:\n    producer.produce("orders.dlq", message.value())\n    producer.flush()`,
    { top: 'producer = Producer({})' },
  ),
});

cases(['invalid-config', 'ignored-config', 'heartbeat-ratio'], {
  "the wrapper's own keys": confluent('pass', {
    settings: '"error_cb": print, "default.topic.config": {}, "acks": "all", "enable.auto.commit": 0,',
  }),
  'a key of a later release': confluent('pass', { settings: '"fetch.shiny.new.ms": 1,' }),
  "Java's value": confluent('pass', { settings: '"auto.offset.reset": "none",  #! invalid-config:error' }),
  'a key that is taken out': {
    'worker.py':
      'from confluent_kafka import Consumer\ndef run():\n    conf = {"group.id": "g", "topic": "t"}\n    del conf["topic"]\n    c = Consumer(conf)\n    while True:\n        m = c.poll()',
  },
  'max.poll.records, now': confluent('pass', { settings: '"max.poll.records": 5,  #! ignored-config' }),
  'max.poll.records, before': {
    'requirements.txt': 'confluent_kafka[avro]==2.3.0 # pinned',
    ...confluent('pass', { settings: '"max.poll.records": 5,  #! invalid-config:error' }),
  },
  'a session under the consumer protocol': confluent('pass', {
    settings: '"group.protocol": "consumer", "session.timeout.ms": 9000,  #! invalid-config:error',
  }),
  'a short interval before 1.7': {
    Pipfile: '[packages]\nconfluent-kafka = "==1.5.0"',
    ...confluent('pass', { settings: '"max.poll.interval.ms": 20000,' }),
  },
  'a short request timeout in version 2': {
    'pyproject.toml': '[project]\ndependencies = ["kafka-python>=2.0"]',
    'uv.lock': '[[package]]\nname = "kafka-python"\nversion = "2.0.2"',
    ...kafkaPython('pass', { settings: 'request_timeout_ms=9000,  #! invalid-config:error' }),
  },
  'and in version 3': {
    'pyproject.toml': '[project]\ndependencies = ["kafka-python>=2.0"]',
    ...kafkaPython('pass', { settings: 'request_timeout_ms=9000,' }),
  },
});

const orders = (column: string, body: string) => ({
  ...pythonFiles({
    'models.py': `
      from sqlalchemy import Column, Integer, String
      from sqlalchemy.orm import declarative_base
      Base = declarative_base()
      class Order(Base):
          __tablename__ = "orders"
          id = Column(Integer, primary_key=True)
          number = Column(String${column})`,
  }),
  ...kafkaPython(body, {
    top: 'from models import Order\nfrom sqlalchemy import text\nfrom sqlalchemy.orm import Session\nsession = Session()',
  }),
});
const RAW = 'session.execute(text("INSERT INTO orders (number) VALUES (:number)"), {"number": message.key})';

cases(['missing-idempotency'], {
  'a model with no key from the record': orders('', 'session.add(Order(number=message.key))  #! missing-idempotency'),
  'its id from the record': orders('', 'session.add(Order(id=message.key))'),
  'a unique column': orders(', unique=True', 'session.add(Order(number=message.key))'),
  'a look-up first': orders(
    '',
    'if not session.query(Order).filter_by(number=message.key).first():\n    session.add(Order(number=message.key))',
  ),

  'a caught violation': orders(
    '',
    'try:\n    session.add(Order(number=message.key))\nexcept IntegrityError:\n    pass',
  ),
  'a set of what was seen': orders('', 'if message.key in seen:\n    continue\nsession.add(Order(number=message.key))'),
  'SQL into its table': orders('', `${RAW}  #! missing-idempotency`),
  "SQL, and the model's key": orders(', unique=True', RAW),
  "SQL, and a migration's key": {
    ...orders('', RAW),
    'alembic/1.py': 'op.create_unique_constraint("uq", "orders", ["number"])',
  },
});
