import { describe, expect, test } from 'vitest';
import { about, type Files, open, ROOT } from '../support/check';
import { javaFile, pom } from '../support/projects';
import { script } from './flow-support';

const { expectMarked } = about('group-conflict');
const MARK = '//! group-conflict';

describe('Spring', () => {
  const listener = (
    name: string,
    elements: string,
    { mark = '', head = '', module = '', body = `${name.toLowerCase()}(text);` } = {},
  ) =>
    javaFile(
      `${head} @Component class ${name} {\n@Autowired Store store;\n@KafkaListener(${elements}) ${mark}\nvoid on(String text) { ${body} }\nvoid ${name.toLowerCase()}(String text) {} }`,
      ['org.springframework.kafka.annotation.TopicPartition'],
      module,
    );
  const USUAL = 'topics = "t", groupId = "g"';
  const pair = (elements: string, options = {}, properties = ''): Files => ({
    'pom.xml': pom(),
    'src/main/resources/application.properties': properties,
    ...listener('Billing', USUAL),
    ...listener('Shipping', elements, options),
  });
  const ASSIGNS = 'topicPartitions = @TopicPartition(topic = "u", partitions = "0"), groupId = "g"';
  const INSTANCE = 'spring.kafka.consumer.properties.group.instance.id';

  test.each([
    ['Each record goes to only one', USUAL, ''],
    ['Each record goes to only one', 'topics = {"u", "t"}', 'spring.kafka.consumer.group-id=g'],
    ['refuses its commits', ASSIGNS, ''],
    ['fences', 'topics = "u", groupId = "g"', `${INSTANCE}=one`],
    ['fences', 'topics = "u", groupId = "g"', `${INSTANCE}=\${HOSTNAME}`],
  ])('%s (%#)', async (words, elements, properties) => {
    const { findings } = await expectMarked(pair(elements, { mark: MARK }, properties));
    expect(findings[0].message).toContain(words);
  });

  test.each([
    ['different topics', 'topics = "u", groupId = "g"', ''],
    ['different groups', 'topics = "t", groupId = "h"', `${INSTANCE}=one`],
    ['another cluster', `${USUAL}, properties = "bootstrap.servers=other:9092"`, ''],
    ['a listener that is started by hand', `${USUAL}, autoStartup = "false"`, ''],
    ['an assigner that never commits', ASSIGNS, 'spring.kafka.listener.ack-mode=manual'],
    [
      'an instance id of its own',
      'topics = "u", groupId = "g", properties = "group.instance.id=two"',
      `${INSTANCE}=one`,
    ],
  ])('is silent on %s', (_, elements, properties) => expectMarked(pair(elements, {}, properties)));

  test('replicas share the work on purpose', async () => {
    await expectMarked({ 'pom.xml': pom(), ...listener('Reader1', USUAL), ...listener('Reader2', USUAL) });
    const body = 'store.save(text);';
    await expectMarked({
      'pom.xml': pom(),
      ...listener('North', USUAL, { body }),
      ...listener('South', USUAL, { body }),
    });
  });

  test('factories that read their address from one placeholder are on one cluster', async () => {
    const factory = (name: string, key: string) =>
      javaFile(
        `@Configuration class ${name}Setup { @Value("\${${key}}") String servers;
        @Bean ConcurrentKafkaListenerContainerFactory<String, String> for${name}() {
          Map<String, Object> config = new HashMap<>();
          config.put(ConsumerConfig.BOOTSTRAP_SERVERS_CONFIG, servers);
          var made = new ConcurrentKafkaListenerContainerFactory<String, String>();
          made.setConsumerFactory(new DefaultKafkaConsumerFactory<>(config));
          return made; } }`,
        ['config.ConcurrentKafkaListenerContainerFactory', 'core.DefaultKafkaConsumerFactory'].map(
          (type) => `org.springframework.kafka.${type}`,
        ),
      );
    const files = (key: string, mark: string) => ({
      'pom.xml': pom(),
      ...factory('Billing', 'main.servers'),
      ...factory('Shipping', key),
      ...listener('Billing', `${USUAL}, containerFactory = "forBilling"`),
      ...listener('Shipping', `${USUAL}, containerFactory = "forShipping"`, { mark }),
    });
    await expectMarked(files('main.servers', MARK));
    await expectMarked(files('standby.servers', ''));
  });

  test('profiles', async () => {
    const apart = {
      ...listener('Billing', USUAL, { head: '@Profile("!prod")' }),
      ...listener('Shipping', USUAL, { head: '@Profile("prod")' }),
    };
    await expectMarked({ 'pom.xml': pom(), 'src/main/resources/application-prod.properties': 'a=b', ...apart });
    const { findings } = await expectMarked({
      ...pair('topics = "t"', { mark: MARK }, 'spring.kafka.consumer.group-id=h'),
      'src/main/resources/application-prod.properties': 'spring.kafka.consumer.group-id=g',
    });
    expect(findings[0].message).toMatch(/^In profile prod: /);
  });

  test('two applications conflict only on a cluster that both are seen to use', async () => {
    const services = (address: string, mark = ''): Files =>
      Object.assign(
        {},
        ...['Billing', 'Shipping'].map((name, i) => ({
          [`${name}/pom.xml`]: pom().replace('>app<', `>${name}<`),
          [`${name}/src/main/resources/application.properties`]: `spring.kafka.bootstrap-servers=${address}`,
          ...listener(name, USUAL, { module: `${name}/`, mark: i ? mark : '' }),
        })),
      );
    await expectMarked(services('localhost:9092'));
    await expectMarked(services('172.21.0.2:9092'));
    await expectMarked({
      ...services('kafka:9092'),
      'compose.yaml': '# For Billing and Shipping\nservices:\n  Billing: {}\n  Shipping: {}',
    });
    await expectMarked(services('kafka.example.com:9092', MARK));
    await expectMarked({
      ...services('kafka:9092', MARK),
      'compose.yaml': 'services:\n  a: { build: ./Billing }\n  b: { build: ./Shipping }',
    });
  });

  test('an edit redoes only its own group, and one to an address is seen', async () => {
    const files = { ...pair(USUAL), ...listener('Stock', 'topics = "t", groupId = "h"') };
    const { service } = open(files);
    const conflicts = async () => (await service.report()).findings.filter(({ rule }) => rule === 'group-conflict');
    const edit = (name: string, from: string, to: string) => {
      const path = `src/main/java/app/${name}.java`;
      service.setText(`${ROOT}/${path}`, files[path].replace(from, to));
    };
    const [before] = await conflicts();
    edit('Stock', '"t"', '"v"');
    expect((await conflicts())[0]).toBe(before);
    edit('Billing', '"g"', '"g", properties = "bootstrap.servers=other:9092"');
    expect(await conflicts()).toEqual([]);
  });
});

