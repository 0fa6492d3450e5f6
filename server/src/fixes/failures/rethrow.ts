import { clauseOf, statementOf } from '../../analysis/failures/catches';
import { catchesAround, holding } from '../../analysis/failures/places';
import type { Swallowed } from '../../analysis/failures/swallowed';
import { isOfType } from '../../catalog';
import type { Consumer } from '../../clients/consumer';
import { scopeAt } from '../../program/interpreter/modules';
import { bodiesOf } from '../../program/steps';
import { functionAround, nodesAround, nodesIn } from '../../program/walk';
import type { Edit } from '../../text/edit';
import type { Fix } from '../fix';
import { throwing } from './remedies';

const parses = holding((step) => step.kind === 'signal' && step.signal === 'decode');

const parsesOtherwise = holding(
  (step) => step.kind === 'signal' && step.signal === 'decode' && !isOfType(step.call.receiver.routes, ['global']),
);

function editFor({ run, offsets, failures }: Consumer, { handler, place }: Swallowed): Edit | undefined {
  const [clause, statement] = [clauseOf(handler), statementOf(run, handler)];
  if (!clause || !statement || catchesAround(place).length > 0) return undefined;
  // A commit in the catch, or in a `finally`, would pass the record all the same.
  if (
    bodiesOf(place.step)
      .slice(1)
      .some(holding((step) => offsets.commitAt(step) !== undefined))
  )
    return undefined;
  // Nor may a record that cannot be decoded begin to stop the consumer.
  const sparesUnparsed = failures.unparsed && parses(place.step.body);
  if (sparesUnparsed && parsesOtherwise(place.step.body)) return undefined;
  const { unit, language } = scopeAt(run, clause);
  const exits = nodesIn(clause.body, false).filter(({ kind }) => kind === 'exit');
  if (exits.some((exit) => exit !== clause.body.at(-1))) return undefined;
  // What follows a `try` that always leaves could no longer be reached.
  const fn = functionAround(unit, clause);
  const isLast = [fn, ...nodesAround(unit, statement)].some(
    (node) => 'body' in node && Array.isArray(node.body) && node.body.at(-1) === statement,
  );
  if (statement.body.at(-1)?.kind === 'exit' && !isLast) return undefined;
  if (sparesUnparsed) return exits.length === 0 ? language.writer.rethrowUnlessUnparsed?.(clause) : undefined;
  return language.writer.rethrow(fn, clause, exits[0]);
}

/** Only where the client tries the record again. In a poll loop of one's own, an exception just ends the loop. */
export function rethrow(consumer: Consumer, swallowed: Swallowed): Fix[] {
  const fate = consumer.failures.thrown()?.kind;
  const edit = fate === 'skipped' || fate === 'handled' ? editFor(consumer, swallowed) : undefined;
  return throwing(consumer, 'Rethrow the failure', edit && [edit]);
}
