import { expect, test } from 'vitest';
import { checkAll, expectMarks, type Files } from '../support/check';
import { BOUND, CONNECTED, quarkusProject, streamProject } from '../support/frameworks';

const kotlin = (imports: string[], code: string): Files => ({
  'src/main/kotlin/app/Billing.kt': `package app\n\n${imports.map((name) => `import ${name}\n`).join('')}\n${code}\n`,
});

const MARK = '//! poll-budget:error';
const SLEEP = 'Thread.sleep(1000)';

test.each([
  `@Configuration\nclass Beans {\n@Bean\nfun bill(): (String) -> Unit = { ${SLEEP} } ${MARK}\n}`,
  `@Configuration\nclass Beans {\n@Bean\nfun bill(): Consumer<String> = Consumer { ${SLEEP} } ${MARK}\n}`,
  `@Configuration\nclass Beans {\n@Bean\nfun bill() = Consumer<String> { ${SLEEP} } ${MARK}\n}`,
  `@Component\nclass Bill : Consumer<String> { ${MARK}\noverride fun accept(order: String) { ${SLEEP} }\n}`,
  `@Component\nclass Bill : (String) -> Unit { ${MARK}\noverride fun invoke(order: String) { ${SLEEP} }\n}`,
])('Cloud Stream in Kotlin: %s', async (code) => {
  const imports = ['org.springframework.context.annotation.*', 'org.springframework.stereotype.Component'];
  const files = {
    ...streamProject(BOUND, []),
    ...kotlin(code.includes('Consumer') ? [...imports, 'java.util.function.Consumer'] : imports, code),
  };
  expect(expectMarks(files, await checkAll(files)).consumers).toMatchObject([{ groupId: 'billing' }]);
});

test.each([
  `\nfun bill(order: String) { ${SLEEP} }`,
  `${MARK}\nfun bill(order: String) { Thread.sleep(70_000) }`,
  '\nsuspend fun bill(order: String) { delay(1000) }',
  '\nfun bill(order: Message<String>): CompletionStage<Void> { println(order.payload); return order.ack() }',
  '//! never-committed\nfun bill(order: Message<String>): CompletionStage<Void>? { println(order.payload); return null }',
])('Quarkus in Kotlin: %s', async (method) => {
  const imports = [
    'org.eclipse.microprofile.reactive.messaging.*',
    'java.util.concurrent.CompletionStage',
    'kotlinx.coroutines.delay',
  ];
  const files = {
    ...quarkusProject(CONNECTED, []),
    ...kotlin(imports, `class Billing {\n@Incoming("orders") ${method}\n}`),
  };
  expect(expectMarks(files, await checkAll(files)).consumers).toMatchObject([{ client: 'quarkus' }]);
});

test('a Kotlin supplier is no consumer', async () => {
  const code = '@Configuration\nclass Beans {\n@Bean\nfun bill(): () -> String = { "" }\n}';
  const files = { ...streamProject(BOUND, []), ...kotlin(['org.springframework.context.annotation.*'], code) };
  expect((await checkAll(files)).consumers).toEqual([]);
});

test.each([
  [
    'val p = ContainerProperties("t")\np.groupId = "g"\np.messageListener = handler\nreturn KafkaMessageListenerContainer(consumers, p)',
    ['g'],
  ],
  [
    'val c = factory.createContainer("t")\nc.containerProperties.groupId = "g"\nc.containerProperties.messageListener = handler\nreturn c',
    ['g'],
  ],
  [
    'val c = org.springframework.jms.listener.DefaultMessageListenerContainer()\nc.messageListener = handler\nreturn c',
    [],
  ],
  ['return ContainerProperties("t").messageListener', []],
])('a listener assigned as a property: %s', async (body, groups) => {
  const imports = ['context.annotation', 'kafka.listener', 'kafka.core', 'kafka.config'].map(
    (name) => `org.springframework.${name}.*`,
  );
  const code = `class Handler : MessageListener<String, String> {
override fun onMessage(r: ConsumerRecord<String, String>) { ${SLEEP} }
}
@Configuration
class Beans {
@Bean
fun container(consumers: ConsumerFactory<String, String>, factory: ConcurrentKafkaListenerContainerFactory<String, String>, handler: Handler): Any {
${body}
}
}`;
  const { consumers } = await checkAll(kotlin(imports, code));
  expect(consumers.map(({ groupId }) => groupId)).toEqual(groups);
});

test.each([
  ['quarkus-maven-plugin', ['core']],
  ['jandex-maven-plugin', []],
])('a module with %s, under an application that takes its channel off Kafka', async (plugin, groups) => {
  const pom = (name: string, needs: string, rest = ''): string =>
    `<project><groupId>app</groupId><artifactId>${name}</artifactId><dependencies><dependency><groupId>app</groupId><artifactId>${needs}</artifactId></dependency></dependencies>${rest}</project>`;
  const files = {
    'pom.xml':
      '<project><artifactId>all</artifactId><modules><module>core</module><module>slim</module></modules></project>',
    'core/pom.xml': pom(
      'core',
      'quarkus-messaging-kafka',
      `<build><plugins><plugin><artifactId>${plugin}</artifactId></plugin></plugins></build>`,
    ),
    'core/src/main/resources/application.properties': 'mp.messaging.incoming.orders.connector=smallrye-kafka',
    'core/src/main/kotlin/Billing.kt':
      'import org.eclipse.microprofile.reactive.messaging.Incoming\nclass Billing {\n@Incoming("orders")\nfun bill(order: String) {}\n}',
    'slim/pom.xml': pom('slim', 'core'),
    'slim/src/main/resources/application.properties': 'mp.messaging.incoming.orders.connector=quarkus-websocket',
  };
  expect((await checkAll(files)).consumers.map(({ groupId }) => groupId)).toEqual(groups);
});
