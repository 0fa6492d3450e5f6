import type { Expr, Unit } from '../../program/form';
import { callsNamed, nodesAround, statementsOf } from '../../program/walk';
import { calledName, isCall } from '../../program/written';
import { textOf } from '../../text/source';

/** A poll whose records are awaited, and the expression that gives them. */
export interface AwaitedPoll {
  poll: Expr;
  giver: Expr;
}

const PROMISIFIED = /(?<![\w$])([\w$]+)\s*=\s*(?:\w+\.)?promisify\(\s*[\w$.]+\.consume\b/g;

/** Loops over a stream, promisified calls of `consume`, and those in the making of a promise. */
export function pollsIn(unit: Unit): AwaitedPoll[] {
  const iterated = statementsOf(unit).flatMap((stmt) =>
    stmt.kind === 'each' && textOf(stmt).startsWith('for await') ? stmt.iterable : [],
  );
  const names = new Set([
    'consumeAsync',
    ...Array.from(unit.source.text.matchAll(PROMISIFIED), ([, name = '']) => name),
  ]);
  const direct = [
    ...iterated,
    ...[...names].flatMap((name) => callsNamed(unit, name).filter(({ args }) => args.length === 1)),
  ];
  const wrapped = callsNamed(unit, 'consume').flatMap((poll) => {
    const giver = nodesAround(unit, poll).filter(isCall).at(-2);
    const isPromise = giver?.kind === 'new' && calledName(giver) === 'Promise';
    const callback = poll.args[1];
    // A callback that does more than settle the promise is itself the handler.
    const settles = callback?.kind === 'closure' && !callback.fn.async && !/\bfor\b|\.forEach\(/.test(textOf(callback));
    return isPromise && settles ? { poll, giver } : [];
  });
  return [...direct.map((poll) => ({ poll, giver: poll })), ...wrapped];
}
