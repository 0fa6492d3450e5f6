import type { RulePage } from './rule';

const page = `# invalid-directive

A \`pollwise:\` or \`pollwise-ignore\` comment, or an entry of \`pollwise.yaml\`, cannot be understood, so it has no effect.
The rest of the file still applies.

## Example

\`\`\`java faulty
// pollwise: p99=200
@KafkaListener(topics = "orders", groupId = "billing")
void on(String event) {}
\`\`\`

A time needs its unit:

\`\`\`java mended
// pollwise: p99=200ms
@KafkaListener(topics = "orders", groupId = "billing")
void on(String event) {}
\`\`\`
`;

export const invalidDirective: RulePage = {
  name: 'invalid-directive',
  summary: 'A Pollwise comment or setting cannot be understood.',
  page,
};
