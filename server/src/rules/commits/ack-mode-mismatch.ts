import type { Assessment } from '../../analysis/assessment';
import { endsWithAllDone } from '../../analysis/commits/escaping';
import { fixesOf } from '../../fixes/fix';
import type { Problem, Rule } from '../rule';
import { assuming, warningAt } from './problems';

const page = `# ack-mode-mismatch

| The listener              | The ack mode                   | What happens                                                              |
| ------------------------- | ------------------------------ | ------------------------------------------------------------------------- |
| Takes an \`Acknowledgment\` | Not manual, as by default      | Every record fails before the listener; the default error handler skips it |
| Takes none                | \`MANUAL\` or \`MANUAL_IMMEDIATE\` | Records are handled, and never committed                                  |
| Takes a batch             | \`RECORD\`                       | The application fails to start                                            |

A container factory that is built by hand does not read \`spring.kafka.listener.ack-mode\`: set the mode on its
\`ContainerProperties\`. The rule is silent where the mode may come from config that Pollwise cannot read, where the listener
returns a future, and where a header, an aspect, the \`Consumer\` or a transaction may commit for it.
Listeners that one change of the mode would mend share one finding.

## An \`Acknowledgment\` without a manual mode

\`\`\`properties faulty
spring.kafka.consumer.group-id=billing
\`\`\`

\`\`\`java faulty
@KafkaListener(topics = "orders")
void on(String order, Acknowledgment ack) {
  handle(order);
  ack.acknowledge();
}
\`\`\`

\`\`\`properties mended
spring.kafka.consumer.group-id=billing
spring.kafka.listener.ack-mode=manual
\`\`\`

## A manual mode without an \`Acknowledgment\`

\`\`\`properties faulty name=manual
spring.kafka.listener.ack-mode=manual
\`\`\`

\`\`\`java faulty
@KafkaListener(topics = "orders", groupId = "billing")
void on(String order) {
  handle(order);
}
\`\`\`

\`\`\`java mended
@KafkaListener(topics = "orders", groupId = "billing")
void on(String order, Acknowledgment ack) {
  handle(order);
  ack.acknowledge();
}
\`\`\`

## A batch listener under \`RECORD\`

\`\`\`properties faulty name=batch
spring.kafka.listener.type=batch
spring.kafka.listener.ack-mode=record
\`\`\`

\`\`\`java faulty
@KafkaListener(topics = "orders", groupId = "billing")
void on(List<String> orders) {
  handle(orders);
}
\`\`\`

\`\`\`properties mended
spring.kafka.listener.type=batch
spring.kafka.listener.ack-mode=batch
\`\`\`

## Fixes

- **Set the ack mode** in Boot's config or on a hand-built factory, where the application's other listeners need the same.
- **Let the container commit** drops the parameter, where the listener acknowledges only as its last step.
- **Take an Acknowledgment**, and acknowledge at the end.
`;

function check({ consumer }: Assessment): Problem[] {
  const mismatch = consumer.offsets.mismatch?.();
  if (!mismatch || (mismatch.commitsNothing && consumer.offsets.keepsOwnPlace())) return [];
  const { site, message, commitsNothing, cause } = mismatch;
  return [
    {
      ...warningAt(consumer, site),
      severity: (commitsNothing ?? consumer.offsets.assumed) ? 'warning' : 'error',
      cause,
      message: message + assuming(consumer),
      fixes: ({ others }) => (commitsNothing && !endsWithAllDone(consumer) ? [] : fixesOf(mismatch.remedies(others))),
    },
  ];
}

export const ackModeMismatch: Rule = {
  name: 'ack-mode-mismatch',
  summary: "A Spring listener's signature and its ack mode disagree.",
  page,
  check,
};
