import { expect, test } from 'vitest';
import { checkAll } from '../support/check';
import { type Play, type Project, scenario } from './harness';

/** A project of one file, on a package for Node. */
export const nodeProject = (name: string, version: string, code: string): Project => ({
  client: 'kafkajs',
  files: {
    'package.json': JSON.stringify({ type: 'module', dependencies: { [name]: version, collaborators: '1.0.0' } }),
    'src/consumer.ts': `import { handle } from 'collaborators';\n${code}\n`,
  },
});

/** Runs a project, of which Pollwise must say just this. */
export function observed(subject: string, title: string, project: Project, rules: string[], play: Play) {
  test(`${title}: what Pollwise says`, async () => {
    const { findings, consumers } = await checkAll(project.files);
    expect(consumers).not.toEqual([]);
    expect(findings.filter(({ severity }) => severity !== 'information').map(({ rule }) => rule)).toEqual(rules);
  });
  scenario(subject, title, project, play);
}
