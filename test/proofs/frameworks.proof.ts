import { describe, expect, inject } from 'vitest';
import { DEFAULT_BOOT, DEFAULT_KAFKA } from '../examples';
import { BINDER, BOUND, COMMON, KAFKA } from '../support/frameworks';
import { fail, never, type Project, records, scenario, sleep, type Stage } from './harness';

/** What Pollwise takes Spring Cloud Stream and SmallRye to do. */

const projectOf = (framework: Project['framework'], code: string, settings: string[]): Project => ({
  ...(framework === 'smallrye'
    ? { client: 'java', version: DEFAULT_KAFKA }
    : { client: 'spring', version: DEFAULT_BOOT }),
  framework,
  files: {
    'src/main/java/app/Billing.java': `package app;\n${code}`,
    'src/main/resources/application.properties': settings.join('\n'),
  },
});

const failAt = (stage: Stage, bad: string) => (stage.onCall = ({ value }) => value === bad && fail());

describe.concurrent('Spring Cloud Stream', () => {
  const CODE = `@org.springframework.boot.autoconfigure.SpringBootApplication
public class Billing {
  @org.springframework.context.annotation.Bean
  java.util.function.Consumer<String> bill() { return proof.Collaborators::handle; }

  public static void main(String[] args) { org.springframework.boot.SpringApplication.run(Billing.class); }
}`;
  const play = (title: string, settings: string[], run: (stage: Stage) => Promise<string>) =>
    scenario(
      'spring-cloud-stream',
      title,
      projectOf('cloud-stream', CODE, [BOUND, `${BINDER}.brokers=${inject('broker')}`, ...settings]),
      run,
    );

  play(
    'precedence, and a failure',
    [
      ...['max.poll.records', 'fetch.min.bytes', 'max.poll.interval.ms'].map(
        (key) => `spring.kafka.consumer.properties.${key}=1`,
      ),
      ...['max.poll.records=2', 'fetch.min.bytes=2', 'max.poll.interval.ms=200000'].map(
        (each) => `${BINDER}.configuration.${each}`,
      ),
      ...['max.poll.records=3', 'fetch.min.bytes=3', 'enable.auto.commit=true'].map(
        (each) => `${BINDER}.consumer-properties.${each}`,
      ),
      `${KAFKA}.consumer.configuration.max.poll.records=4`,
      `${KAFKA}.configuration.fetch.min.bytes=5`,
      `${COMMON}.consumer.configuration.fetch.min.bytes=6`,
      `${KAFKA}.consumer.max-attempts=1`,
      `${COMMON}.consumer.enable-dlq=true`,
    ],
    async (stage) => {
      await stage.produce(records(3));
      failAt(stage, 'r1');
      const app = await stage.start();
      await stage.untilCommitted(3);
      expect(app.seen('config').at(-1).values).toMatchObject({
        'max.poll.records': 4,
        'fetch.min.bytes': 3,
        'max.poll.interval.ms': 200_000,
        'enable.auto.commit': false,
      });
      expect([stage.attempts('r1'), stage.handled]).toEqual([3, ['r0', 'r2']]);
      return 'the binding won over the binder and Boot, misplaced keys did nothing, and a record was skipped after 3 attempts';
    },
  );

  play(
    'retries add up',
    [
      ...['max-attempts=6', 'back-off-initial-interval=1000', 'back-off-max-interval=1000'].map(
        (each) => `${COMMON}.consumer.${each}`,
      ),
      ...['configuration.max.poll.interval.ms=3000', 'enable-dlq=true', 'dlq-name=orders-dead'].map(
        (each) => `${KAFKA}.consumer.${each}`,
      ),
    ],
    async (stage) => {
      await stage.produce(records(1));
      failAt(stage, 'r0');
      const app = await stage.start();
      await stage.untilCalled('r0', 7);
      expect(app.wasEvicted).toBe(true);
      expect((await stage.read('orders-dead')).length).toBeGreaterThan(0);
      return 'five delays of 1 s evicted it under an interval of 3 s; the record was dead-lettered, and came again';
    },
  );

  const REACTIVE = CODE.replace('<String>', '<reactor.core.publisher.Flux<String>>').replace(
    'proof.Collaborators::handle',
    'orders -> orders.doOnNext(proof.Collaborators::handle).subscribe()',
  );
  scenario(
    'spring-cloud-stream',
    'a function of a Flux',
    projectOf('cloud-stream', REACTIVE, [BOUND, `${BINDER}.brokers=${inject('broker')}`]),
    async (stage) => {
      await stage.produce(records(2));
      stage.onCall = () => never;
      const app = await stage.start({ settings: { 'max.poll.interval.ms': 3000 } });
      await stage.until('it is evicted', () => app.wasEvicted);
      expect(stage.calls.map(({ value }) => value)).toEqual(['r0']);
      return 'an operator held the poll thread, and it was evicted';
    },
  );
});

