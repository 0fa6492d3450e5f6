import { expect, test } from 'vitest';
import { checkAll } from '../support/check';
import { CONNECTED, quarkusProject } from '../support/frameworks';
import { pom } from '../support/projects';
import { applied, diff } from './apply';
import { compile } from './compile';

const source = (body: string) => `package app;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.eclipse.microprofile.reactive.messaging.Incoming;
import org.eclipse.microprofile.reactive.messaging.Message;

class Billing {
\t@Incoming("orders")
\tCompletionStage<Void> bill(Message<String> order) throws Exception {
\t\t${body}
\t}
}
`;

test.each([
  ['Thread.sleep(200);\n\t\treturn order.ack();', '+\t@Blocking'],
  ['return CompletableFuture.completedFuture(null);', '+\t\treturn order.ack();'],
])('the fix of %j compiles, and keeps CRLF', async (body, line) => {
  const path = 'src/main/java/app/Billing.java';
  const files = { ...quarkusProject(CONNECTED, []), [path]: source(body).replaceAll('\n', '\r\n') };
  const fixed = applied(files, (await checkAll(files)).findings[0].fixes()[0]);
  expect(diff(files, fixed)).toContain(line);
  expect(fixed[path]).not.toMatch(/(?<!\r)\n/);
  expect((await checkAll(fixed)).findings).toEqual([]);
  expect(await compile({ ...fixed, 'pom.xml': pom() })).toEqual([]);
});
