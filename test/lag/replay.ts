// Plays made-up histories through the judge, so that hours take milliseconds.
import { ClusterTrack } from '../../server/src/lag/judging/cluster';

export interface Scene {
  /** By topic, the end of each partition. */
  ends: Record<string, number[]>;
  unread?: string[];
  groups: Record<string, { commits: Record<string, number[]>; members?: object[]; state?: string; epoch?: number }>;
}

export const member = (memberId: string, partitions: number[], rest: object = {}) => ({
  memberId,
  instanceId: null,
  clientId: 'app',
  host: '10.0.0.1',
  subscription: ['t'],
  assignment: [{ topic: 't', partitions }],
  ...rest,
});

/** The group `g` on the topic `t`. */
export const scene = (
  commits: number[],
  ends: number[],
  members = [member('m', [...ends.keys()])],
  rest = {},
): Scene => ({
  ends: { t: ends },
  groups: { g: { commits: { t: commits }, members, ...rest } },
});

export const fault = { step: 'broker', message: 'It is down.', remedy: 'Wait.' };

const START = Date.UTC(2026, 0, 1);

export const logOf = (end: number, rest: object = {}) => ({
  start: 0,
  end,
  stable: end,
  quietFrom: end,
  hasAborted: false,
  uncheckedFrom: Infinity,
  expiringBefore: 0,
  fault: undefined,
  ...rest,
});

/** `sceneAt` gets the seconds since the start. */
export function replay(seconds: number, sceneAt: (second: number) => Scene, { every = 5, ...options } = {}) {
  const track = new ClusterTrack();
  Object.assign(track.options, options);
  const frames = [];
  for (let second = 0; second <= seconds; second += every) {
    const { ends, groups, unread = [] } = sceneAt(second);
    track.alsoTopics(Object.keys(ends));
    const view = track.observe({
      at: START + 1000 * second,
      warnings: [],
      logs: new Map(
        Object.entries(ends).map(([topic, own]) => [
          topic,
          {
            isCompacted: false,
            partitions: own.map((end, partition) =>
              logOf(Math.floor(end), { topic, partition, fault: unread.includes(topic) ? fault : undefined }),
            ),
          },
        ]),
      ),
      groups: Object.entries(groups).map(([groupId, { commits, members = [], ...rest }]) => ({
        groupId,
        kind: 'classic',
        state: members.length > 0 ? 'Stable' : 'Empty',
        members,
        commits: Object.entries(commits).map(([topic, offsets]) => ({ topic, offsets: offsets.map(Math.floor) })),
        ...rest,
      })),
    });
    frames.push({ second, view, ...view.groups.find(({ groupId }) => groupId === 'g')! });
  }
  return {
    track,
    frames,
    last: frames.at(-1)!,
    statuses: (from = 0) => [...new Set(frames.filter(({ second }) => second >= from).map(({ status }) => status))],
    /** When each alert was first raised. */
    alerts: [
      ...new Map(
        frames.toReversed().flatMap(({ second, view }) => view.alerts.map((alert) => [alert.id, { second, ...alert }])),
      ).values(),
    ].sort((a, b) => a.second - b.second),
  };
}

/** A consumer that polls up to `batch` records, and commits when it has handled them. */
export function consumer({ batch, recordSeconds, arrivals, backlog = 0 }) {
  const endAt = (second: number) => Math.floor(backlog + arrivals * second);
  let [committed, inHand, doneAt] = [0, 0, 0];
  return (second: number) => {
    while (doneAt <= second) {
      committed += inHand;
      inHand = Math.min(batch, endAt(doneAt) - committed);
      doneAt += Math.max(0.2, inHand * recordSeconds);
    }
    return scene([committed], [endAt(second)]);
  };
}
