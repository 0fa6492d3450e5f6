// What the history page says of a group.
import type { GroupSummary, Status } from '../../../server/src/lag/view';
import { formatRate, formatSpan, KIND_LABELS } from '../../../server/src/lag/words';
import { capitalised } from '../../../server/src/text/names';
import type { Consumers } from '../consumers';
import type { HistoryPage } from '../webview/history-messages';
import { isFixable } from './handler-rows';
import { type PastState, withPast } from './past';
import type { GroupRef, Watches } from './watches';
import { clockTime, joined, lagText, stateText } from './wording';

const TONES: Partial<Record<Status, HistoryPage['tone']>> = {
  'rebalancing repeatedly': 'error',
  stalled: 'error',
  'falling behind': 'warning',
  stopped: 'warning',
  rewound: 'warning',
  'catching up': 'info',
  healthy: 'good',
};

export async function historyPage(
  watches: Watches,
  consumers: Consumers,
  ref: GroupRef,
  earlier?: PastState,
): Promise<HistoryPage> {
  const own = (await watches.detail(ref))?.history ?? { samples: [], events: [] };
  const group = watches.summary(ref);
  const handlers = consumers.ofGroup(ref.groupId);
  const isStale = group?.staleSince !== undefined;
  return {
    ...ref,
    subtitle: joined(ref.cluster, group && KIND_LABELS[group.kind], group && stateText(group)),
    status: group ? capitalised(isStale ? `was ${group.status}` : group.status) : '',
    tone: (group && !isStale && TONES[group.status]) || 'quiet',
    reason: group?.reason ?? '',
    notice: notice(watches, ref.cluster, group),
    figures: group ? figures(group) : [],
    notes: group?.notes.map(({ text }) => text) ?? [],
    history: earlier?.past ? withPast(own, earlier.past) : own,
    pastNote: earlier?.note ?? '',
    actions: {
      connect: !watches.view(ref.cluster),
      loadHistory: true,
      goToHandler: handlers.length > 0,
      fixConsumer: isFixable(handlers),
    },
  };
}

function notice(watches: Watches, cluster: string, group: GroupSummary | undefined): string {
  const view = watches.view(cluster);
  if (!view) return 'The cluster is not connected.';
  const fault = view.fault ?? group?.fault;
  return [
    watches.isPaused && 'Updates are paused.',
    fault && `${fault.message} ${fault.remedy}`,
    !group && view.at !== null && 'The cluster has no such group.',
    group?.staleSince !== undefined && `These figures are stale: they were read at ${clockTime(group.staleSince)}.`,
  ]
    .filter(Boolean)
    .join(' ');
}

function figures(group: GroupSummary): HistoryPage['figures'] {
  const rate = (perSecond: number | null): string => (perSecond === null ? '–' : formatRate(perSecond));
  return [
    ['Lag', lagText(group)],
    ['Consumed', rate(group.consumeRate)],
    ['Produced', rate(group.produceRate)],
    ['Time to catch up', group.catchUpMs === null ? '–' : formatSpan(group.catchUpMs)],
  ];
}
