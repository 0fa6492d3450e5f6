// The planner's built page in Chromium, with this file in the extension's place.
import { chromium } from 'playwright-core';
import { installChromium } from '../editor/install';

/** The example's listener. */
export const billing = {
  id: 'billing',
  name: 'BillingListener.onCharge',
  groupId: 'billing',
  client: 'spring-kafka',
  model: { records: 'batch', batchName: 'max.poll.records', deadlineName: 'max.poll.interval.ms', maxDeadlineMs: null },
  records: 500,
  deadlineMs: 300_000,
  safetyFactor: 2,
  perRecordMs: 1850,
  fixedMs: 0,
  origins: { records: 'application.yml:15', deadline: 'default of kafka-clients 3.9.1' },
  handler: { id: 'handler', place: 'BillingListener.java:15', p99Ms: 1850, attempts: 1, backOffMs: 0 },
  calls: [
    call('RestTemplate.getForObject', { remark: 'no timeout' }),
    call('JdbcTemplate.update', { remark: 'database call' }),
  ],
  overrun: 'the batch is redelivered',
  failure: 'the record is retried, and then skipped',
};

export function call(name: string, rest: object = {}) {
  const figures = { p99Ms: null, timeoutMs: null, times: 1, perRecord: true, attempts: 1, backOffMs: 0 };
  return { id: name, name, place: 'SqlLedger.java:22', evidence: 'unknown', remark: '', ...figures, ...rest };
}

const HTML =
  '<!DOCTYPE html><meta charset="utf-8"><link rel="stylesheet" href="planner.css"><body><script src="planner.js"></script>';

export async function startPages() {
  const browser = await chromium.launch({
    executablePath: await installChromium(),
    args: ['--disable-gpu', '--host-resolver-rules=MAP * ~NOTFOUND'],
  });
  return {
    async open(plan: object | null, viewport = { width: 960, height: 1200 }) {
      const page = await browser.newPage({ viewport });
      const errors: Error[] = [];
      page.on('pageerror', (error) => errors.push(error));
      // Every request is answered here: nothing listens at this address.
      await page.route('**', (route) => {
        const file = new URL(route.request().url()).pathname;
        if (file === '/') return route.fulfill({ contentType: 'text/html', body: HTML });
        return route.fulfill({ path: `dist/pages${file}` });
      });
      await page.addInitScript(`
        window.sent = [];
        window.acquireVsCodeApi = () => ({
          postMessage: (message) => sent.push(JSON.parse(JSON.stringify(message))),
          getState: () => JSON.parse(sessionStorage.state ?? 'null') ?? undefined,
          setState: (state) => (sessionStorage.state = JSON.stringify(state)),
        });`);
      const post = (message: object) =>
        page.evaluate((data) => dispatchEvent(new MessageEvent('message', { data, origin })), message);
      const load = async () => {
        await page.goto('http://localhost/');
        await post({ type: 'plan', plan, notice: '' });
      };
      await load();
      return {
        page,
        errors,
        post,
        /** As when its tab is hidden and shown again. */
        reload: load,
        sent: () => page.evaluate('sent') as Promise<object[]>,
        field: (name: string) => page.getByRole('textbox', { name, exact: true }),
        button: (name: string) => page.getByRole('button', { name, exact: true }),
        /** Opens a section, and gives it. */
        async section(title: string) {
          const section = page.locator('details', { has: page.getByRole('heading', { name: title, exact: true }) });
          if ((await section.getAttribute('open')) === null) await section.locator('summary').first().click();
          await section.locator('.body > *').first().waitFor({ state: 'attached' });
          return section;
        },
      };
    },
    stop: () => browser.close(),
  };
}
