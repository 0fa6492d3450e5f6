import type { Expr, FunctionDecl } from '../form';
import { activationsOf, start } from '../interpreter/reach';
import type { Run } from '../interpreter/run';
import { force, type Known, type Value } from '../values';
import { nameOf, type Node, nodesIn } from '../walk';

/** A map or list of handlers that other files fill at start-up, through a function such as `register(topic, handler)`. */

export const mayBeRegistry = ({ steps }: Run, name: string): boolean =>
  steps !== undefined &&
  /(handler|listener|callback|subscriber|subscription|route|processor)(s|_?map)$|registry$/i.test(name);

const isEmpty = (value: Known): boolean =>
  value.kind === 'map' ? value.entries.size + value.others.length === 0 : value.kind === 'list' && !value.items[0];

function fills(node: Node, name: string): boolean {
  const isIt = (expr: Expr): boolean => nameOf(expr) === name;
  if (node.kind === 'assign') return node.target.kind === 'index' && isIt(node.target.object);
  return (
    node.kind === 'call' &&
    node.callee.kind === 'member' &&
    /^(set|push|add)$/.test(node.callee.name) &&
    isIt(node.callee.object)
  );
}

/** Makes the calls that fill one, the first time that a handler finds it empty. `self` is the object that holds it. */
export function fillRegistry(run: Run, name: string, value: Value, candidates: FunctionDecl[], self?: Value): void {
  const registry = force(value);
  const tried = run.table<Known, true>(fillRegistry);
  if (!isEmpty(registry) || tried.has(registry)) return;
  tried.set(registry, true);
  const fillers = candidates.filter(
    (fn) => fn.params.length > 0 && nodesIn(fn.body ?? [], false).some((node) => fills(node, name)),
  );
  run.quietly(() =>
    run.with({ watch: undefined }, () => {
      for (const way of fillers.flatMap((fn) => activationsOf(run, fn, 1)))
        if (way.args && (!self || way.target.self === self)) start(run, way);
    }),
  );
}
