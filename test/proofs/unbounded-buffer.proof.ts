import { expect } from 'vitest';
import { gate, type Instance, projectOf, prove, records, scenario, sleep, type Stage } from './harness';
import { applied } from '../fixes/apply';
import { checkAll } from '../support/check';

const TOTAL = 400;
const BATCH = 10;
/** The bound, a batch, and the records that workers hold. */
const BOUNDED = 100 + BATCH + 5;

/** The most records that a Java instance ever held, polled and not yet handled. */
function peakOfPolled({ events }: Instance) {
  let held = 0;
  return Math.max(
    0,
    ...events.map(({ kind, count }) => (held += kind === 'poll' ? count : -Number(kind === 'handled'))),
  );
}

const peakOfLogged = ({ log }: Instance) =>
  Math.max(0, ...[...log.matchAll(/backlog: (\d+)/g)].map(([, size]) => Number(size)));

function slowWorker(peakOf: (app: Instance) => number) {
  async function stall(stage: Stage, until: number) {
    const { opened, open } = gate();
    await stage.produce(records(TOTAL));
    stage.onCall = () => opened;
    const app = await stage.start({ settings: { 'max.poll.records': BATCH } });
    await stage.until(`it holds ${until} records`, () => peakOf(app) >= until);
    return { app, open };
  }
  return {
    async faulty(stage: Stage) {
      await stall(stage, TOTAL - 1);
      expect(stage.handled).toEqual([]);
      return `read the whole backlog of ${TOTAL} into memory while none was handled`;
    },
    async mended(stage: Stage) {
      const { app, open } = await stall(stage, 100);
      // It would read the rest in this time, if it could.
      await sleep(1500);
      open();
      await stage.untilHandled(...records(TOTAL));
      expect(peakOf(app)).toBeLessThanOrEqual(BOUNDED);
      return `held at most ${peakOf(app)} of ${TOTAL} records, and handled them all`;
    },
  };
}

prove('unbounded-buffer', 'spring', slowWorker(peakOfPolled));
prove('unbounded-buffer', 'kafkajs', slowWorker(peakOfLogged));

const pooled = projectOf(`\`\`\`java
ExecutorService pool = Executors.newFixedThreadPool(4);
KafkaConsumer<String, String> consumer = new KafkaConsumer<>(props);
consumer.subscribe(List.of("orders"));
while (true) {
  for (ConsumerRecord<String, String> record : consumer.poll(Duration.ofMillis(100))) pool.submit(() -> handle(record));
}
\`\`\``);
const [bound] = (await checkAll(pooled.files)).findings.find(({ rule }) => rule === 'unbounded-buffer').fixes();
const { faulty, mended } = slowWorker(peakOfPolled);

scenario('unbounded-buffer', 'a fixed pool', pooled, faulty);
scenario(
  'unbounded-buffer',
  'a fixed pool, after its quick fix',
  { ...pooled, files: applied(pooled.files, bound) },
  mended,
);
