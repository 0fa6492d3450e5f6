import { isOfType } from '../../catalog';
import { ACKNOWLEDGMENT, type SpringRelease } from '../../catalog/kafka';
import type { Step } from '../../program/steps';
import { simpleName } from '../../text/names';
import type { Advance, Commit, CommitFacts, Duty } from '../facts/commit-facts';
import { AT_NEXT_POLL, AUTO_COMMIT, consumerCommitAt, flagIn } from '../jvm-commits';
import { textSetting } from '../settings';
import { UNREAD } from './environment';
import { springSince } from './factories';
import type { Listening } from './listening';

const ASYNC_RETURNS_SINCE: SpringRelease = { kafka: '3.2', boot: '3.3' };

const ON_RETURN: Advance = { on: 'return', how: 'the container commits it once the listener returns' };

const dutyUnder = (ackMode: string): Duty => ({
  methods: ['acknowledge', 'commitSync', 'commitAsync', 'sendOffsetsToTransaction'],
  because: `the ack mode is ${ackMode === 'MANUAL' ? ackMode : 'MANUAL_IMMEDIATE'}`,
  otherwise: 'each restart or rebalance starts again from the last commit, or from auto.offset.reset',
  advice: 'Call acknowledge() once the work is done.',
  remedies: () => [],
});

function acknowledgementAt(step: Step, { batch, container }: Listening): Commit | undefined {
  const call = step.kind === 'effect' ? step.effect.call : undefined;
  if (call?.name !== 'acknowledge' || !isOfType(call.receiver.routes, [ACKNOWLEDGMENT])) return undefined;
  // A batch listener may acknowledge up to an index.
  const covers = call.args.length > 0 ? 'offsets' : batch ? 'poll' : 'record';
  const kind = container.ackMode === 'MANUALIMMEDIATE' ? 'sync' : 'mark';
  return { call, name: call.name, covers, offsets: [], wants: 'handled', kind };
}

const returnsFuture = ({ handlers }: Listening): boolean =>
  handlers.some(({ fn }) => /^(CompletableFuture|Mono)$/.test(simpleName(fn.returns?.name ?? '')));

export function commitFacts(listening: Listening): CommitFacts {
  const { run, environment, container, assigned } = listening;
  const { ackMode, byBoot } = container;
  const auto = flagIn(container.properties, AUTO_COMMIT, false, 'Spring Kafka');
  const written = textSetting('ack mode', container.ackModeFrom);
  const mode = { ...written, value: ackMode, defaultOf: container.ackModeFrom ? undefined : 'Spring Kafka' };
  const awaitsResult = returnsFuture(listening) && springSince(run, ASYNC_RETURNS_SINCE);
  const advanceOf = (): Advance | undefined => {
    if (ackMode?.startsWith('MANUAL') && !awaitsResult) return { on: 'call', duty: dutyUnder(ackMode) };
    if (auto.value) return AT_NEXT_POLL;
    return ackMode === undefined ? undefined : ON_RETURN;
  };
  return {
    offsets: {
      advance: advanceOf(),
      settings: auto.value ? [auto, mode] : [mode],
      assumed: mode.assumed ?? (byBoot && mode.defaultOf && environment.remote ? UNREAD : undefined),
      commitAt: (step) => acknowledgementAt(step, listening) ?? consumerCommitAt(step),
      standsAlone: assigned,
      awaitsResult,
      fillsGaps: awaitsResult || container.asyncAcks !== false,
    },
  };
}
