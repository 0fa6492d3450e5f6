import { execFileSync } from 'node:child_process';
import { afterAll, describe, expect, test } from 'vitest';
import { checkAll, type Files } from '../support/check';
import { aiokafka, confluent, kafkaPython } from '../support/python';
import { applied, diff } from './apply';

const POST = 'requests.post("http://ledger", message.value, timeout=0.1)';
const POOL = `from concurrent.futures import ThreadPoolExecutor\npool = ThreadPoolExecutor(4)\ndef handle(message):\n    ${POST}`;
const PAUSE = 'if is_busy():\n    consumer.pause(consumer.assignment())';
const DB = 'import psycopg2, stripe\ncursor = psycopg2.connect("").cursor()';
const [MANUAL, DOTTED_MANUAL] = [
  { settings: 'enable_auto_commit=False,' },
  { settings: '"enable.auto.commit": False,' },
];

const CASES: [rule: string, what: string, Files][] = [
  ['poll-budget', 'keywords', kafkaPython('time.sleep(0.7)', { settings: 'client_id="a",  # ours' })],
  [
    'poll-budget',
    'the environment',
    {
      '.env': 'N=400\n',
      ...kafkaPython('# pollwise: p99=2s\npost(message)', { settings: 'max_poll_records=int(os.getenv("N", "9")),' }),
    },
  ],
  ['poll-budget', 'a dict', confluent('# pollwise: p99=400s\npost(message)')],
  ['poll-budget', 'a blocked loop', aiokafka('time.sleep(11)\nawait consumer.commit()', MANUAL)],
  ['blocking-call', 'requests', kafkaPython('requests.get(\n    "http://a",\n    headers={},  # none\n)')],
  ['blocking-call', 'a lifted limit', confluent('requests.get("http://a", timeout=None)')],
  ['blocking-call', 'SMTP', confluent('smtplib.SMTP("mail").sendmail("a", "b", "c")', { top: 'import smtplib' })],
  [
    'blocking-call',
    'aiohttp',
    aiokafka('async with ClientSession() as s:\n    await s.get("http://a")', {
      top: 'from aiohttp import ClientSession',
    }),
  ],
  [
    'missing-idempotency',
    'SQL',
    kafkaPython(
      'order = json.loads(message.value)\ncursor.execute("INSERT INTO t (order_id) VALUES (%s)", (order["id"],))',
      { top: DB },
    ),
  ],
  [
    'missing-idempotency',
    'Stripe',
    kafkaPython(
      'order = json.loads(message.value)\nstripe.Charge.create(amount=order["total"], description=order["id"])',
      { top: DB },
    ),
  ],
  ['auto-commit-loss', 'librdkafka', confluent(POST)],
  ['auto-commit-loss', 'a commit beside the timer', confluent(`${POST}\nconsumer.commit(message, asynchronous=False)`)],
  ['auto-commit-loss', 'aiokafka', aiokafka(POST)],
  ['auto-commit-loss', 'a pool', kafkaPython('pool.submit(handle, message)', { top: POOL })],
  [
    'auto-commit-loss',
    'a task',
    aiokafka('asyncio.create_task(handle(message))', {
      top: 'async def handle(message):\n    await ledger.post(message)',
    }),
  ],
  ['commit-before-processing', 'first', kafkaPython(`consumer.commit()\n${POST}`, MANUAL)],
  [
    'commit-off-by-one',
    'librdkafka',
    confluent(
      `${POST}\nconsumer.commit(offsets=[TopicPartition("orders", 0, message.offset())], asynchronous=False)`,
      DOTTED_MANUAL,
    ),
  ],
  ['never-committed', 'kafka-python', kafkaPython(`if message.value:\n    ${POST}`, MANUAL)],
  ['never-committed', 'librdkafka', confluent(POST, DOTTED_MANUAL)],
  ['unchecked-async-commit', 'librdkafka', confluent(`${POST}\nconsumer.commit()`, DOTTED_MANUAL)],
  ['unchecked-async-commit', 'kafka-python', kafkaPython(`${POST}\nconsumer.commit_async()`, MANUAL)],
  [
    'unchecked-forward',
    'kafka-python',
    kafkaPython(
      `try:\n    ${POST}\nexcept Exception:\n    producer.send("orders.dlq", message.value)\nconsumer.commit()`,
      { ...MANUAL, top: 'producer = KafkaProducer()' },
    ),
  ],
  [
    'unchecked-forward',
    'aiokafka',
    aiokafka(
      'try:\n    await ledger.post(message)\nexcept Exception:\n    await producer.send("orders.dlq", message.value)\nawait consumer.commit()',
      { ...MANUAL, top: 'producer = AIOKafkaProducer()' },
    ),
  ],
  ['poison-pill', 'an assignment', confluent('order = json.loads(message.value().decode("utf-8"))\nprint(order)')],
  [
    'poison-pill',
    'an argument',
    aiokafka('print(json.loads(message.value))  # 订单', { top: 'log = logging.getLogger(__name__)' }),
  ],
  [
    'poison-pill',
    'a deserializer',
    kafkaPython('print(message.key, message.value["id"])', {
      settings: 'value_deserializer=lambda raw: json.loads(raw.decode("utf-8")),',
    }),
  ],
  [
    'poison-pill',
    'a deserializer whose record is passed on whole',
    kafkaPython('print(message)', { settings: 'value_deserializer=lambda raw: json.loads(raw),' }),
  ],
  ['swallowed-failure', 'a catch', kafkaPython(`try:\n    ${POST}\nexcept Exception as e:\n    print(e)`)],
  [
    'unbounded-retry',
    'a loop',
    kafkaPython(`while True:\n    try:\n        ${POST}\n        break\n    except Exception:\n        pass`),
  ],
  ['unbounded-buffer', 'a queue', kafkaPython('jobs.put(message)', { top: 'import queue\njobs = queue.Queue()' })],
  ['unbounded-buffer', "asyncio's queue", aiokafka('await jobs.put(message)', { top: 'jobs = asyncio.Queue()' })],
  [
    'unbounded-buffer',
    'a queue that would raise',
    aiokafka('jobs.put_nowait(message)', { top: 'jobs = asyncio.Queue()' }),
  ],
  [
    'pause-without-resume',
    'a test before the poll',
    {
      'worker.py': confluent('pass')['worker.py'].replace(
        'while True:\n',
        `while True:\n    ${PAUSE.replace('\n', '\n    ')}\n`,
      ),
    },
  ],
  ['pause-without-resume', 'a test that needs a record', confluent(PAUSE)],
  ['invalid-config', 'a key', confluent('pass', { settings: '"fetch.max.wait.ms": 100,' })],
  ['invalid-config', "Java's key", confluent('pass', { settings: '"key.deserializer": "String",' })],
  ['invalid-config', 'a value', confluent('pass', { settings: '"auto.offset.reset": "earlist",' })],
  ['invalid-config', 'a short interval', confluent('pass', { settings: '"max.poll.interval.ms": 10_000,' })],
  ['invalid-config', 'a keyword', kafkaPython('pass', { settings: 'max_poll_interval=600_000,' })],
  ['ignored-config', 'text', kafkaPython('consumer.commit()', { settings: 'enable_auto_commit="false",' })],
  ['heartbeat-ratio', 'aiokafka', aiokafka('pass', { settings: 'heartbeat_interval_ms=9000,' })],
  ['eager-rebalance', 'librdkafka', confluent('pass', { settings: '"partition.assignment.strategy": "range",' })],
];

