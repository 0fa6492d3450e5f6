import type { Files } from './check';

/** Small Python projects around a snippet. */

/** Takes off the margin of a template's lines. */
export function dedent(text: string) {
  const lines = text.replace(/^\n|\s+$/g, '').split('\n');
  const margin = Math.min(...lines.filter((line) => line.trim()).map((line) => line.search(/\S/)));
  return `${lines.map((line) => line.slice(margin)).join('\n')}\n`;
}

const indented = (text: string, levels: number) => dedent(text).replace(/^(?=.)/gm, '    '.repeat(levels));

export const pythonFiles = (files: Files): Files =>
  Object.fromEntries(Object.entries(files).map(([path, text]) => [path, dedent(text)]));

const IMPORTS = 'import asyncio, json, logging, os, time\nimport requests\n';

export interface Around {
  /** More settings, as the client spells them. */
  settings?: string;
  top?: string;
  /** A mark for the line that polls. */
  mark?: string;
}

const head = (client: string, top = '') => `${IMPORTS}from ${client}\n${top && dedent(top)}\n`;
const marked = (mark?: string) => (mark ? `  #! ${mark}` : '');

/** Each is a consumer of the group `g` that has this body for each `message`. */
export const kafkaPython = (body: string, { settings = '', top, mark }: Around = {}): Files => ({
  'worker.py': `${head('kafka import KafkaConsumer, KafkaProducer, OffsetAndMetadata, TopicPartition', top)}consumer = KafkaConsumer(
    "orders",
    group_id="g",
    ${settings}
)
for message in consumer:${marked(mark)}
${indented(body, 1)}`,
});

export const aiokafka = (body: string, { settings = '', top, mark }: Around = {}): Files => ({
  'worker.py': `${head('aiokafka import AIOKafkaConsumer, AIOKafkaProducer, TopicPartition', top)}async def main():
    consumer = AIOKafkaConsumer(
        "orders",
        group_id="g",
        ${settings}
    )
    await consumer.start()
    async for message in consumer:${marked(mark)}
${indented(body, 2)}`,
});

export const confluent = (body: string, { settings = '', top, mark }: Around = {}): Files => ({
  'worker.py': `${head('confluent_kafka import Consumer, Producer, TopicPartition', top)}consumer = Consumer({
    "group.id": "g",
    ${settings}
})
consumer.subscribe(["orders"])
while True:
    message = consumer.poll(1.0)${marked(mark)}
    if message is None:
        continue
    if message.error():
        continue
${indented(body, 1)}`,
});
