import { describe, expect, test } from 'vitest';
import { about, placeOf } from '../support/check';
import { bootConfig, listener, loop, script, SPRING } from '../support/failures';
import { javaFile } from '../support/projects';

const { check, expectMarked } = about('poison-pill');

const MARK = '//! poison-pill';
const SERIALIZER = 'org.springframework.kafka.support.serializer';
const KEY = 'spring.kafka.consumer.value-deserializer';

async function places(files) {
  const { findings, consumers } = await check(files);
  expect(consumers).not.toEqual([]);
  return findings.map(({ site }) => placeOf(site).split('/').at(-1));
}

const custom = (handler: string) =>
  javaFile(
    `public class Orders implements Deserializer<Object> {
      final ObjectMapper mapper = new ObjectMapper();
      public Object deserialize(String topic, byte[] data) {
        try { return mapper.readValue(data, Object.class); } catch (Exception e) { ${handler} }
      }
    }`,
    SPRING,
  );

describe('Spring', () => {
  const configured = (text: string, members = '') => ({ ...listener('', { members }), ...bootConfig(text) });

  test.each([
    [`${KEY}=${SERIALIZER}.JsonDeserializer`, true],
    [`spring.kafka.consumer.keyDeserializer=${SERIALIZER}.JsonDeserializer`, true],
    [`spring.kafka.consumer.properties.value.deserializer=io.confluent.kafka.serializers.KafkaAvroDeserializer`, true],
    [
      `${KEY}=${SERIALIZER}.ErrorHandlingDeserializer\nspring.kafka.consumer.properties.spring.deserializer.value.delegate.class=${SERIALIZER}.JsonDeserializer`,
      false,
    ],
    [`${KEY}=org.apache.kafka.common.serialization.StringDeserializer`, false],
    [`${KEY}=org.apache.kafka.common.serialization.ByteArrayDeserializer`, false],
    [`${KEY}=com.elsewhere.OrderDeserializer`, false],
    [`${KEY}=\${DESERIALIZER}`, false],
  ])('%s', async (text, fires) =>
    expect(await places(configured(text))).toEqual(fires ? ['application.properties:1'] : []),
  );

  test('Spring’s error handler cannot get past it, but one of the project’s may', async () => {
    const under = (handler: string) =>
      places(
        configured(`${KEY}=${SERIALIZER}.JsonDeserializer`, `@Bean CommonErrorHandler errors() { return ${handler}; }`),
      );
    expect(await under('new DefaultErrorHandler(new DeadLetterPublishingRecoverer(template))')).toHaveLength(1);
    expect(await under('new CommonErrorHandler() { public boolean seeksAfterHandling() { return true; } }')).toEqual(
      [],
    );
  });

  test('a deserializer of the project’s counts if it throws', async () => {
    const files = configured(`${KEY}=app.Orders`);
    expect(await places({ ...files, ...custom('throw new IllegalStateException(e);') })).toHaveLength(1);
    expect(await places({ ...files, ...custom('return null;') })).toEqual([]);
  });

  test('a parser in the listener is the error handler’s business', () =>
    expectMarked(listener('mapper.readTree(record.value());')));

  const PUT = 'props.put(ConsumerConfig.VALUE_DESERIALIZER_CLASS_CONFIG';

  test('says so where an object passes over the wrapper among the properties', async () => {
    const members = `@Bean ConsumerFactory<?, ?> factory() {
      Map<String, Object> props = new HashMap<>();
      ${PUT}, ${SERIALIZER}.ErrorHandlingDeserializer.class);
      return new DefaultKafkaConsumerFactory<>(props, new StringDeserializer(), new JsonDeserializer<>());
    }`;
    const { findings } = await check(listener('', { members }));
    expect(findings.map(({ message }) => message)).toEqual([expect.stringContaining('wins over value.deserializer')]);
  });

  test.each([
    [`${PUT}, JsonDeserializer.class); ${MARK}`, 'props', ''],
    [`${PUT}, JsonDeserializer.class.getName()); ${MARK}`, 'props', ''],
    [`${PUT}, Orders.class.getName()); ${MARK}`, 'props', ''],
    ['', 'props, new StringDeserializer(), new JsonDeserializer<>()', MARK],
    ['', 'props, StringDeserializer::new, () -> new JsonDeserializer<>()', MARK],
    [
      'var json = new JsonDeserializer<>(); json.addTrustedPackages("*");',
      'props, new StringDeserializer(), json',
      MARK,
    ],
    [
      `${PUT}, JsonDeserializer.class);`,
      `props, new StringDeserializer(), new ${SERIALIZER}.ErrorHandlingDeserializer<>(new JsonDeserializer<>())`,
      '',
    ],
    [`${PUT}, JsonDeserializer.class);`, 'props, new StringDeserializer(), new StringDeserializer()', ''],
  ])('a factory: %s %s', (before, args, mark) =>
    expectMarked({
      ...custom('throw new IllegalStateException(e);'),
      ...listener('', {
        members: `@Bean ConsumerFactory<?, ?> factory() {
          Map<String, Object> props = new HashMap<>();
          ${before}
          return new DefaultKafkaConsumerFactory<>(${args}); ${mark}
        }`,
      }),
    }),
  );
});

