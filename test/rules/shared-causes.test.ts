import { describe, expect, test } from 'vitest';
import { applied } from '../fixes/apply';
import { about, type Files, placeOf } from '../support/check';
import { SPRING } from '../support/failures';
import { javaFile, pom } from '../support/projects';

const listeners = (name: string, elements = ''): Files =>
  javaFile(
    `@Component class ${name} {
  @Autowired JdbcTemplate jdbc;
  @KafkaListener(topics = "a", groupId = "${name}"${elements}) void a(String id) { jdbc.update("DELETE FROM a WHERE id = ?", id); }
  @KafkaListener(topics = "b", groupId = "${name}"${elements}) void b(String id) { jdbc.update("DELETE FROM b WHERE id = ?", id); }
}`,
    SPRING,
  );

const inFolder = (folder: string, files: Files): Files =>
  Object.fromEntries(Object.entries(files).map(([path, text]) => [`${folder}/${path}`, text]));

describe('Spring’s default error handler', () => {
  const { check } = about('swallowed-failure');
  const onBoot = { 'pom.xml': pom(), ...listeners('First'), ...listeners('Second') };
  const reported = async (files: Files) =>
    (await check(files)).findings.map(({ site, consumers }) => [
      /\w+(?=\.java)/.exec(placeOf(site))[0],
      consumers.length,
    ]);

  test('is reported once for each application on Boot’s factory', async () =>
    expect(await reported({ ...inFolder('one', onBoot), ...inFolder('two', onBoot) })).toEqual([
      ['First', 4],
      ['First', 4],
    ]));

  test('is reported where a factory is built by hand', async () => {
    const factory = javaFile(
      `@Configuration class Config {
  @Bean ConcurrentKafkaListenerContainerFactory<String, String> own(ConsumerFactory<String, String> consumers) {
    var factory = new ConcurrentKafkaListenerContainerFactory<String, String>();
    factory.setConsumerFactory(consumers);
    return factory;
  }
}`,
      SPRING,
    );
    expect(await reported({ ...onBoot, ...factory, ...listeners('Third', ', containerFactory = "own"') })).toEqual([
      ['Config', 2],
      ['First', 4],
    ]);
  });
});

describe('Boot 4 without its module for Kafka', () => {
  const { check } = about('ignored-config');
  const code = { ...listeners('First'), ...javaFile('@SpringBootApplication class App {}') };
  const maven = pom('4.0.1').replace('<dependency>', '$&<groupId>org.springframework.kafka</groupId>');
  const gradle = `plugins { id 'org.springframework.boot' version '4.0.1' }\r\ndependencies {\r\n\timplementation 'org.springframework.kafka:spring-kafka'\r\n}`;

  test.each([
    ['pom.xml', maven, '<groupId>org.springframework.boot</groupId><artifactId>spring-boot-starter-kafka</artifactId>'],
    ['build.gradle', gradle, "'org.springframework.boot:spring-boot-starter-kafka'"],
  ])('is reported once, and mended, in %s', async (path, text, mended) => {
    const files = { ...code, [path]: text };
    const { findings } = await check(files);
    expect(findings.map(({ message }) => message)).toEqual([expect.stringContaining('no @KafkaListener reads')]);
    const fixed = applied(files, findings[0].fixes()[0]);
    expect(fixed[path]).toContain(mended);
    expect((await check(fixed)).findings).toEqual([]);
  });

  test.each<[string, Files]>([
    ['under Boot 3', { ...code, 'pom.xml': pom('3.5.0') }],
    ['with the module', { ...code, 'pom.xml': pom('4.0.1', 'spring-boot-kafka') }],
    ['with the classic starter', { ...code, 'pom.xml': pom('4.0.1', 'spring-boot-starter-classic') }],
    ['with another’s starter', { ...code, 'pom.xml': pom('4.0.1', 'acme-messaging-starter') }],
    ['with @EnableKafka', { ...code, 'pom.xml': maven, ...javaFile('@EnableKafka class Config {}') }],
    ['in a library', { ...listeners('First'), 'pom.xml': maven }],
  ])('is not claimed %s', async (_, files) => expect((await check(files)).findings).toEqual([]));
});
