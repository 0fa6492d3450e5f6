import { expect, test } from 'vitest';
import { consumer, fault, replay, scene } from './replay';

const pinned = { pinned: ['g'], threshold: 1000 };
const raised = (...played: Parameters<typeof replay>) =>
  replay(played[0], played[1], played[2] ?? pinned).alerts.map(({ second, level }) => [second, level]);

test('lag above the threshold and rising for 2 minutes warns, and above twice for 5 is critical, once each', () => {
  const growing = (second: number) => scene([0], [10 * second + 1], []);
  expect(raised(900, growing)).toEqual([
    [100 + 120, 'warning'],
    [200 + 300, 'critical'],
  ]);
  expect(raised(900, growing, { threshold: 1000 })).toEqual([]);
});

test('lag that jumps and stays, or drains, or is the tooth of a slow batch, is not rising', () => {
  expect(raised(900, (second) => scene([0], [second < 300 ? 0 : 1500], []))).toEqual([]);
  expect(raised(900, (second) => scene([2 * second], [1900]))).toEqual([]);
  const slow = consumer({ batch: 1000, recordSeconds: 0.2, arrivals: 4.5, backlog: 900 });
  expect(raised(3600, slow).filter(([second]) => second > 200)).toEqual([]);
});

test('an alert whose cause ends and returns is a new one', () => {
  const alerts = raised(1500, (second) => scene([second < 500 ? 0 : 5000], [second < 700 ? 5000 : 10_000], []));
  expect(alerts).toEqual([
    [300, 'critical'],
    [1000, 'critical'],
  ]);
});

const withTopic = (topic: string, end: (second: number) => number) => (second: number) => ({
  ends: { orders: [0], [topic]: [end(second)] },
  groups: { g: { commits: { orders: [0] } }, other: { commits: { [topic]: [0] } } },
});

test.for(['orders-retry', 'orders-retry-1000', 'orders.retry.5m', 'g-orders-retry0', 'retry.orders'])(
  '%s alerts when more than 1,000 behind, whichever group reads it',
  (topic) => {
    expect(
      raised(
        20,
        withTopic(topic, (second) => 991 + second),
      ),
    ).toEqual([[10, 'warning']]);
  },
);

test.for([
  'orders.DLT',
  'orders-dlt',
  'orders_dlq',
  'dlq.orders',
  'orders-dead-letter',
  'orders-spill',
  'g-dlq',
  'error.orders.g',
])('a new record in %s alerts once', (topic) => {
  expect(
    raised(
      60,
      withTopic(topic, (second) => Math.max(50, second + 30)),
    ),
  ).toEqual([[25, 'warning']]);
});

test.for([
  'orders-archive-dlt',
  'preorders.DLT',
  'payments-retry',
  'orders-retrying',
  'orders-dltx',
  'orders-errors-report',
  'dlq',
])("%s is not the group's", (topic) => {
  expect(
    raised(
      60,
      withTopic(topic, (second) => 5000 + second),
    ),
  ).toEqual([]);
});

test('a dead-letter topic that its first record creates alerts', () => {
  const { alerts } = replay(
    30,
    (second) => ({ ...scene([0], [0]), ends: { t: [0], ...(second >= 20 && { 't.DLT': [1] }) } }),
    pinned,
  );
  expect(alerts).toMatchObject([{ second: 20, message: 't.DLT has 1 new record.' }]);
});

test('it alerts too where it cannot be read at first', () => {
  const created = (second: number) => ({
    ...scene([0], [0]),
    ends: { t: [0], ...(second >= 20 && { 't.DLT': [1] }) },
    unread: second === 20 ? ['t.DLT'] : [],
  });
  expect(raised(30, created)).toEqual([[25, 'warning']]);
});

test('stale figures raise no alert', () => {
  expect(raised(900, (second) => scene([0], [5000], [], second > 0 ? { fault } : {}))).toEqual([]);
  expect(raised(900, (second) => ({ ...scene([0], [5000], []), unread: second > 0 ? ['t'] : [] }))).toEqual([]);
});
