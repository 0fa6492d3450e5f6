import { describe, expect, test } from 'vitest';
import { about, consumersOf } from '../support/check';
import { confluent, kafkaPython, pythonFiles } from '../support/python';

const IMPORTS = 'from kafka import KafkaConsumer\nfrom aiokafka import AIOKafkaConsumer\n';
const MADE = 'KafkaConsumer("orders", group_id="g")';
const read = (consumer: string) => `    for message in ${consumer}:\n        print(message)\n`;

async function groupsIn(code: string, others = {}) {
  const consumers = await consumersOf({ 'main.py': IMPORTS + code, ...others });
  return consumers.map((each) => each.split(' ')[1]);
}

describe('finds a consumer that is', () => {
  test.each([
    [
      'on the state of an application',
      `def up():\n    app.state.consumer = ${MADE}\ndef run():\n${read('app.state.consumer')}`,
    ],
    [
      'under a key of an application',
      `def up(app):\n    app["consumer"] = ${MADE}\ndef run(app):\n${read('app["consumer"]')}`,
    ],
    [
      'returned by a function of any name',
      `def connect():\n    return ${MADE}\ndef run():\n    orders = connect()\n${read('orders')}`,
    ],
    ['made in two ways', `def run(tls):\n    consumer = ${MADE} if tls else ${MADE}\n${read('consumer')}`],
    [
      'made by a loop that waits for the broker',
      `def run():\n    consumer = None\n    while consumer is None:\n        try:\n            consumer = ${MADE}\n        except Exception:\n            pass\n${read('consumer')}`,
    ],
    [
      'given to a thread',
      `import threading\ndef listen(source):\n${read('source')}def run():\n    c = ${MADE}\n    threading.Thread(target=listen, args=(c,)).start()\n`,
    ],
    [
      "in an object's dict",
      `class Pool:\n    def __init__(self):\n        self.consumers = {}\n    def add(self, topic):\n        self.consumers[topic] = ${MADE}\n    def run(self, topic):\n        for message in self.consumers[topic]:\n            print(message)\n`,
    ],
  ])('%s', async (_, code) => expect(await groupsIn(code)).toEqual(['g']));

  test('kept on the state by another file, which also clears it', async () => {
    const up = `def up(app):\n    app.state.consumer = ${MADE}\ndef down(app):\n    app.state.consumer = None\n`;
    const others = { 'work.py': `def run(request):\n${read('request.app.state.consumer')}` };
    expect(await groupsIn(up, others)).toEqual(['g']);
  });

  test('run by each subclass of a base that is never made', async () => {
    const base =
      'class Base:\n    group = None\n    def run(self):\n        for m in KafkaConsumer("t", group_id=self.group):\n            print(m)\n';
    expect(await groupsIn(`${base}class A(Base):\n    group = "a"\nclass B(Base):\n    group = "b"\n`)).toEqual([
      'a',
      'b',
    ]);
  });
});

test('takes nothing else on the state of an application for a consumer', async () => {
  const up = `def up():\n    app.state.consumer = [1]\n    app.state.other = ${MADE}\n`;
  expect(await groupsIn(`${up}def run():\n${read('app.state.consumer')}`)).toEqual([]);
});

test.each([
  [
    'argparse',
    'import argparse\nparser = argparse.ArgumentParser()\nparser.add_argument("-g", "--group-id", default="g")',
    'parser.parse_args().group_id',
    'g',
  ],
  [
    'a flag with no default',
    'import argparse\nparser = argparse.ArgumentParser()\nparser.add_argument("--group")',
    'parser.parse_args().group',
    'null',
  ],
  ['environs', 'from environs import Env\nenv = Env()', 'env.str("GROUP", "g")', 'g'],
  [
    "Flask's config",
    'from flask import Flask\napp = Flask("a")\napp.config["GROUP"] = "g"',
    'app.config["GROUP"]',
    'g',
  ],
  ['joined names', '', '"_".join(["a", "b"]).replace("_", "-")', 'a-b'],
  ['an empty fallback', 'import os', 'os.getenv("GROUP", "")', 'null'],
])('reads a group from %s', async (_, top, group, expected) => {
  expect(await groupsIn(`${top}\ndef run():\n${read(`KafkaConsumer("t", group_id=${group})`)}`)).toEqual([expected]);
});

