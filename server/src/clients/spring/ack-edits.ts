import { ACKNOWLEDGMENT, type SpringRelease } from '../../catalog/kafka';
import type { FunctionDecl, Stmt, Variable } from '../../program/form';
import { scopeAt } from '../../program/interpreter/modules';
import { constantOf } from '../../program/values';
import { isStatement, type Node, nodesAround, nodesIn } from '../../program/walk';
import { calledName, mentionsOf, receiverOf } from '../../program/written';
import { type Edit, insert, removeStatement, replace } from '../../text/edit';
import { textOf } from '../../text/source';
import { atLeast } from '../../workspace/versions';
import { JVM_EXTENSIONS } from '../../workspace/stacks';
import type { Consumer, Remedy } from '../consumer';
import { textsWith } from '../mentions';
import { remedyOf } from '../remedy';
import { annotated } from './annotations';
import { libraryVersion, springSince } from './factories';
import type { Listening } from './listening';

/** Edits that bring a listener and its ack mode to agree. */

const CONTAINER_PROPERTIES = 'org.springframework.kafka.listener.ContainerProperties';
const MODE_IN_PROPERTIES_SINCE: SpringRelease = { kafka: '2.2', boot: '2.1' };

export const usesOf = ({ body = [] }: FunctionDecl, { name }: Variable): Node[] =>
  nodesIn(body).filter((node) => node.kind === 'name' && node.name === name);

/** Acknowledges at the end of a method that has no other way out. */
export function acknowledgeLast({ run }: Listening, fn: FunctionDecl, name: string): Edit[] | undefined {
  const last = fn.body?.at(-1);
  const returns = nodesIn(fn.body ?? [], false).some((node) => node.kind === 'exit' && node.how === 'return');
  if (!last || returns || last.kind === 'exit') return undefined;
  return [scopeAt(run, fn).language.writer.statementAfter(last, `${name}.acknowledge()`)];
}

/** Whether a method's parameters can change with no caller or supertype to mind. */
const isFree = ({ run }: Listening, fn: FunctionDecl): boolean =>
  !annotated(fn, 'Override') && mentionsOf(run, fn).length === 0;

export function takeAcknowledgment(listening: Listening, fn: FunctionDecl): Edit[] | undefined {
  const { unit, language } = scopeAt(listening.run, fn);
  const last = fn.params.at(-1);
  const imports = language.writer.addImports(unit, [ACKNOWLEDGMENT]);
  const call = acknowledgeLast(listening, fn, 'ack');
  if (!last || !imports || !call || /\back\b/.test(textOf(fn)) || !isFree(listening, fn)) return undefined;
  return [...imports, insert(fn.source, last.end, ', Acknowledgment ack'), ...call];
}

/** Only where each use of it is a statement that acknowledges, and stands last: the container then does the same. */
export function dropAcknowledgment(listening: Listening, fn: FunctionDecl, ack: Variable): Edit[] | undefined {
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

/** After the statement that gives a hand-built factory its consumers. */
function setOnFactory({ run, container }: Listening, mode: string): Edit[] | undefined {
  const call = container.setUp.find(({ name }) => name === 'setConsumerFactory')?.site;
  const factory = call && receiverOf(call);
  if (!call || factory?.kind !== 'name' || container.ackModeFrom || !springSince(run, MODE_IN_PROPERTIES_SINCE))
    return undefined;
  const { unit, language } = scopeAt(run, call);
  const statement = nodesAround(unit, call).findLast(isStatement);
  const imports = language.writer.addImports(unit, [CONTAINER_PROPERTIES]);
  const setter = `${factory.name}.getContainerProperties().setAckMode(ContainerProperties.AckMode.${mode.toUpperCase()})`;
  return statement?.kind === 'evaluate' && imports
    ? [...imports, language.writer.statementAfter(statement, setter)]
    : undefined;
}

/** Changes the mode where no other listener would be left without acknowledgements. */
export function switchMode(listening: Listening, mode: string, others: readonly Consumer[]): Edit[] | undefined {
  const { container, environment, run } = listening;
  const isLeftOut = (other: Consumer): boolean =>
    other.run.application.modules[0] === run.application.modules[0] &&
    !other.ownsLoop &&
    other.offsets.mismatch?.()?.wants !== mode;
  const set = constantOf(container.ackModeFrom);
  if (others.some(isLeftOut)) return undefined;
  if (!container.byBoot) return setOnFactory(listening, mode);
  if (!container.ackModeFrom) return environment.add(['spring', 'kafka', 'listener', 'ack-mode'], mode);
  return set?.bare && !set.derived ? [replace(set.site, mode)] : undefined;
}

/** Lets acknowledgements come in any order. It forbids `nack`, and holds for all of Boot's listeners. */
export function asyncAcksRemedy({ run, container, environment }: Listening): Remedy[] {
  const applies =
    container.byBoot &&
    atLeast(libraryVersion(run, 'spring-boot'), '3.0') &&
    !environment.get('spring.kafka.listener.async-acks') &&
    textsWith(run, '.nack(', JVM_EXTENSIONS).length === 0;
  return remedyOf(
    'Commit only up to the first gap (a record that is never acknowledged then stalls the listener)',
    applies ? environment.add(['spring', 'kafka', 'listener', 'async-acks'], 'true') : undefined,
  );
}
