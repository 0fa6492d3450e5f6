import { describe, expect, test } from 'vitest';
import type { Files } from '../support/check';
import { javaFile, kafkaJsHandler, pom, springListener } from '../support/projects';
import { text, tryFixes } from './apply';

const fixesOf = (files: Files) => tryFixes(files, 'blocking-call');

/** The lines of code that the first fix adds, without their indentation. */
async function addedBy(files: Files) {
  const [fix] = await fixesOf(files);
  return fix?.diff.match(/(?<=^\+\s*)\S.*/gm).filter((line) => !line.startsWith('import '));
}

const SPRING = ['web.client', 'http.client', 'boot.web.client', 'web.reactive.function.client', 'mail'].map(
  (name) => `org.springframework.${name}.*`,
);
const APACHE = ['impl.client.*', 'client.methods.*'].map((name) => `org.apache.http.${name}`);
const GET = 'http.getForObject("http://ledger", String.class);';
const spring = (members: string, body = GET, boot?: string) => springListener(body, { members, imports: SPRING, boot });
const java = (body: string, imports: string[] = [], members = '') => springListener(body, { imports, members });

/** Has a deadline that comes before any library's default timeout. */
const hurried = (body: string, imports: string[]) => ({
  ...java(body, imports),
  'src/main/resources/application.properties': 'spring.kafka.consumer.properties.max.poll.interval.ms=8000',
});