describe('a poll loop', () => {
  const POLL = 'consumer.poll(Duration.ofSeconds(1)).forEach(System.out::println);';
  const strict = { deserializer: '"io.confluent.kafka.serializers.KafkaAvroDeserializer"' };
  const messages = async (files) => (await check(files)).findings.map(({ message }) => message);

  test('stops, or spins where it catches', async () => {
    expect(await messages(loop(POLL, strict))).toEqual([expect.stringContaining('the consumer stops')]);
    expect(await messages(loop(`try { ${POLL} } catch (Exception e) { log.error("x", e); }`, strict))).toEqual([
      expect.stringContaining('its partition never moves'),
    ]);
  });

  test('is sound with strings, or where it seeks past the record', async () => {
    await expectMarked(loop(POLL));
    await expectMarked(
      loop(
        `try { ${POLL} } catch (RecordDeserializationException e) { consumer.seek(e.topicPartition(), e.offset() + 1); }`,
        strict,
      ),
    );
  });

  test.each([
    `mapper.readTree(record.value()); ${MARK}`,
    `try { mapper.readTree(record.value()); } catch (JsonProcessingException e) { throw new IllegalStateException(e); } ${MARK}`,
    `try { mapper.readTree(record.value()); } catch (InterruptedException e) { } ${MARK}`,
    'try { mapper.readTree(record.value()); } catch (JsonProcessingException e) { continue; }',
    'mapper.readTree("{}");',
  ])('%s', (body) => expectMarked(loop(`for (var record : consumer.poll(Duration.ofSeconds(1))) {\n${body}\n}`)));
});

describe('KafkaJS', () => {
  const top = 'function parse(text) { try { return JSON.parse(text); } catch { return undefined; } }';

  test('comes again for ever where a catch throws another error', async () => {
    const { findings } = await check(
      script(`try { JSON.parse(message.value); } catch (cause) { throw new Error('bad', { cause }); }`),
    );
    expect(findings.map(({ message }) => message)).toEqual([expect.stringContaining('its partition never moves')]);
  });

  test.each([
    `JSON.parse(message.value.toString()); ${MARK}`,
    `const { id } = JSON.parse(message.value?.toString() ?? '{}'); ${MARK}`,
    `try { JSON.parse(\`\${message.value}\`); } catch (e) { console.error(e); throw e; } ${MARK}`,
    'try { JSON.parse(message.value); } catch { return; }',
    'try { JSON.parse(message.value); } catch (e) { if (!(e instanceof SyntaxError)) throw e; }',
    'if (parse(message.value)) JSON.parse(message.value);',
    'JSON.parse(process.env.RULES);',
    'JSON.parse(JSON.stringify(message));',
    `JSON.parse((await pool.query('SELECT a FROM t WHERE id = $1', [message.key])).rows[0].a);`,
    'setTimeout(() => JSON.parse(message.value));',
  ])('%s', (body) => expectMarked(script(body, { top })));
});

test.each([
  'park(JSON.parse(message.value)); //! poison-pill',
  'if (!(e instanceof SyntaxError)) park(JSON.parse(message.value));',
  'park(message.value);',
])('a catch of the parser’s failure that does %s', (handler) =>
  expectMarked(script(`try { await handle(JSON.parse(message.value)); } catch (e) {\n${handler}\n}`)),
);

test.each([
  ['org.acme.OrderAvroDeserializer', 1],
  ['org.acme.SafeAvroDeserializer', 0],
  ['org.acme.OrderDeserializer', 0],
])('a library’s %s is judged by the format in its name', async (name, count) => {
  const { findings } = await check({
    ...listener(''),
    ...bootConfig(`spring.kafka.consumer.value-deserializer=${name}`),
  });
  expect(findings).toHaveLength(count);
});

test.each([
  ['throw new IllegalStateException(e);', 1],
  ['return null;', 0],
])('a deserializer with a parser of its own whose catch does %s', async (handler, count) => {
  const { findings } = await check(
    loop('consumer.poll(Duration.ofSeconds(1));', {
      deserializer: 'Orders.class',
      members: `static class Orders implements Deserializer<Object> {
        public Object deserialize(String topic, byte[] data) { try { return org.acme.Codec.read(data); } catch (Exception e) { ${handler} } } }`,
    }),
  );
  expect(findings).toHaveLength(count);
});

test('a generated Protobuf class is a parser', () =>
  expectMarked(
    loop(
      `for (var record : consumer.poll(Duration.ofSeconds(1))) {\nvar order = org.acme.Order.parseFrom(record.value()); //! poison-pill\n}`,
    ),
  ));
