import { type Assessment, recordsOf } from '../analysis/assessment';
import { fixedMs, perRecordMs } from '../analysis/cost';
import type { Backlog } from '../analysis/threads/backlog';
import { costOf, LIKELY } from '../analysis/timing';
import { type Bounding, BOUNDINGS, QUEUE_CAPACITY } from '../catalog/bounds';
import { isOfType } from '../catalog';
import { declaredLibrary } from '../program/interpreter/run';
import { type LibraryCall, numberOf, writtenCall } from '../program/values';
import { functionAround, isStatement, nodesAround } from '../program/walk';
import { holderOf, receiverOf } from '../program/written';
import { type Edit, insertLinesAbove, replace } from '../text/edit';
import { textOf } from '../text/source';
import { atLeast } from '../workspace/versions';
import { type Fix, fixOf } from './fix';
import { soleStatement } from './statements';

/** Gives a pool or a queue a bound, at which the consumer waits or does the work itself. */

/** Whether a consumer that must keep pace with so many workers still meets its deadline, as far as is known. */
function keepsPace({ consumer, safetyFactor }: Assessment, { work }: Backlog, workers: number): boolean {
  const cost = costOf(work, LIKELY, recordsOf(consumer));
  const taskMs = fixedMs(cost) + perRecordMs(cost) * recordsOf(consumer);
  return taskMs * Math.ceil(recordsOf(consumer) / workers) * safetyFactor <= (consumer.deadline?.value ?? Infinity);
}

/** Nothing, where the number is not known. A pool whose setter is never called has one. */
function workersOf(made: LibraryCall, sizedBy: string): number | undefined {
  const sizing = sizedBy === 'argument' ? made : made.result?.uses.findLast(({ name }) => name === sizedBy);
  return sizing ? numberOf(sizing.args[0]) : 1;
}

function editsFor({ edit }: Bounding, made: LibraryCall, by: LibraryCall): Edit[] | undefined {
  const { run, unit, language } = made.scope;
  const { writer } = language;
  const call = writtenCall(made.site);
  if (!call) return undefined;
  const filled = (text: string, name = ''): string =>
    text.replaceAll('{capacity}', String(QUEUE_CAPACITY)).replaceAll('{name}', () => name);
  if ('argument' in edit) return [writer.addArguments(call, [filled(edit.argument)])];
  if ('replacement' in edit) {
    const [size, ...more] = call.args;
    const isCast = nodesAround(unit, call).some(
      (node) => node.kind === 'call' && node !== call && receiverOf(node) === call,
    );
    if (!size || isCast) return undefined;
    const margin = `\n${unit.source.indentAt(call.start)}${writer.indent(unit.source, ['\t\t']).join('')}`;
    const text = filled(edit.replacement, textOf(size)).replace('{rest}', () =>
      more.map((arg) => `${textOf(arg)}, `).join(''),
    );
    return [replace(call, text.replaceAll('\r', '').replace(' {break}', margin))];
  }
  if ('setters' in edit) {
    const statement = nodesAround(unit, call).findLast(isStatement);
    const holder = holderOf(run, call);
    const isLocal = statement?.kind === 'declare' && statement.variable === holder;
    const hasPolicy = textOf(functionAround(unit, call)).includes('setRejectedExecutionHandler');
    return isLocal && !hasPolicy
      ? edit.setters.map((setter) => writer.statementAfter(statement, filled(setter, holder.name)))
      : undefined;
  }
  const fn = functionAround(by.scope.unit, by.site);
  const [statement, queue] = [
    soleStatement(by) ?? nodesAround(by.scope.unit, by.site).findLast(isStatement),
    receiverOf(by.site),
  ];
  const startsLine =
    statement &&
    statement.source.lineAt(statement.start).start + statement.source.indentAt(statement.start).length ===
      statement.start;
  const isInBlock =
    statement &&
    [
      fn.body ?? [],
      ...nodesAround(by.scope.unit, statement).flatMap((node) =>
        node.kind === 'each' && textOf(node).endsWith('}') ? [node.body] : [],
      ),
    ].some((body) => body.includes(statement));
  if (!fn.async || !queue || !startsLine || !isInBlock || statement.kind !== 'evaluate') return undefined;
  return [insertLinesAbove(statement, writer.indent(statement.source, [filled(edit.before, textOf(queue))]))];
}

export function addBound(assessment: Assessment, backlog: Backlog): Fix[] {
  const { into, by } = backlog;
  const made = typeof into === 'string' ? undefined : into.made;
  if (!made || !by || !('receiver' in by)) return [];
  const { run, unit, language } = made.scope;
  return BOUNDINGS.flatMap((bounding) => {
    const { types, via, methods, fedBy, since, imports = [], title, sizedBy } = bounding;
    const applies =
      isOfType(made.receiver.routes, types) &&
      (!via || made.receiver.routes[0]?.path.at(-1) === via) &&
      methods.includes(made.name) &&
      (!fedBy || (fedBy.includes(by.name) && (!('argument' in bounding.edit) || made.args.length === 0))) &&
      (!since || atLeast(declaredLibrary(run.application, since[0])?.version, since[1]));
    const size = sizedBy === undefined ? undefined : workersOf(made, sizedBy);
    // One worker keeps the records in order, which work done by the caller would not.
    if (!applies || size === 1 || !keepsPace(assessment, backlog, size ?? 1)) return [];
    const [edits, added] = [editsFor(bounding, made, by), language.writer.addImports(unit, imports)];
    return fixOf(title.replace('{capacity}', String(QUEUE_CAPACITY)), edits && added && [...added, ...edits]);
  });
}
