import { expect } from 'vitest';
import { textOf } from '../../server/src/text/source';
import { applied, diff } from '../fixes/apply';
import { compile } from '../fixes/compile';
import { about, checkAll, type Files } from '../support/check';
import { javaFile, pom, springListener } from '../support/projects';

export const { check } = about(
  'invalid-config',
  'ignored-config',
  'heartbeat-ratio',
  'inflated-poll-interval',
  'eager-rebalance',
  'invalid-directive',
);

/** Each finding as `rule:severity` and the text that it marks. A mark in a .properties file would be part of a value. */
export const said = async (files: Files, profiles?: string[]) =>
  (await check(files, profiles)).findings.map(({ rule, severity, site }) => `${rule}:${severity} ${textOf(site)}`);

export const messages = async (files: Files) => (await check(files)).findings.map(({ message }) => message);

/** What each fix of the only finding changes. Each must clear it, add no warning and compile. */
export async function fixes(files: Files) {
  const { findings } = await check(files);
  expect(findings.map(({ message }) => message)).toHaveLength(1);
  const warnings = async (project: Files) =>
    (await checkAll(project)).findings.filter(({ severity }) => severity !== 'information').length;
  const offered = findings[0].fixes().filter(({ title }) => !/^(Ignore|List \w+ first)/.test(title));
  const diffs = [];
  for (const fix of offered) {
    const fixed = applied(files, fix);
    expect(await messages(fixed), diff(files, fixed)).toEqual([]);
    expect(await warnings(fixed)).toBeLessThanOrEqual(await warnings(files));
    if (fix.edits.some(({ site }) => !/\.(properties|yml)$/.test(site.source.path)))
      expect(await compile(fixed)).toEqual([]);
    diffs.push(diff(files, fixed).replace(/^# .*\n/gm, ''));
  }
  return diffs;
}

export const RESOURCES = 'src/main/resources';

export const plainPom = (version: string) =>
  `<project><artifactId>app</artifactId><dependencies><dependency><groupId>org.apache.kafka</groupId><artifactId>kafka-clients</artifactId><version>${version}</version></dependency></dependencies></project>`;

/** A consumer's file with no code beside it. */
export const lone = (lines: string, version?: string): Files => ({
  ...(version && { 'pom.xml': plainPom(version) }),
  'consumer.properties': `bootstrap.servers=localhost:9092\ngroup.id=g\n${lines}\n`,
});

/** A Boot service with one listener. Each line's key is below `spring.kafka`. */
export const boot = (lines: string, options: Parameters<typeof springListener>[1] = {}): Files => ({
  ...springListener('', options),
  [`${RESOURCES}/application.properties`]: `${lines.replace(/^(?=\w)/gm, 'spring.kafka.')}\n`,
});

export const bootYaml = (belowKafka: string, options: Parameters<typeof springListener>[1] = {}): Files => ({
  ...springListener('', options),
  [`${RESOURCES}/application.yml`]: `spring:\n  kafka:\n${belowKafka.replace(/^(?=.)/gm, '    ')}\n`,
});

/** A poll loop whose `props` have an address and a group, and then these statements. */
export const loop = (
  statements: string,
  { members = '', args = 'props, new StringDeserializer(), new StringDeserializer()', group = true, imports = [] } = {},
): Files => ({
  'pom.xml': pom(),
  ...javaFile(
    `public class Worker {
  ${members}
  public void run(boolean flag, Properties extra) throws Exception {
    Properties props = new Properties();
    props.put("bootstrap.servers", "localhost:9092");
    ${group ? 'props.put("group.id", "g");' : ''}
    ${statements}
    KafkaConsumer<String, String> consumer = new KafkaConsumer<>(${args});
    consumer.subscribe(List.of("t"));
    while (true) for (var record : consumer.poll(Duration.ofMillis(100))) System.out.println(record);
  }
}`,
    ['org.apache.kafka.common.serialization.StringDeserializer', ...imports],
  ),
});

export const kafkaJs = ({ client = '', consumer = '', subscribe = '', run = '', top = '' }): Files => ({
  'package.json': '{ "dependencies": { "kafkajs": "*" } }',
  'src/consumer.js': `const { Kafka } = require('kafkajs');
${top}
const consumer = new Kafka({ brokers: ['localhost:9092']${client && `, ${client}`} }).consumer({ groupId: 'g'${consumer && `, ${consumer}`} });
async function start() {
  await consumer.subscribe({ topic: 't'${subscribe && `, ${subscribe}`} });
  await consumer.run({ eachMessage: async () => {}${run && `, ${run}`} });
}
start();
`,
});
