import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { checkAll, type Files } from '../support/check';
import { bootConfig, listener, loop, script } from '../support/failures';
import { applied, diff, text } from './apply';
import { compile } from './compile';

const warningsIn = async (files: Files) =>
  (await checkAll(files)).findings.filter(({ severity }) => severity !== 'information');

/** Applies each fix of a rule's one warning; the warning goes, none comes, and the code compiles. */
async function mend(files: Files, rule: string) {
  const before = await warningsIn(files);
  const [finding, ...more] = before.filter((each) => each.rule === rule);
  expect([finding?.rule, ...more]).toEqual([rule]);
  const outcomes = [];
  for (const fix of finding.fixes().slice(0, -1)) {
    const fixed = applied(files, fix);
    const changes = diff(files, fixed);
    const others = before.filter((each) => each !== finding).map((each) => each.rule);
    expect(
      (await warningsIn(fixed)).map((each) => each.rule).filter((each) => !others.includes(each)),
      changes,
    ).toEqual([]);
    expect(await compile(fixed), changes).toEqual([]);
    expect(fix.safety).toBe('manual');
    outcomes.push({ title: fix.title, files: fixed, diff: changes.replace(/^([+-]) +/gm, '$1') });
  }
  return outcomes;
}

const diffs = async (files: Files, rule: string) => (await mend(files, rule)).map((each) => each.diff);

const SAVE = 'jdbc.update("UPDATE t SET a = ?", record.key());';
const QUERY = `await pool.query('DELETE FROM t WHERE id = $1', [message.key]);`;
const JSON_DESERIALIZER = 'org.springframework.kafka.support.serializer.JsonDeserializer';
const AVRO = { deserializer: '"io.confluent.kafka.serializers.KafkaAvroDeserializer"' };
const POLL = 'consumer.poll(Duration.ofSeconds(1))';

const caught = (handler: string, work = SAVE) =>
  `try {\n      ${work}\n    } catch (Exception e) {\n      ${handler}\n    }`;
const scripted = (handler: string, work = QUERY) =>
  script(`try {\n        ${work}\n      } catch (e) {\n        ${handler}\n      }`);
const factory = (before: string, args: string, elements = '') =>
  listener('', {
    elements,
    members: `@Bean ConsumerFactory<?, ?> factory() {
    Map<String, Object> props = new HashMap<>();
    ${before}
    return new DefaultKafkaConsumerFactory<>(${args});
  }`,
  });
const backingOff = (backOff: string, boot?: string) =>
  listener(SAVE, {
    boot,
    members: `@Bean DefaultErrorHandler errors() {\n    var backOff = ${backOff};\n    return new DefaultErrorHandler(backOff);\n  }`,
  });

describe('swallowed-failure', () => {
  test('rethrows in Spring, with a dead letter or without', async () => {
    const outcomes = await mend(listener(caught('log.error("failed", e);')), 'swallowed-failure');
    expect(outcomes.map(({ title }) => title)).toEqual([
      'Rethrow the failure, and send records that keep failing to a dead-letter topic (*-dlt)',
      'Rethrow the failure (on a failure, Spring skips the record after 10 failures)',
    ]);
    expect(outcomes[1].diff).toBe('# Listener.java\n+throw e;');
  });

  test('wraps a checked exception in a helper, in place of its return', async () => {
    const members = `void store(ConsumerRecord<String, String> record) {\n    ${caught('return;', `mapper.readTree(record.value()); ${SAVE}`)}\n  }`;
    expect((await diffs(listener('store(record);', { members }), 'swallowed-failure'))[1]).toBe(
      '# Listener.java\n-return;\n+throw new IllegalStateException(e);',
    );
  });

  test('wraps the error in KafkaJS, which would not retry a TypeError', async () => {
    expect(await diffs(scripted('console.error(e); // for now'), 'swallowed-failure')).toEqual([
      `# consumer.ts\n+throw Object.assign(new Error('Could not handle the message'), { cause: e });`,
    ]);
  });

  test('goes on skipping a bad message, which would stop KafkaJS', async () => {
    const files = scripted('console.error(e);', `JSON.parse(String(message.value)); ${QUERY}`);
    expect(await diffs(files, 'swallowed-failure')).toEqual([
      `# consumer.ts\n+if (!(e instanceof SyntaxError)) throw Object.assign(new Error('Could not handle the message'), { cause: e });`,
    ]);
  });

  test.each([
    ['a poll loop would end', loop(`for (var record : ${POLL}) { ${caught('')} }`)],
    [
      'a catch that covers parsing ends in a return',
      scripted('console.error(e); return;', `JSON.parse(String(message.value)); ${QUERY}`),
    ],
    [
      'the record is acknowledged anyway',
      {
        ...listener(`${caught('')} finally { ack.acknowledge(); }`, { params: ', Acknowledgment ack' }),
        ...bootConfig('spring.kafka.listener.ack-mode=manual'),
      },
    ],
  ])('offers nothing where %s', async (_, files) => expect(await mend(files, 'swallowed-failure')).toEqual([]));
});

