// Rows that several levels of the tree share.
import type { Fault } from '../../../server/src/lag/failure';
import { formatCount } from '../../../server/src/lag/words';
import type { Consumers } from '../consumers';
import type { Icon, Row } from './live-tree';
import { faultTooltip, tooltip } from './tooltips';
import type { Watches } from './watches';
import { STEP_LABELS } from './wording';

const PAGE = 200;

export interface Sources {
  watches: Watches;
  consumers: Consumers;
  /** By a list's name, how many more pages of it the user has asked for. */
  pages: Map<string, number>;
}

/** The first rows of a long list, and one that shows more. `least` of them are shown whatever their number. */
export function paged<T>({ pages }: Sources, path: string[], items: T[], row: (item: T) => Row, least = 0): Row[] {
  const list = JSON.stringify(path);
  const count = least + PAGE * (1 + (pages.get(list) ?? 0));
  const rows = items.slice(0, count).map(row);
  if (items.length <= count) return rows;
  const more: Row = {
    key: 'more',
    label: 'Show more',
    description: `${formatCount(items.length - count)} not shown`,
    icon: ['ellipsis'],
    command: { command: 'pollwise.lag.showMore', title: 'Show More', arguments: [list] },
  };
  return [...rows, more];
}

export function faultRow(key: string, fault: Fault, icon: Icon): Row {
  return {
    key,
    label: STEP_LABELS[fault.step],
    description: fault.message,
    icon,
    context: 'data',
    data: fault,
    tooltip: () => faultTooltip(fault),
  };
}

export const remedyRow = ({ remedy }: Fault): Row => ({
  key: 'remedy',
  label: remedy,
  icon: ['lightbulb'],
  tooltip: () => tooltip('What to do', [], remedy),
});
