import { expect, test } from 'vitest';
import { about, check, consumersOf } from '../support/check';
import { dedent, kafkaPython } from '../support/python';

const IMPORTS = `import asyncio, configparser, contextlib, time
from kafka import KafkaConsumer
from confluent_kafka import Consumer
`;
const script = (text: string) => ({ 'worker.py': IMPORTS + dedent(text) });

test.each(
  Object.entries({
    closing: `
      with contextlib.closing(KafkaConsumer("t", group_id="g")) as consumer:
          for message in consumer:
              time.sleep(1)`,
    next: `
      consumer = KafkaConsumer("t", group_id="g")
      while True:
          message = next(consumer)
          time.sleep(1)`,
    'a subclass': `
      class Orders(KafkaConsumer):
          def __init__(self):
              super().__init__("t", group_id="g")
          def run(self):
              for message in self:
                  time.sleep(1)`,
    'an asynchronous wrapper': `
      class Wrapper:
          def __init__(self):
              self.consumer = Consumer({"group.id": "g"})
          async def call(self, method, *args):
              return await asyncio.get_running_loop().run_in_executor(None, method, *args)
          async def poll(self):
              return await self.call(self.consumer.poll, 1)
      async def main():
          wrapper = Wrapper()
          while True:
              message = await wrapper.poll()
              await asyncio.sleep(400)`,
  }),
)('%s is a consumer whose work counts', async (_, text) => {
  const { consumers, findings } = await check(script(text));
  expect(consumers.map(({ groupId }) => groupId)).toEqual(['g']);
  expect(findings.map(({ rule }) => rule)).toEqual(['poll-budget']);
});

test('one next is not a batch', async () => {
  const files = script('consumer = KafkaConsumer("t", group_id="g")\nmessage = next(consumer)\ntime.sleep(1)');
  expect((await about('poll-budget').check(files)).findings).toEqual([]);
});

test.each([
  'topic = settings.pop("topic")\nconsumer = KafkaConsumer(topic, **settings)',
  'consumer = KafkaConsumer(settings.pop("topic"), **settings)',
])('a key that was popped is not refused: %s', (made) =>
  about('invalid-config').expectMarked(
    script(`settings = {"topic": "t", "group_id": "g"}\n${made}\nfor message in consumer:\n    print(message)`),
  ),
);

const INI =
  '; 配置\n[DEFAULT]\nbatch = 7\n[kafka]\nGroup: billing\nlong = 1\n  0\nref = %(batch)s\n[other]\nbatch = 9\n';

test.each([
  ['group_id=ini["kafka"]["group"], max_poll_records=ini.getint("kafka", "batch")', 'billing 7'],
  ['group_id=ini.get("kafka", "Group"), max_poll_records=ini["other"].getint("batch")', 'billing 9'],
  ['group_id=ini.get("kafka", "none", fallback="g"), max_poll_records=ini.getint("kafka", "long")', 'g null'],
  ['group_id=ini.get("none", "group"), max_poll_records=ini.getint("kafka", "ref")', 'null null'],
])('configparser gives %s', async (settings, expected) => {
  const files = script(
    `ini = configparser.ConfigParser()\nini.read("app.ini")\nfor message in KafkaConsumer("t", ${settings}):\n    print(message)`,
  );
  for (const text of [INI, INI.replaceAll('\n', '\r\n')])
    expect(await consumersOf({ ...files, 'app.ini': text })).toEqual([`kafka-python ${expected} 300000`]);
});

const CREATE = 'Order.objects.create(ref=message.key)';
const REF = 'ref = models.CharField(max_length=9)';

test.each([
  [`${CREATE}  #! missing-idempotency`, REF],
  [`${CREATE}  #! missing-idempotency`, `${REF}\n    id = models.UUIDField(primary_key=True, default=uuid4)`],
  [CREATE, 'ref = models.CharField(unique=True)'],
  [CREATE, 'ref = models.CharField(primary_key=True)'],
  [CREATE, 'ref = models.OneToOneField(Cart)'],
  [CREATE, `${REF}\n    class Meta:\n        constraints = [models.UniqueConstraint(fields=["ref"], name="one")]`],
  [CREATE, `${REF}\n    objects = Upserting()`],
  ['Order.objects.update_or_create(ref=message.key)', REF],
  [`if not Order.objects.filter(ref=message.key).exists():\n    ${CREATE}`, REF],
  [`try:\n    Order.objects.get(ref=message.key)\nexcept Order.DoesNotExist:\n    ${CREATE}`, REF],
])('Django: %s, with %s', (body, model) =>
  about('missing-idempotency').expectMarked({
    ...kafkaPython(body, { top: 'from shop.models import Order' }),
    'shop/models.py': `from django.db import models\nclass Order(models.Model):\n    ${model}\n`,
  }),
);
