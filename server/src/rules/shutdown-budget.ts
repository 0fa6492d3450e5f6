import type { Assessment } from '../analysis/assessment';
import { overlongShutdownOf, type Shutdown } from '../analysis/shutdown';
import { batchMs, maxRecords } from '../budget/budget';
import { formatMs, plural } from '../budget/format';
import { recordsBeforeStop } from '../fixes/limits';
import { shutdownFixes } from '../fixes/shutdown';
import { evidenceOf, settingsOf, sumOf } from './times';
import type { Problem, Rule } from './rule';

const page = `# shutdown-budget

At a deploy, a consumer gets SIGTERM, finishes the work in hand, commits and leaves its group. If that takes longer than
the grace period it gets SIGKILL, and its successor repeats all that was not committed. A batch that fits
\`max.poll.interval.ms\` with ease can still do so at every deploy that finds a backlog.

The rule needs a deployment from one of your [environments](../environments.md), and a time: a declared P99, or a sleep.

| The time that it is given | Unless set |
| --- | --- |
| Kubernetes: \`terminationGracePeriodSeconds\`, less a \`preStop\` sleep | 30 s |
| Compose: \`stop_grace_period\` | 10 s |
| Spring Kafka: also \`spring.lifecycle.timeout-per-shutdown-phase\`, if that is shorter | 30 s |

| Consumer | The work in hand |
| --- | --- |
| A Spring listener or function | The whole poll; one record with \`immediate-stop\`, unless it takes batches |
| Your own poll loop | The whole poll; one record if the loop over its records has a \`break\` or \`return\` |
| A client with no batch size | One record |

It is a warning, or information where a kill repeats only one record although one fits. Where the batch also breaks
[poll-budget](poll-budget.md), that rule speaks for both, and its fixes fit both. Other frameworks' own timeouts, such as
.NET's \`ShutdownTimeout\`, are not read.

## Example

\`\`\`java faulty
// pollwise: p99=1.85s
@KafkaListener(topics = "orders", groupId = "billing")
void on(String order) {
  handle(order);
}
\`\`\`

\`\`\`properties faulty
spring.kafka.consumer.max-poll-records=50
\`\`\`

\`\`\`yaml faulty environment=prod
apiVersion: apps/v1
kind: Deployment
metadata: { name: billing }
spec:
  template:
    spec:
      containers: [{ name: billing, image: billing }]
\`\`\`

50 records take 92.5 s: well inside the poll interval, but not the 30 s of a stop. This leaves the rest of the poll to
the successor:

\`\`\`properties mended
spring.kafka.consumer.max-poll-records=50
spring.kafka.listener.immediate-stop=true
\`\`\`

## Fixes

- **Stop after the record in hand** (Spring Boot 2.7 and later).
- **Lower the batch** to what a stop allows. \`--fix --unsafe\` applies it.
- **Allow longer**, up to ten minutes, where the manifest sets a grace period. Spring's timeout is raised with it.
`;

function limitOf({ deployment, grace, preStopMs, stopping, timesOutFirst, budget }: Shutdown): string {
  if (timesOutFirst) return `${stopping?.timeout?.name ?? ''} (${formatMs(budget.deadlineMs)})`;
  const length = `${formatMs(grace.ms)}${grace.site ? '' : ' by default'}`;
  return `the ${grace.name} of ${deployment.name} (${length}${preStopMs > 0 ? `, less ${formatMs(preStopMs)} of preStop` : ''})`;
}

function wayOut(assessment: Assessment, { budget }: Shutdown): string {
  const records = recordsBeforeStop(assessment);
  return records && budget.records > 1
    ? `Stop after the record in hand, lower the batch to ${plural(records, 'record')}, or allow longer.`
    : 'Shorten the work, or allow longer.';
}

function check(assessment: Assessment): Problem[] {
  const { consumer, breach } = assessment;
  const shutdown =
    breach?.basis === 'certain' || breach?.basis === 'likely' ? undefined : overlongShutdownOf(assessment);
  if (!shutdown) return [];
  const { deployment, grace, stopping, cost, budget, commitsEach, timesOutFirst } = shutdown;
  const batch = budget.records > 1 ? consumer.batch : undefined;
  const limit = timesOutFirst ? stopping?.timeout : grace;
  const assumed = [...new Set([batch, limit, ...cost].flatMap((each) => each?.assumed ?? []))];
  const harm =
    consumer.offsets.advance?.on === 'delivery'
      ? 'the work in hand is lost'
      : `${commitsEach ? 'the record in hand' : 'all that is not committed'} is repeated`;
  const settings = [
    ...settingsOf([batch, stopping?.timeout]),
    { site: grace.site ?? deployment.site, message: `${deployment.name} has ${formatMs(grace.ms)} to stop` },
  ];
  return [
    {
      severity: commitsEach && maxRecords(budget) >= 1 ? 'information' : 'warning',
      message:
        `${sumOf(consumer, budget)}, over ${limitOf(shutdown)}. A deploy that finds it this busy ends it first, and ${harm}. ` +
        wayOut(assessment, shutdown) +
        (assumed.length > 0 ? ` Assumes no override from ${assumed.join(' or ')}.` : ''),
      site: consumer.site,
      trail: [],
      settings: [...evidenceOf(consumer, cost), ...settings],
      alsoAt: [grace.site ?? []].flat(),
      variant: JSON.stringify([consumer.handler.start, batchMs(budget), budget.deadlineMs]),
      fixes: (context) => shutdownFixes(assessment, shutdown, context),
    },
  ];
}

export const shutdownBudget: Rule = {
  name: 'shutdown-budget',
  summary: 'The work in hand at a stop outlasts the grace period of its deployment.',
  page,
  check,
};
