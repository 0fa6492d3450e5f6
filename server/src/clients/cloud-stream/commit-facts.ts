import { STREAM, STREAM_KAFKA } from '../../catalog/settings/cloud-stream';
import { effectsIn } from '../../program/steps';
import { actsIn } from '../../program/threads/placed';
import { stringOf } from '../../program/values';
import { lazily } from '../../text/once';
import { JVM_EXTENSIONS } from '../../workspace/stacks';
import { SETTINGS_FILES } from '../config/files';
import type { Setting } from '../consumer';
import type { Advance, CommitFacts, Duty, Mismatch } from '../facts/commit-facts';
import { AT_NEXT_POLL, AUTO_COMMIT, consumerCommitAt, flagIn } from '../jvm-commits';
import { textsWith } from '../mentions';
import { remedyOf } from '../remedy';
import { textSetting } from '../settings';
import { RESTARTS } from '../spring/acknowledgments';
import { acknowledgementAt } from '../spring/commit-facts';
import { ackModeOf as spelledMode } from '../spring/container';
import { UNREAD } from '../spring/environment';
import type { Bound } from './bound';

const ON_RETURN: Advance = { on: 'return', how: 'the binder commits its offset once the function returns' };

/** Two switches did the work of `ack-mode` before 3.1, and 4.0 dropped them. */
export function ackModeOf({ binding, customizers }: Bound): Setting<string> {
  const name = 'ack-mode';
  const mode = binding.kafka(name);
  const isSwitched =
    stringOf(binding.kafka('auto-commit-offset')) === 'false' || stringOf(binding.kafka('ack-each-record')) === 'true';
  if (customizers.some((text) => /set(AckMode|AsyncAcks)|\.ackMode\b/.test(text)) || (isSwitched && !mode))
    return { name, value: undefined };
  if (mode) return { ...textSetting(name, mode), value: spelledMode(mode) };
  return { name, value: 'BATCH', defaultOf: 'Spring Cloud Stream', assumed: binding.environment.unread && UNREAD };
}

const mayCommit = ({ run, cycle }: Bound): boolean =>
  actsIn(cycle).has('commit') ||
  ['acknowledge', 'commitSync', 'commitAsync'].some((word) => textsWith(run, word, JVM_EXTENSIONS).length > 0);

/** Whether it has a new group at each start. */
const isThrowaway = ({ group, binding }: Bound): boolean =>
  !group ||
  /random\.|uuid/i.test(binding.environment.config.get(binding.pathOf(STREAM, 'group').join('.'))?.entry.value ?? '');

const dutyOf = (bound: Bound): Duty => ({
  because: 'the ack mode is manual, and nothing calls acknowledge',
  otherwise: RESTARTS,
  advice:
    "Acknowledge by the message's KafkaHeaders.ACKNOWLEDGMENT once the work is done, or use the default ack mode.",
  mayBeDone: () => mayCommit(bound) || bound.binding.binder('transaction.transaction-id-prefix') !== undefined,
  remedies: () => [],
});

/** Only a manual mode gives a message its `Acknowledgment`. Code that speaks of null may be ready for that. */
function mismatchOf({ run, cycle, binding, batch }: Bound, mode: Setting<string>): Mismatch | undefined {
  if (!mode.defaultOf || mode.assumed) return undefined;
  const ack = effectsIn(cycle, ({ kind }) => kind !== 'branch').find(({ effect }) =>
    acknowledgementAt({ kind: 'effect', effect }, batch, mode.value),
  );
  const site = ack?.effect.call.site;
  if (!site || /null|\?\./i.test(site.source.text) || !site.source.text.includes('ACKNOWLEDGMENT')) return undefined;
  // A profile may set the mode, and one that is misplaced has a finding of its own.
  const isSetSomewhere = textsWith(run, 'stream', SETTINGS_FILES.extensions).some((text) =>
    /ack(?<!listener[.:]\s*ack)[-_]?mode|auto[-_]?commit[-_]?offset/i.test(text),
  );
  const path = binding.pathOf(STREAM_KAFKA, 'consumer', 'ack-mode');
  return isSetSomewhere
    ? undefined
    : {
        site,
        wants: 'manual',
        message: `The binding's ack mode is BATCH, so its messages have no Acknowledgment: this throws for every record. Set ${path.join('.')} to MANUAL, or do not acknowledge.`,
        remedies: () => remedyOf('Set the ack mode to MANUAL', binding.environment.add(path, 'MANUAL')),
      };
}

export function commitFacts(bound: Bound): CommitFacts {
  const { properties, assigned, batch, isReactive } = bound;
  const mode = ackModeOf(bound);
  const auto = flagIn(properties, AUTO_COMMIT, false, 'Spring Cloud Stream');
  const advanceOf = (): Advance | undefined => {
    if (mode.value?.startsWith('MANUAL')) return { on: 'call', duty: dutyOf(bound) };
    if (isReactive || mode.value === undefined) return undefined;
    return auto.value ? AT_NEXT_POLL : ON_RETURN;
  };
  return {
    offsets: {
      advance: advanceOf(),
      settings: auto.value ? [auto, mode] : [mode],
      assumed: mode.assumed,
      commitAt: (step) => acknowledgementAt(step, batch, mode.value) ?? consumerCommitAt(step),
      standsAlone: assigned,
      keepsOwnPlace: () => assigned || isThrowaway(bound) || stringOf(bound.binding.kafka('reset-offsets')) === 'true',
      mentionsCommit: () => mayCommit(bound),
      mismatch: lazily(() => mismatchOf(bound, mode)),
      fillsGaps: mode.value === undefined,
    },
  };
}
