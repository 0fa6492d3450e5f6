// Where lag meets source: the rows that lead from a group to its code.
import { type Command, Uri } from 'vscode';
import type { GroupSummary, Status } from '../../../server/src/lag/view';
import { type ConsumerInfo, openPlannerCommand } from '../../../server/src/lsp/protocol';
import { capitalised } from '../../../server/src/text/names';
import { placeName, selecting } from '../consumers/places';
import type { Row } from './live-tree';
import { tooltip } from './tooltips';

/** Those that a slow handler can cause. */
const SLOW = new Set<Status>(['rebalancing repeatedly', 'stalled', 'falling behind']);
const SLOW_CALLS = 3;

export const isFixable = (handlers: ConsumerInfo[]): boolean => handlers.some(({ findings }) => findings.length > 0);

const open = (location: ConsumerInfo['location']): Command => ({
  command: 'vscode.open',
  title: 'Open',
  arguments: [Uri.parse(location.uri), selecting(location)],
});

const fileAndLine = ({ uri, range }: ConsumerInfo['location']): string =>
  `${Uri.parse(uri).path.replace(/.*\//, '')}:${range.start.line + 1}`;

export function handlerRows(cluster: string, { groupId, status }: GroupSummary, handlers: ConsumerInfo[]): Row[] {
  const isSlow = SLOW.has(status);
  const rows = handlers.flatMap((handler, index) =>
    [handlerRow(handler), ...(isSlow ? causeRows(handler) : [])].map((row) => ({ ...row, key: `${row.key} ${index}` })),
  );
  if (!isSlow || handlers.length === 0) return rows;
  const plan: Row = {
    key: 'plan',
    label: 'Plan…',
    description: 'budget and time to catch up',
    icon: ['dashboard'],
    command: { command: openPlannerCommand, title: 'Plan', arguments: [{ cluster, groupId }] },
  };
  if (!isFixable(handlers)) return [...rows, plan];
  const rules = new Set(handlers.flatMap(({ findings }) => findings.map(({ rule }) => rule)));
  const fix: Row = {
    key: 'fix',
    label: 'Fix…',
    description: [...rules].join(', '),
    icon: ['lightbulb', 'editorLightBulb.foreground'],
    command: { command: 'pollwise.fixConsumer', title: 'Fix', arguments: [{ groupId }] },
  };
  return [...rows, fix, plan];
}

const handlerRow = ({ name, location, headline, findings }: ConsumerInfo): Row => ({
  key: 'handler',
  label: name,
  description: fileAndLine(location),
  icon: ['symbol-method'],
  command: open(location),
  data: [headline, findings],
  tooltip: () => tooltip(name, [], headline, ...findings.map(({ message }) => message)),
});

function causeRows({ breakingPoint, location, slowCalls }: ConsumerInfo): Row[] {
  const calls = slowCalls.slice(0, SLOW_CALLS).map(({ name, time, evidence, location }, index): Row => ({
    key: `call ${index}`,
    label: capitalised(time),
    description: name,
    icon: ['watch'],
    command: open(location),
    data: evidence,
    tooltip: () =>
      tooltip(
        name,
        [
          ['Time', time],
          ['At', placeName(location)],
        ],
        capitalised(evidence),
      ),
  }));
  if (breakingPoint === null) return calls;
  return [{ key: 'limit', label: capitalised(breakingPoint), icon: ['flame'], command: open(location) }, ...calls];
}
