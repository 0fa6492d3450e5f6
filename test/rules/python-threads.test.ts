import { describe, test } from 'vitest';
import { about, type Files } from '../support/check';
import { aiokafka, dedent, kafkaPython } from '../support/python';

const POOL = `import threading
from concurrent.futures import ThreadPoolExecutor, as_completed
pool = ThreadPoolExecutor(4)`;
const MANUAL = 'enable_auto_commit=False,';
const withPool = (more: string) => ({ settings: MANUAL, top: `${POOL}\n${more}` });

function cases(rules: string[], all: Record<string, Files>) {
  describe(rules.join(', '), () =>
    test.each(Object.entries(all))('%s', (_, files) => about(...rules).expectMarked(files)),
  );
}

const script = (text: string) => ({ 'worker.py': `from kafka import KafkaConsumer\n${POOL}\n${dedent(text)}` });
const MADE = 'KafkaConsumer("orders", group_id="g")';

cases(['consumer-thread-safety'], {
  'a commit from a worker': kafkaPython(
    'pool.submit(work)',
    withPool('def work():\n    consumer.commit()  #! consumer-thread-safety'),
  ),
  'under a lock': kafkaPython('pool.submit(work)', withPool('def work():\n    with lock:\n        consumer.commit()')),
  'from a worker that is waited for': kafkaPython(
    'pool.submit(work).result()',
    withPool('def work():\n    consumer.commit()'),
  ),
  'aiokafka, from a thread': aiokafka(
    'pool.submit(work, consumer)',
    withPool('def work(consumer):\n    asyncio.run(consumer.commit())  #! consumer-thread-safety'),
  ),
  'aiokafka, handed back to its loop': aiokafka(
    'pool.submit(work, consumer)',
    withPool('def work(consumer):\n    asyncio.run_coroutine_threadsafe(consumer.commit(), loop)'),
  ),
  'aiokafka, from a task': aiokafka(
    'asyncio.create_task(work(consumer))',
    withPool('async def work(consumer):\n    await consumer.commit()'),
  ),
  'one consumer for all threads': script(`
    consumer = ${MADE}
    def read():
        for message in consumer:
            print(message)
    for _ in range(4):
        threading.Thread(target=read).start()  #! consumer-thread-safety`),
  'one in each thread': script(`
    def read():
        for message in ${MADE}:
            print(message)
    for _ in range(4):
        threading.Thread(target=read).start()`),
  'one made for each thread': script(`
    def read(consumer):
        for message in consumer:
            print(message)
    for _ in range(4):
        threading.Thread(target=read, args=(${MADE},)).start()`),
});

const posts = (options: string, mark = '') => withPool(`def work(m):\n    requests.post("http://a"${options})${mark}`);
const JOIN = 'thread = threading.Thread(target=work, args=(message,))\nthread.start()\nthread.join()';
const SLOW = 'from asgiref.sync import sync_to_async\nfrom fastapi.concurrency import run_in_threadpool';
const STUB = { top: 'from protos import ledger_pb2_grpc\nstub = ledger_pb2_grpc.LedgerStub(channel)' };

cases(['blocking-call', 'poll-budget'], {
  'a join of bounded work': kafkaPython(JOIN, posts(', timeout=0.1')),
  'a join of unbounded work': kafkaPython(`${JOIN}  #! blocking-call`, posts('')),
  'as_completed blames the work, not the result': kafkaPython(
    'for done in as_completed([pool.submit(work, message)]):\n    done.result()',
    posts('', '  #! blocking-call'),
  ),
  'work moved off the event loop': aiokafka(
    'await marked(message)\nawait sync_to_async(slow)(message)\nawait run_in_threadpool(slow, message)',
    { top: `${SLOW}\ndef slow(m):\n    time.sleep(15)\n@sync_to_async\ndef marked(m):\n    time.sleep(15)` },
  ),
  'a decorator that limits the call': kafkaPython('call()', {
    top: 'import timeout_decorator\n@timeout_decorator.timeout(5)\ndef call():\n    requests.get("http://a")',
  }),
  'gRPC with no deadline': kafkaPython('stub.Post(message.value)  #! blocking-call', STUB),
  'gRPC with one': kafkaPython('stub.Post(message.value, timeout=0.1)', STUB),
});

cases(['unbounded-buffer', 'commit-before-processing'], {
  'a task group waits for its tasks': aiokafka(
    'async with asyncio.TaskGroup() as group:\n    group.create_task(work(message))\nawait consumer.commit()',
    { settings: MANUAL, top: 'async def work(message):\n    await ledger.post(message)' },
  ),
});

const forwards = (send: string) =>
  aiokafka(
    `try:\n    await ledger.post(message)\nexcept Exception:\n    ${send.replaceAll('@', '("orders.dlq", message.value)').replaceAll('\n', '\n    ')}\nawait consumer.commit()`,
    { settings: MANUAL, top: 'producer = AIOKafkaProducer()' },
  );

cases(['unchecked-forward', 'commit-before-processing', 'unbounded-buffer'], {
  'only queued': forwards('await producer.send@  #! unchecked-forward'),
  send_and_wait: forwards('await producer.send_and_wait@'),
  'its delivery awaited': forwards('delivery = await producer.send@\nawait delivery'),
  flushed: forwards('await producer.send@\nawait producer.flush()'),
  'a producer that is stopped': forwards('async with AIOKafkaProducer() as own:\n    await own.send@'),
});
