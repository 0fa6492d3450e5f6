import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import type { Answers } from '../../server/src/budget/latency/dialogue';
import { read } from '../../server/src/budget/latency/read';

const times = (text: string, answers?: Answers) => {
  const reading = read(text, answers);
  return reading.measurement?.points.flatMap(([ms, count]) => Array(count).fill(ms)) ?? reading;
};
const asked = (text: string, answers?: Answers) => {
  const { questions, measurement } = read(text, answers);
  return measurement ? undefined : questions.find(({ answer }) => answer === undefined);
};

describe('the same three durations', () => {
  test.each([
    '120 ms\n95ms\n1.85 s',
    '120ms, 95ms, 1.85s',
    '120ms,95ms,1.85s,',
    '120 ms 95 ms 1.85 s',
    '120 ms; 95 ms; 1,85 s',
    '120 ms, 95 ms,\n1850 ms',
    '120 ms\n95 ms\n1,85 s',
    '120 ms\n95 ms\n1 850 ms',
    '0.12 s\n95 ms\n1,850 ms',
    '120000µs\n9.5e7 ns\nPT1.85S',
    '00:00:00.1200000\n00:00:00.095\n0:00:01.85',
    '\ufeff１２０ｍｓ\r\n95毫秒\r\n\r\n1.85 秒\r\n',
    '120 ms\r95 ms\r1850 ms',
    '["120ms", "95ms", "1.85s"]',
    '# 耗时 (ms)\n120 # first\n95\n1850',
    '```\n120 ms\n95 ms\n1850 ms\n```',
    'Latencies (ms):\n120, 95, 1850',
    'Latency report 2024\n\nduration_ms\n120\n95\n1850',
    'Latency (s)\n0.12\n.095\n1.850',
    'durationMs\n120\n95\n"1,850.0"',
    'id,duration_ms\n1,120\n2,95\n3,1850',
    ',duration_ms\n0,120\n1,95\n2,1850',
    'id,duration_ms\n1,120.0\n2,95\n3,"1,850"',
    'Latency report,,\nExported,2024,\n,,\nid,Latency (s),note\n1,0.12,"a, b"\n2,0.095,"c\nd"\n3,1.85,',
    'sep=;\nNr;Dauer [s]\n1;0,12\n2;0,095\n3;1,850',
    'id;ms\n1;120,0\n2;95\n3;1.850',
    'timestamp_ms\tstatus\tlatency_ms\n1700000000001\t200\t120\n1700000000002\t200\t95\n1700000000003\t500\t1850',
    'time,took\n2024-01-01T10:00:00Z,120ms\n2024-01-01T10:00:01Z,95ms\n2024-01-01T10:00:02Z,1.85s',
    '2024-01-01 10:00:00,120ms\n2024-01-01 10:00:01,95ms\n2024-01-01 10:00:02,1.85s',
    'id,latency\n,(ms)\n1,120\n2,95\n3,1850',
    'value,unit\n120,ms\n95,ms\n1.85,s',
    '| id | ms |\n|---|---|\n| 1 | 120 |\n| 2 | 95 |\n| 3 | 1850 |',
    'Id Latency (ms)\n-- -------\n 1     120\n 2      95\n 3    1850',
    'charge took 120 ms\ncharge took 95 ms\ncharge took 1.85 s',
  ])('%j', (text) => {
    expect(times(text)).toEqual([95, 120, 1850]);
    expect(read(text).unread).toBeUndefined();
  });
});

describe('what is unclear is asked', () => {
  test.each<[string, Answers, number[]]>([
    ['120\n95\n0', { unit: 's' }, [0, 95_000, 120_000]],
    ['120 135 180', { unit: 'ms' }, [120, 135, 180]],
    ['95\n1 850', { separator: 'one', unit: 'ms' }, [95, 1850]],
    ['end_to_end_ms,db_ms\n120,5\n95,7', { column: '0' }, [95, 120]],
    ['120,95,1850', { unit: 'ms' }, [95, 120, 1850]],
    ['1 s, 95', { unit: 'us' }, [0.095, 1000]],
    ['requests/s\n3\n1', { unit: 'ms' }, [1, 3]],
    ['1,850 ms\n95 ms', { mark: '.' }, [95, 1850]],
    ['1.850 s\n2 s', { mark: '.' }, [1850, 2000]],
    ['id,ms\n1,"1,850"\n2,95', { mark: ',' }, [1.85, 95]],
    ['12,5\n13,25', { separator: 'one', unit: 'ms' }, [12.5, 13.25]],
    ['1,120\n2,95', { separator: 'several', column: '1', unit: 'ms' }, [95, 120]],
    ['1,120ms\n2,95ms', { separator: 'several', column: '1' }, [95, 120]],
    ['1, 2, 3\n4, 5, 6', { column: 'all', unit: 'ms' }, [1, 2, 3, 4, 5, 6]],
    ['db_ms,http_ms\n5,120\n7,95', { column: '1' }, [95, 120]],
    ['id,name\n7,a\n3,b', { column: '0', unit: 'ms' }, [3, 7]],
    ['Start time (ms)\n7\n9', { column: '0' }, [7, 9]],
    ['timestamp_ms\n7\n9', { column: '0' }, [7, 9]],
    ['took 2,25 s\ntook 1,5 s\ntook 3 s', { separator: 'one' }, [1500, 2250, 3000]],
    ['order 1,95ms\norder 2,12ms', { separator: 'several' }, [12, 95]],
    ['latency_ms,count\n10,3\n50,0\n900,1', { counts: 'weigh' }, [10, 10, 10, 900]],
    ['latency_ms,count\n10,3\n900,1', { counts: 'ignore' }, [10, 900]],
    ['time_s,name\n1,a\n2,b\n4,c', { column: '0' }, [1000, 2000, 4000]],
  ])('%j', (text, answers, expected) => {
    const given: Answers = {};
    for (let question = asked(text); question; question = asked(text, given)) {
      expect(question.options.map(([value]) => value)).toContain(answers[question.key]);
      given[question.key] = answers[question.key];
    }
    expect(given.unit).toBe(answers.unit);
    expect(Object.keys(given)).not.toEqual([]);
    expect(times(text, given)).toEqual(expected);
  });

  test('the likely columns come first, and a timestamp last', () => {
    const text = 'ts,db_ms,size,http_ms\n1700000000,5,9,120\n1700000001,7,2,95';
    expect(asked(text)?.options.map(([, label]) => label.split(':')[0])).toEqual(['db_ms', 'http_ms', 'ts', 'size']);
  });
});

