import { describe, expect, test } from 'vitest';
import { check, checkAll, consumersOf, expectMarked } from '../support/check';
import { aiokafka, confluent, kafkaPython, pythonFiles } from '../support/python';

const found = (files: Record<string, string>) => consumersOf(pythonFiles(files));

describe('consumers and their settings', () => {
  test.each([
    [
      'a class that makes its client later, from a dict that is filled in',
      {
        'app/worker.py': `
          from kafka import KafkaConsumer
          class Worker:
              BATCH = 20
              def __init__(self, group, *, interval=60_000, **extra):
                  self.config = {"group_id": group, "max_poll_records": self.BATCH}
                  self.config["max_poll_interval_ms"] = interval
                  self.config.update(extra)
                  self._client = None
              def connect(self):
                  self._client = KafkaConsumer("orders", **self.config)
              def run(self):
                  while True:
                      for records in self._client.poll(timeout_ms=500).values():
                          for record in records:
                              print(record)`,
        'main.py': `
          from app.worker import Worker
          Worker("a", interval=90_000).run()
          Worker(max_poll_records=7, group="b").run()`,
      },
      ['kafka-python a 20 90000', 'kafka-python b 7 60000'],
    ],
    [
      'a factory in another package, and variables from .env',
      {
        '.env': 'GROUP=billing\nBATCH=40',
        'src/shop/__init__.py': '',
        'src/shop/config.py': `
          import os
          GROUP = os.environ["GROUP"]
          BATCH = int(os.getenv("BATCH", "10"))`,
        'src/shop/kafka.py': `
          import kafka.consumer
          from . import config
          def make():
              return kafka.consumer.KafkaConsumer("t", group_id=config.GROUP, max_poll_records=config.BATCH)`,
        'src/shop/run.py': `
          from shop.kafka import make
          def main():
              try:
                  consumer = make()
              except Exception:
                  return
              for message in consumer:
                  print(message)`,
      },
      ['kafka-python billing 40 300000'],
    ],
    [
      "pydantic's settings",
      {
        '.env': 'APP_INTERVAL=120000',
        'app.py': `
          from aiokafka import AIOKafkaConsumer
          from pydantic import Field
          from pydantic_settings import BaseSettings, SettingsConfigDict
          class Settings(BaseSettings):
              model_config = SettingsConfigDict(env_prefix="APP_")
              group: str = Field(default="mail")
              interval: int = 5
          settings = Settings()
          async def run():
              async with AIOKafkaConsumer("t", group_id=settings.group, max_poll_interval_ms=settings.interval) as c:
                  while True:
                      await c.getone()
                      batches = await c.getmany(max_records=30)`,
      },
      ['aiokafka mail 30 120000'],
    ],
    [
      'a YAML file',
      {
        'config.yaml': 'kafka:\n  group: stock\n  interval: 70000',
        'app.py': `
          import yaml
          from confluent_kafka import Consumer
          with open("config.yaml") as file:
              config = yaml.safe_load(file)["kafka"]
          def run():
              c = Consumer({"group.id": config["group"], "max.poll.interval.ms": config["interval"]})
              while True:
                  messages = c.consume(num_messages=25, timeout=1)`,
      },
      ['librdkafka stock null 70000'],
    ],
    [
      "a subclass of the client's, behind a mixin",
      {
        'a.py': `
          from confluent_kafka import Consumer
          class Mixin:
              def __init__(self, group):
                  super().__init__({"group.id": group})
          class Own(Mixin, Consumer):
              def __init__(self, group):
                  super().__init__(group)
          class Reader:
              def __init__(self):
                  self.consumer: Own | None = None
              def run(self):
                  while self.consumer is None:
                      self.consumer = Own("g")
                  while True:
                      self.step()
              def step(self):
                  messages = self.consumer.consume(timeout=1, num_messages=9)`,
      },
      ['librdkafka g null 300000'],
    ],
    [
      'no group, and so no deadline',
      { 'a.py': 'from kafka import KafkaConsumer\nfor m in KafkaConsumer("t"):\n    print(m)' },
      ['kafka-python null 500 null'],
    ],
    [
      "others' polls",
      {
        'a.py': `
          import subprocess
          from confluent_kafka import Consumer, Producer
          sender = Producer({})
          served = sender.poll(0)
          done = subprocess.Popen(["consumer"]).poll()`,
      },
      [],
    ],
  ])('%s', async (_, files, expected) => expect(await found(files)).toEqual(expected));

  test('topics and addresses', async () => {
    const { consumers } = await checkAll(confluent('pass', { settings: '"bootstrap.servers": "k:9092",' }));
    expect(consumers.map(({ topics }) => topics)).toEqual([['orders']]);
  });

  test.each(['tests/a.py', 'test_a.py', 'a_test.py', 'env/lib/site-packages/x/tests/a.py'])(
    '%s is skipped',
    async (path) => {
      expect(await consumersOf({ [path]: kafkaPython('pass')['worker.py'] })).toEqual([]);
    },
  );
});

