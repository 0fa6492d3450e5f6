import type { CommitFacts, Duty } from '../facts/commit-facts';
import { AT_NEXT_POLL, AUTO_COMMIT, consumerCommitAt, flagIn } from '../jvm-commits';
import { entryOf } from '../settings';
import type { Loop } from './loop';

const DUTY: Duty = {
  methods: ['commitSync', 'commitAsync', 'sendOffsetsToTransaction'],
  because: `${AUTO_COMMIT} is false`,
  otherwise: 'each restart or rebalance starts again from auto.offset.reset, which repeats or skips records',
  advice: 'Call commitSync() once a poll’s records are handled.',
  remedies: () => [],
};

export function commitFacts({ properties, client }: Loop): CommitFacts {
  const hasGroup = properties.openedAt !== undefined || entryOf(properties, 'group.id') !== undefined;
  const auto = flagIn(properties, AUTO_COMMIT, hasGroup, 'kafka-clients');
  const byCall = auto.value === false ? ({ on: 'call', duty: DUTY } as const) : undefined;
  return {
    offsets: {
      advance: auto.value ? AT_NEXT_POLL : byCall,
      settings: [auto],
      assumed: auto.assumed,
      commitAt: consumerCommitAt,
      standsAlone: !hasGroup || client.uses.some(({ name }) => name === 'assign'),
    },
  };
}