test("reads a group from click's default", async () => {
  const command = 'import click\n@click.command()\n@click.option("--group", default="g")\ndef main(group):\n';
  expect(await groupsIn(`${command}${read('KafkaConsumer("t", group_id=group)')}main()\n`)).toEqual(['g']);
});

const { expectMarked } = about('blocking-call', 'swallowed-failure', 'poison-pill');

test.each([
  ['a lambda', 'pass', 'lambda: consumer.poll(1)'],
  ['a function', 'def take(): return consumer.poll(1)', 'take'],
  ['a partial', 'take = functools.partial(consumer.poll, 1)', 'take'],
])('follows the work after a poll that %s makes on a thread', (_, before, task) =>
  expectMarked(
    pythonFiles({
      'main.py': `
        import asyncio, functools, requests
        from confluent_kafka import Consumer
        async def run():
            consumer = Consumer({"group.id": "g"})
            ${before}
            while True:
                message = await asyncio.get_running_loop().run_in_executor(None, ${task})
                requests.post("http://ledger", data=message.value())  #! blocking-call`,
    }),
  ),
);

test('follows a handler that was registered elsewhere', () =>
  expectMarked(
    pythonFiles({
      'bus.py': `
        from kafka import KafkaConsumer
        class Bus:
            def __init__(self):
                self.handlers = {}
            def register(self, topic, handler):
                self.handlers[topic] = handler
            def run(self):
                for message in KafkaConsumer("orders", group_id="g"):
                    self.handlers[message.topic](message)
        bus = Bus()`,
      'orders.py': `
        import requests
        from bus import bus
        def on_order(message):
            requests.post("http://ledger", data=message.value)  #! blocking-call
        def set_up():
            bus.register("orders", on_order)`,
    }),
  ));

test("takes a pydantic model's parser for one", () =>
  expectMarked(
    kafkaPython('Order.model_validate_json(message.value)  #! poison-pill', {
      top: 'from pydantic import BaseModel\nclass Order(BaseModel):\n    id: str',
    }),
  ));

test.each([
  ['from cassandra.cluster import Cluster\nstore = Cluster().connect()'],
  ['from clickhouse_driver import Client\nstore = Client("a")'],
])('knows the writes of %s', (top) =>
  expectMarked(
    confluent(
      'try:\n    store.execute("INSERT", [message.value()])\nexcept Exception:  #! swallowed-failure\n    logging.exception("failed")',
      { top },
    ),
  ),
);

test.each([
  ['keeps it for the next write', '    rows.clear()\nexcept Exception:\n    logging.exception("failed")'],
  ['empties it all the same', 'except Exception:  #! swallowed-failure\n    logging.exception("failed")\nrows.clear()'],
])('a failed write of a buffer that %s', (_, rest) =>
  expectMarked(
    kafkaPython(`rows.append(message.value)\ntry:\n    store.execute("INSERT", rows)\n${rest}`, {
      top: 'from clickhouse_driver import Client\nstore = Client("a")\nrows = []',
    }),
  ),
);

test.each([
  ['GROUP = "set"', 'set'],
  ['OTHER = 1', 'fallback'],
])('reads getattr on settings that have %s', async (settings, group) => {
  const code = `import settings\ndef run():\n${read('KafkaConsumer("t", group_id=getattr(settings, "GROUP", "fallback"))')}`;
  expect(await groupsIn(code, { 'settings.py': settings })).toEqual([group]);
});

test('follows a session that is taken from a generator', () =>
  about('auto-commit-loss').expectMarked(
    confluent('with next(sessions()) as session:\n    session.add(message.value())\n    session.commit()', {
      top: 'from sqlmodel import Session\ndef sessions():\n    with Session() as session:\n        yield session',
      mark: 'auto-commit-loss',
    }),
  ));
