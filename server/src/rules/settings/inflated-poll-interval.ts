import type { Assessment } from '../../analysis/assessment';
import { minDeadlineMs } from '../../budget/budget';
import { formatMs, plural } from '../../budget/format';
import { shortenPolling, shorterPolling } from '../../fixes/settings';
import { assuming, type SettingRule } from './setting-rule';

const page = `# inflated-poll-interval

\`max.poll.interval.ms\` is 30 minutes or more. Heartbeats come from another thread, so this interval is the only thing
that notices a hung handler: until it runs out, the member keeps its partitions and nobody reads them. A rebalance of
a classic group waits that long for it too.

A smaller batch gives each record the same time within a shorter interval, and does not change how much is fetched.
This is advice. It is not given where the batch is one record, or where one record is known to need that long.

## Example

\`\`\`properties faulty
group.id=billing
max.poll.interval.ms=3600000
\`\`\`

Each record still has 7.2 s:

\`\`\`properties mended
group.id=billing
max.poll.interval.ms=300000
max.poll.records=41
\`\`\`
`;

const MINUTE_MS = 60_000;
const INFLATED_MS = 30 * MINUTE_MS;
const REFUSED_MS = 2 ** 31;

function roughly(ms: number): string {
  const minutes = ms / MINUTE_MS;
  if (minutes < 120) return plural(Math.round(minutes), 'minute');
  return minutes < 48 * 60 ? plural(Math.round(minutes / 6) / 10, 'hour') : plural(Math.round(minutes / 1440), 'day');
}

/** Whether the budget is too small already, or would be with a batch of one and a shorter interval. */
const needsIt = ({ breach, times, consumer }: Assessment): boolean =>
  breach !== undefined ||
  (consumer.backOff?.ms ?? 0) * 2 >= INFLATED_MS ||
  Object.values(times ?? {}).some(({ budget }) => minDeadlineMs({ ...budget, records: 1 }) >= INFLATED_MS);

export const inflatedPollInterval: SettingRule = {
  name: 'inflated-poll-interval',
  summary: 'The poll interval is so long that a hung consumer goes unnoticed.',
  page,
  checkSettings({ polling }, assessment) {
    const [intervalMs = 0, records = 0] = [polling?.interval.value, polling?.batch.value];
    const site = polling?.interval.site;
    if (!polling || !site || intervalMs < INFLATED_MS || records <= 1 || (assessment && needsIt(assessment))) return [];
    if (intervalMs >= REFUSED_MS) return [];
    const shorter = shorterPolling({ intervalMs, records }, assessment);
    const out = shorter
      ? `A batch of ${shorter.records} would fit ${formatMs(shorter.intervalMs)}.`
      : `Lower the batch from ${records}, and the interval with it.`;
    return [
      {
        severity: 'information',
        message:
          `With this ${polling.interval.name}, a hung consumer keeps its partitions for ${roughly(intervalMs)}. ${out}` +
          assuming(polling.interval.assumed),
        site,
        trail: [],
        fixes: (context) => (shorter ? shortenPolling(polling, shorter, assessment, context) : []),
      },
    ];
  },
};
