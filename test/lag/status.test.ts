import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { consumer, member, replay, scene } from './replay';
import { kindsOf } from './support';

const seeded = { seed: 4, numRuns: 150 };
const between = (min: number, max: number) => fc.integer({ min: 100 * min, max: 100 * max }).map((n) => n / 100);
/** Any commit cadence within the poll interval, at any refresh interval. */
const cadences = fc.record({
  batch: fc.integer({ min: 10, max: 2000 }),
  batchSeconds: between(0.5, 280),
  every: fc.constantFrom(1, 5, 30),
});

function play({ batch, batchSeconds, every }, load: number, backlogSeconds = 0, seconds = 3600) {
  const capacity = batch / batchSeconds;
  const rates = { arrivals: load * capacity, backlog: backlogSeconds * capacity };
  return { capacity, ...replay(seconds, consumer({ batch, recordSeconds: 1 / capacity, ...rates }), { every }) };
}

describe('whatever the commit cadence', () => {
  test('a group that keeps up is never an alarm', () => {
    fc.assert(
      fc.property(cadences, between(0.05, 0.9), (cadence, load) => {
        expect(['healthy', 'watching']).toEqual(expect.arrayContaining(play(cadence, load).statuses()));
      }),
      seeded,
    );
  });

  test('an overloaded group is falling behind, and stays so', () => {
    fc.assert(
      fc.property(cadences, between(1.5, 5), (cadence, load) => {
        const { statuses, last } = play(cadence, load);
        expect(statuses(2400)).toEqual(['falling behind']);
        expect(last).toMatchObject({ trend: 'rising', catchUpMs: null });
      }),
      seeded,
    );
  });

  test('a group that gains is catching up, with its rates and the time that it needs', () => {
    fc.assert(
      fc.property(cadences, between(0, 0.5), (cadence, load) => {
        const { statuses, last, capacity } = play(cadence, load, 20_000);
        expect(statuses()).not.toContain('falling behind');
        expect(statuses(1500)).toEqual(['catching up']);
        expect(last.consumeRate! / capacity).toBeCloseTo(1, 0);
        expect(Math.abs(Math.log(last.catchUpMs! / ((1000 * last.lag!) / ((1 - load) * capacity))))).toBeLessThan(0.7);
      }),
      seeded,
    );
  });
});

test('a group that gains slowly is never falling behind', () => {
  const { statuses } = play({ batch: 500, batchSeconds: 20, every: 5 }, 0.9, 20_000);
  expect(statuses()).toEqual(['watching', 'catching up']);
});

test('steady rates are given exactly', () => {
  const { last } = replay(120, (second) => scene([300 * second], [100_000 + 100 * second]));
  expect(last).toMatchObject({ lag: 76_000, consumeRate: 300, produceRate: 100, catchUpMs: 380_000, trend: 'falling' });
});

test('a burst that drains is catching up from its second commit, then healthy', () => {
  const { statuses, last } = replay(900, (second) =>
    second < 100 ? scene([0], [0]) : scene([Math.min(30_000, 50 * (second - 100))], [30_000]),
  );
  expect(statuses(120)).toEqual(['catching up', 'healthy']);
  expect(last).toMatchObject({ trend: 'steady', catchUpMs: null });
});

test('a large backlog that never shrinks is not healthy, and a small one is', () => {
  const holding = (lag: number) => replay(600, (second) => scene([100 * second], [lag + 100 * second])).last;
  expect(holding(500_000)).toMatchObject({ status: 'falling behind', trend: 'steady' });
  expect(holding(2000).status).toBe('healthy');
});

describe('a stall', () => {
  const hung = (second: number) => scene([Math.min(second, 60)], [second + 1]);

  test('comes only after the poll interval', () => {
    const { frames } = replay(600, hung);
    expect(frames.find(({ status }) => status === 'stalled')!.second).toBe(400);
    expect(frames.at(-1)).toMatchObject({ consumeRate: 0, trend: 'rising' });
  });

  test("goes by the workspace's interval", () => {
    expect(replay(600, hung, { deadlinesMs: [['g', 900_000]] }).statuses()).not.toContain('stalled');
    expect(replay(120, hung, { deadlinesMs: [['g', 30_000]] }).last.status).toBe('stalled');
  });

  test('is not a quiet topic, nor its first record after a long wait', () => {
    expect(replay(4000, (second) => scene([5], [second < 3900 ? 5 : 6])).statuses()).toEqual(['healthy', 'watching']);
  });

  test('is not a partition that waits its turn behind a busy one', () => {
    const { statuses } = replay(1000, (second) => scene([10 * second, 0], [50_000, 50_000]));
    expect(statuses(20)).toEqual(['catching up']);
  });

  test('is one partition that is stuck while its sibling keeps up', () => {
    const { last } = replay(400, (second) => scene([10 * second, 7], [10 * second + 5, 10 * second + 20]));
    expect(last).toMatchObject({ status: 'stalled', reason: expect.stringContaining('t-1,') });
  });

  test('is one that is stuck while its sibling holds a small backlog', () => {
    expect(replay(400, (second) => scene([10 * second, 7], [10 * second + 300, 20])).last.status).toBe('stalled');
  });

  test('is an owned partition that gets records and no commit, unless the group never commits', () => {
    expect(replay(400, (second) => scene([5], [5, second])).statuses()).toEqual(['healthy', 'watching', 'stalled']);
    expect(replay(400, () => scene([5], [5, 900])).statuses()).toEqual(['healthy']);
    expect(replay(400, (second) => scene([], [5, second])).statuses()).toEqual(['unknown']);
  });

  test('does not count the time when the group was stopped', () => {
    const { statuses } = replay(1200, (second) => scene([0], [900], second < 1000 ? [] : undefined));
    expect(statuses()).toEqual(['stopped', 'watching']);
  });
});