describe.concurrent('SmallRye on Weld', () => {
  const CODE = `@jakarta.enterprise.context.ApplicationScoped
public class Billing {
  @org.eclipse.microprofile.reactive.messaging.Incoming("in")
  @io.smallrye.reactive.messaging.annotations.Blocking
  public void bill(String order) { proof.Collaborators.handle(order); }

  public static void main(String[] args) {
    jakarta.enterprise.inject.se.SeContainerInitializer.newInstance().addBeanClasses(Billing.class).initialize();
  }
}`;
  const USUAL = [
    ...['connector=smallrye-kafka', 'topic=orders', 'group.id=billing', `bootstrap.servers=${inject('broker')}`],
    ...['value.deserializer=org.apache.kafka.common.serialization.StringDeserializer', 'tracing-enabled=false'],
    ...['auto.offset.reset=earliest', 'auto.commit.interval.ms=200', 'poll-timeout=100'],
  ];
  const AGE = 'throttled.unprocessed-record-max-age.ms';
  const play = (title: string, settings: string[], run: (stage: Stage) => Promise<string>) =>
    scenario(
      'quarkus',
      title,
      projectOf(
        'smallrye',
        CODE,
        [...USUAL, ...settings].map((each) => `mp.messaging.incoming.in.${each}`),
      ),
      run,
    );

  play('a slow method, then a failure', ['max.poll.interval.ms=3000', 'max-poll-records=7'], async (stage) => {
    await stage.produce(records(4));
    stage.onCall = ({ value }) => (value === 'r0' ? sleep(5000) : value === 'r2' && fail());
    const app = await stage.start();
    await stage.untilCalled('r2');
    expect(app.wasEvicted).toBe(false);
    await app.first('close');
    expect(stage.handled).toEqual(['r0', 'r1']);
    expect((await stage.committed()) ?? 0).toBeLessThan(3);
    expect((await app.config())['max.poll.records']).toBe(500);
    return 'a record of 5 s missed no interval of 3 s; a failure closed the consumer, uncommitted; max-poll-records did nothing';
  });

  play('the age of a record', [`${AGE}=3000`], async (stage) => {
    await stage.produce(records(41));
    stage.onCall = ({ value }) => (value === 'r40' ? never : sleep(150));
    const app = await stage.start();
    await stage.until('the last record begins, or it closes', () => stage.attempts('r40') + app.seen('close').length);
    expect(stage.handled).toEqual(records(40));
    await app.first('close');
    await stage.until('it leaves its group', async () => (await stage.members()).length === 0);
    return 'a poll that took 6 s passed under an age of 3 s; one record that outlasted it closed the consumer';
  });

  play('auto-commit', ['enable.auto.commit=true'], async (stage) => {
    await stage.produce(records(3));
    stage.onCall = () => never;
    await stage.start();
    await stage.untilCommitted(3);
    expect(stage.handled).toEqual([]);
    return 'three records were committed while the first was still in hand';
  });
});
