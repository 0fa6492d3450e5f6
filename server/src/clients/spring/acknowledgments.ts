import { ACKNOWLEDGMENT, type SpringRelease } from '../../catalog/kafka';
import type { FunctionDecl, Stmt, Variable } from '../../program/form';
import { scopeAt } from '../../program/interpreter/modules';
import { actsIn } from '../../program/threads/placed';
import { constantOf } from '../../program/values';
import { type Node, nodesIn } from '../../program/walk';
import { calledName, mentionsOf, receiverOf } from '../../program/written';
import { type Edit, insert, removeStatement, replace } from '../../text/edit';
import { simpleName } from '../../text/names';
import { textOf } from '../../text/source';
import { atLeast } from '../../workspace/versions';
import type { Consumer, Remedy } from '../consumer';
import type { Duty, Mismatch } from '../facts/commit-facts';
import { JVM_SOURCES } from '../jvm-commits';
import { textsWith } from '../mentions';
import { remedyOf } from '../remedy';
import { annotated } from './annotations';
import { libraryVersion, springSince } from './factories';
import type { Listening } from './listening';

/** A listener's `Acknowledgment`, and the ack mode that goes with it. */

const NO_OP_SINCE: SpringRelease = { kafka: '2.8', boot: '2.6' };
/** Earlier, retry topics chose a manual mode by themselves. */
const RETRY_TOPICS_KEEP_MODE: SpringRelease = { kafka: '3.0', boot: '3.0' };

const CONFIG_FILES = ['.yml', '.yaml', '.properties'];

const RESTARTS = 'each restart or rebalance starts again from the last commit, or from auto.offset.reset';

const typeOf = ({ type }: Variable): string => simpleName(type?.name ?? '');

const ackOf = ({ params }: FunctionDecl): Variable | undefined =>
  params.find((each) => typeOf(each) === 'Acknowledgment');

export const takesAcknowledgment = ({ handlers }: Listening): boolean => handlers.some(({ fn }) => ackOf(fn));

const usesOf = ({ body = [] }: FunctionDecl, { name }: Variable): Node[] =>
  nodesIn(body).filter((node) => node.kind === 'name' && node.name === name);

const modeName = (ackMode: string): string => ackMode.replace(/^(MANUAL|COUNT)(?=.)/, '$1_');

/** Whether something other than the listener's own parameter may acknowledge: a header, an aspect, a transaction. */
function mayCommitOtherwise({ run, cycle, handlers }: Listening): boolean {
  const reaches = ({ params, source }: FunctionDecl): boolean =>
    params.some((param) => /^(Kafka)?Consumer$/.test(typeOf(param))) || source.text.includes('ACKNOWLEDGMENT');
  const has = (word: string, where = /./): boolean =>
    textsWith(run, word, JVM_SOURCES).some((text) => where.test(text));
  return (
    actsIn(cycle).has('commit') ||
    handlers.some(({ fn }) => reaches(fn)) ||
    has('acknowledge', /@Aspect|MethodInterceptor|ACKNOWLEDGMENT/) ||
    has('commitSync', /RecordInterceptor|BatchInterceptor|RebalanceListener/) ||
    has('KafkaTransactionManager') ||
    has('sendOffsetsToTransaction')
  );
}