test('however a catch is laid out, a rethrow ends it and clears the warning', () => {
  const gap = fc.constantFrom(' ', '\n', '\r\n\t', ' /* } */ ', ' // 稍后 {\n');
  const report = fc.constantFrom(
    'log.error("}", e);',
    'e.printStackTrace();',
    'if (record.key() == null) { log.warn("x"); }',
  );
  const layout = fc.tuple(gap, fc.array(fc.tuple(report, gap), { maxLength: 3 }), fc.boolean());
  return fc.assert(
    fc.asyncProperty(layout, async ([first, reports, returns]) => {
      const files = listener(
        `try { ${SAVE} } catch (Exception e) {${first}${reports.flat().join('')}${returns ? 'return;' : ''}}`,
      );
      const [outcome] = await mend(files, 'swallowed-failure');
      expect(outcome.files['src/main/java/app/Listener.java']).toMatch(/throw e;\s*\}/);
    }),
    { seed: 6, numRuns: 15 },
  );
}, 120_000);

describe('unchecked-forward', () => {
  const SEND = 'producer.send(new ProducerRecord<>("t-dlt", record.value()));';
  const forwarding = (options) =>
    loop(`for (var record : ${POLL}) {\n    ${caught(SEND)}\n      }\n      consumer.commitSync();`, options);

  test('joins a template’s future, after any callback', async () => {
    const send = 'template.send("t-dlt", record.value()).whenComplete((sent, failure) -> log.info("sent"))';
    expect((await diffs(listener(caught(`${send};`)), 'unchecked-forward')).at(-1)).toBe(
      `# Listener.java\n-${send};\n+${send}.join();`,
    );
  });

  test('handles the checked exceptions of a producer’s future, unless they are declared', async () => {
    expect((await diffs(forwarding({ manual: true }), 'unchecked-forward'))[0]).toMatch(
      /^\+producer.send.*\.get\(\);$/m,
    );
    expect((await diffs(forwarding({ manual: true, throws: '' }), 'unchecked-forward'))[0]).toContain(
      '+Thread.currentThread().interrupt();',
    );
  });

  test('offers nothing under a poll loop’s auto-commit', async () =>
    expect(await mend(forwarding({}), 'unchecked-forward')).toEqual([]));

  test.each(['', 'void '])('awaits "%s" in KafkaJS', async (prefix) => {
    const send = `producer.send({ topic: 't-dlq', messages: [{ value: message.value }] });`;
    expect(await diffs(scripted(`console.error(e);\n${prefix}${send}`), 'unchecked-forward')).toEqual([
      `# consumer.ts\n-${prefix}${send}\n+await ${send}`,
    ]);
  });
});

