import { fixesFrom } from '../../fixes/settings';
import type { SettingRule } from './setting-rule';

const page = `# eager-rebalance

The settings choose an eager assignor: \`RangeAssignor\`, \`RoundRobinAssignor\` or \`StickyAssignor\`. Whenever a member
joins or leaves, every member gives up all its partitions until the rebalance ends. With \`CooperativeStickyAssignor\`
(kafka-clients 2.4 and later) a member gives up only those that move. It must be the only assignor listed.

This is advice, given only where a setting names the assignor. The default is eager too, and KafkaJS has no other kind.
Keep \`RangeAssignor\` if one member must get the same partition of several topics.

A member that shares no assignor with its group cannot join it. So either stop the whole group to deploy the change, or
take two rolling restarts: list \`CooperativeStickyAssignor\` first, and then remove the other.

## Example

\`\`\`properties faulty
group.id=billing
partition.assignment.strategy=org.apache.kafka.clients.consumer.RoundRobinAssignor
\`\`\`

\`\`\`properties mended
group.id=billing
partition.assignment.strategy=org.apache.kafka.clients.consumer.CooperativeStickyAssignor
\`\`\`
`;

export const eagerRebalance: SettingRule = {
  name: 'eager-rebalance',
  summary: 'The settings choose an assignor that stops the whole group at each rebalance.',
  page,
  checkSettings({ eager: choice }) {
    if (!choice) return [];
    const { site, eager, cooperative, isMixed, remedies } = choice;
    const names = eager.join(' and ');
    const message =
      `With ${names}${isMixed ? ' listed' : ''}, every member gives up all its partitions at each rebalance. ` +
      `${cooperative}${isMixed ? ' alone' : ''} takes only those that move.`;
    return [{ severity: 'information', message, site, trail: [], fixes: () => fixesFrom(remedies()) }];
  },
};
