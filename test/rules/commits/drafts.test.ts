import { describe, expect, test } from 'vitest';
import { about, type Files } from '../../support/check';
import { acking, eachMessage, listener, loop, manualLoop } from './support';

const { check } = about('auto-commit-loss', 'commit-before-processing', 'out-of-order-commit', 'unbounded-buffer');

async function rulesOf(files: Files) {
  const { consumers, findings } = await check(files);
  expect(consumers).not.toEqual([]);
  return findings.map(({ rule }) => rule).sort();
}

const each = (body: string) => `for (var r : records) { ${body} }`;

describe('a task that only prints its record', () => {
  test.each([
    'pool.execute(() -> System.out.println(r));',
    'pool.execute(() -> { System.out.println(r); System.out.println("done"); });',
    'pool.submit(() -> { Thread.sleep(50); System.out.printf("%s%n", r.value()); return null; });',
    'pool.submit(new Runnable() { public void run() { System.out.println("got " + r.value()); } });',
    'Runnable task = () -> System.out.println(r.value()); pool.submit(task);',
    'new Thread(() -> System.out.println(r.value())).start();',
  ])('is handed-off work: %s', async (body) =>
    expect(await rulesOf(loop(each(body)))).toEqual(['auto-commit-loss', 'unbounded-buffer']),
  );

  test.each([
    'setTimeout(() => console.log(message), 100);',
    '(async () => { await new Promise((done) => setTimeout(done, 100)); console.log(message.value.toString()); })();',
  ])('is handed-off work in KafkaJS: %s', async (body) =>
    expect(await rulesOf(eachMessage(body))).toEqual(['auto-commit-loss']),
  );

  test.each([
    'pool.submit(() -> System.out.println(r)).get();',
    'pool.submit(() -> System.out.println(r)).get(1, TimeUnit.SECONDS);',
    'System.out.println(r); pool.execute(() -> System.out.println("tick"));',
    'handle(r); pool.execute(() -> System.out.println(r));',
  ])('loses nothing in %s', async (body) => expect(await rulesOf(loop(each(body)))).toEqual([]));

  test('is not the callback of a commit', async () => {
    const commit = 'consumer.commitAsync((offsets, e) -> System.out.println(records + " " + e));';
    expect(await rulesOf(manualLoop(each('System.out.println(r);') + commit))).toEqual([]);
  });
});

test('a loop that only prints must come before the commit too', async () => {
  const print = each('System.out.println(r.value());');
  expect(await rulesOf(manualLoop(`consumer.commitSync(); ${print}`))).toEqual(['commit-before-processing']);
  expect(await rulesOf(manualLoop(`${print} consumer.commitSync();`))).toEqual([]);
  expect(await rulesOf(manualLoop(`${each('handle(r);')} consumer.commitSync(); ${print}`))).toEqual([]);
});

describe.each([
  'if (ack != null) ack.acknowledge();',
  'if (Objects.nonNull(ack)) { ack.acknowledge(); }',
  'Optional.ofNullable(ack).ifPresent(Acknowledgment::acknowledge);',
])('%s', (ack) => {
  const on = (body: string) => `void on(String o, Acknowledgment ack) { ${body} }`;

  test('is too early before the work', async () =>
    expect(await rulesOf(acking(on(`${ack} handle(o);`)))).toEqual(['commit-before-processing']));

  test('is right after it', async () => expect(await rulesOf(acking(on(`handle(o); ${ack}`)))).toEqual([]));

  test('may not run in another mode', async () => expect(await rulesOf(listener(on(`${ack} handle(o);`)))).toEqual([]));
});

test.each([
  ['.orTimeout(30, TimeUnit.SECONDS).thenRun(ack::acknowledge).join()', false],
  ['.thenRun(ack::acknowledge).get(30, TimeUnit.SECONDS)', false],
  ['.thenRun(ack::acknowledge)', true],
])('a callback on all of a batch’s tasks, allOf(…)%s, can overtake another: %s', async (end, overtakes) => {
  const tasks = 'all.stream().map(o -> CompletableFuture.runAsync(() -> handle(o), pool))';
  const method = `void on(List<String> all, Acknowledgment ack) throws Exception {
    CompletableFuture.allOf(${tasks}.toArray(CompletableFuture[]::new))${end};
  }`;
  const rules = await rulesOf(acking(method, { config: ['listener.type=batch'] }));
  expect(rules.includes('out-of-order-commit')).toBe(overtakes);
});
