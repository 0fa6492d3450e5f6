// The safe region, the slowdown and catching up, in the built page.
import { afterAll, beforeAll, expect, test } from 'vitest';
import { billing, call, startPages } from './page';

let pages;
beforeAll(async () => void (pages = await startPages()));
afterAll(() => pages?.stop());

const [REGION, SLOWDOWN, CATCH_UP] = ['The safe region', 'What a slowdown does', 'Catching up'];
const live = { cluster: 'prod', lag: 36_000, produceRate: 10, members: 4, partitions: 6, meanMs: 200 };
const shows = (place) => expect.poll(() => place.innerText(), { timeout: 20_000 });
const type = (section, name: string, text: string) => section.getByRole('textbox', { name, exact: true }).fill(text);

test('the region is read by keyboard, from the point of this consumer', async () => {
  const planner = await pages.open({ ...billing, calls: [call('flush', { perRecord: false, p99Ms: 50_000 })] });
  const section = await planner.section(REGION);
  const readout = section.locator('figcaption');
  await shows(readout).toBe('At 500 records: safe up to 200 ms, evicted above 500 ms a record');
  await section.getByRole('slider').press('ArrowLeft');
  await shows(readout).toBe('At 400 records: safe up to 250 ms, evicted above 625 ms a record');
  await section.getByRole('slider').press('Home');
  await shows(readout).toMatch(/^At 1 record: safe up to 100 s/);
  await planner.field('max.poll.interval.ms').fill('40 s');
  await shows(section).toMatch(/once a poll leaves no time[^]*today's limit, for 300 s/);
});

test("KafkaJS's region is over its session, and a slow record is repeated alone", async () => {
  const planner = await pages.open(null);
  await planner.page.getByRole('combobox', { name: 'Client' }).selectOption('KafkaJS, eachMessage');
  await planner.field('P99 of a record').fill('57 s');
  await shows(await planner.section(REGION)).toMatch(/against sessionTimeout[^]*Within 30 s: safe up to 15 s/);
  await shows(await planner.section(SLOWDOWN)).toMatch(/10 evictions, 10 records repeated/);
});

test('today stands beside the largest safe batch, and then beside what is proposed', async () => {
  const planner = await pages.open(billing);
  const section = await planner.section(SLOWDOWN);
  const table = section.getByRole('table');
  await shows(table).toMatch(/Today\s+500 records, 300 s\s+Largest safe batch\s+81 records, 300 s\s+Evictions\s+4\s+0/);
  await planner.field('max.poll.records').fill('50');
  await shows(table).toMatch(/Proposed\s+50 records[^]*Repeated records\s+1,875\s+0/);
  await type(section, 'Arrivals a second', '6/s');
  await shows(section).toMatch(/keeps growing[^]*never[^]*records arrive faster/);
  await type(section, 'Members', '1.5');
  await shows(section).toMatch(/Check the fields below[^]*It must be a whole number/);
  await section.getByRole('button', { name: 'Reset these fields' }).click();
  await planner.button('Copy as Markdown').click();
  expect((await planner.sent()).at(-1).markdown).toMatch(
    /safe region at 50 records[^]*Simulated: 60 min[^]*4 evictions/,
  );
});

test('catching up follows live lag until it is typed over', async () => {
  const planner = await pages.open(billing);
  const section = await planner.section(CATCH_UP);
  await shows(section).toMatch(/Enter a backlog[^]*1.85 s is the P99/);
  await planner.post({ type: 'live', live });
  await shows(section).toMatch(/Catches up in 60 min\s+Catching up within 1 h takes 4 members\./);
  await shows(section).toMatch(/200 ms a record \(the measured mean, not a P99\)[^]*nothing drains/);
  await type(section, 'Target time', '10 min');
  await shows(section).toMatch(/takes 14 members, which is out of reach with 6 partitions.*in 30 min/);
  await type(section, 'Members', '2');
  await planner.post({ type: 'live', live: { ...live, members: 5 } });
  await shows(section).toMatch(/Never catches up[^]*Live: 5/);
  await type(section, 'Mean time a record', '1 s');
  await shows(section).toMatch(/\(as typed\)[^]*Mend the budget first/);
  await planner.reload();
  expect(await (await planner.section(CATCH_UP)).getByRole('textbox', { name: 'Members' }).inputValue()).toBe('2');
});

test('no extreme or wrong figure gives an error, or a figure that is none', async () => {
  const planner = await pages.open(billing);
  await planner.post({ type: 'live', live: { ...live, produceRate: 1e-9, members: 0, meanMs: 1e-7 } });
  for (const title of [REGION, SLOWDOWN, CATCH_UP]) await planner.section(title);
  const fields = planner.page.locator('input[type=text]:visible');
  const faults = await fields.evaluateAll(async (inputs) => {
    const faults = [];
    let seed = 1;
    const pick = (from) => from[(seed = (seed * 48_271) % 2_147_483_647) % from.length];
    for (let round = 0; round < 300; round++) {
      for (const input of inputs) {
        const isTime = /P99|interval|time|Length/.test(input.labels[0].textContent);
        const least = /interval/.test(input.labels[0].textContent) ? '1 ms' : '1 us';
        const numbers = /factor/.test(input.labels[0].textContent) ? ['1', '100'] : ['1', '7', '2147483647'];
        input.value = pick(isTime ? [least, '3 s', '590 h'] : numbers);
        if (round % 10 === 0 && input === inputs[(round / 10) % inputs.length])
          input.value = pick(['', '0', '-1', 'x']);
        input.dispatchEvent(new Event('input'));
      }
      await Promise.resolve();
      faults.push(...(document.querySelector('main').textContent.match(/.{0,40}(NaN|Infinity|undefined|null)/) ?? []));
    }
    return faults;
  });
  expect([...faults, ...planner.errors]).toEqual([]);
  expect(await fields.count()).toBe(16);
});