test('a group that commits without members is running', () => {
  const { statuses } = replay(600, (second) => scene([10 * (second - (second % 60))], [10 * second + 1], []));
  expect(statuses(120)).toEqual(['healthy']);
});

test('a reset of its offsets does not make a stopped group run', () => {
  expect(replay(100, (second) => scene([second < 50 ? 0 : 900], [900], [])).statuses()).toEqual(['stopped']);
});

test('a partition with records but no commit or owner is shown, and an empty one is not', () => {
  const { last, track } = replay(0, () => scene([10], [10, 5000, 0], []));
  expect([last.lag, last.notes[0].label]).toEqual([0, 'never committed, up to 5,000 waiting']);
  expect(track.group('g')!.topics[0].partitions.map(({ lag }) => lag)).toEqual([0, null]);
});

test('a group whose last member commits and leaves is stopped at once', () => {
  expect(replay(15, (second) => scene([second], [100], second < 15 ? undefined : [])).last.status).toBe('stopped');
});

test('a topic that is made anew is no rewind', () => {
  expect(replay(60, (second) => (second < 30 ? scene([900], [900]) : scene([2], [2]))).statuses()).toEqual(['healthy']);
});

test('a partition is hot by its traffic, and not by chance', () => {
  const notesAt = (rates: number[]) =>
    replay(60, (second) => scene(...([1, 2].map(() => rates.map((rate) => rate * second)) as [number[], number[]])))
      .last;
  expect(notesAt([10, 400, 10]).notes[0].text).toMatch(/^t-1 gets 95% of the topic's records \(400\/s\)/);
  for (const even of [[100, 200, 150], [0, 1, 0], [500]]) expect(kindsOf(notesAt(even))).toEqual([]);
});

test('a topic stays abandoned through a rebalance', () => {
  const { frames } = replay(20, (second) => {
    const isStable = second !== 10;
    const members = [member('m', [0], isStable ? {} : { subscription: null, assignment: [] })];
    const state = isStable ? 'Stable' : 'PreparingRebalance';
    return { ends: { t: [5], old: [900] }, groups: { g: { commits: { t: [5], old: [0] }, members, state } } };
  });
  expect(frames.map(({ lag }) => lag)).toEqual([0, 0, 0, 0, 0]);
});

test('groups come worst first, and finished ones last', () => {
  const live = [member('m', [0])];
  const { view } = replay(400, (second) => ({
    ends: { t: [1000 + second], done: [5] },
    groups: {
      done: { commits: { done: [5] } },
      g: { commits: { t: [1000 + second] }, members: live },
      stopped: { commits: { t: [900] } },
      worse: { commits: { t: [0] } },
      stuck: { commits: { t: [999] }, members: live },
    },
  })).last;
  expect(view.groups.map(({ groupId }) => groupId)).toEqual(['stuck', 'worse', 'stopped', 'g', 'done']);
});

test('history is bounded, reaches back hours, and keeps recent detail', () => {
  const { track } = replay(86_400, (second) => scene([0], [second], [member(`m${Math.floor(second / 50)}`, [0])]));
  const { samples, events } = track.group('g')!.history;
  const ages = samples.map(({ at }) => (samples.at(-1)!.at - at) / 1000);
  expect(samples.length).toBeLessThan(240);
  expect(events.length).toBeLessThanOrEqual(100);
  expect(ages[0]).toBeGreaterThan(5 * 3600);
  expect(ages[0]).toBeLessThan(8 * 3600);
  expect(ages.filter((age) => age <= 120).length).toBe(25);
  expect(ages.filter((age) => age > 600 && age <= 3600).length).toBeGreaterThan(30);
});
