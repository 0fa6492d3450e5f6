import { describe, expect, inject } from 'vitest';
import { DEFAULT_BOOT } from '../examples';
import { gate, never, type Project, records, scenario, sleep, type Stage } from './harness';

/** What Pollwise takes Spring Kafka to do with a suspending listener. */

const BLOCKS = 'Collaborators.handle(order)';
const SUSPENDS = 'Collaborators.handleAsync(order).await()';

/** With Spring Kafka 3.3.2. */
const EARLY_BOOT = '3.4.2';

const projectOf = (body: string, version: string): Project => ({
  client: 'spring',
  version,
  framework: 'kotlin',
  files: {
    'src/main/kotlin/app/Billing.kt': `package app

import kotlinx.coroutines.future.await
import proof.Collaborators

@org.springframework.stereotype.Component
class Billing {
  @org.springframework.kafka.annotation.KafkaListener(topics = ["\\\${topic}"], groupId = "billing")
  suspend fun on(order: String) { ${body} }
}`,
    'src/main/java/app/App.java': `package app;

@org.springframework.boot.autoconfigure.SpringBootApplication
public class App {
  public static void main(String[] args) { org.springframework.boot.SpringApplication.run(App.class); }
}`,
    'src/main/resources/application.properties': `topic=orders\nspring.kafka.bootstrap-servers=${inject('broker')}`,
  },
});

const play = (title: string, body: string, version: string, run: (stage: Stage) => Promise<string>) =>
  scenario('kotlin', title, projectOf(body, version), run);

const SHORT_INTERVAL = { settings: { 'max.poll.interval.ms': 3000 } };

describe.concurrent('a suspending listener', () => {
  play('that never suspends', BLOCKS, DEFAULT_BOOT, async (stage) => {
    await stage.produce(records(2));
    stage.onCall = () => never;
    const app = await stage.start(SHORT_INTERVAL);
    await stage.until('it is evicted', () => app.wasEvicted);
    expect(stage.calls.map(({ value }) => value)).toEqual(['r0']);
    return 'it held the poll thread: no second record began, and it was evicted';
  });

  play('that suspends', SUSPENDS, DEFAULT_BOOT, async (stage) => {
    await stage.produce(records(3));
    const first = gate();
    stage.onCall = ({ value }) => (value === 'r0' ? first.opened : sleep(5000));
    const app = await stage.start(SHORT_INTERVAL);
    await stage.untilHandled('r1', 'r2');
    await app.polls(3);
    expect([app.wasEvicted, (await stage.committed()) ?? 0]).toEqual([false, 0]);
    first.open();
    await stage.untilCommitted(3);
    return 'records of 5 s ran side by side and missed no interval of 3 s; the commit waited for the first';
  });

  play('that suspends, in Spring Kafka 3.3.2', SUSPENDS, EARLY_BOOT, async (stage) => {
    await stage.produce(records(3));
    stage.onCall = () => never;
    await stage.start();
    await stage.untilCommitted(3);
    expect(stage.handled).toEqual([]);
    return 'three records were committed while all were still in hand';
  });

  play('that suspends, in 3.3.2 with a manual ack mode', SUSPENDS, EARLY_BOOT, async (stage) => {
    await stage.produce(records(1));
    stage.onCall = () => never;
    const app = await stage.start({ properties: { 'spring.kafka.listener.ack-mode': 'manual' } });
    await stage.untilCalled('r0');
    await app.polls(3);
    expect((await stage.committed()) ?? 0).toBe(0);
    return 'the record in hand was not committed';
  });
});
