import { expect, test } from 'vitest';
import { rules } from '../../server/src/rules';

test('the list of rules is up to date (`npx vitest run test/rules/index -u` rewrites it)', async () => {
  const page = `# Rules

An **error** follows for certain from the code and its settings. A **warning** is a hazard with evidence. **Information**
is advice. [\`pollwise.yaml\`](configuration.md) sets a rule's severity, and \`pollwise explain RULE\` prints its page.
The examples on each page are [run on a real broker](proofs.md).

| Rule | Finds |
| - | - |
${rules.map(({ name, summary }) => `| [\`${name}\`](rules/${name}.md) | ${summary} |`).join('\n')}
`;
  await expect(page).toMatchFileSnapshot('../../docs/rules.md');
});
