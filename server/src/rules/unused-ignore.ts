import type { Ignore } from '../config/directives';
import type { Fix } from '../fixes/fix';
import { dropIgnore } from '../fixes/ignores';
import type { Site } from '../text/source';

const page = `# unused-ignore

A \`pollwise-ignore\` comment silences nothing. The finding has been mended, or its code has moved away, and the comment
would hide the next such finding unseen. It is information.

It stays silent on a rule that is off, while profiles are chosen (the finding may hold under another), and while a file
that consumers use cannot be read. A shared library's comment counts as used only if its consumers are in the same project.

## Example

\`\`\`java faulty
@KafkaListener(topics = "orders", groupId = "billing")
void on(String order) {
  // pollwise-ignore blocking-call: the partner allows ten calls a second
  handle(order);
}
\`\`\`

The sleep that it was written for is gone:

\`\`\`java mended
@KafkaListener(topics = "orders", groupId = "billing")
void on(String order) {
  handle(order);
}
\`\`\`

## Fixes

**Remove the comment**, or the rules in it that are unused. \`--fix\` leaves it, since its reason may be worth keeping.
`;

export const unusedIgnore = {
  name: 'unused-ignore',
  summary: 'A pollwise-ignore comment silences nothing.',
  page,
  problemOf: (ignore: Ignore, idle: string[]): { site: Site; message: string; fixes: () => Fix[] } => ({
    site: ignore.site,
    message: `No ${idle.join(' or ')} finding is here to ignore, and a new one would go unseen. Remove it.`,
    fixes: () => dropIgnore(ignore, idle),
  }),
};
