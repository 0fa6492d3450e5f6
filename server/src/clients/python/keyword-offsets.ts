import { argumentOf } from '../../program/interpreter/arguments';
import type { Step } from '../../program/steps';
import { actsIn } from '../../program/threads/placed';
import { constantOf, force, isNull, writtenCall } from '../../program/values';
import { replace } from '../../text/edit';
import { remedyOf } from '../config/value-faults';
import type { Remedy, Setting } from '../consumer';
import type { Advance, Commit, Duty, Offsets } from '../facts/commit-facts';
import { AT_NEXT_POLL, flagIn } from '../jvm-commits';
import { mayCall } from '../loops/facts';
import { runsOn } from '../loops/poll-loop';
import { isThrowaway } from '../mentions';
import { entryOf } from '../settings';
import { isDeaf, offsetsIn } from './commits';
import { afterWork, setOption } from './edits';
import type { Keywords } from './keyword-settings';
import type { PythonLoop } from './loop';

/** How kafka-python and aiokafka commit. */

const AUTO_COMMIT = 'enable_auto_commit';
const IN_SYNC = ['commit', 'send_offsets_to_transaction'];
const COMMITS = [...IN_SYNC, 'commit_async'];

/** An iterator moves the position on record by record, although it polls for many. */
function commitAt({ config, polling }: PythonLoop, step: Step): Commit | undefined {
  if (step.kind !== 'effect' || step.effect.entry.kind !== 'commit') return undefined;
  const { call } = step.effect;
  const given = argumentOf(call.args, 'offsets', 0);
  const offsets = given && !isNull(force(given)) ? offsetsIn(given) : undefined;
  const isAsync = call.name === 'commit_async';
  const callback = argumentOf(call.args, 'callback', 1) ?? entryOf(config, 'default_offset_commit_callback');
  const callee = writtenCall(call.site)?.callee;
  return {
    call,
    name: call.name,
    covers: offsets ? 'offsets' : polling.poll.effect.entry.gives === 'partitions' ? 'poll' : 'record',
    offsets: offsets ?? [],
    wants: 'next',
    kind: isAsync ? 'async' : 'sync',
    blind: isAsync && isDeaf(callback && force(callback), 1),
    heard: () =>
      remedyOf(
        'Wait for the commit',
        isAsync && !callback && callee?.kind === 'member' ? [replace(callee.nameSite, 'commit')] : undefined,
      ),
  };
}

const dutyOf = (loop: PythonLoop): Duty => ({
  because: `${AUTO_COMMIT} is False, and nothing calls commit`,
  otherwise: 'each restart or rebalance starts again from auto_offset_reset, which repeats or skips records',
  advice: 'Commit once records are handled.',
  mayBeDone: () =>
    !runsOn(loop) ||
    (entryOf(loop.config, 'consumer_timeout_ms') !== undefined && loop.poll.name !== 'poll') ||
    mayCall(loop, COMMITS),
  remedies: () =>
    remedyOf(
      'Commit once records are handled',
      afterWork(loop, () => 'commit()'),
    ),
});

function commitAfterWork(loop: PythonLoop): Remedy[] {
  const off = setOption(loop, AUTO_COMMIT, false);
  if (actsIn(loop.cycle).has('commit')) return remedyOf(`Turn ${AUTO_COMMIT} off`, off);
  const commit = afterWork(loop, () => 'commit()');
  return remedyOf('Commit only once records are handled', off && commit && [...off, ...commit]);
}

function autoCommitOf({ loop: { config }, settings }: Keywords): Setting<boolean> {
  const flag = flagIn(config, AUTO_COMMIT, true, settings.library);
  const known = constantOf(entryOf(config, AUTO_COMMIT));
  // Text is true whatever it says, unless something unseen converts it.
  return typeof known?.value === 'string' && flag.value === false ? { ...flag, value: undefined } : flag;
}

export function offsetsOf(keywords: Keywords, hasGroup: boolean): Offsets {
  const { loop, isAsync } = keywords;
  const auto = autoCommitOf(keywords);
  const automatic: Advance = isAsync
    ? {
        on: 'delivery',
        how: 'aiokafka moves its position on delivery and commits that in the background',
        advice: `Set ${AUTO_COMMIT} to False, and await commit() after the work.`,
        remedies: () => commitAfterWork(loop),
      }
    : AT_NEXT_POLL;
  // Code that commits by itself has most likely said so in the settings that cannot be seen.
  const isUnknown =
    auto.value === undefined || (auto.value && loop.config.openedAt !== undefined && actsIn(loop.cycle).has('commit'));
  const standsAlone = !hasGroup || loop.assigns;
  return {
    advance: !hasGroup || isUnknown ? undefined : auto.value ? automatic : { on: 'call', duty: dutyOf(loop) },
    settings: [auto],
    assumed: auto.assumed,
    commitAt: (step) => commitAt(loop, step),
    standsAlone,
    keepsOwnPlace: () =>
      standsAlone ||
      isThrowaway(entryOf(loop.config, 'group_id')) ||
      mayCall(loop, ['seek', 'seek_to_beginning', 'seek_to_end'], /on_partitions_assigned/),
    mentionsCommit: () => mayCall(loop, COMMITS),
    mayCommitInSync: () => mayCall(loop, IN_SYNC),
  };
}