describe('the budget', () => {
  test.each([
    ['an iterator drains its poll', kafkaPython('time.sleep(1)', { mark: 'poll-budget:error' })],
    [
      'a counted one too',
      {
        'worker.py': kafkaPython('time.sleep(1)', { mark: 'poll-budget:error' })['worker.py'].replace(
          'message in consumer',
          'i, message in enumerate(consumer)',
        ),
      },
    ],
    ['a smaller batch fits', kafkaPython('time.sleep(1)  #! blocking-call', { settings: 'max_poll_records=10,' })],
    ['a declared P99', kafkaPython('# pollwise: p99=1.85s\nledger.post(message)', { mark: 'poll-budget:error' })],
    ['librdkafka polls for each record', confluent('time.sleep(1)')],
    ['one record outlasts the interval', confluent('time.sleep(400)', { mark: 'poll-budget:error' })],
    ['awaited work may outlast the session', aiokafka('await asyncio.sleep(60)')],
    ['but not the interval', aiokafka('await asyncio.sleep(delay=301)', { mark: 'poll-budget:error' })],
    ['a blocked loop misses the session', aiokafka('time.sleep(11)', { mark: 'poll-budget:error' })],
    ['short blocks add up', aiokafka('time.sleep(0.3)', { mark: 'poll-budget' })],
    ['unless it awaits too', aiokafka('time.sleep(0.3)  #! blocking-call\nawait consumer.commit()')],
    [
      'a thread blocks no loop',
      aiokafka('await asyncio.to_thread(work, message)', { top: 'def work(m):\n    time.sleep(20)' }),
    ],
    ['a tuple of timeouts', kafkaPython('requests.get("http://a", timeout=(1, 400))', { mark: 'poll-budget' })],
    [
      'a timeout that is passed on by name',
      confluent('call(url="http://a", seconds=400)', {
        top: 'def call(seconds=1, url=None):\n    requests.get(url, timeout=seconds)',
        mark: 'poll-budget',
      }),
    ],
    [
      "tenacity's attempts",
      confluent('call()', {
        top: 'from tenacity import retry, stop_after_attempt, wait_fixed\n@retry(stop=stop_after_attempt(4), wait=wait_fixed(90))\ndef call():\n    requests.get("http://a", timeout=10)',
        mark: 'poll-budget',
      }),
    ],
    [
      "the project's own decorator",
      kafkaPython('handle(message)', {
        top: 'def slowly(fn):\n    def wrapper(*args, **kwargs):\n        time.sleep(1)\n        return fn(*args, **kwargs)\n    return wrapper\n@slowly\ndef handle(m):\n    print(m)',
        mark: 'poll-budget:error',
      }),
    ],
    [
      "a generator's caller",
      pythonFiles({
        'source.py': `
          from confluent_kafka import Consumer
          def messages(topic):
              consumer = Consumer({"group.id": "g"})
              consumer.subscribe([topic])
              while True:
                  for message in consumer.consume(400):  #! poll-budget:error
                      if not message.error():
                          yield message`,
        'main.py': 'import time\nfrom source import messages\nfor message in messages("t"):\n    time.sleep(1)',
      }),
    ],
    [
      "a base class's loop and a subclass's handler",
      pythonFiles({
        'base.py': `
          from abc import ABC, abstractmethod
          from kafka import KafkaConsumer
          class Base(ABC):
              def __init__(self, group):
                  self.consumer = KafkaConsumer("t", group_id=group)
              @abstractmethod
              def handle(self, value): ...
              def run(self):
                  while True:
                      polled = self.consumer.poll(1000)  #! poll-budget:error
                      if not polled:
                          time.sleep(5)
                          continue
                      for partition, records in polled.items():
                          for record in records:
                              self.handle(record.value)`,
        'mail.py': `
          from time import sleep
          from base import Base
          class Mail(Base):
              def __init__(self):
                  super().__init__(group="mail")
              def handle(self, value):
                  sleep(1)`,
      }),
    ],
  ])('%s', (_, files) => expectMarked(files));

  test('names the session where the loop is blocked', async () => {
    const { findings, consumers } = await check(aiokafka('time.sleep(11)'));
    expect(findings[0].message).toContain('session_timeout_ms (10 s)');
    expect(consumers[0].deadlineMs).toBe(300_000);
  });

  test.each([
    ['CRLF', (text: string) => text.replaceAll('\n', '\r\n')],
    ['tabs', (text: string) => text.replaceAll('    ', '\t')],
    ['Chinese comments', (text: string) => `# 消费者's loop\n${text}`],
    ['a half-typed call', (text: string) => text.replace('consumer =', 'def draft():\n    print(a, \n\nconsumer =')],
    ['a half-typed member', (text: string) => `${text}    message.\n`],
    ['newer syntax', (text: string) => text.replace('consumer =', 'lazy import decimal\nconsumer =')],
  ])('a file with %s', async (_, change) => {
    const { findings } = await check({ 'worker.py': change(kafkaPython('time.sleep(1)')['worker.py']) });
    expect(findings.map(({ rule, severity }) => `${rule} ${severity}`)).toEqual(['poll-budget error']);
  });
});

