import type { SpringRelease } from '../../catalog/kafka';
import type { FunctionDecl, Variable } from '../../program/form';
import { actsIn } from '../../program/threads/placed';
import { nodesIn } from '../../program/walk';
import { calledName } from '../../program/written';
import { simpleName } from '../../text/names';
import { siteKey, textOf } from '../../text/source';

import { JVM_EXTENSIONS } from '../../workspace/stacks';
import type { Duty, Mismatch } from '../facts/commit-facts';
import { textsWith } from '../mentions';
import { remedyOf } from '../remedy';
import { annotated } from './annotations';
import { springSince } from './factories';
import type { Listening } from './listening';
import { acknowledgeLast, dropAcknowledgment, switchMode, takeAcknowledgment, usesOf } from './ack-edits';

/** A listener's `Acknowledgment`, and the ack mode that goes with it. */

const NO_OP_SINCE: SpringRelease = { kafka: '2.8', boot: '2.6' };
/** Earlier, retry topics chose a manual mode by themselves. */
const RETRY_TOPICS_KEEP_MODE: SpringRelease = { kafka: '3.0', boot: '3.0' };

const CONFIG_FILES = ['.yml', '.yaml', '.properties'];

export const RESTARTS = 'each restart or rebalance starts again from the last commit, or from auto.offset.reset';

const typeOf = ({ type }: Variable): string => simpleName(type?.name ?? '');

const ackOf = ({ params }: FunctionDecl): Variable | undefined =>
  params.find((each) => typeOf(each) === 'Acknowledgment');

export const takesAcknowledgment = ({ handlers }: Listening): boolean => handlers.some(({ fn }) => ackOf(fn));

const modeName = (ackMode: string): string => ackMode.replace(/^(MANUAL|COUNT)(?=.)/, '$1_');

/** Whether something other than the listener's own parameter may acknowledge: a header, an aspect, a transaction. */
function mayCommitOtherwise({ run, cycle, handlers }: Listening): boolean {
  const reaches = ({ params, source }: FunctionDecl): boolean =>
    params.some((param) => /^(Kafka)?Consumer$/.test(typeOf(param))) || source.text.includes('ACKNOWLEDGMENT');
  const has = (word: string, where = /./): boolean =>
    textsWith(run, word, JVM_EXTENSIONS).some((text) => where.test(text));
  return (
    actsIn(cycle).has('commit') ||
    handlers.some(({ fn }) => reaches(fn)) ||
    has('acknowledge', /@Aspect|MethodInterceptor|ACKNOWLEDGMENT/) ||
    has('commitSync', /RecordInterceptor|BatchInterceptor|RebalanceListener/) ||
    has('KafkaTransactionManager') ||
    has('sendOffsetsToTransaction')
  );
}

export function dutyOf(listening: Listening, ackMode: string): Duty {
  const methods = listening.handlers.map(({ fn }) => ({ fn, ack: ackOf(fn) }));
  const isIdle = ({ fn, ack }: (typeof methods)[number]): boolean => {
    const refusals = nodesIn(fn.body ?? []).filter((node) => calledName(node) === 'nack');
    return ack !== undefined && usesOf(fn, ack).length === refusals.length;
  };
  const [only, another] = methods;
  return {
    because: `the ack mode is ${modeName(ackMode)}, and the listener never calls acknowledge`,
    otherwise: RESTARTS,
    advice: 'Acknowledge once the work is done.',
    mayBeDone: () =>
      !methods.some(isIdle) || methods.some((each) => each.ack && !isIdle(each)) || mayCommitOtherwise(listening),
    remedies: () =>
      remedyOf(
        'Acknowledge at the end',
        only?.ack && !another ? acknowledgeLast(listening, only.fn, only.ack.name) : undefined,
      ),
  };
}

/** Whether the mode may be set where the analysis does not look: by a deployment, a profile or a post-processor. */
function mayBeSetElsewhere({ run, container, environment }: Listening): boolean {
  const inCode = textsWith(run, 'setAckMode', JVM_EXTENSIONS).some((text) =>
    /PostProcessor|@PostConstruct|InitializingBean|\bfun /.test(text),
  );
  if (inCode || !container.byBoot || container.ackModeFrom) return inCode;
  const { workspace } = run.program;
  const isDeployed = workspace.mentioning('LISTENER_ACK', { extensions: ['.yml', '.yaml', '.env'] }).length > 0;
  const isConfigured = textsWith(run, 'kafka', CONFIG_FILES).length > 0;
  const inProfile = ['ack-mode', 'ackMode'].some((key) =>
    textsWith(run, key, CONFIG_FILES).some((text) => /listener/.test(text)),
  );
  return environment.unread !== undefined || !isConfigured || isDeployed || inProfile;
}

