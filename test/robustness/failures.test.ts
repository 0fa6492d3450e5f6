import { afterEach, expect, test, vi } from 'vitest';
import * as assessment from '../../server/src/analysis/assessment';
import { exitStatus } from '../../server/src/cli/check';
import { formatText } from '../../server/src/cli/text';
import { consumerRules } from '../../server/src/rules';
import { groupRules } from '../../server/src/rules/flow';
import { Service } from '../../server/src/service/service';
import { open, ROOT } from '../support/check';
import { grammarFolder } from '../support/grammars';
import { springListener } from '../support/projects';

const LISTENER = `${ROOT}/src/main/java/app/Listener.java`;
const withAnother = (group: string) =>
  springListener('Thread.sleep(1000);', {
    members: `@KafkaListener(topics = "t", groupId = "${group}") void other(String text) throws Exception { Thread.sleep(1000); }`,
  });
const ruleNamed = (name: string) => consumerRules.find((rule) => rule.name === name);
const fail = (): never => {
  throw new TypeError('a bug');
};
const failure = (part: RegExp) => [
  { path: LISTENER, reason: expect.stringMatching(part), internal: true, partly: true },
];

afterEach(() => void vi.restoreAllMocks());

test('a rule that fails is named, gives no verdict, and hides no other rule', async () => {
  vi.spyOn(ruleNamed('missing-idempotency'), 'check').mockImplementation(fail);
  const { findings, skipped, consumers } = await open(withAnother('h')).service.report();
  expect(findings.map(({ rule }) => rule)).toEqual(['poll-budget', 'poll-budget']);
  expect(skipped).toEqual(failure(/a bug \(missing-idempotency, for the consumer on line \d+\)/));
  expect(consumers.map((each) => each.delivery().verdict)).toEqual(['unknown', 'unknown']);
});

test('a consumer that fails hides no other in its file', async () => {
  const { assess } = assessment;
  vi.spyOn(assessment, 'assess').mockImplementation((consumer, factor) =>
    consumer.group.value === 'h' ? fail() : assess(consumer, factor),
  );
  const { findings, skipped } = await open(withAnother('h')).service.report();
  expect(findings.map(({ consumers }) => consumers[0].groupId)).toEqual(['g']);
  expect(skipped).toEqual(failure(/a bug/));
});

test("a group's rule that fails hides none of its members' findings", async () => {
  vi.spyOn(groupRules[0], 'check').mockImplementation(fail);
  const { findings, skipped } = await open(withAnother('g')).service.report();
  expect(findings.map(({ rule }) => rule)).toEqual(['poll-budget', 'poll-budget']);
  expect(skipped).toEqual(failure(/for its group/));
});

test('a failure never reads as a clean check', async () => {
  vi.spyOn(ruleNamed('poll-budget'), 'check').mockImplementation(fail);
  const report = await open(springListener('')).service.report();
  const text = formatText(report, undefined, false);
  expect(text).toContain('The check is incomplete');
  expect(text).not.toMatch(/no findings|no Kafka consumers/);
  expect(exitStatus(report, 'error')).toBe(2);
});

test('a fix that fails is told of, and its finding stands', async () => {
  const rule = ruleNamed('poll-budget');
  const check = rule.check.bind(rule);
  vi.spyOn(rule, 'check').mockImplementation((each) => check(each).map((problem) => ({ ...problem, fixes: fail })));
  const onFailure = vi.fn();
  const { host } = open(springListener('Thread.sleep(1000);'));
  const report = await new Service({ root: ROOT, host, grammarFolder, onFailure }).report();
  expect(formatText(report, undefined, false)).toContain('error[poll-budget]');
  expect(onFailure.mock.calls).toEqual([[LISTENER, new TypeError('a bug')]]);
});
