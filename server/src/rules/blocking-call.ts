import { type Assessment, isOnEventLoop, type PathCall } from '../analysis/assessment';
import { recordsToEvict } from '../budget/budget';
import { formatMs } from '../budget/format';
import { fixesOf } from '../fixes/fix';
import { addTimeout } from '../fixes/timeouts';
import { type Site, siteKey } from '../text/source';
import { eviction, type Problem, type Rule, shortened, trailFrom } from './rule';

const page = `# blocking-call

The poll thread, or a KafkaJS handler, reaches something that can hold it past its deadline:

- a sleep;
- a wait or a remote call with no timeout, or an HTTP call whose library gives up only after the deadline;
- in Node, a call that blocks the event loop with no timeout.

It stays silent on work handed to another thread, on database calls (the hover itemises them), on a client whose
construction cannot be seen, on a pause once a poll while idle or failing, on a back-off of unknown length in a \`catch\`, and on an awaited timer in Node, which only
counts towards \`poll-budget\`. A sleep that breaks the budget is reported there, not here. A declared P99 does not excuse
a call with no timeout.

## Examples

\`\`\`java faulty
private final RestTemplate http = new RestTemplateBuilder().build();

@KafkaListener(topics = "orders", groupId = "billing")
void on(String order) {
  http.postForObject("http://ledger/entries", order, String.class);
}
\`\`\`

One answer that never comes stops the consumer. With a timeout, it fails and can be handled:

\`\`\`java mended
private final RestTemplate http = new RestTemplateBuilder().readTimeout(Duration.ofSeconds(5)).build();

@KafkaListener(topics = "orders", groupId = "billing")
void on(String order) {
  http.postForObject("http://ledger/entries", order, String.class);
}
\`\`\`

KafkaJS sends no heartbeat while a handler waits, and \`fetch\` gives up only after 300 s, ten times the session:

\`\`\`ts faulty
await consumer.run({
  eachMessage: async ({ message }) => {
    await fetch('http://ledger/entries', { method: 'POST', body: message.value });
  },
});
\`\`\`

\`\`\`ts mended
await consumer.run({
  eachMessage: async ({ message }) => {
    await fetch('http://ledger/entries', { method: 'POST', body: message.value, signal: AbortSignal.timeout(5000) });
  },
});
\`\`\`

## Fixes

**Give the call or its client a timeout**: 5 s, or less if one record's attempts would not fit the deadline. The call
then throws, and the fix says what becomes of the record. Spring's default error handler skips it after ten failures, so
a second fix also adds a dead-letter handler, where Boot's producer can write what the consumer reads. Create that topic
if your brokers do not.
`;

function consequenceOf({ consumer, heartbeatsByTimer }: Assessment, blocksLoop: boolean, when: string): string {
  const deadline = (blocksLoop ? consumer.whenBlocked?.deadline : undefined) ?? consumer.deadline;
  if (!deadline || (heartbeatsByTimer && !blocksLoop))
    return `If it hangs, the consumer keeps its partitions and reads nothing.`;
  const limit = `${deadline.name}${deadline.value === undefined ? '' : ` (${formatMs(deadline.value)})`}`;
  return `If ${when} ${limit}, ${eviction(consumer)}.`;
}

function sleepMessage(
  assessment: Assessment,
  { effect, forRecords, breaksBudget, afterFailure }: PathCall,
): string | undefined {
  const { consumer, times } = assessment;
  const isIt = ({ site }: { site: Site }): boolean => siteKey(site) === siteKey(effect.call.site);

  // A pause once a poll, while idle or failing, is deliberate.
  const isIdlePause =
    (consumer.ownsLoop || effect.duration !== undefined) &&
    consumer.batch !== undefined &&
    !forRecords &&
    !times?.certain.cost.some(isIt);
  // A loop that polls for each record has its whole deadline for each, and the budget has counted this.
  const isOneAtATime = consumer.ownsLoop && !consumer.batch && !consumer.fetchBytes && !isOnEventLoop(consumer);
  const length = effect.duration ? ` for ${formatMs(effect.duration.ms)}` : '';
  // A worker may sleep while another thread polls.
  if (consumer.polledApart)
    return consumer.toWorker && !breaksBudget && effect.duration?.ms !== 0
      ? `${effect.name} holds the event loop${length}, and everything else on that loop waits. ${consumer.toWorker.advice}`
      : undefined;
  if (
    effect.entry.async ??
    (!consumer.deadline || breaksBudget === true || isIdlePause || isOneAtATime || effect.duration?.ms === 0)
  )
    return undefined;
  // A back-off is deliberate, and one of unknown length may well be short.
  if (!effect.duration && afterFailure()) return undefined;
  const thread = isOnEventLoop(consumer) ? 'the event loop' : 'the poll thread';
  const count =
    times && effect.duration && forRecords
      ? recordsToEvict({ ...times.certain.budget, perRecordMs: effect.duration.ms, fixedMs: 0 })
      : Infinity;
  const when =
    count <= (consumer.batch?.value ?? 0)
      ? `${count} of these in one batch use up`
      : 'this and the work of a batch outlast';
  return `${effect.name} holds ${thread}${length}, and no record is read meanwhile. ${consequenceOf(assessment, true, when)} Pause the partition, or hand the work off.`;
}

function waitMessage(
  assessment: Assessment,
  { effect: { entry, name, timeout }, blocksLoop }: PathCall,
): string | undefined {
  const deadlineMs = assessment.consumer.deadline?.value ?? Infinity;
  const givesUpLate =
    timeout.kind === 'default' && timeout.ms !== 'bounded' && timeout.ms >= deadlineMs && !entry.write;
  if (timeout.kind !== 'none' && !givesUpLate) return undefined;
  const lack =
    timeout.kind === 'default' && timeout.ms !== 'bounded'
      ? `has no timeout but its default of ${formatMs(timeout.ms)}`
      : 'has no timeout';
  const consequence = consequenceOf(assessment, blocksLoop, 'it hangs past');
  return blocksLoop
    ? `${name} blocks the event loop and ${lack}. ${consequence} Use its asynchronous form, or give it a timeout.`
    : `${name} ${lack}. ${consequence} Give it a timeout.`;
}

function messageOf(assessment: Assessment, call: PathCall): string | undefined {
  const { name, entry } = call.effect;
  if (entry.kind === 'sleep') return sleepMessage(assessment, call);
  if (entry.kind === 'computation')
    return `${name} blocks the event loop, and heartbeats with it. ${consequenceOf(assessment, true, 'it runs past')} Use its asynchronous form.`;
  // With no group to evict it, a loop may idle between polls for as long as it likes.
  if (entry.kind === 'wait' && !call.forRecords && !assessment.consumer.deadline) return undefined;
  return entry.kind === 'database' ? undefined : waitMessage(assessment, call);
}

const check = (assessment: Assessment): Problem[] =>
  assessment.calls.flatMap((call) => {
    const message = messageOf(assessment, call);
    if (message === undefined) return [];
    const { effect, trail } = call;
    return [
      {
        severity: 'warning',
        message,
        site: shortened(effect.call.site),
        trail: trailFrom(assessment.consumer, trail),
        fixes: () => [
          ...fixesOf(effect.entry.kind === 'sleep' ? assessment.consumer.toWorker?.remedies() : []),
          ...addTimeout(assessment, effect),
        ],
      },
    ];
  });

export const blockingCall: Rule = {
  name: 'blocking-call',
  summary: 'The poll thread sleeps, or waits with no timeout.',
  page,
  check,
};
