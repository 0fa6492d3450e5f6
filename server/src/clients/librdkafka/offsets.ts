import { effectsIn } from '../../program/steps';
import { stringOf } from '../../program/values';
import { remedyOf } from '../config/value-faults';
import type { Remedy, Setting } from '../consumer';
import type { Advance, Duty, Offsets } from '../facts/commit-facts';
import { flagIn } from '../jvm-commits';
import { isThrowaway } from '../mentions';
import { entryOf } from '../settings';
import type { Wrapper } from './wrapper';

/** An offset is first stored, by default as its record is delivered, and then committed, by default on a timer. */

const [AUTO_COMMIT, AUTO_STORE] = ['enable.auto.commit', 'enable.auto.offset.store'];

function switchIn({ config }: Wrapper, key: string): Setting<boolean> {
  const flag = flagIn(config, key, true, 'librdkafka');
  const short = /^(?:([1t])|[0f])$/i.exec(stringOf(entryOf(config, key)) ?? '');
  return short ? { ...flag, value: short[1] !== undefined } : flag;
}

const commitsIn = (wrapper: Wrapper): NonNullable<ReturnType<Wrapper['commitAt']>>[] =>
  effectsIn(wrapper.cycle).flatMap(({ effect }) => wrapper.commitAt({ kind: 'effect', effect }) ?? []);

function storeAfterWork(wrapper: Wrapper): Remedy[] {
  const own = commitsIn(wrapper);
  if (own.some(({ kind }) => kind === 'mark'))
    return remedyOf(`Turn ${AUTO_STORE} off`, wrapper.set(AUTO_STORE, false));
  if (own.length > 0) return remedyOf(`Turn ${AUTO_COMMIT} off`, wrapper.set(AUTO_COMMIT, false));
  const [off, store] = [wrapper.set(AUTO_STORE, false), wrapper.afterWork?.('store')];
  return remedyOf('Store each offset once its record is handled', off && store && [...off, ...store]);
}

function dutyOf(wrapper: Wrapper, commits: boolean, stores: boolean): Duty {
  const { names } = wrapper;
  const kind = commits ? 'store' : 'commit';
  // With nothing stored, a commit that is given no offsets has none to send.
  const isEmpty = (): boolean => {
    const own = commitsIn(wrapper);
    return !stores && own.length > 0 && own.every(({ ofStored }) => ofStored) && !wrapper.mayCall('store');
  };
  return {
    get because(): string {
      return commits || isEmpty()
        ? `${AUTO_STORE} is false, and nothing calls ${names.store}`
        : `${AUTO_COMMIT} is false, and nothing calls ${names.commit}`;
    },
    otherwise: 'each restart or rebalance starts again from auto.offset.reset, which repeats or skips records',
    get advice(): string {
      return `Call ${isEmpty() ? names.store : names[kind]} once a record is handled.`;
    },
    mayBeDone: () =>
      !wrapper.runsOn() || (commits && wrapper.mayCall('store')) || (wrapper.mayCall('commit') && !isEmpty()),
    remedies: () =>
      isEmpty() ? [] : remedyOf(`Call ${names[kind]} once a record is handled`, wrapper.afterWork?.(kind)),
  };
}

export function offsetsOf(wrapper: Wrapper): Offsets {
  const [commits, stores] = [switchIn(wrapper, AUTO_COMMIT), switchIn(wrapper, AUTO_STORE)];
  const advanceOf = (): Advance | undefined => {
    if (commits.value === false || (commits.value && stores.value === false))
      return { on: 'call', duty: dutyOf(wrapper, commits.value, stores.value !== false) };
    if (!commits.value || !stores.value) return undefined;
    // Code that commits by itself has most likely said so in the settings that cannot be seen.
    if (wrapper.config.openedAt && commitsIn(wrapper).length > 0) return undefined;
    return {
      on: 'delivery',
      how: 'librdkafka stores its offset on delivery and commits that on a timer',
      advice: `Set ${AUTO_STORE} to false and call ${wrapper.names.store} after the work, or turn ${AUTO_COMMIT} off and commit then.`,
      remedies: () => storeAfterWork(wrapper),
    };
  };
  return {
    advance: advanceOf(),
    settings: [commits, stores],
    assumed: commits.assumed ?? (commits.value ? stores.assumed : undefined),
    commitAt(step) {
      const commit = wrapper.commitAt(step);
      // It covers only what the code itself has stored.
      return commit?.ofStored && stores.value !== true ? { ...commit, covers: 'offsets', offsets: [] } : commit;
    },
    standsAlone: wrapper.assigns,
    keepsOwnPlace: () => wrapper.assigns || isThrowaway(entryOf(wrapper.config, 'group.id')) || wrapper.mayCall('seek'),
    mentionsCommit: () => wrapper.mayCall('commit') || wrapper.mayCall('store'),
    // Where a timer commits too, it makes up for a commit that fails.
    mayCommitInSync: () => commits.value !== false || wrapper.mayCall('sync-commit'),
  };
}