describe('poison-pill', () => {
  const yaml = bootConfig(
    `spring:\n  kafka:\n    consumer:\n      value-deserializer: ${JSON_DESERIALIZER}`,
    'application.yml',
  );

  test('wraps the deserializer in YAML', async () => {
    const [{ files }] = await mend({ ...listener(''), ...yaml }, 'poison-pill');
    expect(files['src/main/resources/application.yml'].trim()).toBe(text`
      spring:
        kafka:
          consumer:
            value-deserializer: org.springframework.kafka.support.serializer.ErrorHandlingDeserializer
            properties:
              spring.deserializer.value.delegate.class: ${JSON_DESERIALIZER}
    `);
  });

  test('wraps a class among properties, and an object', async () => {
    const put = 'props.put(ConsumerConfig.VALUE_DESERIALIZER_CLASS_CONFIG, JsonDeserializer.class);';
    expect((await diffs(factory(put, 'props'), 'poison-pill'))[0]).toContain(
      '+props.put(ErrorHandlingDeserializer.VALUE_DESERIALIZER_CLASS, JsonDeserializer.class);',
    );
    expect(
      (
        await diffs(factory('', 'props, new StringDeserializer(), new JsonDeserializer<>(Map.class)'), 'poison-pill')
      )[0],
    ).toContain('new ErrorHandlingDeserializer<>(new JsonDeserializer<>(Map.class))');
  });

  test('offers nothing where a batch listener would be given nulls', async () => {
    const members = '@KafkaListener(topics = "u", groupId = "h", batch = "true") void all(List<String> values) {}';
    expect(await mend({ ...listener('', { members }), ...yaml }, 'poison-pill')).toEqual([]);
  });

  test.each([
    `ConsumerRecords<String, String> records = ${POLL};\n      records.forEach((record) -> log.info("{} of {}", record, records));`,
    `for (var record : ${POLL}) {\n        log.info("{}", record);\n      }`,
    `try {\n        final ConsumerRecords<String, String> records = ${POLL};\n        log.info("{}", records);\n      } catch (Exception e) {\n        log.error("failed", e);\n      }`,
  ])('seeks past the record: %s', async (body) => {
    expect(await diffs(loop(body, AVRO), 'poison-pill')).toEqual([
      expect.stringMatching(/^\+consumer\.seek\(ex?\.topicPartition\(\), ex?\.offset\(\) \+ 1\);$/m),
    ]);
  });

  test('catches a parser in a poll loop', async () => {
    const body = `for (ConsumerRecord<String, String> record : ${POLL}) {\n        JsonNode order = mapper.readTree(record.value());\n        log.info("{}", order);\n      }`;
    expect(await diffs(loop(body), 'poison-pill')).toEqual([expect.stringContaining('+continue;')]);
  });

  test.each([
    [
      'const order = JSON.parse(String(message.value)) as Record<string, string>;\n      console.log(order.id);',
      '+let order: Record<string, string>;',
    ],
    [
      'const order = JSON.parse(String(message.value));\n      [1].forEach(() => console.log(order));',
      '+let order: any;',
    ],
    ['const { id } = JSON.parse(String(message.value));\n      console.log(id);', '+const { id } = payload;'],
    ['console.log(JSON.parse(String(message.value)));', '+console.log(payload);'],
  ])('catches a parser in KafkaJS: %s', async (body, line) => {
    expect(await diffs(script(body), 'poison-pill')).toEqual([expect.stringContaining(line)]);
  });

  test('goes on with the next message of a batch', async () => {
    const body =
      'for (const message of batch.messages) {\n        const order = JSON.parse(String(message.value));\n        console.log(order);\n      }';
    expect(await diffs(script(body, { batch: true }), 'poison-pill')).toEqual([expect.stringContaining('+continue;')]);
  });
});

describe('unbounded-retry', () => {
  test.each([
    ['new FixedBackOff(1000L, FixedBackOff.UNLIMITED_ATTEMPTS)', '+var backOff = new FixedBackOff(1000L, 9);'],
    ['new FixedBackOff()', '+var backOff = new FixedBackOff(FixedBackOff.DEFAULT_INTERVAL, 9);'],
    ['new ExponentialBackOff()', '+backOff.setMaxAttempts(9);'],
  ])('bounds %s', async (backOff, line) => {
    const [outcome] = await mend(backingOff(backOff), 'unbounded-retry');
    expect(outcome.title).toBe('Give up after 9 retries (then the record is logged and skipped)');
    expect(outcome.diff).toContain(line);
  });
});

test.each([
  ['swallowed-failure', listener(caught('log.error("失败", e); // 稍后处理'))],
  ['swallowed-failure', scripted('console.error(e);')],
  [
    'unchecked-forward',
    loop(
      `for (var record : ${POLL}) {\n    ${caught('producer.send(new ProducerRecord<>("t-dlt",\n        record.value()));')}\n      }\n      consumer.commitSync();`,
      { manual: true, throws: '' },
    ),
  ],
  ['poison-pill', loop(`for (var record : ${POLL}) {\n        log.info("{}", record);\n      }`, AVRO)],
  ['poison-pill', script('const { id } = JSON.parse(String(message.value));\n      console.log(id);')],
  ['unbounded-retry', backingOff('new ExponentialBackOff()')],
])('%s writes the same under CRLF, tabs and a byte-order mark (%#)', async (rule, files) => {
  const saved = (all: Files) =>
    Object.fromEntries(
      Object.entries(all).map(([path, source]) => [
        path,
        path in files && /\.(java|ts)$/.test(path)
          ? `\uFEFF${source.replace(/^( {2})+/gm, (margin) => '\t'.repeat(margin.length / 2)).replaceAll('\n', '\r\n')}`
          : source,
      ]),
    );
  const [plain, other] = [await mend(files, rule), await mend(saved(files), rule)];
  expect(other.at(-1).files).toEqual(saved(plain.at(-1).files));
});
