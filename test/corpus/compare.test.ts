import { expect, test } from 'vitest';
import { compare } from './compare.mjs';

const consumer = (line, groupId, more = {}) => ({ file: 'a/A.java', line, groupId, batchSize: 500, ...more });
const finding = (rule, line, severity = 'warning') => ({
  rule,
  severity,
  file: 'a/A.java',
  line,
  related: [],
  consumers: [],
});

test('a label is paired with one consumer, and what is left over is missed or extra', () => {
  const { found, missed, extra } = compare(
    { consumers: [consumer(10, 'a'), consumer(10, 'b'), consumer(50, 'c'), consumer(90, 'd')], hazards: [] },
    { consumers: [consumer(10, 'b'), consumer(10, 'a'), consumer(52, null), consumer(70, 'd')], findings: [] },
  );
  expect(found.map(({ label, wrong }) => [label.groupId, wrong])).toEqual([
    ['a', []],
    ['b', []],
    ['c', ['groupId']],
  ]);
  expect([missed, extra]).toEqual([[consumer(90, 'd')], [consumer(70, 'd')]]);
});

test('what lies outside the scope is not scored', () => {
  const report = { consumers: [consumer(1, 'a')], findings: [finding('poison-pill', 1)] };
  expect(compare({ scope: ['b'], consumers: [], hazards: [] }, report)).toMatchObject({ extra: [], warnings: [] });
});

test('a hazard needs a warning of its rule at its place, and one labelled after the run adds no recall', () => {
  const hazard = (rule, line, more = {}) => ({ rule, at: [`a/A.java:${line}`], ...more });
  const { hazards, warnings } = compare(
    {
      consumers: [],
      hazards: [hazard('a|b', 10), hazard('c', 20), hazard('d', 30, { afterRun: true })],
      falseWarnings: [hazard('e', 40)],
    },
    {
      consumers: [],
      findings: [
        finding('b', 11),
        finding('c', 20, 'information'),
        finding('d', 30),
        finding('e', 40),
        finding('b', 60),
      ],
    },
  );
  expect(hazards.map(({ isReported }) => isReported)).toEqual([true, false]);
  expect(warnings.map(({ verdict }) => verdict)).toEqual(['true', 'true', 'false', 'unlabelled']);
});
