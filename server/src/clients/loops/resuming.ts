import type { CallExpr, Stmt } from '../../program/form';
import { scopeAt } from '../../program/interpreter/modules';
import { assignmentsIn, nameOf, nodesAround, nodesIn } from '../../program/walk';
import { holderOf, receiverOf } from '../../program/written';
import { insert } from '../../text/edit';
import { contains, textOf } from '../../text/source';
import type { Remedy } from '../consumer';
import { statementOf } from '../pausing';
import type { PollLoop } from './poll-loop';

/** The lines of an `else` that resumes, given the consumer and its partitions as the pause spells them. */
export type Otherwise = (consumer: string, partitions: string) => string[];

const mayGoOn = (stmt: Stmt): boolean =>
  nodesIn([stmt], false).some((node) => node.kind === 'exit' && node.how === 'continue');

/** Adds an `else` to the `if` that pauses everything, where each pass comes to that, with a record or without. */
export function resumeOtherwise({ run, call }: PollLoop, pause: CallExpr, otherwise: Otherwise): Remedy[] {
  const { unit, language } = scopeAt(run, call);
  const loop = nodesAround(unit, call).findLast((node) => node.kind === 'loop');
  const [statement, consumer, [partitions]] = [statementOf(run, pause), receiverOf(pause), pause.args];
  if (!loop || !statement || !consumer || !partitions || !/\.assignment(\(\))?$/i.test(textOf(partitions))) return [];
  const guard = loop.body.find((stmt) => stmt.kind === 'if' && stmt.then.includes(statement));
  if (guard?.kind !== 'if' || guard.otherwise.length > 0) return [];
  // Paused, a poll that has no timeout never returns.
  const timesOut = call.kind === 'call' && call.args.some((arg) => !/token|^ct$|cancel/i.test(textOf(arg)));
  if (!timesOut || loop.body.slice(0, loop.body.indexOf(guard)).some(mayGoOn) || contains(guard, call)) return [];
  // An `else` would undo the pause at once if the test asks about the record, or about what the block sets.
  const changed = [holderOf(run, call)?.name, ...assignmentsIn(guard.then).map(({ target }) => nameOf(target))];
  if (
    nodesIn([guard.test]).some((node) => 'name' in node && (changed.includes(node.name) || /paused/i.test(node.name)))
  )
    return [];
  const { source } = guard;
  const { end } = source.lineAt(guard.end);
  if (!/^\s*((#|\/\/).*)?$/.test(source.text.slice(guard.end, end))) return [];
  const lines = language.writer.indent(source, otherwise(textOf(consumer), textOf(partitions)));
  const edits = [insert(source, end, lines.map((line) => `\n${source.indentAt(guard.start)}${line}`).join(''))];
  return [{ title: 'Resume once the condition has passed', keepsBehaviour: false, edits }];
}
