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
