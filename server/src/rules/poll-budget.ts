import { type Assessment, ASSUMED_RECORD_BYTES, type Breach } from '../analysis/assessment';
import { isRepeatedLatency } from '../analysis/cost';
import { batchMs, recordsToEvict } from '../budget/budget';
import { formatMs, plural } from '../budget/format';
import type { Consumer, Limit } from '../clients/consumer';
import { declareLatency } from '../fixes/comments';
import { fittingBatch, lowerBatch, raiseDeadline, recordsBeforeStop, sendHeartbeats } from '../fixes/limits';
import { eviction, type Problem, type Rule, type Severity } from './rule';
import { evidenceOf, settingsOf, sumOf } from './times';

const page = `# poll-budget

A consumer must poll, or send a heartbeat, before its deadline. If a batch takes longer, the member is put out of its
group and the records go to a peer that is just as slow, again and again. Pollwise checks

    records a poll × time a record × safety factor <= deadline

| Client | Deadline | Records that must fit it |
| --- | --- | --- |
| kafka-clients, Spring Kafka | \`max.poll.interval.ms\` | \`max.poll.records\` |
| Spring Cloud Stream | \`max.poll.interval.ms\` | \`max.poll.records\`, with all of each record's attempts and delays |
| Quarkus | \`throttled.unprocessed-record-max-age.ms\` | one, or one batch |
| kafka-python | \`max_poll_interval_ms\` | \`max_poll_records\`, in its iterator too |
| librdkafka, aiokafka | the poll interval | one, or those of a \`consume\` or \`getmany\` |
| aiokafka, while its loop is blocked | \`session_timeout_ms\` | all that are buffered, unless the handler also awaits |
| KafkaJS \`eachMessage\`, NestJS | \`sessionTimeout\` | one |
| KafkaJS \`eachBatch\` | \`sessionTimeout\` | those between heartbeats; with none, a whole fetch, taken to hold records of 1 KiB |

| Evidence for the time | Over the deadline | Inside it, but not by the safety factor |
| --- | --- | --- |
| A declared P99, or a sleep on every path | error | warning |
| A declared P99 on some paths | warning | warning |
| A declared P99 × its retries | warning | nothing |
| Timeouts, retries and back-offs | warning if one record is over; information if only the batch is, and no P99 is declared | nothing |

A P99 above a handler is its time a record, in a batch handler too; for a call made once a batch, put it above that call.
P99 × batch describes a sustained slowdown, not a typical batch. A finding that rests on an assumed value, such as a
placeholder's fallback, is at most a warning.

## Examples

\`\`\`java faulty
// pollwise: p99=1.85s
@KafkaListener(topics = "orders", groupId = "billing")
void on(String order) {
  handle(order);
}
\`\`\`

500 records × 1.85 s is 925 s, against 300 s. With a smaller batch it fits:

\`\`\`properties mended
spring.kafka.consumer.max-poll-records=81
\`\`\`

KafkaJS sends no heartbeat while \`eachBatch\` runs, so 17 of these messages outlast its session of 30 s:

\`\`\`ts faulty
await consumer.run({
  // pollwise: p99=1.85s
  eachBatch: async ({ batch }) => {
    for (const message of batch.messages) {
      await handle(message);
    }
  },
});
\`\`\`

\`\`\`ts mended
await consumer.run({
  // pollwise: p99=1.85s
  eachBatch: async ({ batch, heartbeat }) => {
    for (const message of batch.messages) {
      await handle(message);
      await heartbeat();
    }
  },
});
\`\`\`

## Fixes

- **Lower the batch** to what fits. Polls drain a local buffer, so this costs little. \`--fix --unsafe\` applies it.
- **Raise the deadline.** A hung consumer then holds its partitions that much longer, so nothing above ten minutes is
  offered while a smaller batch fits, and nothing above an hour at all.
- **Send heartbeats** (KafkaJS): after each message of a batch, which \`--fix\` applies, or on a timer.
- **Declare a P99**, where only timeouts are known.

Where a limit is shared, a Spring listener gets its own; for other clients the fix names the consumers that it changes.
A fix that sizes the budget to a sleep also marks that sleep as accepted for \`blocking-call\`.
`;

function breachOf(consumer: Consumer, { budget, basis }: Breach): string {
  const total = formatMs(batchMs(budget));
  if (basis === 'back-off') return `One back-off delay of the error handler is ${total}`;
  if (basis === 'ceilingOfOne')
    return `With its waits, timeouts and retries, one ${budget.perRecordMs > 0 ? 'record' : 'poll'} can take ${total}`;
  return sumOf(consumer, budget);
}

function wayOut(assessment: Assessment, breach: Breach): string {
  const { consumer } = assessment;
  const fitting = fittingBatch(assessment, breach);
  if (breach.basis === 'back-off') return 'Shorten the delay, or pause the container while it waits.';
  if (consumer.batch?.value !== undefined && fitting >= 1)
    return `${plural(fitting, 'record')} ${fitting === 1 ? 'fits' : 'fit'}${fitting === recordsBeforeStop(assessment) ? ' both that and the time allowed for a stop' : ''}.`;
  const beats = consumer.heartbeats && !breach.cost.some((item) => item.effect?.entry.blocksLoop);
  if (beats) return 'Send heartbeats during the work.';
  if (breach.budget.perRecordMs === 0 || !consumer.batch) return 'Shorten the work, or raise the limit.';
  return `No batch size fits: shorten the work, or take one record a poll and raise the limit.`;
}

