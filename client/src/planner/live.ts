// What the planner takes from the lag explorer.
import type { Live } from '../../../server/src/budget/plan';
import type { GroupDetail } from '../../../server/src/lag/view';

/** A consume rate is measured over up to this long. */
const RATE_SPAN_MS = 60_000;
/** Members that keep up still show the lag of what they have not yet committed: some seconds' worth. */
const BACKLOG_SECONDS = 10;

/** A member's time a record, which shows in the consume rate only while it never waits for one. */
function meanMsOf(group: GroupDetail): number | null {
  const { consumeRate, state, status, memberList, history } = group;
  const isWorking = state === 'Stable' && ['falling behind', 'catching up', 'healthy', 'watching'].includes(status);
  const last = history.samples.at(-1);
  if (!isWorking || !consumeRate || consumeRate <= 0 || !last || group.eviction) return null;
  const backlog = BACKLOG_SECONDS * consumeRate;
  const since = last.at - RATE_SPAN_MS;
  const recent = history.samples.filter(({ at }) => at >= since);
  const wasBusy = recent.length > 1 && recent.every(({ lag }) => lag !== null && lag > backlog);
  if (!wasBusy || history.events.some(({ at }) => at >= since)) return null;
  const assigned = memberList.filter(({ assignment }) => assignment.length > 0);
  const busy = assigned.filter(({ lag }) => (lag ?? 0) > backlog / assigned.length).length;
  return busy > 0 ? (1000 * busy) / consumeRate : null;
}

/** Null where its figures are stale, as they would pass for today's. */
export function liveOf(cluster: string, group: GroupDetail): Live | null {
  if (group.staleSince !== undefined) return null;
  const { lag, produceRate, members, topics } = group;
  const partitions = topics.reduce((sum, topic) => sum + topic.partitions.length, 0);
  return { cluster, lag, produceRate, members, partitions, meanMs: meanMsOf(group) };
}