describe('calls with no timeout', () => {
  const TOP =
    'import aiohttp, httpx, smtplib, subprocess, urllib.request\nfrom concurrent.futures import ThreadPoolExecutor\npool = ThreadPoolExecutor()';
  test.each([
    'requests.post("http://a", message.value())  #! blocking-call',
    'requests.Session().get("http://a", timeout=None)  #! blocking-call',
    'with requests.Session() as s:\n    s.get("http://a", headers={"timeout": "1"})  #! blocking-call',
    'urllib.request.urlopen("http://a")  #! blocking-call',
    'subprocess.run(["convert"], check=True)  #! blocking-call',
    'httpx.Client(timeout=None).get("http://a")  #! blocking-call',
    'pool.submit(lambda: print(message)).result()  #! blocking-call',
    'requests.post("http://a", timeout=5)',
    'requests.post("http://a", **options())',
    'requests.post("http://a", timeout=settings.TIMEOUT)',
    'urllib.request.urlopen("http://a", None, 5)',
    'httpx.get("http://a")',
    'class Own(requests.Session):\n    def request(self, *a, **k):\n        return super().request(*a, timeout=5, **k)\nOwn().get("http://a")',
    'pool.submit(requests.get, "http://a")',
    'pool.submit(lambda: print(message)).result(timeout=5)',
    'requests.Session().headers.get("a")',
  ])('%s', (body) => expectMarked(confluent(body, { top: TOP })));

  test('only on an event loop is one said to block it', async () => {
    const messageOf = async (files) => (await check(files)).findings[0].message;
    expect(await messageOf(aiokafka('requests.get("http://a")'))).toMatch(/blocks the event loop.*session_timeout_ms/);
    expect(await messageOf(kafkaPython('requests.get("http://a")'))).not.toContain('event loop');
  });
});

describe('repeats', () => {
  const TOP =
    'import psycopg2, redis, stripe, pymongo\ndb = psycopg2.connect("")\ncache = redis.Redis()\nshop = pymongo.MongoClient().shop';
  test.each([
    'with db.cursor() as cursor:\n    cursor.execute("INSERT INTO t (a) VALUES (%s)", (message.key,))  #! missing-idempotency',
    'db.cursor().execute("INSERT INTO t (a) VALUES (%s) ON CONFLICT DO NOTHING", (message.key,))',
    'cache.incr("orders")  #! missing-idempotency',
    'if cache.set(message.key, 1, nx=True):\n    cache.incr("orders")',
    'stripe.Charge.create(amount=message.value)  #! missing-idempotency',
    'stripe.Charge.create(amount=message.value, idempotency_key=message.key)',
    'shop.orders.insert_one({"total": message.value})  #! missing-idempotency',
    'shop["orders"].insert_one({"total": message.value})  #! missing-idempotency',
    'shop.orders.insert_one({"_id": message.key})',
  ])('%s', (body) => expectMarked(kafkaPython(body, { top: TOP })));
});