function retriesOf({ cost }: Breach): string {
  const { times = 1, ms = 0 } = cost.find(isRepeatedLatency) ?? {};
  return `every retry (${times} × ${formatMs(ms / times)})`;
}

function messageOf(assessment: Assessment, breach: Breach, deadline: Limit): string {
  const { consumer } = assessment;
  const { budget, basis, verdict, cost } = breach;
  const limit = `${deadline.name} (${formatMs(budget.deadlineMs)})`;
  const out = wayOut(assessment, breach);
  if (basis === 'ceiling') {
    const isOneTimeout = cost.filter((item) => item.perRecord).reduce((sum, item) => sum + item.times, 0) === 1;
    const count = recordsToEvict(budget);
    return `${isOneTimeout ? plural(count, 'timeout') : `${plural(count, 'record')} that time out`} in one batch evict: a record can take ${formatMs(budget.perRecordMs)}, against ${limit}. Then ${eviction(consumer)}. ${out}`;
  }
  if (
    consumer.fetchBytes &&
    budget.perRecordMs > 0 &&
    basis !== 'ceilingOfOne' &&
    batchMs({ ...budget, records: 1 }) <= budget.deadlineMs
  ) {
    return `${plural(recordsToEvict(budget), 'record')} × ${formatMs(budget.perRecordMs)} without a heartbeat use up ${limit}, and a batch is bounded only in bytes. Then ${eviction(consumer)}. ${out}`;
  }
  const sum =
    basis === 'retried'
      ? `With ${retriesOf(breach)}, ${breachOf(consumer, breach).replace(/^[A-Z]/, (letter) => letter.toLowerCase())}`
      : breachOf(consumer, breach);
  if (verdict === 'tight')
    return `${sum}: inside ${limit}, but not by the safety factor of ${budget.safetyFactor}. Beyond that limit ${eviction(consumer)}. ${out}`;
  const when =
    basis === 'likely'
      ? 'While records take that path this slowly, '
      : basis === 'certain' && cost.some((item) => item.evidence === 'declared')
        ? 'While it is this slow, '
        : 'Then ';
  return `${sum}, over ${limit}. ${when}${eviction(consumer)}. ${out}`;
}

function assumptionsOf({ batch, deadline, fetchBytes }: Consumer, { cost, budget }: Breach): string[] {
  const grows = batchMs({ ...budget, records: 1 }) <= budget.deadlineMs;
  const overrides = [grows ? batch?.assumed : undefined, deadline?.assumed, ...cost.map((item) => item.assumed)].filter(
    (each) => each !== undefined,
  );
  return [
    ...(overrides.length > 0 ? [`no override from ${[...new Set(overrides)].join(' or ')}`] : []),
    ...(fetchBytes && grows ? [`records of ${ASSUMED_RECORD_BYTES} bytes`] : []),
  ];
}

function severityOf({ basis, verdict, budget }: Breach, assumed: boolean, grace?: number): Severity {
  if (basis === 'ceiling') return 'information';
  const isCertain = !assumed && (grace === undefined || batchMs(budget) > grace * budget.deadlineMs);
  return basis === 'certain' && verdict === 'violated' && isCertain ? 'error' : 'warning';
}

function check(assessment: Assessment): Problem[] {
  if (assessment.blocked) return check(assessment.blocked);
  const { consumer, breach } = assessment;
  const { batch, deadline } = consumer;
  if (!breach || !deadline) return [];
  const assumptions = assumptionsOf(consumer, breach);
  const limits = [batch, deadline].filter((limit) => limit !== undefined);
  const settings = settingsOf(limits);
  return [
    {
      severity: severityOf(breach, assumptions.length > 0, consumer.grace),
      message:
        messageOf(assessment, breach, deadline) +
        (assumptions.length > 0 ? ` Assumes ${assumptions.join(', and ')}.` : ''),
      site: consumer.site,
      trail: [],
      settings: [...evidenceOf(consumer, breach.cost), ...settings],
      alsoAt: settings.map(({ site }) => site),
      allows: recordsBeforeStop(assessment),
      // Advice is given once, whichever entries set the same numbers.
      variant: JSON.stringify([
        consumer.handler.start,
        // Another profile's timeouts give another sum, and the same advice.
        breach.basis === 'ceilingOfOne' ? breach.budget.deadlineMs : breach.budget,
        ['ceiling', 'ceilingOfOne', 'back-off'].includes(breach.basis) || limits.map(({ holder }) => holder),
      ]),
      fixes: (context) => [
        ...lowerBatch(assessment, breach, context),
        ...sendHeartbeats(assessment, breach),
        ...raiseDeadline(assessment, breach, context),
        ...(breach.basis === 'ceiling' ? declareLatency(assessment) : []),
      ],
    },
  ];
}

export const pollBudget: Rule = {
  name: 'poll-budget',
  summary: 'A batch takes longer than the consumer may go without polling.',
  page,
  check,
};
