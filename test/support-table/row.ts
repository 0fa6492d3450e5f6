import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { afterAll, describe, expect, test } from 'vitest';
import { rules } from '../../server/src/rules';
import { examplesOf } from '../examples';
import { checkAll, type Files } from '../support/check';
import { deployed } from '../support/deployment';

/** One client's part of docs/supported.md, which `npm run supported` writes from these tests. */

/** A faulty project that fires the rule, or why the rule does not apply. A rule that is left out is not checked. */
export type Cell = Files | string;

export interface Row {
  /** As the table names it. */
  title: string;
  language: string;
  /** Its `client` in reports. */
  client: string;
  /** A sentence on how far it has been run against a broker. */
  proved?: string;
}

/** The faulty form of the first example on a rule's page that is written for a client. */
export const fromPage = (rule: string, client: string): Files | undefined =>
  examplesOf(rules.find(({ name }) => name === rule).page).find(({ faulty }) => faulty.client === client)?.faulty.files;

/** Each rule whose page has such an example. */
export const fromPages = (client: string): Record<string, Cell> =>
  Object.fromEntries(rules.map(({ name }) => [name, fromPage(name, client)]).filter(([, files]) => files));

/** These are about Pollwise's own comments, whatever the client. */
const OF_COMMENTS = ['invalid-directive', 'unused-ignore'];

/** The same project serves every client: one whose batch takes 2 s, deployed with 1 s to stop. */
async function deployedTooBriefly(files: Files): Promise<Files> {
  const [{ groupId, headline }] = (await checkAll(files)).consumers;
  const records = Number(/(\d+) records in/.exec(headline)?.[1] ?? 1);
  const settings = `latency: { groups: { "${groupId}": ${2000 / records}ms } }`;
  return { ...files, ...deployed({ pod: 'terminationGracePeriodSeconds: 1', settings }) };
}

export function supports(row: Row, given: Record<string, Cell>) {
  const cells = { ...given, 'shutdown-budget': given['missing-idempotency'] };
  const names = rules.map(({ name }) => name).filter((name) => !OF_COMMENTS.includes(name));
  const known = Object.entries(cells).filter(([rule]) => !OF_COMMENTS.includes(rule));
  describe(row.title, () => {
    test('names only rules', () => expect(names).toEqual(expect.arrayContaining(known.map(([rule]) => rule))));
    test.each(known.filter((cell): cell is [string, Files] => typeof cell[1] !== 'string'))(
      '%s',
      async (rule, files) => {
        const { findings, consumers } = await checkAll(
          rule === 'shutdown-budget' ? await deployedTooBriefly(files) : files,
        );
        expect(consumers.map(({ client }) => client)).toContain(row.client);
        expect(findings.map((finding) => finding.rule)).toContain(rule);
      },
    );
  });
  afterAll(() => {
    const folder = process.env.POLLWISE_SUPPORT_ROWS;
    const told = names.map((rule) => [rule, typeof cells[rule] === 'string' ? cells[rule] : rule in cells]);
    if (folder)
      writeFileSync(
        path.join(folder, encodeURIComponent(row.title + row.language)),
        JSON.stringify({ ...row, cells: told }),
      );
  });
}
