import { printable } from '../terminal';
import { partitionsOf, type Reading } from './reading';

/** One line. The public contract in docs/command-line.md: fields may be added, never changed. */
export function lagJson({ view, group }: Reading): string {
  const groups = view.groups.map((summary) => {
    const detail = group(summary.groupId);
    return {
      groupId: summary.groupId,
      kind: summary.kind,
      state: summary.state,
      members: summary.members,
      lag: summary.lag,
      status: summary.status,
      reason: summary.reason,
      trend: summary.trend,
      consumeRate: summary.consumeRate,
      produceRate: summary.produceRate,
      catchUpMs: summary.catchUpMs,
      eviction: summary.eviction ?? null,
      notes: summary.notes,
      fault: summary.fault ?? null,
      staleSince: summary.staleSince ?? null,
      partitions: partitionsOf(detail).map(({ topic, partition, committed, end, lag, notes, staleSince }) => ({
        topic,
        partition,
        committed,
        end,
        lag,
        // Left out where there is nothing to say: partitions are most of the output.
        notes: notes.length > 0 ? notes : undefined,
        staleSince,
      })),
    };
  });
  const json = { at: view.at, fault: view.fault ?? null, warnings: view.warnings, groups };
  // JSON.stringify leaves the C1 and bidirectional controls as they are.
  return `${printable(JSON.stringify(json))}\n`;
}