/** Acknowledges at the end of a method that has no other way out. */
function acknowledgeLast({ run }: Listening, fn: FunctionDecl, name: string): Edit[] | undefined {
  const last = fn.body?.at(-1);
  const returns = nodesIn(fn.body ?? [], false).some((node) => node.kind === 'exit' && node.how === 'return');
  if (!last || returns || last.kind === 'exit') return undefined;
  return [scopeAt(run, fn).language.writer.statementAfter(last, `${name}.acknowledge()`)];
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

/** Whether a method's parameters can change with no caller or supertype to mind. */
const isFree = ({ run }: Listening, fn: FunctionDecl): boolean =>
  !annotated(fn, 'Override') && mentionsOf(run, fn).length === 0;

function takeAcknowledgment(listening: Listening, fn: FunctionDecl): Edit[] | undefined {
  const { unit, language } = scopeAt(listening.run, fn);
  const last = fn.params.at(-1);
  const imports = language.writer.addImports(unit, [ACKNOWLEDGMENT]);
  const call = acknowledgeLast(listening, fn, 'ack');
  if (!last || !imports || !call || /\back\b/.test(textOf(fn)) || !isFree(listening, fn)) return undefined;
  return [...imports, insert(fn.source, last.end, ', Acknowledgment ack'), ...call];
}

/** Only where each use of it is a statement that acknowledges, and stands last: the container then does the same. */
function dropAcknowledgment(listening: Listening, fn: FunctionDecl, ack: Variable): Edit[] | undefined {
  const acknowledges = (stmt: Stmt | undefined): stmt is Stmt =>
    stmt?.kind === 'evaluate' && calledName(stmt.value) === 'acknowledge' && receiverOf(stmt.value)?.kind === 'name';
  const last = [fn.body?.at(-1)].filter(acknowledges);
  const before = fn.params[fn.params.indexOf(ack) - 1];
  if (!before || usesOf(fn, ack).length !== last.length || !isFree(listening, fn)) return undefined;
  const imported = scopeAt(listening.run, fn).unit.imports.filter(({ local }) => local === 'Acknowledgment');
  const isUnused = fn.source.text.match(/\bAcknowledgment\b/g)?.length === 2;
  return [
    replace({ source: fn.source, start: before.end, end: ack.end }, ''),
    ...[...last, ...(isUnused ? imported : [])].map(removeStatement),
  ];
}

/** Changes the mode where Boot's config decides it, and no other listener would be left without acknowledgements. */
function switchMode(
  { container, environment, run }: Listening,
  mode: string,
  others: readonly Consumer[],
): Edit[] | undefined {
  const isLeftOut = (other: Consumer): boolean =>
    other.run.application.modules[0] === run.application.modules[0] &&
    !other.ownsLoop &&
    other.offsets.mismatch?.()?.wants !== mode;
  const set = constantOf(container.ackModeFrom);
  if (!container.byBoot || others.some(isLeftOut)) return undefined;
  if (!container.ackModeFrom) return environment.add(['spring', 'kafka', 'listener', 'ack-mode'], mode);
  return set?.bare && !set.derived ? [replace(set.site, mode)] : undefined;
}

/** Whether the mode may be set where the analysis does not look: by a deployment, a profile or a post-processor. */
function mayBeSetElsewhere({ run, container, environment }: Listening): boolean {
  const inCode = textsWith(run, 'setAckMode', JVM_SOURCES).some((text) =>
    /PostProcessor|@PostConstruct|InitializingBean|\bfun /.test(text),
  );
  if (inCode || !container.byBoot || container.ackModeFrom) return inCode;
  const { workspace } = run.program;
  const isDeployed = workspace.mentioning('LISTENER_ACK', { extensions: ['.yml', '.yaml', '.env'] }).length > 0;
  const isConfigured = textsWith(run, 'kafka', CONFIG_FILES).length > 0;
  const inProfile = ['ack-mode', 'ackMode'].some((key) =>
    textsWith(run, key, CONFIG_FILES).some((text) => /listener/.test(text)),
  );
  return environment.remote !== undefined || !isConfigured || isDeployed || inProfile;
}

const takesFromHeader = (ack: Variable): boolean => annotated(ack, 'Header', 'Nullable') !== undefined;

function unwanted(
  listening: Listening,
  fn: FunctionDecl,
  ack: Variable,
  ackMode: string,
  commitsItself: boolean,
): Mismatch | undefined {
  const { run, container } = listening;
  const isNoOp = (annotated(ack, 'NonNull') && springSince(run, NO_OP_SINCE)) ?? fn.source.text.includes('@NullMarked');
  if (isNoOp || takesFromHeader(ack) || mayBeSetElsewhere(listening)) return undefined;
  const end = container.errorHandler === 'default' && !listening.hasRetryTopics ? ', and is then skipped' : '';
  return {
    site: ack,
    wants: 'manual',
    message: `The listener takes an Acknowledgment, but its ack mode is ${modeName(ackMode)}: every record fails before it reaches the listener${end}. Set the ack mode to MANUAL, or drop the parameter.`,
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
    message: `The ack mode is ${modeName(ackMode)}, but the listener takes no Acknowledgment, so its offsets are never committed: ${RESTARTS}. Take one and acknowledge, or use the default ack mode.`,
    remedies: () =>
      remedyOf(
        'Take an Acknowledgment, and acknowledge at the end',
        handlers.length === 1 ? takeAcknowledgment(listening, fn) : undefined,
      ),
  };
}

/** Lets acknowledgements come in any order. It forbids `nack`, and holds for all of Boot's listeners. */
export function asyncAcksRemedy({ run, container, environment }: Listening): Remedy[] {
  const applies =
    container.byBoot &&
    atLeast(libraryVersion(run, 'spring-boot'), '3.0') &&
    !environment.get('spring.kafka.listener.async-acks') &&
    textsWith(run, '.nack(', JVM_SOURCES).length === 0;
  return remedyOf(
    'Commit only up to the first gap (a record that is never acknowledged then stalls the listener)',
    applies ? environment.add(['spring', 'kafka', 'listener', 'async-acks'], 'true') : undefined,
  );
}