describe('poll loops', () => {
  const loop = (name: string, join: string, { mark = '', main = '', servers = '"k:9092"' } = {}) =>
    javaFile(
      `class ${name} { ${main}
      void run() {
        Properties props = new Properties();
        props.put("bootstrap.servers", ${servers});
        props.put("group.id", "g");
        KafkaConsumer<String, String> consumer = new KafkaConsumer<>(props);
        consumer.${join};
        while (true) consumer.poll(Duration.ZERO).forEach(record -> handle(record)); ${mark}
      }
      void handle(Object record) {} }`,
      ['org.apache.kafka.common.TopicPartition'],
    );
  const SUBSCRIBE = 'subscribe(List.of("t"))';
  const ASSIGN = 'assign(List.of(new TopicPartition("t", 0)))';
  const main = (name: string) => `public static void main(String[] args) { new ${name}().run(); }`;

  test('assign beside subscribe', () =>
    expectMarked({ ...loop('Live', SUBSCRIBE), ...loop('Replay', ASSIGN, { mark: MARK }) }));
  test('different topics are fine', () =>
    expectMarked({ ...loop('Live', SUBSCRIBE), ...loop('Replay', 'subscribe(List.of("u"))') }));
  test('a class that only makes another’s client', () =>
    expectMarked({
      ...javaFile(`class Reader { final String group; Reader(String group) { this.group = group; }
        KafkaConsumer<String, String> open() { return new KafkaConsumer<>(Map.of("bootstrap.servers", "k:9092", "group.id", group)); }
        void run() { var consumer = open(); consumer.${SUBSCRIBE}; while (true) consumer.poll(Duration.ZERO).forEach(this::show); }
        void show(Object record) {} }`),
      ...javaFile(`class Relay {
        void run() { var consumer = new Reader("g").open(); consumer.${SUBSCRIBE}; while (true) consumer.poll(Duration.ZERO).forEach(this::pass); }
        void pass(Object record) {} }`),
    }));
  test('separate programs', () =>
    expectMarked({
      ...loop('Live', SUBSCRIBE, { main: main('Live') }),
      ...loop('Replay', ASSIGN, { main: main('Replay') }),
    }));

  test('an address in a third file is followed through edits', async () => {
    const hosts = (address: string) => javaFile(`class Hosts { static final String MAIN = "${address}"; }`);
    const { service } = open({
      ...loop('Live', SUBSCRIBE),
      ...loop('Replay', ASSIGN, { servers: 'Hosts.MAIN' }),
      ...hosts('k:9092'),
    });
    const count = async () => (await service.report()).findings.filter(({ rule }) => rule === 'group-conflict').length;
    expect(await count()).toBe(1);
    for (const [path, text] of Object.entries(hosts('other:9092'))) service.setText(`${ROOT}/${path}`, text);
    expect(await count()).toBe(0);
  });
});

describe('KafkaJS', () => {
  const reader = (
    name: string,
    topics: string,
    mark = '',
    group = 'g',
  ) => `const ${name} = kafka.consumer({ groupId: '${group}' });
await ${name}.subscribe({ topics: ${topics} });
await ${name}.run({ eachMessage: async ({ message }) => store(message) }); ${mark}\n`;

  test('different topics', () => expectMarked(script(reader('a', "['t']") + reader('b', "['u']", MARK))));
  test('more topics than another member', () =>
    expectMarked(script(reader('a', "['t', 'u']", MARK) + reader('b', "['t']"))));
  test('a wrapper with one group for every topic', () =>
    expectMarked(
      script(`async function read(topic) {\n${reader('a', '[topic]', MARK)}}\nawait read('t');\nawait read('u');`),
    ));
  test.each([
    ['the same topics and work', reader('b', "['t']")],
    ['another group', reader('b', "['u']", '', 'h')],
    ['topics that are not known', reader('b', 'globalThis.topics')],
  ])('is silent on %s', (_, other) => expectMarked(script(reader('a', "['t']") + other)));
});
