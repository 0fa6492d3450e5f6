import { describe, expect, it } from 'vitest';
import { about, expectMarked as expectAllMarked } from '../support/check';
import { worker } from '../support/csharp';
import { confluent } from '../support/go';
import { nestService } from '../support/nest';
import { javaFile, kafkaJsHandler, springListener } from '../support/projects';
import { kafkaPython } from '../support/python';

const { expectMarked } = about('blocking-call');
const FIRES = '//! blocking-call';

it.each([
  `await rp('http://a'); ${FIRES}`,
  `await rp.post({ uri: 'http://a', json: true }); ${FIRES}`,
  `await rp({ uri: 'http://a', timeout: 900 });`,
  `await rp.get('http://a', { timeout: 900 });`,
  `await rp.defaults({ timeout: 900 }).get('http://a');`,
  `await rp({ uri: 'http://a', timeout: 900 }, () => {});`,
  `await rp('http://a', { timeout: 900 }, () => {});`,
])('request-promise: %s', (line) => expectMarked(kafkaJsHandler(line, { top: "import rp from 'request-promise';" })));

it.each([
  `new HttpClient().executeMethod(new GetMethod("http://a")); ${FIRES}`,
  'var http = new HttpClient(); http.getParams().setSoTimeout(900); http.executeMethod(new GetMethod("http://a"));',
  `var answer = ClientBuilder.newClient().target("http://a").request().get(); ${FIRES}\nanswer.getHeaders().get("a");`,
])('on the JVM: %s', (line) =>
  expectMarked(
    springListener(line, {
      imports: ['org.apache.commons.httpclient.HttpClient', 'jakarta.ws.rs.client.ClientBuilder'],
      libraries: ['jersey-client'],
    }),
  ),
);

it.each([
  `sendgrid.NewSendClient("k").Send(mailOf(m)) ${FIRES}`,
  'sendgrid.NewSendClient("k").SendWithContext(ctx, mailOf(m))',
  'sendgrid.DefaultClient.HTTPClient.Timeout = time.Second\nsendgrid.NewSendClient("k").Send(mailOf(m))',
])('SendGrid in Go: %s', (line) => {
  const files = confluent(line);
  const code = files['main.go'].replace('import (', 'import (\n\t"github.com/sendgrid/sendgrid-go"');
  return expectMarked({ ...files, 'main.go': code });
});

it.each([
  'child.communicate()  #! blocking-call',
  'child.communicate(timeout=5)',
  'child.communicate(None, 5)',
  'try:\n    child.communicate(timeout=5)\nexcept subprocess.TimeoutExpired:\n    child.kill()\n    child.communicate()',
  'threading.Timer(5, child.kill).start()\nchild.communicate()',
  'child.wait(5)\nchild.communicate()',
])('Popen: %s', (lines) =>
  expectMarked(kafkaPython(`child = subprocess.Popen(["convert"])\n${lines}`, { top: 'import subprocess, threading' })),
);

it.each([
  ['RetryPolicy.builder().withMaxAttempts(4).build()', 1],
  ['RetryPolicy.builder().withMaxAttempts(2).build()', 0],
  ['CircuitBreaker.ofDefaults()', 0],
])('Failsafe with %s repeats a call past the deadline: %i', async (policy, count) => {
  const { findings } = await about('poll-budget').check(
    springListener(`Failsafe.with(${policy}).run(() -> http.getForObject("http://a", String.class));`, {
      members: 'RestTemplate http = new RestTemplateBuilder().readTimeout(Duration.ofSeconds(110)).build();',
      imports: [
        ...['Failsafe', 'RetryPolicy', 'CircuitBreaker'].map((name) => `dev.failsafe.${name}`),
        'java.time.Duration',
        'org.springframework.boot.web.client.RestTemplateBuilder',
        'org.springframework.web.client.RestTemplate',
      ],
    }),
  );
  expect(findings.filter(({ severity }) => severity === 'warning')).toHaveLength(count);
});

describe("Nest's @OnEvent", () => {
  const listening = (line: string, event: string, mark = '') => ({
    ...nestService(line, {
      top: "import { EventEmitter2 } from '@nestjs/event-emitter';\nimport { EventEmitter } from 'events';",
      inject: 'private events: EventEmitter2, private plain: EventEmitter',
    }),
    'src/ledger.ts': `import { OnEvent } from '@nestjs/event-emitter';
      export class Ledger {
        @OnEvent(${event})
        async post(order) {
          await fetch('http://ledger', { method: 'POST', body: order }); ${mark}
        }
      }`,
  });
  const WAITS = "await this.events.emitAsync('paid', order);";
  it.each([
    [WAITS, "'paid'", FIRES],
    [WAITS, "'sent'", ''],
    [WAITS, "'paid', { async: true }", ''],
    ["this.events.emit('paid', order); //! auto-commit-loss", "'paid'", ''],
    ["this.events.emit('paid', order); //! auto-commit-loss", "'paid', { async: true }", ''],
    ["this.plain.emit('paid', order);", "'paid'", ''],
  ])('%s with a listener of %s', (line, event, mark) =>
    about('blocking-call', 'auto-commit-loss').expectMarked(listening(line, event, mark)),
  );
});

describe("a BlockingCollection's worker", () => {
  const SEND = 'mail.Send("a@b.c", "d@e.f", "Paid", item.Message.Value);';
  const MARK = '//! missing-idempotency';
  it.each([
    `foreach (var item in queue.GetConsumingEnumerable()) {\n${SEND} ${MARK}\n}`,
    `while (true) { var item = queue.Take();\n${SEND} ${MARK}\n}`,
    `while (queue.TryTake(out var item, -1)) {\n${SEND} ${MARK}\n}`,
    'foreach (var item in queue.GetConsumingEnumerable()) Thread.Sleep(400_000);',
    `foreach (var item in other.GetConsumingEnumerable()) ${SEND}`,
  ])('%s', (loop) => {
    const queue = (name: string) =>
      `System.Collections.Concurrent.BlockingCollection<ConsumeResult<string, string>> ${name} = new(100);`;
    const members = `${queue('queue')}\n${queue('other')}\nSystem.Net.Mail.SmtpClient mail = new();\nvoid Work() {\n${loop}\n}`;
    return expectAllMarked(worker('queue.Add(result);', { members }));
  });
});

it.each([
  ['org.springframework.context.annotation.Bean', FIRES],
  ['org.springframework.modulith.Modulithic', ''],
])('@Async with no @EnableAsync, beside %s', (imported, mark) =>
  expectMarked({
    ...springListener('ledger.post();', { members: '@Autowired Ledger ledger;' }),
    ...javaFile('@SpringBootApplication class App {}', [imported]),
    ...javaFile(
      `@Service class Ledger {\n@Async public void post() { new RestTemplate().delete("http://a"); } ${mark}\n}`,
      ['org.springframework.scheduling.annotation.Async', 'org.springframework.web.client.RestTemplate'],
    ),
  }),
);