const STYLES = {
  'as written': (text: string) => text,
  'with CRLF and tabs': (text: string) => text.replaceAll('    ', '\t').replaceAll('\n', '\r\n'),
};

const written: string[] = [];
const warningsIn = (findings) => findings.filter(({ severity }) => severity !== 'information').map(({ rule }) => rule);

describe.each(Object.entries(STYLES))('%s', (style, restyle) => {
  test.each(CASES)('%s: %s', async (rule, _, project) => {
    const files = Object.fromEntries(Object.entries(project).map(([path, text]) => [path, restyle(text)]));
    const { findings } = await checkAll(files);
    const shown = [];
    const fault = findings.find((finding) => finding.rule === rule);
    // A resume that has no time limit is still advised on.
    const isLeft = (finding) =>
      finding.rule === rule && (rule !== 'pause-without-resume' || finding.severity === fault.severity);
    for (const fix of fault.fixes()) {
      const fixed = applied(files, fix);
      const left = (await checkAll(fixed)).findings;
      expect(
        left.filter((finding) => isLeft(finding) && !fix.title.startsWith('Declare')),
        fix.title,
      ).toEqual([]);
      expect(warningsIn(findings), fix.title).toEqual(expect.arrayContaining(warningsIn(left)));
      expect(restyle(fixed['worker.py'].replaceAll('\r\n', '\n'))).toBe(fixed['worker.py']);
      written.push(fixed['worker.py']);
      if (!fix.title.startsWith('Ignore')) shown.push(`${fix.title}\n${diff(files, fixed)}`);
    }
    if (style === 'as written') expect(shown.join('\n\n')).toMatchSnapshot();
  });
});

afterAll(() => {
  const script = 'import json, sys\nfor text in json.load(sys.stdin): compile(text, "worker.py", "exec")';
  execFileSync(process.platform === 'win32' ? 'python' : 'python3', ['-c', script], { input: JSON.stringify(written) });
});

async function firstFixed(files: Files, rule: string) {
  const { findings } = await checkAll(files);
  return Object.values(applied(files, findings.find((each) => each.rule === rule).fixes()[0])).join('\n');
}

test.each(['\n', '\r\n'])('a commit that ends its loop moves out of it, with line ends %j', async (lineEnd) => {
  const source = (commit: string) =>
    [
      'import requests',
      'from kafka import KafkaConsumer',
      'consumer = KafkaConsumer("orders", group_id="g", enable_auto_commit=False)',
      'while True:',
      '    for message in consumer.poll(1000).values():',
      `        ${POST}`,
      commit,
      '',
    ].join(lineEnd);
  const fixed = await firstFixed({ 'main.py': source('        consumer.commit()') }, 'commit-before-processing');
  expect(fixed).toBe(source('    consumer.commit()'));
});

test('a new key is quoted as its neighbours are, whatever the rest of the file does', async () => {
  const source = `from confluent_kafka import Consumer
consumer = Consumer({'group.id': 'g', 'session.timeout.ms': 6000})
consumer.subscribe(["a", "b", "c", "d", "e"])
while True:
    print(consumer.poll(1))
`;
  expect(await firstFixed({ 'main.py': source }, 'heartbeat-ratio')).toContain("6000, 'heartbeat.interval.ms': 2000}");
});
