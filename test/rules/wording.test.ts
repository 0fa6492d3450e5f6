import { expect, test } from 'vitest';
import { applied } from '../fixes/apply';
import { about, type Files } from '../support/check';
import { bootConfig, listener } from '../support/failures';
import { eachBatch, loop, manualLoop, running } from './commits/support';

const said = async (rule: string, files: Files) =>
  (await about(rule).check(files)).findings.map(({ severity, message }) => `${severity}: ${message}`).join('\n');

const each = (body: string) => `for (var r : records) { ${body} }`;

test('a commit after unseen work is not said to come first', async () => {
  const retry = 'while (true) { try { handle(r); break; } catch (Exception e) { e.printStackTrace(); } }';
  expect(await said('unbounded-retry', manualLoop(`${each(retry)} consumer.commitSync();`))).toContain(
    'the batch is redelivered',
  );
});

test('a parser that is made on the spot is named by its method', async () => {
  const files = manualLoop(each('new ObjectMapper().readTree(r.value());'), {
    imports: ['com.fasterxml.jackson.databind.ObjectMapper'],
  });
  expect(await said('poison-pill', files)).toContain('If ObjectMapper.readTree cannot decode');
});

test('no wrapper is advised that the version lacks', async () => {
  const config = bootConfig(
    'spring.kafka.consumer.value-deserializer=org.springframework.kafka.support.serializer.JsonDeserializer',
  );
  expect(await said('poison-pill', { ...listener('', { boot: '1.5.22' }), ...config })).toContain('of your own');
  expect(await said('poison-pill', { ...listener(''), ...config })).toContain('Wrap it');
});

test('a thread for each record is called that', async () =>
  expect(await said('unbounded-buffer', loop(each('new Thread(() -> handle(r)).start();')))).toContain(
    'Work goes to a new thread each time',
  ));

test('a catch around a stub is information', async () => {
  const body = each('try { handle(r); } catch (Exception e) { e.printStackTrace(); }');
  expect(await said('swallowed-failure', loop(body))).toMatch(/^information: If Worker.handle fails, this catch/);
});

test('allSettled swallows failures, unless its results are read', async () => {
  const options = { top: "import { Pool } from 'pg'; const db = new Pool();", libraries: ['pg'] };
  const settled =
    "await Promise.allSettled(batch.messages.map((m) => db.query('DELETE FROM t WHERE id = $1', [m.key])))";
  expect(await said('swallowed-failure', eachBatch(`${settled};`, options))).toMatch(
    /^warning: If pg.query fails, allSettled swallows the failure, and the record is lost: /,
  );
  const read = `const results = ${settled}; for (const each of results) if (each.reason) throw each.reason;`;
  expect(await said('swallowed-failure', eachBatch(read, options))).toBe('');
});

test('a fix turns a body without braces into a block of lines', async () => {
  const files = running(`eachBatchAutoResolve: false,
    eachBatch: async ({ batch, resolveOffset }) => {
      for (const message of batch.messages) await save(message);
    },`);
  const [finding] = (await about('never-committed').check(files)).findings;
  expect(applied(files, finding.fixes()[0])['src/consumer.ts']).toContain(`
      for (const message of batch.messages) {
        await save(message);
        resolveOffset(message.offset);
      }
`);
});
