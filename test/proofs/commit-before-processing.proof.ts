import { expect } from 'vitest';
import { crashPlay, failurePlay, resume } from './commit-plays';
import { fail, never, projectOf, prove, records, scenario, type Stage } from './harness';

const atOnce = () => Promise.resolve();

prove('commit-before-processing', 'java', crashPlay(3, atOnce));

prove('commit-before-processing', 'spring', crashPlay(2, atOnce));

prove('commit-before-processing', 'kafkajs', failurePlay(false));

async function dieOfSecondRecord(stage: Stage) {
  await stage.produce(records(3));
  stage.onCall = ({ value, attempt }) => value === 'r1' && attempt === 1 && fail();
  const app = await stage.start();
  await app.failure();
  await app.kill();
  await resume(stage);
}

prove('commit-before-processing', 'finally', {
  async faulty(stage) {
    await dieOfSecondRecord(stage);
    expect(stage.handled).toEqual(['r0', 'last']);
    return 'the record that failed and the one after it were committed, and never handled';
  },
  async mended(stage) {
    await dieOfSecondRecord(stage);
    expect(stage.handled).toEqual(['r0', ...records(3), 'last']);
    return 'the next instance handled them';
  },
});

const UNDER_MANUAL = `
\`\`\`properties
spring.kafka.listener.ack-mode=manual
\`\`\`

\`\`\`java
@KafkaListener(topics = "orders", groupId = "billing")
void on(String order, Acknowledgment ack) {
  ack.acknowledge();
  handle(order);
}
\`\`\``;

scenario('commit-before-processing', 'under MANUAL', projectOf(UNDER_MANUAL), async (stage) => {
  await stage.produce(records(1));
  stage.onCall = ({ value, attempt }) => value === 'r0' && (attempt === 1 ? fail() : never);
  const app = await stage.start();
  await stage.untilCalled('r0', 2);
  await stage.untilCommitted(1);
  await app.kill();
  await resume(stage);
  expect(stage.handled).toEqual(['last']);
  return 'a record that failed was committed, and a crash during its retry lost it';
});