test.each([
  ['1 ms\nfast\n2 ms\n-3 ms\n12 apples\nNaN', { count: 4, line: 2, text: 'fast' }],
  ['Latency (ms)\n#N/A\n1\n2', { count: 1, line: 2, text: '#N/A' }],
  ['about 5 ms\n1 ms\n2 ms', { count: 1, line: 1, text: 'about 5 ms' }],
  ['a\t1 ms\nb\t<b>5 ms</b>\nc\t2 ms', { count: 1, line: 2, text: 'b\t<b>5 ms</b>' }],
  ['1 ms, oops, 2 ms', { count: 1, line: 1, text: '1 ms, oops, 2 ms' }],
  ['id,duration_ms,note\n1,1,"a\nb"\n2,,c\n3,2,d\nTotal,3,', { count: 2, line: 4, text: '2,,c' }],
  ['id,duration_ms\n1,1\n2,1,850\n3,2', { count: 1, line: 3, text: '2,1,850' }],
  ['id,duration_ms\n1,1\n2,2\n3,"4\n4,5\n5,6', { count: 3, line: 4, text: '3,4\n4,5\n5,6' }],
])('counts the lines that it cannot read: %j', (text, unread) => {
  expect(read(text).unread).toEqual(unread);
  expect(times(text)).toEqual([1, 2]);
});

test.each([
  ['fast', /No durations/],
  ['id,duration_ms\n', /No durations/],
  ['Nr;Dauer (s)\n1;\n2;\n3;', /No durations/],
  ['PK\x03\x04\0\0', /not text/],
  ['{"ms": 12}\n{"ms": 13}', /JSON/],
  ['1700000000000 ms', /timestamps/],
])('names what is wrong with %j', (text, problem) => {
  expect(read(text).problem).toMatch(problem);
});

test('a mark between thousands is noticed, however far down', () => {
  const text = `duration_ms\n${'12.5\n'.repeat(50_000)}1,850\n`;
  expect(asked(text)?.prompt).toBe('What is 1,850?');
  expect(read(text, { separator: 'one' }).measurement).toMatchObject({ count: 50_001, max: { ms: 1850 } });
});

test('percentiles are by nearest rank, and the mean is exact', () => {
  const text = Array.from({ length: 200 }, (_, at) => `${200 - at} ms`).join('\n');
  expect(read(text).measurement).toMatchObject({ count: 200, meanMs: 100.5, p50: { ms: 100 }, p99: { ms: 198 } });
});

test('any list, in any dress, is read back', () => {
  const dresses = [
    (all: number[]) => all.map((ms) => `${ms}ms`).join(' '),
    (all: number[]) => all.map((ms, at) => (at % 2 ? `${ms} ms` : `${(ms / 1000).toFixed(4)} s`)).join(', '),
    (all: number[]) => `id,duration_ms\r\n${all.map((ms, at) => `${at},${ms}`).join('\r\n')}`,
    (all: number[]) =>
      `Nr;Dauer (s)\n${all.map((ms, at) => `${at};${(ms / 1e3).toFixed(4).replace('.', ',')}`).join('\n')}`,
    (all: number[]) => `Latency (ms)\n${all.map((ms) => `"${ms.toLocaleString('en')}.0"`).join('\n')}`,
  ];
  const lists = fc.array(fc.nat(5_000_000), { minLength: 1, maxLength: 30 });
  fc.assert(
    fc.property(lists, fc.constantFrom(...dresses), (all, dress) => {
      expect(times(dress(all))).toEqual(all.toSorted((a, b) => a - b));
    }),
    { seed: 1, numRuns: 400 },
  );
});

test('any text gives finite figures, a question or a problem', () => {
  const pieces = [
    ...'019.,;" \t\n#-e|{}',
    'ms',
    's',
    'id',
    'a_bucket{le="1"} ',
    'a_bucket{le="+Inf"} ',
    'a_sum ',
    'NaN',
  ];
  const texts = fc.array(fc.constantFrom(...pieces), { maxLength: 40, size: 'max' }).map((all) => all.join(''));
  fc.assert(
    fc.property(texts, (text) => {
      const { measurement, problem, questions } = read(text, { unit: 'ms', mark: '.', separator: 'several' });
      expect(measurement ?? problem ?? questions.at(-1)?.options[0]).toBeDefined();
      expect(JSON.parse(JSON.stringify({ measurement }))).toEqual({ measurement });
    }),
    { seed: 2, numRuns: 3000 },
  );
});