describe('in Java', () => {
  const BUILDER = 'RestTemplate http = new RestTemplateBuilder().build();';
  const withFactory = (type: string, made = type) =>
    spring('', `${type} factory = new ${made}();\n    RestTemplate http = new RestTemplate(factory);\n    ${GET}`);
  const WEB = 'WebClient.create().get().retrieve().bodyToMono(String.class)';
  const CONFIG = 'RequestConfig.custom()';
  const STUB = text`
    class LedgerGrpc {
      abstract static class LedgerBlockingStub extends io.grpc.stub.AbstractBlockingStub<LedgerBlockingStub> {
        LedgerBlockingStub() { super(null, null); }
        abstract void post(String entry);
      }
    }`;

  test.each<[string, Files, string]>([
    ["Boot's builder", spring(BUILDER), 'new RestTemplateBuilder().readTimeout(Duration.ofSeconds(5)).build();'],
    ["Boot 2.7's builder", spring(BUILDER, GET, '2.7.18'), 'Builder().setReadTimeout(Duration.ofSeconds(5)).build();'],
    ['a simple factory', withFactory('SimpleClientHttpRequestFactory'), 'factory.setReadTimeout(5000);'],
    [
      "the JDK's factory",
      withFactory('var', 'JdkClientHttpRequestFactory'),
      'factory.setReadTimeout(Duration.ofSeconds(5));',
    ],
    [
      'RestClient',
      spring('RestClient http = RestClient.builder().build();', 'http.get().retrieve().body(String.class);'),
      'RestClient.builder().requestFactory(requestFactoryWithTimeout()).build();',
    ],
    ["WebClient's block", spring('', `${WEB}.block();`), '.block(Duration.ofSeconds(5));'],
    ["WebClient's future", spring('', `${WEB}.toFuture().get();`), '.timeout(Duration.ofSeconds(5)).toFuture().get();'],
    [
      "the JDK's client",
      java('HttpClient.newHttpClient().send(HttpRequest.newBuilder().build(), null);', ['java.net.http.*']),
      'HttpRequest.newBuilder().timeout(Duration.ofSeconds(5)).build()',
    ],
    [
      'URLConnection',
      java(
        'var link = (HttpURLConnection) URI.create("http://a").toURL().openConnection();\n    link.getResponseCode();',
        ['java.net.*'],
      ),
      'link.setReadTimeout(5000);',
    ],
    [
      "Apache's config",
      java(`HttpClients.custom().setDefaultRequestConfig(${CONFIG}.build()).build().execute(new HttpGet());`, [
        ...APACHE,
        'org.apache.http.client.config.RequestConfig',
      ]),
      `${CONFIG}.setSocketTimeout(5000).build()`,
    ],
    [
      "Apache's builder",
      java('HttpClients.custom().build().execute(new HttpGet());', APACHE),
      `.setDefaultRequestConfig(${CONFIG}`,
    ],
    [
      "Apache's request",
      java('HttpGet get = new HttpGet();\n    HttpClients.createDefault().execute(get);', APACHE),
      `get.setConfig(${CONFIG}`,
    ],
    [
      'Apache 5',
      hurried(
        `HttpClients.custom().setDefaultRequestConfig(${CONFIG}.build()).build().execute(new HttpGet("/"), answer -> 1);`,
        ['impl.classic.HttpClients', 'classic.methods.HttpGet', 'config.RequestConfig'].map(
          (name) => `org.apache.hc.client5.http.${name}`,
        ),
      ),
      '.setResponseTimeout(Timeout.ofSeconds(5)).build()',
    ],
    [
      'OkHttp',
      hurried('new OkHttpClient.Builder().build().newCall(null).execute();', ['okhttp3.OkHttpClient']),
      '.callTimeout(5, TimeUnit.SECONDS).build()',
    ],
    [
      "Hutool's request",
      java('HttpRequest.get("http://a").execute();', ['cn.hutool.http.HttpRequest']),
      '.timeout(5000).execute();',
    ],
    ["Hutool's get", java('HttpUtil.get("http://a");', ['cn.hutool.http.HttpUtil']), 'get("http://a", 5000);'],
    [
      "Hutool's post",
      java('HttpUtil.post("http://a", "b");', ['cn.hutool.http.HttpUtil']),
      'post("http://a", "b", 5000);',
    ],
    [
      'gRPC',
      {
        ...java(
          'ledger.post(record.value());',
          ['grpc.LedgerGrpc'],
          '@Autowired LedgerGrpc.LedgerBlockingStub ledger;',
        ),
        'target/generated-sources/grpc/LedgerGrpc.java': `package grpc;\n${STUB.replace(/class Ledger(?=Grpc)|abstract /g, 'public $&')}`,
      },
      'ledger.withDeadlineAfter(5, TimeUnit.SECONDS).post(record.value());',
    ],
    [
      "a search engine's future",
      java('answer.actionGet();', ['org.opensearch.common.action.ActionFuture'], 'ActionFuture<String> answer;'),
      'answer.actionGet(5000);',
    ],
    ['a future', java('Executors.newCachedThreadPool().submit(() -> 1).get();'), '.get(5, TimeUnit.SECONDS);'],
    ['a join', java('CompletableFuture.supplyAsync(() -> 1).join();'), '.orTimeout(5, TimeUnit.SECONDS).join();'],
    [
      'mail',
      spring('@Autowired MailSender mail;', 'mail.send(new SimpleMailMessage());'),
      'spring.mail.properties.mail.smtp.timeout=5000',
    ],
  ])('%s', async (_, files, code) => {
    expect((await addedBy(files))?.[0]).toContain(code);
  });

  test('a bare RestTemplate gets a factory, in the class that makes it', async () => {
    const clients = text`
      package app;

      import org.springframework.context.annotation.Bean;
      import org.springframework.context.annotation.Configuration;
      import org.springframework.web.client.RestTemplate;

      @Configuration
      class Clients {
          @Bean
          RestTemplate http() {
              return new RestTemplate();
          }
      }`;
    const [{ title, diff }] = await fixesOf({
      ...spring('@Autowired RestTemplate http;'),
      'src/main/java/app/Clients.java': clients,
    });
    expect(title).toBe(
      'Give RestTemplate.getForObject a 5 s timeout (if it expires, Spring skips the record after 10 failures)',
    );
    expect(diff).toBe(text`
      # Clients.java
      +import org.springframework.http.client.SimpleClientHttpRequestFactory;
      -        return new RestTemplate();
      +        return new RestTemplate(requestFactoryWithTimeouts());
      +    private static SimpleClientHttpRequestFactory requestFactoryWithTimeouts() {
      +        SimpleClientHttpRequestFactory factory = new SimpleClientHttpRequestFactory();
      +        factory.setConnectTimeout(5000);
      +        factory.setReadTimeout(5000);
      +        return factory;
      +    }`);
  });

  test('the title allows for a catch around the call', async () => {
    const [{ title }] = await fixesOf(spring(BUILDER, `try { ${GET} } catch (RuntimeException e) { return; }`));
    expect(title).toContain('(if it expires and no catch handles that, Spring skips the record after 10 failures)');
  });

  test('a chain that spans lines gets a line', async () => {
    const [{ diff }] = await fixesOf(
      spring('RestTemplate http = new RestTemplateBuilder()\n      .rootUri("/")\n      .build();'),
    );
    expect(diff).toBe('# Listener.java\n+      .readTimeout(Duration.ofSeconds(5))');
  });

  test.each<[string, Files]>([
    [
      'a join on Java 8, which has no orTimeout',
      {
        ...java('CompletableFuture.supplyAsync(() -> 1).join();'),
        'pom.xml': pom().replace('<dependencies>', '<properties><java.version>1.8</java.version></properties>$&'),
      },
    ],
    [
      'a factory that is made in place',
      spring('', `RestTemplate http = new RestTemplate(new SimpleClientHttpRequestFactory());\n${GET}`),
    ],
    [
      'a factory that is held as its interface',
      withFactory('ClientHttpRequestFactory', 'SimpleClientHttpRequestFactory'),
    ],
    [
      'a future whose TimeoutException nothing handles',
      java(
        'wait(Executors.newCachedThreadPool().submit(() -> 1));',
        [],
        'void wait(Future<?> f) throws ExecutionException, InterruptedException { f.get(); }',
      ),
    ],
    [
      "a file whose Duration is another's",
      {
        ...spring(BUILDER.replace('RestTemplate http', '@Autowired RestTemplate http').replace(/ =.*/, ';')),
        'src/main/java/app/Clients.java':
          'package app;\nimport javax.xml.datatype.Duration;\nimport org.springframework.context.annotation.*;\n@Configuration class Clients { @Bean org.springframework.web.client.RestTemplate http() { return new org.springframework.boot.web.client.RestTemplateBuilder().build(); } }',
      },
    ],
  ])('none is offered for %s', async (_, files) => {
    expect(await fixesOf(files)).toEqual([]);
  });

  test.each([
    ['above a declared P99', '// pollwise: p99=6s', 'max.poll.records=1', 12],
    ['that lets one record fit', '', 'max.poll.interval.ms=2500', 2],
  ])('the timeout is one %s', async (_, comment, property, seconds) => {
    const files = {
      ...spring(BUILDER, `${comment}\n    ${GET}`),
      'src/main/resources/application.properties': `spring.kafka.consumer.properties.${property}`,
    };
    expect((await addedBy(files))[0]).toContain(`ofSeconds(${seconds})`);
  });

  describe('a dead letter', () => {
    test.each([
      ['3.5.0', '-dlt'],
      ['2.7.18', '.DLT'],
    ])('comes with the timeout, on Boot %s', async (boot, suffix) => {
      const [, { title, files }] = await fixesOf(spring(BUILDER, GET, boot));
      expect(title).toBe(
        `Give RestTemplate.getForObject a 5 s timeout, and send records that keep failing to a dead-letter topic (*${suffix})`,
      );
      expect(files['src/main/java/app/KafkaDeadLetterConfig.java']).toContain(
        '    return new DefaultErrorHandler(new DeadLetterPublishingRecoverer(template));\n',
      );
    });

    test.each<[string, Files]>([
      [
        'the producer cannot write what is read',
        { 'src/main/resources/application.properties': 'spring.kafka.consumer.value-deserializer=a.JsonDeserializer' },
      ],
      [
        'there is an error handler',
        javaFile(
          '@Configuration class Errors { @Bean DefaultErrorHandler handler() { return new DefaultErrorHandler(); } }',
          ['org.springframework.kafka.listener.DefaultErrorHandler'],
        ),
      ],
    ])('is not offered where %s', async (_, more) => {
      expect(await fixesOf({ ...spring(BUILDER), ...more })).toHaveLength(1);
    });
  });
});

