import { scopeAt } from '../../program/interpreter/modules';
import type { Run } from '../../program/interpreter/run';
import { stringOf } from '../../program/values';
import { createFile } from '../../text/edit';
import type { Site } from '../../text/source';
import { atLeast } from '../../workspace/versions';
import type { Remedy } from '../consumer';
import { entryOf } from '../settings';
import { beansOfType } from './beans';
import type { Container } from './container';
import type { Environment } from './environment';
import { libraryVersion } from './factories';

const CLASS = 'KafkaDeadLetterConfig';

/** Whether Boot's producer can write what this consumer reads. If not, each dead letter would fail and be retried. */
export function canRepublish(run: Run, environment: Environment, { properties }: Container): boolean {
  const format = (name: string | undefined): string | undefined =>
    /(\w+?)(De)?serializer$/i.exec(name?.trim() ?? 'StringSerializer')?.[1];
  const sameFormat = (part: string): boolean => {
    const [reads, writes] = [
      entryOf(properties, `${part}.deserializer`),
      environment.get(`spring.kafka.producer.${part}-serializer`),
    ];
    return (
      [reads, writes].every((value) => !value || stringOf(value) !== undefined) &&
      format(stringOf(reads)) === format(stringOf(writes))
    );
  };
  return sameFormat('key') && sameFormat('value') && beansOfType(run, 'KafkaTemplate', 'ProducerFactory').length === 0;
}

export function deadLetterRemedy(
  run: Run,
  environment: Environment,
  container: Container,
  listener: Site,
): Remedy | undefined {
  const { unit, language } = scopeAt(run, listener);
  const inKotlin = language.writer.fromJava !== undefined;
  const path = unit.source.path.replace(/[^/]*$/, `${CLASS}.${inKotlin ? 'kt' : 'java'}`);
  const applies =
    container.byBoot && container.errorHandler === 'default' && atLeast(libraryVersion(run, 'spring-boot'), '2.6');
  if (!applies || run.program.workspace.exists(path) || !canRepublish(run, environment, container)) return undefined;
  const lines = language.writer.indent(unit.source, [
    ...(unit.namespace ? [`package ${unit.namespace};`, ''] : []),
    'import org.springframework.context.annotation.Bean;',
    'import org.springframework.context.annotation.Configuration;',
    'import org.springframework.kafka.core.KafkaTemplate;',
    'import org.springframework.kafka.listener.DeadLetterPublishingRecoverer;',
    'import org.springframework.kafka.listener.DefaultErrorHandler;',
    '',
    // A Kotlin class is final, so it cannot have a proxy.
    inKotlin ? '@Configuration(proxyBeanMethods = false)' : '@Configuration',
    `class ${CLASS} {`,
    '\t/** A record that keeps failing goes to the dead-letter topic, in place of being skipped. */',
    '\t@Bean',
    inKotlin
      ? '\tfun kafkaErrorHandler(template: KafkaTemplate<*, *>): DefaultErrorHandler {'
      : '\tDefaultErrorHandler kafkaErrorHandler(KafkaTemplate<?, ?> template) {',
    '\t\treturn new DefaultErrorHandler(new DeadLetterPublishingRecoverer(template));',
    '\t}',
    '}',
    '',
  ]);
  const suffix = atLeast(libraryVersion(run, 'spring-boot'), '3.4') ? '-dlt' : '.DLT';
  return {
    title: `send records that keep failing to a dead-letter topic (*${suffix})`,
    keepsBehaviour: false,
    edits: [createFile(path, lines.join(unit.source.lineEnd))],
  };
}
