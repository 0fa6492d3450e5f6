import { formatMs } from '../../budget/format';
import { fixOf } from '../../fixes/fix';
import { assuming, type SettingRule } from './setting-rule';

const page = `# heartbeat-ratio

The heartbeat interval is above a third of the session timeout. The broker drops a member that is silent for a whole
session, so a pause as long as the difference between the two, such as a garbage collection just before a heartbeat is
due, can cost the member its partitions. It also hears of a rebalance only at its next heartbeat.

This is advice: the client accepts any heartbeat below the session timeout. Under \`group.protocol=consumer\` the broker
sets both.

## Example

\`\`\`properties faulty
group.id=billing
session.timeout.ms=9000
heartbeat.interval.ms=8500
\`\`\`

\`\`\`properties mended
group.id=billing
session.timeout.ms=9000
heartbeat.interval.ms=3000
\`\`\`
`;

export const heartbeatRatio: SettingRule = {
  name: 'heartbeat-ratio',
  summary: 'The heartbeat interval is above a third of the session timeout.',
  page,
  checkSettings({ heartbeat }) {
    if (!heartbeat) return [];
    const { interval, session } = heartbeat;
    const [beatMs = 0, sessionMs = Infinity] = [interval.value, session.value];
    const site = interval.site ?? session.site;
    if (!site || beatMs <= Math.ceil(sessionMs / 3)) return [];
    const third = Math.floor(sessionMs / 3);
    return [
      {
        severity: 'information',
        message:
          `With a heartbeat every ${formatMs(beatMs)} and a session timeout of ${formatMs(sessionMs)}, a pause of ` +
          `${formatMs(sessionMs - beatMs)} can drop the consumer from its group. Set ${interval.name} to ${third} or less.` +
          assuming(interval.assumed ?? session.assumed),
        site,
        trail: [],
        settings:
          session.site && interval.site ? [{ site: session.site, message: `${session.name} is ${sessionMs}` }] : [],
        fixes: () => fixOf(`Set ${interval.name} to ${third}`, interval.change(third)),
      },
    ];
  },
};
