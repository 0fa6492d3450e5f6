import type { GroupSummary } from '../../lag/view';
import { counted, formatCount } from '../../lag/words';
import { ExitStatus } from '../status';
import { faultText, partitionsOf, type Reading } from './reading';

interface Demand {
  maxLag: number | undefined;
  /** The groups were asked for by name. */
  named: boolean;
}

interface Remark {
  status: number;
  text: string;
}

/** The exit status of a single reading, and the lines for standard error that account for it. */
export function verdictOf(reading: Reading, demand: Demand): { status: number; remarks: string[] } {
  const { groups, warnings } = reading.view;
  // A broker that cannot be read hides its groups, unless they were asked for by name.
  const hiding = demand.maxLag !== undefined && !demand.named ? ExitStatus.couldNotRun : ExitStatus.clean;
  const remarks = [
    ...warnings.map((fault): Remark => ({ status: hiding, text: faultText(fault) })),
    ...groups.flatMap((group) => remarkOn(group, reading, demand) ?? []),
  ];
  const worst = [ExitStatus.findings, ExitStatus.couldNotRun].find((each) =>
    remarks.some(({ status }) => status === each),
  );
  return {
    status: worst ?? ExitStatus.clean,
    remarks: remarks.map(({ status, text }) => `${status === ExitStatus.clean ? 'warning' : 'error'}: ${text}`),
  };
}

function remarkOn(group: GroupSummary, reading: Reading, { maxLag, named }: Demand): Remark | undefined {
  const { groupId, lag, fault, notes } = group;
  const remark = (status: number, text: string): Remark => ({ status, text: `group "${groupId}" ${text}` });
  const limit = `--max-lag ${formatCount(maxLag ?? 0)}`;
  if (lag !== null && lag > (maxLag ?? Infinity))
    return remark(ExitStatus.findings, `is ${counted(lag, 'record')} behind, above ${limit}.`);
  if (fault && (named || maxLag !== undefined))
    return remark(ExitStatus.couldNotRun, `cannot be read: ${faultText(fault)}`);
  if (maxLag === undefined) return undefined;

  const partitions = partitionsOf(reading.group(groupId));
  const why = notes.length > 0 ? ` (${notes.map(({ label }) => label).join('; ')})` : '';
  if (lag === null && partitions.length === 0) {
    return remark(named ? ExitStatus.couldNotRun : ExitStatus.clean, `has no lag to hold against ${limit}${why}.`);
  }
  // Where a partition's lag is unknown, all that it holds may be waiting.
  const most = partitions
    .filter((partition) => partition.lag === null && !partition.notes.some(({ kind }) => kind === 'abandoned'))
    .reduce((sum, { start, end }) => sum + (end ?? Infinity) - (start ?? 0), lag ?? 0);
  return most > maxLag
    ? remark(ExitStatus.couldNotRun, `may be above ${limit}: its lag is not wholly known${why}.`)
    : undefined;
}
