import { expect } from 'vitest';
import { applied } from '../fixes/apply';
import { checkAll, type Files } from '../support/check';

export const TITLES = { pool: /worker pool/, wakeup: /wakeup/, watchdog: /watchdog/, retry: /retry topics/ };

export type Refactoring = keyof typeof TITLES;

/** The project after a refactoring of its first consumer; nothing where that is not offered. */
export async function refactored(files: Files, which: Refactoring): Promise<Files | undefined> {
  const { consumers } = await checkAll(files);
  expect(consumers).not.toEqual([]);
  const offered = consumers[0].refactorings().find(({ title }) => TITLES[which].test(title));
  return offered && applied(files, { ...offered, safety: 'manual' });
}

export const warningsIn = async (files: Files) =>
  (await checkAll(files)).findings.filter(({ severity }) => severity !== 'information');
