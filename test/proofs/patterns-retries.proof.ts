import { expect } from 'vitest';
import { listenerProject, projects } from '../patterns/projects';
import { refactored } from '../patterns/refactor';
import { fail, type Play, scenario, type StartOptions } from './harness';

const SUBJECT = 'pattern: retry tiers';
const DELAYS_MS = [1000, 3000, 9000];
const JVM = { settings: { 'max.poll.interval.ms': 7000 } };

const play =
  (options: StartOptions, topics: string[] = []): Play =>
  async (stage) => {
    const tries: number[] = [];
    stage.onCall = ({ value, attempt }) => {
      if (value === 'bad') tries.push(Date.now());
      if (value === 'bad' || (value === 'flaky' && attempt === 1)) fail();
    };
    for (const topic of topics) await stage.topic(topic);
    await stage.produce(['bad', 'flaky', 'good']);
    const consumer = await stage.start(options);
    await stage.untilCalled('bad', 3);
    await stage.produce(['later']);
    await stage.untilHandled('later');
    expect(stage.attempts('bad'), 'still waiting').toBe(3);
    await stage.until('there is a dead letter', async () => (await stage.read('orders-dlt')).length > 0);

    expect(await stage.read('orders-dlt')).toMatchObject([{ value: 'bad' }]);
    expect(stage.handled.toSorted()).toEqual(['flaky', 'good', 'later']);
    expect(tries).toHaveLength(4);
    for (const [i, delay] of DELAYS_MS.entries()) expect(tries[i + 1] - tries[i]).toBeGreaterThanOrEqual(delay);
    // The harness does not see the `pause` that KafkaJS gives to a handler.
    if (stage.project.client !== 'kafkajs') expect(consumer.seen('pause')).not.toEqual([]);
    expect(consumer.wasEvicted).toBe(false);
    return 'tried again after 1, 3 and 9 s, then dead-lettered; later records went by, and a wait beyond the deadline evicted nobody';
  };

const TIERS = ['orders-retry-1', 'orders-retry-2', 'orders-retry-3', 'orders-dlt'];
const listener = listenerProject();

scenario(SUBJECT, 'kafka-clients', projects.retries, play(JVM, TIERS));
scenario(SUBJECT, 'KafkaJS', projects.retriesOnKafkaJs, play({ settings: { sessionTimeout: 7000 } }, TIERS));
scenario(SUBJECT, 'Boot 3', projects.retriesOnBoot3, play(JVM));
scenario(SUBJECT, 'Boot 4', projects.retriesOnBoot4, play(JVM));
scenario(
  SUBJECT,
  'a refactored listener',
  { ...listener, files: await refactored(listener.files, 'retry') },
  play(JVM),
);
