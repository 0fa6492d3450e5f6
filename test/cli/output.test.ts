import { stripVTControlCharacters } from 'node:util';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { exitStatus } from '../../server/src/cli/check';
import { frameLines } from '../../server/src/cli/frame';
import { formatJson } from '../../server/src/cli/json';
import { merge } from '../../server/src/cli/narrow';
import { wantsColour } from '../../server/src/cli/terminal';
import { formatText } from '../../server/src/cli/text';
import type { Report } from '../../server/src/service/report';
import { Source } from '../../server/src/text/source';
import { normalizePath } from '../../server/src/workspace/disk';
import { findingAt, siteOf } from './harness';

const source = (text: string, name = 'A.java') => new Source(normalizePath(name), text);
const frame = (text: string, marked: string) =>
  frameLines(siteOf(source(text), marked)).flatMap(({ code, underline }) => [code, underline]);

function reportWith(text = 'Too slow.', name = 'A.java'): Report {
  const code = source(`class A {\n  void on() {} // ${text}\n}`, name);
  const consumer = {
    site: siteOf(code, 'on'),
    client: 'java',
    groupId: text,
    topics: [text],
    batchSize: 500,
    deadlineMs: null,
    headline: text,
    details: () => ({ summary: [], settings: [], calls: [] }),
    delivery: () => ({ verdict: 'unknown', reasons: [] }),
    unknowns: () => [],
  };
  const finding = findingAt(consumer.site, {
    message: text,
    consumers: [consumer],
    related: [{ site: siteOf(code, 'class'), message: text }],
    fixes: () => [{ title: text, safety: 'unsafe', edits: [] }],
  });
  return { consumers: [consumer], findings: [finding], skipped: [{ path: code.path, reason: text }] };
}

describe('a code frame', () => {
  test.each([
    ['tabs', '\tif (a)\tsleep();', ['    if (a)    sleep();', '              ^^^^^']],
    ['wide characters', '/* 计费😀 */ sleep();', ['/* 计费😀 */ sleep();', '             ^^^^^']],
    ['combining marks', 'e\u0301 sleep();', ['e\u0301 sleep();', '  ^^^^^']],
    ['CRLF', 'a\r\nsleep();\r\nb', ['sleep();', '^^^^^']],
  ])('lines up after %s', (_, text, lines) => {
    expect(frame(text, 'sleep')).toEqual(lines);
  });

  test('shows the first three lines of a long range', () => {
    expect(frame('x = a\n\n  .b\n  .c;', 'a\n\n  .b\n  .c')).toEqual(['x = a', '    ^', '', '', '  .b', '  ^^']);
  });

  test('cuts a very long line to the part around the range', () => {
    const [code, underline] = frame(`${'a'.repeat(50_000)} sleep ${'b'.repeat(50_000)}`, 'sleep');
    expect(code).toMatch(/^\.\.\.a{39} sleep b{114}\.\.\.$/);
    expect(underline).toBe(`${' '.repeat(43)}^^^^^`);
  });

  test('marks any range of any text', () => {
    const texts = fc.string({
      unit: fc.constantFrom('a', ' ', '\t', '\r', '\n', '计', '\x1b', 'b'.repeat(90)),
      maxLength: 30,
    });
    const property = fc.property(texts, fc.nat(), fc.nat(), (text, a, b) => {
      const [start, end] = [a % (text.length + 1), b % (text.length + 1)].sort((x, y) => x - y);
      const lines = frameLines({ source: source(text), start, end });
      expect(lines[0].underline).toMatch(/^ *\^+$/);
      for (const { code } of lines) expect(code).not.toMatch(/\p{Cc}/u);
    });
    fc.assert(property, { seed: 1 });
  });
});

test('the text format gives findings, then consumers, fixes, skipped files and counts', () => {
  const fixed = [{ rule: 'poll-budget', title: 'Lower it', paths: [normalizePath('a.yml')] }];
  expect(formatText(reportWith(), fixed, false)).toBe(`error[poll-budget]: Too slow.
 --> A.java:2:8
  |
2 |   void on() {} // Too slow.
  |        ^^
  = A.java:1:1: Too slow.
  = fix: Too slow. [--fix --unsafe]

Consumers
  A.java:2:8  Too slow.

Fixed
  a.yml  poll-budget: Lower it

Skipped
  A.java  Too slow.

Applied 1 fix. Checked 1 consumer: 1 error left. Skipped 1 file.
`);
});

test('colour is only for a terminal, and changes no text', () => {
  const coloured = formatText(reportWith(), undefined, true);
  expect(coloured).toContain('\x1b[31m');
  expect(stripVTControlCharacters(coloured)).toBe(formatText(reportWith(), undefined, false));
  expect(wantsColour({ isTTY: true }, {})).toBe(true);
  expect(wantsColour({ isTTY: true }, { NO_COLOR: '1' })).toBe(false);
  expect(wantsColour({}, { CI: 'true' })).toBe(false);
});

test("control characters in the user's text are spelt out in both formats", () => {
  const hostile = 'a\x1b[2J\x07\x9b\x7f\u202e\r\nb';
  const report = reportWith(hostile, hostile);
  const json = formatJson(report, undefined);
  for (const output of [formatText(report, undefined, false), json]) {
    expect(output.replaceAll('\n', '')).not.toMatch(/[\p{Cc}\u202e]/u);
  }
  expect(JSON.parse(json).consumers[0]).toMatchObject({ file: hostile, groupId: hostile });
});

test('the order of a report does not depend on the order of analysis', () => {
  const reports = [reportWith('b', 'B.java'), reportWith('a', 'a.java'), reportWith('c', 'A.java')];
  const json = formatJson(merge(reports), undefined);
  expect(formatJson(merge(reports.toReversed()), undefined)).toBe(json);
  expect(JSON.parse(json).findings).toMatchObject([
    { file: 'A.java', consumers: [0] },
    { file: 'B.java', consumers: [1] },
    { file: 'a.java', consumers: [2] },
  ]);
});

test('a refused file leaves the status alone, and an internal error makes it 2', () => {
  const report = reportWith();
  expect(exitStatus({ ...report, findings: [] }, 'information')).toBe(0);
  expect(exitStatus({ ...report, skipped: [{ ...report.skipped[0], internal: true }] }, 'error')).toBe(2);
});
