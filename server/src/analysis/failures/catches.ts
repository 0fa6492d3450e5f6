import { catchesEverything, catchesOutage, isControlException } from '../../catalog/failures';
import type { CallExpr, Catch, StmtOf } from '../../program/form';
import { callees } from '../../program/interpreter/callees';
import { scopeAt } from '../../program/interpreter/modules';
import type { Run } from '../../program/interpreter/run';
import type { Handler, Step } from '../../program/steps';
import { writtenCall } from '../../program/values';
import { nodesAround } from '../../program/walk';
import { simpleName } from '../../text/names';
import { failureFlow } from '../flow';
import { holding } from './places';
import { callbackOnlyReports, clauseOnlyReports, isRollback, onlyReports } from './reports';
import { isSend } from './sends';
import type { Work } from './work';

/** What a catch does with a failure. Where it does something that could not be followed, that is `unknown`. */
export type Reaction = 'rethrows' | 'redelivers' | 'forwards' | 'stores' | 'logs' | 'unknown';

export const typesOf = ({ types }: Handler): string[] => types.map(({ name }) => simpleName(name));

export const isBroad = (handler: Handler): boolean => catchesEverything(typesOf(handler));

/** It is there for an interrupt, a wakeup or a rebalance. */
export const isForControl = (handler: Handler): boolean =>
  handler.types.length > 0 && typesOf(handler).every(isControlException);

/** The catch that gets the failure of some work. */
export const handlerFor = ({ dependency, library }: Work, catches: Handler[]): Handler | undefined =>
  catches.find((each) => isBroad(each) || (dependency && catchesOutage(typesOf(each), dependency, library)));

export function alwaysThrows({ steps }: Handler): boolean {
  const { always, may } = failureFlow.of(steps);
  return always && may.size === 1 && may.has('throw');
}

/** Its clause; a promise's has none. */
export const clauseOf = ({ site }: Handler): Catch | undefined => ('body' in site ? (site as Catch) : undefined);

export function statementOf(run: Run, handler: Handler): StmtOf<'try'> | undefined {
  const clause = clauseOf(handler);
  const around = clause ? nodesAround(scopeAt(run, clause).unit, clause) : [];
  return around.find(
    (node): node is StmtOf<'try'> => node.kind === 'try' && node.catches.some((each) => each === clause),
  );
}

export const isRedelivery = (step: Step): boolean =>
  step.kind === 'signal' && (step.signal === 'seek' || step.signal === 'nack');

export const redelivers = holding(isRedelivery);

const startsSend = (step: Step): boolean => isSend(step) || (step.kind === 'spawn' && forwards(step.body));

const forwards: (steps: Step[]) => boolean = holding(startsSend);

const actsOutside: (steps: Step[]) => boolean = holding((step) => {
  if (step.kind === 'spawn') return actsOutside(step.body);
  if (step.kind !== 'effect' || !['database', 'remote'].includes(step.effect.entry.kind)) return false;
  return !isRollback(writtenCall(step.effect.call.site) ?? { args: [] });
});

function promiseOnlyReports(run: Run, call: CallExpr): boolean {
  const followed = callees(run).get(call);
  return followed
    ? [...followed].every(({ body }) => body && onlyReports(run, body))
    : call.args.every((callback) => callbackOnlyReports(run, callback));
}

export function reactionOf(run: Run, handler: Handler): Reaction {
  const { steps, site, impliedBy } = handler;
  if (impliedBy !== undefined) return 'logs';
  if (redelivers(steps)) return 'redelivers';
  if (forwards(steps)) return 'forwards';
  if (failureFlow.of(steps).may.has('throw')) return 'rethrows';
  if (actsOutside(steps)) return 'stores';
  const [clause, call] = [clauseOf(handler), writtenCall(site)];
  return (clause ? clauseOnlyReports(run, clause) : call && promiseOnlyReports(run, call)) ? 'logs' : 'unknown';
}