describe.each(['src/a.ts', 'src/a.mjs'])('in %s', (file) => {
  const SIGNAL = 'signal: AbortSignal.timeout(5000)';
  const AXIOS = "import axios from 'axios';";
  const child = (name: string) => `import { ${name} } from 'node:child_process';`;

  test.each([
    [AXIOS, "axios.get('/')", "axios.get('/', { timeout: 5000 })"],
    [AXIOS, "axios.post('/')", "axios.post('/', undefined, { timeout: 5000 })"],
    [AXIOS, "axios.put('/', message, { headers: {} })", "axios.put('/', message, { headers: {}, timeout: 5000 })"],
    [AXIOS, "axios.get('/', { timeout: 0 })", "axios.get('/', { timeout: 5000 })"],
    [AXIOS, 'axios.request({})', 'axios.request({ timeout: 5000 })'],
    [`${AXIOS} const options = { url: '/' };`, 'axios(options)', 'axios({ ...options, timeout: 5000 })'],
    [`${AXIOS} const url = '/';`, 'axios(url)', 'axios(url, { timeout: 5000 })'],
    ['', "fetch('/')", `fetch('/', { ${SIGNAL} })`],
    ['', "fetch(('/'), ({ method: 'POST' }))", `fetch(('/'), ({ method: 'POST', ${SIGNAL} }))`],
    ["import fetch from 'node-fetch';", "fetch('/')", "fetch('/', { timeout: 5000 })"],
    ["import got from 'got';", "got.post('/').json()", "got.post('/', { timeout: { request: 5000 } }).json()"],
    [
      "import superagent from 'superagent';",
      "superagent.post('/').send({})",
      "superagent.post('/').timeout(5000).send({})",
    ],
    [
      "import { HttpService } from '@nestjs/axios'; import { firstValueFrom } from 'rxjs'; const http = new HttpService();",
      "firstValueFrom(http.post('/', message))",
      "firstValueFrom(http.post('/', message, { timeout: 5000 }))",
    ],
    [child('execSync'), "execSync('ls')", "execSync('ls', { timeout: 5000 })"],
    [`${child('spawnSync')} const args = ['-l'];`, "spawnSync('ls', args)", "spawnSync('ls', args, { timeout: 5000 })"],
  ])('%s %s', async (top, before, after) => {
    const project = (call: string) => ({
      ...kafkaJsHandler(`console.log(message, heartbeat, await ${call});`, { top, file }),
      'package.json': JSON.stringify({ dependencies: { kafkajs: '2.2.4', 'node-fetch': '2.7.0' } }),
    });
    const fixes = await fixesOf(project(before));
    expect(fixes.map(({ files }) => files)).toEqual([project(after)]);
    expect(fixes[0].title).toContain('(if it expires, KafkaJS retries the message, then restarts the consumer)');
  });
});