/** Names the mode's place where all of the application's listeners are alike, so that one edit there mends them all. */
function sharedCause({ run, container }: Listening, takes: boolean): string | undefined {
  const count = (text: string, pattern: RegExp): number => text.match(pattern)?.length ?? 0;
  const areAlike = textsWith(run, '@KafkaListener', JVM_EXTENSIONS).every((text) => {
    const parameters = count(text, /\bAcknowledgment\s+\w+\s*[,)]|:\s*Acknowledgment\b/g);
    return takes ? parameters >= count(text, /^\s*@KafkaListener\b/gm) : parameters === 0;
  });
  const factory = container.setUp[0]?.site;
  const place = container.byBoot ? run.application.modules[0]?.folder : factory && siteKey(factory);
  return areAlike && place !== undefined ? `the ack mode of ${place}` : undefined;
}

const takesFromHeader = (ack: Variable): boolean => annotated(ack, 'Header', 'Nullable') !== undefined;

function unwanted(
  listening: Listening,
  fn: FunctionDecl,
  ack: Variable,
  ackMode: string,
  commitsItself: boolean,
): Mismatch | undefined {
  const { run, container, environment } = listening;
  const isNoOp = (annotated(ack, 'NonNull') && springSince(run, NO_OP_SINCE)) ?? fn.source.text.includes('@NullMarked');
  if (isNoOp || takesFromHeader(ack) || mayBeSetElsewhere(listening)) return undefined;
  const end = container.errorHandler === 'default' && !listening.hasRetryTopics ? ', and is then skipped' : '';
  const advice =
    !container.byBoot && !container.ackModeFrom && environment.get('spring.kafka.listener.ack-mode')
      ? 'Its container factory is built by hand and does not read spring.kafka.listener.ack-mode, so set the mode there.'
      : 'Set the ack mode to MANUAL, or drop the parameter.';
  return {
    site: ack,
    wants: 'manual',
    cause: sharedCause(listening, true),
    message: `The listener takes an Acknowledgment, but its ack mode is ${modeName(ackMode)}: every record fails before it reaches the listener${end}. ${advice}`,
    remedies: (others) => [
      ...remedyOf(
        'Set the ack mode to MANUAL',
        commitsItself || usesOf(fn, ack).length === 0 ? undefined : switchMode(listening, 'manual', others),
      ),
      ...remedyOf('Let the container commit', dropAcknowledgment(listening, fn, ack)),
    ],
  };
}

/** Of a listener that an annotation declares. `commitsItself` says that auto-commit is on. */
export function mismatchOf(listening: Listening, ackMode: string, commitsItself: boolean): Mismatch | undefined {
  const { run, site, handlers, container, hasRetryTopics } = listening;
  if (!textOf(site).startsWith('@') || (hasRetryTopics && !springSince(run, RETRY_TOPICS_KEEP_MODE))) return undefined;
  const fn = (handlers.find((handler) => ackOf(handler.fn)) ?? handlers[0])?.fn;
  const ack = fn && ackOf(fn);
  if (ackMode === 'RECORD' && container.batch === true)
    return {
      site,
      wants: 'batch',
      message: 'A batch listener cannot have the ack mode RECORD: the application fails to start. Use BATCH.',
      remedies: (others) =>
        remedyOf('Set the ack mode to BATCH', ack ? undefined : switchMode(listening, 'batch', others)),
    };
  if (!ackMode.startsWith('MANUAL')) return fn && ack && unwanted(listening, fn, ack, ackMode, commitsItself);
  if (!fn || ack || commitsItself || mayCommitOtherwise(listening)) return undefined;
  return {
    site,
    wants: 'batch',
    commitsNothing: true,
    cause: sharedCause(listening, false),
    message: `The ack mode is ${modeName(ackMode)}, but the listener takes no Acknowledgment, so its offsets are never committed: ${RESTARTS}. Take one and acknowledge, or use the default ack mode.`,
    remedies: () =>
      remedyOf(
        'Take an Acknowledgment, and acknowledge at the end',
        handlers.length === 1 ? takeAcknowledgment(listening, fn) : undefined,
      ),
  };
}
