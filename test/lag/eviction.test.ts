import fc from 'fast-check';
import { expect, test } from 'vitest';
import { member, replay, scene } from './replay';

/** The billing incident: 300 s in the group, then out of it until the 925 s batch ends. */
function incident(second: number) {
  const members = second % 925 < 300 ? [member(`m${Math.floor(second / 925)}`, [0], { clientId: 'billing-1' })] : [];
  return scene([0], [5000 + second], members);
}

test('a member that keeps leaving with no commit is being evicted, while it is away too', () => {
  const { statuses, last } = replay(3000, incident);
  expect(statuses(1850)).toEqual(['rebalancing repeatedly']);
  expect(statuses()).not.toContain('stalled');
  expect(last.eviction).toEqual({
    host: '10.0.0.1',
    clientId: 'billing-1',
    times: 3,
    rebalances: 3,
    rebalanceMs: 625_000,
    stayMs: 300_000,
  });
});

test('the diagnosis ends when a member stays, or when none comes back', () => {
  const then = (after: (second: number) => object) => replay(8000, (s) => (s < 2775 ? incident(s) : after(s)));
  const mended = then((second) => scene([second - 2775], [9000], [member('new', [0], { clientId: 'billing-1' })]));
  expect(mended.statuses(3300)).toEqual(['catching up']);
  expect(then(() => scene([0], [9000], [])).last).toMatchObject({ status: 'stopped', eviction: undefined });
});

test('a member that commits each record is evicted if it leaves at its deadline', () => {
  const play = (deadlineMs: number) =>
    replay(900, (second) => scene([second], [9000], [member(`m${Math.floor(second / 200)}`, [0])]), {
      deadlinesMs: [['g', deadlineMs]],
    }).last;
  expect(play(200_000).eviction).toMatchObject({ times: 4 });
  expect(play(500_000)).toMatchObject({ status: 'rebalancing repeatedly', eviction: undefined });
});

test('the evicted member is named, and not its healthy peer', () => {
  const { last } = replay(700, (second) =>
    scene(
      [10 * second, 0],
      [10 * second, 900],
      [member('steady', [0]), member(`m${Math.floor(second / 300)}`, [1], { host: '10.0.0.2' })],
    ),
  );
  expect(last.eviction).toMatchObject({ host: '10.0.0.2', times: 2 });
});

test('a lone member that keeps its id, and is back before the next refresh, shows in the epoch', () => {
  const { last } = replay(700, (second) => scene([0], [900], undefined, { epoch: 1 + 2 * Math.floor(second / 300) }));
  expect(last.eviction).toMatchObject({ times: 2 });
});

test('rebalances with no change of members are counted, and blame nobody', () => {
  const { last } = replay(200, (second) =>
    scene([second], [second], undefined, second % 60 >= 50 ? { state: 'PreparingRebalance' } : {}),
  );
  expect(last).toMatchObject({ status: 'rebalancing repeatedly', eviction: undefined });
  expect(last.reason).toBe('The group has had 3 rebalances of about 10 s each, with no change of members.');
});

test('one restart of a stuck consumer, and then its shutdown, is no eviction', () => {
  const { statuses } = replay(600, (second) =>
    scene([0], [900], second < 200 ? [member(`m${second >= 100}`, [0])] : []),
  );
  expect(statuses()).not.toContain('rebalancing repeatedly');
});

test('daily deploys in place are not flapping', () => {
  const { statuses } = replay(
    5 * 86_400,
    (second) => scene([second], [second + 20], [member(`m${Math.floor(second / 86_400)}`, [0])]),
    { every: 60 },
  );
  expect(statuses()).not.toContain('rebalancing repeatedly');
});

test('no rolling deploy, nor one and its rollback, is taken for one', () => {
  const deploys = fc.record({
    size: fc.integer({ min: 1, max: 12 }),
    stepSeconds: fc.integer({ min: 20, max: 120 }),
    /** Below 0, the new member starts before the old one stops. */
    gapSeconds: fc.integer({ min: -8, max: 8 }),
    hosts: fc.constantFrom('one', 'kept', 'new'),
    rounds: fc.integer({ min: 1, max: 2 }),
    backlog: fc.constantFrom(0, 20, 1_000_000),
  });
  fc.assert(
    fc.property(deploys, ({ size, stepSeconds, gapSeconds, hosts, rounds, backlog }) => {
      const replacedAt = (slot: number, round: number) => 30 + (round * size + slot) * stepSeconds;
      const { statuses } = replay(replacedAt(0, rounds) + 60, (second) => {
        const present = [...Array(size).keys()].flatMap((slot) =>
          [...Array(rounds + 1).keys()]
            .filter((round) => round === 0 || second >= replacedAt(slot, round - 1) + gapSeconds)
            .filter((round) => round === rounds || second < replacedAt(slot, round))
            .map((round) => ({
              id: `${slot}-${round}`,
              host: { one: 'h', kept: `h${slot}`, new: `h${slot}-${round}` }[hosts],
            })),
        );
        const partitions = [...Array(12).keys()];
        const members = present.map(({ id, host }, index) =>
          member(
            id,
            partitions.filter((partition) => partition % present.length === index),
            { host },
          ),
        );
        return scene(
          partitions.map(() => 10 * second),
          partitions.map(() => 10 * second + backlog),
          members,
        );
      });
      expect(statuses()).not.toContain('rebalancing repeatedly');
    }),
    { seed: 4, numRuns: 200 },
  );
});

test('restarts between rare looks are no evictions', () => {
  const { statuses } = replay(20_000, (second) => scene([second], [second + 5], [member(`m${second}`, [0])]), {
    every: 3600,
  });
  expect(statuses()).not.toContain('rebalancing repeatedly');
});

test('a job that drains and leaves every few minutes is not flapping', () => {
  const { statuses } = replay(3000, (second) => {
    const [run, since] = [Math.floor(second / 300), second % 300];
    return scene(
      [300 * run + Math.min(300, 15 * since)],
      [300 * (run + 1)],
      since < 30 ? [member(`m${run}`, [0])] : [],
    );
  });
  expect(statuses()).not.toContain('rebalancing repeatedly');
});

test('a first eviction is only hinted at', () => {
  expect(replay(600, incident).last).toMatchObject({
    status: 'stopped',
    reason: expect.stringContaining('billing-1 on 10.0.0.1 left with its batch unfinished'),
  });
  const shutDown = replay(600, (second) => scene([Math.min(second, 295)], [9000], second < 400 ? undefined : []));
  expect(shutDown.last.reason).toBe('It has no members, and records are waiting.');
});
