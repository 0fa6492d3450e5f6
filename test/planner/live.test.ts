import { expect, test } from 'vitest';
import { liveOf } from '../../client/src/planner/live';
import type { GroupDetail } from '../../server/src/lag/view';

const member = (lag: number, partitions = [0]) => ({ lag, assignment: partitions.length ? [{ partitions }] : [] });
const history = (lags: (number | null)[], events = []) => ({
  samples: lags.map((lag, at) => ({ at: 20_000 * at, lag })),
  events,
});
const live = (rest: object) =>
  liveOf('prod', {
    ...{ state: 'Stable', status: 'catching up', lag: 9000, members: 4, consumeRate: 4, produceRate: 1 },
    topics: [{ partitions: [{}, {}, {}] }],
    memberList: [member(5000), member(4000), member(0), member(0, [])],
    history: history([0, 9300, 9200, 9100, 9000]),
    ...rest,
  } as GroupDetail);

test('the mean is the members with a backlog over the consume rate', () => {
  expect(live({})).toEqual({ cluster: 'prod', lag: 9000, produceRate: 1, members: 4, partitions: 3, meanMs: 500 });
});

test.each([
  ['it keeps up', { status: 'healthy', history: history([20, 12, 18]) }],
  ['its backlog is newer than its rate', { history: history([0, 0, 9000]) }],
  ['a reading is missing', { history: history([9200, null, 9000]) }],
  ['a member has just joined', { history: history([9200, 9100, 9000], [{ at: 30_000, text: 'joined' }]) }],
  ['it is evicted again and again', { status: 'rebalancing repeatedly' }],
  ['it has stalled', { status: 'stalled', consumeRate: 0 }],
  ['its rate is not known', { consumeRate: null }],
])('there is no mean where %s', (_, rest) => {
  expect(live(rest).meanMs).toBeNull();
});

test('stale figures are not live', () => {
  expect(live({ staleSince: 1 })).toBeNull();
});
