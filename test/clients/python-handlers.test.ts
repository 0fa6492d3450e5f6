import { describe, expect, it } from 'vitest';
import { about } from '../support/check';

const { expectMarked, check } = about('blocking-call');

const POST = `requests.post("http://ledger/entries", json=event)  #! blocking-call`;
const loop = (top: string, body: string, group = '"billing"') => `import json, os, requests
from kafka import KafkaConsumer
${top}

def main():
    consumer = KafkaConsumer("orders", group_id=${group})
    for message in consumer:
        event = json.loads(message.value)
        ${body}
`;

describe('a Python handler', () => {
  const REGISTER = `HANDLERS = {}
def handles(kind):
    def register(fn):
        HANDLERS[kind] = fn
        return fn
    return register
`;
  const ROUTER = `class Router:
    def __init__(self):
        self._by_kind = {}
    def on(self, kind):
        def register(fn):
            self._by_kind.setdefault(kind, []).append(fn)
            return fn
        return register
    def dispatch(self, event):
        for fn in self._by_kind.get(event["kind"], []):
            fn(event)
router = Router()
`;
  it.each([
    ['a decorator', `${REGISTER}\n@handles("paid")\ndef paid(event):\n    ${POST}`, 'HANDLERS[event["kind"]](event)'],
    ['a router’s decorator', `${ROUTER}\n@router.on("paid")\ndef paid(event):\n    ${POST}`, 'router.dispatch(event)'],
    [
      'a call at the top level',
      `HANDLERS = {}\ndef register(kind, fn):\n    HANDLERS[kind] = fn\ndef paid(event):\n    ${POST}\nregister("paid", paid)`,
      'HANDLERS.get(event["kind"])(event)',
    ],
    [
      'getattr',
      `class Handlers:\n    def on_paid(self, event):\n        ${POST}\n    def other(self):\n        requests.get("http://x")\nhandlers = Handlers()`,
      `getattr(handlers, f"on_{event['kind']}")(event)`,
    ],
    ['__call__', `class Paid:\n    def __call__(self, event):\n        ${POST}\npaid = Paid()`, 'paid(event)'],
    [
      'a match',
      `def paid(event):\n    ${POST}`,
      'match event["kind"]:\n            case "paid":\n                paid(event)',
    ],
    ['map', `def paid(event):\n    ${POST}`, 'list(map(paid, event))'],
    ['asyncio.run', `import asyncio\nasync def paid(event):\n    ${POST}`, 'asyncio.run(paid(event))'],
    [
      'a dict of classes',
      `class Paid:\n    def run(self, event):\n        ${POST}\nKINDS = {"paid": Paid}`,
      'KINDS[event["kind"]]().run(event)',
    ],
  ])('is followed through %s', async (_, top, body) => {
    await expectMarked({ 'main.py': loop(top, body) });
  });

  it('is followed where another file registers it', async () => {
    await expectMarked({
      'registry.py': REGISTER,
      'billing.py': `import requests\nfrom registry import handles\n@handles("paid")\ndef paid(event):\n    ${POST}\n\ndef unused(event):\n    requests.get("http://x")\n`,
      'main.py': loop('import billing\nfrom registry import HANDLERS', 'HANDLERS[event["kind"]](event)'),
    });
  });
});

describe('a Python group id', () => {
  const ENV = 'os.environ.get("GROUP", "billing")';
  it.each([
    [
      '__getitem__',
      `class Config:\n    def __init__(self):\n        self._all = {"group": ${ENV}}\n    def __getitem__(self, key):\n        return self._all[key]\nconfig = Config()`,
      'config["group"]',
    ],
    [
      '__getattr__',
      `class Config:\n    def __init__(self):\n        self._all = {"group": ${ENV}}\n    def __getattr__(self, key):\n        return self._all[key]\nconfig = Config()`,
      'config.group',
    ],
    [
      'a lazy global',
      `class Config:\n    def __init__(self):\n        self._all = {}\n        self.reload()\n    def reload(self):\n        self._all = {"group": ${ENV}}\n    def __getitem__(self, key):\n        return self._all[key]\n_ONE = None\ndef config():\n    global _ONE\n    if not _ONE:\n        _ONE = Config()\n    _ONE.reload()\n    return _ONE`,
      'config()["group"]',
    ],
    [
      'asdict',
      `from dataclasses import dataclass, asdict\n@dataclass\nclass Options:\n    group: str = "billing"`,
      'asdict(Options())["group"]',
    ],
    [
      'model_dump',
      `from pydantic import BaseModel\nclass Options(BaseModel):\n    group: str = "billing"`,
      'Options().model_dump()["group"]',
    ],
    [
      'lru_cache',
      `from functools import lru_cache\nfrom pydantic_settings import BaseSettings\nclass S(BaseSettings):\n    group: str = "billing"\n@lru_cache\ndef settings():\n    return S()`,
      'settings().group',
    ],
    [
      'a nested model',
      `from pydantic import BaseModel, Field\nclass K(BaseModel):\n    group: str = Field(default="billing")\nclass S(BaseModel):\n    kafka: K = Field(default_factory=K)`,
      'S().kafka.group',
    ],
    ['SimpleNamespace', `from types import SimpleNamespace\nconfig = SimpleNamespace(group="billing")`, 'config.group'],
    ['starlette', `from starlette.config import Config\nconfig = Config(".env")`, 'config("GROUP", default="billing")'],
    ['dotenv_values', `from dotenv import dotenv_values\nconfig = dotenv_values()`, 'config.get("GROUP", "billing")'],
    ['attrs', `import attr\n@attr.s\nclass Options:\n    group = attr.ib(default="billing")`, 'Options().group'],
    ['a file read whole', `with open("app.json") as file:\n    config = json.loads(file.read())`, 'config["group"]'],
    [
      'a path',
      `from pathlib import Path\nconfig = json.loads((Path(__file__).parent / "app.json").read_text())`,
      'config["group"]',
    ],
    ['an enum', `from enum import Enum\nclass Groups(str, Enum):\n    BILLING = "billing"`, 'Groups.BILLING.value'],
    [
      'a comprehension',
      `RAW = {"kafka_group": "billing"}\nconfig = {k.replace("kafka_", ""): v for k, v in RAW.items() if v}`,
      'config["group"]',
    ],
    [
      'a stripped prefix',
      `RAW = {"kafka_group": "billing", "port": 1}\nconfig = {k.removeprefix("kafka_"): v for k, v in RAW.items() if k.startswith("kafka_")}`,
      'config["group"]',
    ],
  ])('is read through %s', async (_, top, group) => {
    const { consumers } = await check({
      'main.py': loop(top, 'print(event)', group),
      'app.json': '{ "group": "billing" }',
    });
    expect(consumers.map((consumer) => consumer.groupId)).toEqual(['billing']);
  });
});

it('finds the repeat of a whole record in a collection that the environment names', async () => {
  const top = 'import pymongo\norders = pymongo.MongoClient()[os.environ["DB"]][os.environ["ORDERS"]]';
  await about('missing-idempotency').expectMarked({
    'main.py': loop(top, 'orders.insert_one(event)  #! missing-idempotency'),
  });
});
