import { describe, expect, it } from 'vitest';
import { about, check, expectMarked } from '../support/check';
import { javaFile, springListener } from '../support/projects';

const ledger = (mark: string) =>
  javaFile(
    `@Service class Ledger {
  RestTemplate http = new RestTemplate();
  String post() { return http.getForObject("http://ledger", String.class); } ${mark}
}`,
    ['org.springframework.web.client.RestTemplate'],
  );

describe('ways to a call', () => {
  it.each([
    ['@Autowired Optional<Ledger> maybe;', 'if (maybe.isPresent()) maybe.get().post();', true],
    ['@Autowired org.springframework.context.ApplicationContext beans;', 'beans.getBean(Ledger.class).post();', true],
    ['@Autowired org.springframework.context.ApplicationContext beans;', 'beans.getBean(Ledger.class);', false],
    ['io.prometheus.client.Summary timer;', 'timer.labels("a").time(() -> ledger.post());', true],
    ['com.codahale.metrics.Timer timer;', 'timer.time(() -> ledger.post());', true],
    ['org.jdbi.v3.core.Jdbi jdbi;', 'jdbi.useTransaction(handle -> ledger.post());', true],
    ['', 'io.quarkus.narayana.jta.QuarkusTransaction.requiringNew().run(() -> ledger.post());', true],
    ['dev.failsafe.RetryPolicy policy;', 'dev.failsafe.Failsafe.with(policy).run(() -> ledger.post());', true],
    ['dev.failsafe.RetryPolicy policy;', 'dev.failsafe.Failsafe.with(policy).runAsync(() -> ledger.post());', false],
  ])('%s %s holds the poll thread: %s', (member, line, fires) =>
    expectMarked({
      ...springListener(line, { members: `@Autowired Ledger ledger; ${member}` }),
      ...ledger(fires ? '//! blocking-call' : ''),
    }),
  );
});

describe('HTTP clients', () => {
  const imports = ['jakarta.ws.rs.client.*', 'org.apache.http.client.fluent.Request'];
  const GET = '.target("http://a").request().get();';
  it.each([
    [`ClientBuilder.newClient()${GET} //! blocking-call`, 'jersey-client'],
    [`ClientBuilder.newClient()${GET}`, 'cxf-rt-rs-client'],
    [`ClientBuilder.newClient().property(ClientProperties.READ_TIMEOUT, 100)${GET}`, 'jersey-client'],
    [`ClientBuilder.newBuilder().readTimeout(100, TimeUnit.MILLISECONDS).build()${GET}`, 'jersey-client'],
    ['ClientBuilder.newClient().target("http://a").request().async().get();', 'jersey-client'],
    ['Request.Get("http://a").connectTimeout(100).execute(); //! blocking-call', 'fluent-hc'],
    ['Request.Get("http://a").socketTimeout(100).execute();', 'fluent-hc'],
  ])('%s with %s', (line, library) => expectMarked(springListener(line, { imports, libraries: [library] })));
});

describe('stores and senders', () => {
  const INSERT = '"insert into entries (id, body) values (?, ?)", UUID.randomUUID(), record.value()';
  it.each([
    ['org.jdbi.v3.core.Jdbi it;', `it.useHandle(handle -> handle.execute(${INSERT}));`, 1],
    ['org.jdbi.v3.core.Jdbi it;', 'it.useHandle(handle -> handle.execute("delete from entries"));', 0],
    ['org.apache.commons.dbutils.QueryRunner it;', `it.update(${INSERT});`, 1],
    [
      'com.datastax.oss.driver.api.core.CqlSession it;',
      'it.execute("insert into a (id) values (?)", record.key());',
      0,
    ],
    ['io.quarkus.mailer.Mailer it;', 'it.send(mailOf(record));', 1],
    ['uk.gov.service.notify.NotificationClient it;', 'it.sendSms("template", record.key(), null, null);', 1],
  ])('%s %s repeats %i writes', async (members, line, count) => {
    const { findings } = await check(springListener(line, { members }));
    expect(findings.map(({ rule }) => rule)).toEqual(Array(count).fill('missing-idempotency'));
  });

  it.each([
    ['org.apache.hadoop.hbase.client.Table it;', 'it.put(rowOf(record));'],
    ['com.datastax.oss.driver.api.core.CqlSession it;', 'it.execute("insert into a (id) values (?)", record.key());'],
    ['io.minio.MinioClient it;', 'it.putObject(objectOf(record));'],
  ])('%s is work that a catch can lose', async (members, line) => {
    const { findings } = await about('swallowed-failure').check(
      springListener(`try { ${line} } catch (Exception e) { e.printStackTrace(); }`, { members }),
    );
    expect(findings.map(({ severity }) => severity)).toEqual(['warning']);
  });
});
