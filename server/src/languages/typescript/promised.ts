import type { Expr } from '../../program/form';
import { callValue } from '../../program/interpreter/calls';
import { evaluate, evaluateAsWritten } from '../../program/interpreter/expressions';
import type { Scope } from '../../program/interpreter/scope';
import { definite } from '../../program/marks';
import { type CallSite, defer, type FunctionValue, unknown, type Value } from '../../program/values';
import { nameOf, nodesIn } from '../../program/walk';
import { calledName } from '../../program/written';
import { contains, textOf } from '../../text/source';

/** The client that a promise gives once it has connected: `consumer.on('ready', () => resolve(consumer))`. */
export function promisedClient(executor: FunctionValue, at: CallSite): Value {
  const { fn, outer } = executor;
  const { run } = at.scope;
  if (!outer || !/kafka/i.test(fn.source.text)) return unknown();
  const given = nodesIn(fn.body ?? []).flatMap((node) =>
    node.kind === 'call' && calledName(node) === fn.params[0]?.name ? node.args.slice(0, 1) : [],
  );
  const [client] = given;
  if (!client || nameOf(client) === undefined || given.some((each) => textOf(each) !== textOf(client)))
    return unknown();
  const own = nodesIn(fn.body ?? [], false);
  const inExecutor = (): Value => {
    // The place in the executor's own code from which the client is seen.
    const expr = own.find((node): node is Expr => node.kind === 'closure' && contains(node, client)) ?? client;
    let found: Value = unknown();
    const look = (scope: Scope): Value => (found = evaluateAsWritten(scope, client));
    run.with({ watch: { expr, evaluate: look } }, () => callValue(executor, [unknown(), unknown()], at));
    return found;
  };
  const isOwn = own.some((node) => node.kind === 'declare' && node.variable.name === textOf(client));
  if (isOwn && run.steps) return unknown();
  return defer(() => {
    const value = run.quietly(() => definite(isOwn ? inExecutor() : evaluate(outer, client)));
    return value.kind === 'library' && value.madeBy ? value : unknown();
  });
}
