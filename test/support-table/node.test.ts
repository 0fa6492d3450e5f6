import { nestService, POST, sleepFor, WITH_CONTEXT } from '../support/nest';
import { BY_HAND, confluentJs, inBatches, onData, rdKafka, SEND } from '../support/node-librdkafka';
import type { Files } from '../support/check';
import { RUNS_ON } from '../support/reasons';
import { supports } from './row';

const language = 'TypeScript, JavaScript';
const OTHERS = {
  ...RUNS_ON,
  'ack-mode-mismatch': 'it has no listener container.',
  'consumer-thread-safety': 'its code runs on one thread.',
};
const STRIPE = "import Stripe from 'stripe';\nconst stripe = new Stripe('key');";
const QUEUE = "import PQueue from 'p-queue';\nconst queue = new PQueue();";

/** What is the same fault in any handler. `work` is awaited, and `project` takes a body and what stands above it. */
const common = (project: (body: string, top?: string) => Files, work: string, value: string) => ({
  ...OTHERS,
  'poll-budget': project(sleepFor(700_000)),
  'blocking-call': project("await axios.get('http://ledger');", "import axios from 'axios';"),
  'missing-idempotency': project(`await stripe.charges.create({ amount: ${value} });`, STRIPE),
  'auto-commit-loss': project(work.replace('await ', '')),
  'swallowed-failure': project(`try { ${work} } catch (error) { console.error(error); }`),
  'poison-pill': project(`console.log(JSON.parse(${value}));`),
  'unbounded-retry': project(`while (true) { try { ${work} break; } catch { ${sleepFor(10)} } }`),
  'unbounded-buffer': project(`queue.add(async () => { ${work} });`, QUEUE),
});

/** The faults of a handler that commits by itself. `commit` is given what to add to the offset. */
const byHand = (project: (body: string) => Files, work: string, commit: (plus: number) => string) => ({
  'commit-before-processing': project(`${commit(1)}\n${work}`),
  'out-of-order-commit': project(`void (async () => { ${work}\n${commit(1)} })();`),
  'commit-off-by-one': project(`${work}\n${commit(0)}`),
  'never-committed': project(work),
});

const offsets = (message: string, plus: number) =>
  `[{ topic: 'orders', partition: 0, offset: String(Number(${message}.offset) + ${plus}) }]`;
const twice = (files: Files, other: Files): Files => ({ ...files, 'src/mail.ts': other['src/consumer.ts'] });

const nest = (body: string, options?: string) => nestService(body, { params: WITH_CONTEXT, options });
const nestByHand = (body: string) => nest(body, 'run: { autoCommit: false }');
const nestCommit = (plus: number) =>
  `await context.getConsumer().commitOffsets(${offsets('context.getMessage()', plus)});`;

supports(
  { title: 'NestJS', language, client: 'nestjs' },
  {
    ...common((body, top) => nestService(body, { top }), POST, 'order'),
    ...byHand(nestByHand, POST, nestCommit),
    'unchecked-async-commit': nestByHand(POST + nestCommit(1).replace('await ', '')),
    'unchecked-forward': nestService(`try { ${POST} } catch { this.client.emit('orders.dlq', order); }`, {
      inject: 'private client: ClientKafka',
    }),
    'pause-without-resume': nest("if (busy()) context.getConsumer().pause([{ topic: 'orders' }]);"),
    'group-conflict': { ...nestService('', {}, 'a'), ...nestService('', { head: "@EventPattern('mail')" }, 'b') },
    'invalid-config': nest('', 'consumer: { heartbeatInterval: 30000 }'),
    'ignored-config': nest('', 'consumer: { autoCommit: false }'),
    'heartbeat-ratio': nest('', 'consumer: { heartbeatInterval: 20000 }'),
    'inflated-poll-interval': 'KafkaJS has no poll interval.',
    'eager-rebalance': 'KafkaJS has no cooperative assignor.',
  },
);

const confluentByHand = (body: string) => confluentJs(body, { block: 'autoCommit: false' });
const confluentCommit = (plus: number) => `await consumer.commitOffsets(${offsets('message', plus)});`;

supports(
  {
    title: 'Confluent JavaScript, KafkaJS-style',
    language,
    client: 'librdkafka',
    proved: 'Proved only through librdkafka.',
  },
  {
    ...common((body, top) => confluentJs(body, { top }), SEND, 'message.value'),
    ...byHand(confluentByHand, SEND, confluentCommit),
    'unchecked-async-commit': confluentByHand(SEND + confluentCommit(1).replace('await ', '')),
    'unchecked-forward': confluentJs(
      `try { ${SEND} } catch { kafka.producer().send({ topic: 'orders.dlq', messages: [message] }); }`,
    ),
    'pause-without-resume': confluentJs('if (busy()) pause();'),
    'group-conflict': twice(confluentJs(SEND), confluentJs('await mail(message);')),
    'invalid-config': confluentJs('', { run: 'autoCommit: true,' }),
    'ignored-config': confluentJs('', { outer: "'max.poll.records': 10" }),
    'heartbeat-ratio': confluentJs('', { block: 'heartbeatInterval: 20000' }),
    'inflated-poll-interval': confluentJs(
      `for (const each of batch.messages) {\n// pollwise: p99=20s\nawait handle(each);\n}`,
      { each: 'eachBatch', block: 'rebalanceTimeout: 3600000' },
    ),
    'eager-rebalance': confluentJs('', { outer: "'partition.assignment.strategy': 'range'" }),
  },
);

const rdCommit = (plus: number) =>
  `consumer.commitSync({ topic: 'orders', partition: 0, offset: message.offset + ${plus} });`;
const rdWith = (settings: string, body = '') => rdKafka(inBatches(body), { settings });

supports(
  { title: 'node-rdkafka', language, client: 'librdkafka', proved: 'Confluent’s callback API is read alike.' },
  {
    ...common((body, top) => rdKafka(inBatches(body), { top }), SEND, 'message.value'),
    ...byHand((body) => rdKafka(inBatches(body), BY_HAND), SEND, rdCommit),
    'unchecked-async-commit': rdKafka(inBatches(`${SEND} consumer.commitMessage(message);`), BY_HAND),
    'unchecked-forward': rdKafka(
      inBatches(`try { ${SEND} } catch { producer.produce('orders.dlq', null, message.value); }`),
      { top: 'const producer = new Kafka.Producer({});' },
    ),
    'pause-without-resume': rdKafka(onData('if (busy()) consumer.pause(consumer.assignments());')),
    'group-conflict': twice(
      rdKafka(`${onData(SEND)}\nexport {consumer};`),
      rdKafka(`${onData('mail(message);')}\nexport {consumer};`),
    ),
    'invalid-config': rdWith("'max.poll.records': 10"),
    'consume-loop': 'a rebalance ends neither its flow of messages nor your own loop.',
    'ignored-config': 'librdkafka refuses what it does not know.',
    'heartbeat-ratio': rdWith("'heartbeat.interval.ms': 20000"),
    'inflated-poll-interval': rdWith("'max.poll.interval.ms': 3600000", '// pollwise: p99=10s\nawait handle(message);'),
    'eager-rebalance': rdWith("'partition.assignment.strategy': 'range'"),
  },
);
