import { expect } from 'vitest';
import type { Report } from '../../server/src/service/report';
import { Service } from '../../server/src/service/service';
import { grammarFolder } from './grammars';
import { MemoryHost } from './memory-host';

export const ROOT = '/project';

/** A project's files, by their paths from its root. */
export type Files = Record<string, string>;

export function open(files: Files, profiles?: string[]) {
  const host = new MemoryHost(new Map(Object.entries(files).map(([path, text]) => [`${ROOT}/${path}`, text])));
  return { host, service: new Service({ root: ROOT, host, grammarFolder, profiles }) };
}

/** The report on a project, all of whose files must be readable. */
export async function checkAll(files: Files, profiles?: string[]) {
  const report = await open(files, profiles).service.report();
  expect(report.skipped).toEqual([]);
  return report;
}

/** Checks that see only some rules' findings, so that a test of those need not be flawless in every other way. */
export function about(...rules: string[]) {
  const check = async (files: Files, profiles?: string[]) => {
    const report = await checkAll(files, profiles);
    return { ...report, findings: report.findings.filter(({ rule }) => rules.includes(rule)) };
  };
  const expectMarked = async (files: Files, profiles?: string[]) => expectMarks(files, await check(files, profiles));
  return { check, expectMarked };
}

export const { check, expectMarked } = about(
  'poll-budget',
  'blocking-call',
  'missing-idempotency',
  'invalid-directive',
);

export const placeOf = ({ source, start }) =>
  `${source.path.slice(ROOT.length + 1)}:${source.position(start).line + 1}`;

/**
 * Compares a report with what the project's lines say they must give: `//! RULE`, or `//! RULE:SEVERITY` if it is not a warning.
 * An unmarked finding fails the test, and so does a project in which no consumer is found.
 */
export function expectMarks(files: Files, report: Report) {
  const marked = Object.entries(files).flatMap(([path, text]) =>
    text.split(/\r?\n/).flatMap((line, i) => {
      const marks = /(?:\/\/|#)! (.*)/.exec(line)?.[1].trim().split(' ') ?? [];
      return marks.map((mark) => `${path}:${i + 1} ${mark.includes(':') ? mark : `${mark}:warning`}`);
    }),
  );
  const found = report.findings.map(({ site, rule, severity }) => `${placeOf(site)} ${rule}:${severity}`);
  expect(found.sort(), report.findings.map(({ message }) => message).join('\n')).toEqual(marked.sort());
  expect(report.consumers).not.toEqual([]);
  return report;
}

/** Each consumer as `client group batch deadline`. */
export async function consumersOf(files: Files, profiles?: string[]) {
  const { consumers } = await check(files, profiles);
  return consumers.map((each) => `${each.client} ${each.groupId} ${each.batchSize} ${each.deadlineMs}`);
}
