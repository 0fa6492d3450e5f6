import fc from 'fast-check';
import { expect, test } from 'vitest';
import { read } from '../../server/src/budget/latency/read';

const histogram = (name: string, labels: string, buckets: [string, number][]) =>
  buckets.map(([le, count]) => `${name}_bucket{${labels}le="${le}"} ${count}\n`).join('');
const spread = (a: number, b: number, c: number, all: number): [string, number][] => [
  ['0.1', a],
  ['5e-1', b],
  ['1.0', c],
  ['+Inf', all],
];

test('a histogram gives estimates, as histogram_quantile does', () => {
  const text = `# HELP h_seconds A "timer", 处理
# TYPE h_seconds histogram
h_seconds_bucket{topic="a,}\\"b",le="0.1",} 40.0 1700000000000
h_seconds_bucket{le="0.5",topic="a,}\\"b"} 9.0E1 # {trace_id="x"} 0.3 1700000000.1
h_seconds_bucket{topic="a,}\\"b",le="1"} 100 1700000000.5 # {trace_id="y"} 0.7
h_seconds_bucket{topic="a,}\\"b",le="+Inf"} 100
h_seconds_count{topic="a,}\\"b"} 100
h_seconds_sum{topic="a,}\\"b"} 21.5
h_seconds_created{topic="a,}\\"b"} 1.7e9
h_seconds_max{topic="a,}\\"b"} 0.93
# EOF`;
  expect(read(text)).toMatchObject({
    questions: [],
    unread: undefined,
    measurement: {
      kind: 'histogram',
      count: 100,
      meanMs: 215,
      p50: { ms: 180, sense: 'estimate' },
      p99: { ms: 950, sense: 'estimate' },
      max: { ms: 930, sense: 'recent' },
    },
  });
});

test('a P99 in the +Inf bucket is above the last bound', () => {
  const above = { ms: 1000, sense: 'above' };
  expect(read(histogram('h_seconds', '', spread(40, 90, 98, 100))).measurement).toMatchObject({
    p99: above,
    max: above,
  });
  expect(read(histogram('h_seconds', '', spread(40, 90, 99, 100))).measurement?.p99?.sense).toBe('estimate');
});

test('label sets are picked from, or added up at the bounds that they share', () => {
  const text =
    histogram('h_ms', 'app="x",p="0",topic="a",', spread(1, 2, 3, 3)) +
    histogram('h_ms', 'app="x",p="1",topic="a",', [['0.2', 5], ...spread(0, 10, 10, 10)]) +
    histogram('h_ms', 'app="x",p="2",topic="b",', spread(0, 0, 100, 100));
  expect(read(text).questions[0].options.map(([value]) => value)).toEqual([
    'all, added up',
    'all with topic="a", added up',
    'p="2", topic="b"',
    'p="1", topic="a"',
    'p="0", topic="a"',
  ]);
  expect(read(text, { labels: 'all, added up' }).measurement?.bands).toEqual([
    [0, 0.1, 1],
    [0.1, 0.5, 11],
    [0.5, 1, 101],
  ]);
  expect(read(text, { labels: 'all with topic="a", added up' }).measurement?.count).toBe(13);
});

test('a whole page offers likely handler timers first', () => {
  const timer = (name: string, count = 4) => `${name}_count ${count}\n${name}_sum 2\n`;
  const text = [
    'jvm_threads_live 12\nkafka_consumer_records_lag_max{a="b"} NaN\n',
    ...['jvm_gc_pause_seconds', 'http_server_requests_seconds', 'reply_bytes'].map((name) => timer(name)),
    timer('kafka_handler_seconds', 0),
    timer('spring_kafka_listener_seconds'),
  ].join('');
  expect(read(text).questions[0].options.map(([, label]) => label)).toEqual([
    'spring_kafka_listener_seconds (mean only)',
    'http_server_requests_seconds (mean only)',
    'jvm_gc_pause_seconds (mean only)',
    'kafka_handler_seconds (empty)',
  ]);
  const { measurement } = read(text, { series: 'spring_kafka_listener_seconds' });
  expect(measurement).toMatchObject({ meanMs: 500, p50: null, p99: null, bands: [] });
});

test('a summary gives its quantiles, or bounds, and cannot be added up', () => {
  const summary = (labels: string, quantiles: Record<string, string>) =>
    Object.entries(quantiles)
      .map(([share, value]) => `s_seconds{${labels}quantile="${share}"} ${value}\n`)
      .join('') + `s_seconds_sum{${labels}} 5\ns_seconds_count{${labels}} 10\n`;
  const p99 = (quantiles: Record<string, string>) => read(summary('', quantiles)).measurement?.p99;
  expect(p99({ '0.5': '0.1', '0.99': '1.85' })).toEqual({ ms: 1850, sense: 'exact' });
  expect(p99({ '0.5': '0.1', '0.95': '1' })).toEqual({ ms: 1000, sense: 'above' });
  expect(p99({ '0.99': 'NaN', '0.999': '2' })).toEqual({ ms: 2000, sense: 'atMost' });
  expect(p99({ '0.5': 'NaN', '0.99': 'NaN' })).toBeNull();
  expect(p99({ '0.5': '0.0', '0.99': '0.0' })).toBeNull();
  const [question] = read(summary('a="1",', { '0.99': '1' }) + summary('a="2",', { '0.99': '2' })).questions;
  expect(question.options.map(([value]) => value)).toEqual(['a="1"', 'a="2"']);
});

test('a unit comes from the name or a UNIT line, or is asked for', () => {
  const text = histogram('handle', '', spread(0, 100, 100, 100));
  expect(read(text).questions).toMatchObject([{ key: 'unit', answer: undefined }]);
  expect(read(text, { unit: 's' }).measurement?.p50?.ms).toBe(300);
  expect(read(`# UNIT handle seconds\n${text}`).measurement?.p50?.ms).toBe(300);
});

test.each([
  [histogram('h_seconds', '', spread(40, 30, 20, 100)), /le="0.5".*cumulative/],
  [histogram('h_seconds', '', spread(1, 2, 3, 3).slice(0, 2)), /cut short/],
  [histogram('h_seconds', '', spread(0, 0, 0, 0)), /nothing yet/],
  ['# TYPE up gauge\nup 1', /no histogram or summary/],
])('names what is wrong with %j', (text, problem) => {
  expect(read(text).problem).toMatch(problem);
});

test('a line that is cut off is named', () => {
  const { unread } = read(`${histogram('h_seconds', '', spread(1, 2, 3, 3))}h_seconds_sum{a="`);
  expect(unread).toEqual({ count: 1, line: 5, text: 'h_seconds_sum{a="' });
});

test('an estimate lies in the bucket of the true percentile', () => {
  const bounds = [10, 50, 100, 500, 1000];
  fc.assert(
    fc.property(fc.array(fc.integer({ min: 1, max: 1200 }), { minLength: 1, maxLength: 300, size: 'max' }), (all) => {
      const buckets = bounds.map((le): [string, number] => [`${le}`, all.filter((ms) => ms <= le).length]);
      const { ms, sense } = read(histogram('h_ms', '', [...buckets, ['+Inf', all.length]])).measurement!.p99!;
      const truth = all.toSorted((a, b) => a - b)[Math.ceil((99 * all.length) / 100) - 1];
      expect(sense === 'above' ? undefined : bounds.find((le) => ms <= le)).toBe(bounds.find((le) => truth <= le));
    }),
    { seed: 3 },
  );
});
