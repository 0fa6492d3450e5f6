import type { GroupSummary, NoteKind, Status } from '../../../server/src/lag/view';
import type { Icon } from './live-tree';
import { readsOffsets } from './wording';

const RED = 'problemsErrorIcon.foreground';
const YELLOW = 'problemsWarningIcon.foreground';
const BLUE = 'problemsInfoIcon.foreground';
const GREY = 'descriptionForeground';

export const ERROR: Icon = ['error', RED];
export const WARNING: Icon = ['warning', YELLOW];

/** Each has a shape of its own, for those who cannot tell the colours apart. */
const STATUS_ICONS: Record<Status, Icon> = {
  'rebalancing repeatedly': ['sync-ignored', RED],
  stalled: ERROR,
  'falling behind': WARNING,
  stopped: ['stop-circle', YELLOW],
  rewound: ['discard', YELLOW],
  'catching up': ['arrow-circle-down', BLUE],
  watching: ['eye', GREY],
  unknown: ['question', GREY],
  healthy: ['pass', 'testing.iconPassed'],
};

export function groupIcon(group: GroupSummary): Icon {
  if (group.staleSince !== undefined) return ['history', GREY];
  if (group.fault) return [group.fault.step === 'acl' ? 'lock' : 'circle-slash', YELLOW];
  return group.status === 'unknown' && !readsOffsets(group) ? ['circle-large', GREY] : STATUS_ICONS[group.status];
}

const EXPLANATIONS = new Set<NoteKind>(['markers', 'open-transaction', 'never-committed', 'compacted', 'abandoned']);

export const noteIcon = (kind: NoteKind): Icon => (EXPLANATIONS.has(kind) ? ['info', BLUE] : WARNING);
