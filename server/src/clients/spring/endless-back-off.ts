import { isOfType } from '../../catalog';
import type { Expr } from '../../program/form';
import { Construction } from '../../program/libraries/construction';
import { isUnlimited } from '../../program/libraries/endless';
import { type LibraryCall, type Value, writtenCall } from '../../program/values';
import { isStatement, nodesAround } from '../../program/walk';
import { type Edit, replace } from '../../text/edit';
import { textOf } from '../../text/source';
import type { Endless } from '../facts/failure-facts';
import { springSince } from './factories';
import type { Listening } from './listening';

/** An error handler's back-off that never runs out. */

const RETRIES = 9;
const PATIENCE_MS = 300_000;

const FIXED = 'org.springframework.util.backoff.FixedBackOff';
const EXPONENTIAL = 'org.springframework.util.backoff.ExponentialBackOff';

/** With one of these, only chosen failures are retried, which waits out an outage on purpose. */
const CLASSIFIERS = ['defaultFalse', 'setClassifications', 'setBackOffFunction'];

/** Where it is given a limit, as code spells that. */
function limitsOf(built: Construction, made: LibraryCall): { value: Value; expr?: Expr }[] {
  const setters = built.calls.filter(({ name }) => name === 'setMaxAttempts' || name === 'setMaxElapsedTime');
  const given =
    setters.length === 0 && isOfType(made.receiver.routes, [FIXED])
      ? [{ call: made, at: 1 }]
      : setters.map((call) => ({ call, at: 0 }));
  return given.flatMap(({ call, at }) =>
    call.args[at] ? { value: call.args[at], expr: writtenCall(call.site)?.args[at] } : [],
  );
}

function bound(
  { run }: Listening,
  made: LibraryCall,
  unlimited: Expr | undefined,
): { to: string; edit: Edit } | undefined {
  const {
    unit,
    language: { writer },
  } = made.scope;
  const call = writtenCall(made.site);
  const isFixed = isOfType(made.receiver.routes, [FIXED]);
  const retries = `${RETRIES} retries`;
  if (!call || (unlimited && !isFixed)) return undefined;
  if (unlimited) return { to: retries, edit: replace(unlimited, String(RETRIES)) };
  if (isFixed)
    return {
      to: retries,
      edit: writer.addArguments(call, [
        ...(call.args.length > 0 ? [] : ['FixedBackOff.DEFAULT_INTERVAL']),
        String(RETRIES),
      ]),
    };
  const statement = nodesAround(unit, call).findLast(isStatement);
  if (statement?.kind !== 'declare' || statement.variable.init !== call || statement.variable.type?.name === 'BackOff')
    return undefined;
  const counts = springSince(run, { kafka: '3.1', boot: '3.2' });
  const setter = counts ? `setMaxAttempts(${RETRIES})` : `setMaxElapsedTime(${PATIENCE_MS})`;
  return {
    to: counts ? retries : '5 min of waiting',
    edit: writer.statementAfter(statement, `${statement.variable.name}.${setter}`),
  };
}

export function endlessBackOff(listening: Listening, handler: Value): Endless | undefined {
  const { calls, parts } = new Construction((method) => method === 'new').add(handler);
  const backOff = parts.find(({ routes }) => isOfType(routes, [FIXED, EXPONENTIAL]));
  const built = new Construction(() => false).add(backOff);
  const made = built.calls.find(({ name }) => name === 'new');
  if (!made || built.roots.length > 0 || calls.some(({ name }) => CLASSIFIERS.includes(name))) return undefined;
  const limits = limitsOf(built, made);
  if (!limits.every(({ value }) => isUnlimited(value))) return undefined;
  const [limit] = limits;
  const name = /\w+BackOff/.exec(textOf(made.site))?.[0] ?? 'This back-off';
  const recovers = calls.some(({ name, args }) => name === 'new' && args.length > 1 && args[1] === backOff);
  return {
    site: limit?.expr ?? made.site,
    why: limit ? `${name} is given unlimited attempts` : `${name} has no limit unless it is given one`,
    advice: recovers
      ? 'Limit the attempts, so that the recoverer gets the record.'
      : 'Limit the attempts, and dead-letter the record.',
    remedies: () => {
      const bounded = bound(listening, made, limit?.expr);
      const then = recovers ? 'the recoverer gets the record' : 'the record is logged and skipped';
      return bounded
        ? [{ title: `Give up after ${bounded.to} (then ${then})`, keepsBehaviour: false, edits: [bounded.edit] }]
        : [];
    },
  };
}
