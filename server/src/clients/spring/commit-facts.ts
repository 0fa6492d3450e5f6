import { isOfType } from '../../catalog';
import { ACKNOWLEDGMENT, type SpringRelease } from '../../catalog/kafka';
import type { Step } from '../../program/steps';
import { simpleName } from '../../text/names';
import type { Advance, Commit, CommitFacts } from '../facts/commit-facts';
import { AT_NEXT_POLL, AUTO_COMMIT, consumerCommitAt, flagIn } from '../jvm-commits';
import { entryOf, textSetting } from '../settings';
import { UNREAD } from './environment';
import { springSince } from './factories';
import type { Listening } from './listening';
import { actsIn } from '../../program/threads/placed';
import { writtenCall } from '../../program/values';
import { perNode } from '../../text/once';
import { textOf } from '../../text/source';
import { isThrowaway } from '../mentions';
import { asyncAcksRemedy } from './ack-edits';
import { dutyOf, mismatchOf, takesAcknowledgment } from './acknowledgments';

const ASYNC_RETURNS_SINCE: SpringRelease = { kafka: '3.2', boot: '3.3' };

const ON_RETURN: Advance = { on: 'return', how: 'the container commits its offset once the listener returns' };

export function acknowledgementAt(step: Step, batch: boolean, ackMode: string | undefined): Commit | undefined {
  const call = step.kind === 'effect' ? step.effect.call : undefined;
  if (call?.name !== 'acknowledge' || !isOfType(call.receiver.routes, [ACKNOWLEDGMENT])) return undefined;
  // A batch listener may acknowledge up to an index.
  const covers = writtenCall(call.site)?.args.length ? 'offsets' : batch ? 'poll' : 'record';
  const kind = ackMode === 'MANUALIMMEDIATE' ? 'sync' : 'mark';
  return { call, name: call.name, covers, offsets: [], wants: 'handled', kind };
}

const returnsFuture = ({ handlers }: Listening): boolean =>
  handlers.some(({ fn }) => /^(CompletableFuture|Mono)$/.test(simpleName(fn.returns?.name ?? '')));

/** The mode that the container ends up with. The annotation's own element, where it has one, is not read. */
function ackModeOf({ run, container, handlers }: Listening, awaitsResult: boolean): string | undefined {
  const { ackMode, asyncAcks } = container;
  if (handlers.some(({ fn }) => fn.annotations.some(({ elements }) => elements.has('ackMode')))) return undefined;
  const isForced = awaitsResult || (asyncAcks === true && springSince(run, ASYNC_RETURNS_SINCE));
  return isForced && !ackMode?.startsWith('MANUAL') ? 'MANUAL' : ackMode;
}

function keepsOwnPlace({ site, handlers, assigned, group, container, environment }: Listening): boolean {
  const configured = group ? undefined : environment.config.get('spring.kafka.consumer.group-id')?.site;
  const written = [configured ?? [], handlers.flatMap(({ fn }) => fn.annotations)].flat().map(textOf).join();
  return (
    assigned ||
    isThrowaway(group ?? container.group ?? entryOf(container.properties, 'group.id')) ||
    /random\.(uuid|value|int|long)|randomUUID/.test(written) ||
    site.source.text.includes('ConsumerSeekAware')
  );
}

export function commitFacts(listening: Listening): CommitFacts {
  const { run, environment, container, assigned, cycle } = listening;
  const { byBoot, ackModeFrom } = container;
  const awaitsResult = returnsFuture(listening) && springSince(run, ASYNC_RETURNS_SINCE);
  const ackMode = ackModeOf(listening, awaitsResult);
  const auto = flagIn(container.properties, AUTO_COMMIT, false, 'Spring Kafka');
  const mode = {
    ...textSetting('ack mode', ackModeFrom),
    value: ackMode,
    defaultOf: ackModeFrom ? undefined : 'Spring Kafka',
  };
  const advanceOf = (): Advance | undefined => {
    if (ackMode?.startsWith('MANUAL') && !awaitsResult) return { on: 'call', duty: dutyOf(listening, ackMode) };
    if (auto.value) return AT_NEXT_POLL;
    return ackMode === undefined ? undefined : ON_RETURN;
  };
  const mismatch = perNode((each: Listening) =>
    ackMode === undefined || awaitsResult ? undefined : mismatchOf(each, ackMode, auto.value === true),
  );
  return {
    offsets: {
      advance: advanceOf(),
      settings: auto.value ? [auto, mode] : [mode],
      assumed: mode.assumed ?? (byBoot && !ackModeFrom && environment.unread ? UNREAD : undefined),
      commitAt: (step) => acknowledgementAt(step, listening.batch, container.ackMode) ?? consumerCommitAt(step),
      standsAlone: assigned,
      keepsOwnPlace: () => keepsOwnPlace(listening),
      mentionsCommit: () => actsIn(cycle).has('commit') || takesAcknowledgment(listening),
      awaitsResult,
      fillsGaps: awaitsResult || container.asyncAcks !== false,
      mismatch: () => mismatch(listening),
      fillGaps: () => asyncAcksRemedy(listening),
    },
  };
}
