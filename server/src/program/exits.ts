import type { Expr, StmtOf } from './form';
import { childrenOf, type Node } from './walk';

export interface Leave {
  exit: StmtOf<'exit'>;
  /** The tests of the `if`s around it. */
  guards: Expr[];
}

/** The `break`s and `return`s by which a loop's body leaves the loop, other than after a failure. */
export function leavesOf(body: readonly (Node | undefined)[], guards: Expr[] = [], takesBreak = true): Leave[] {
  return body.flatMap((node): Leave[] => {
    if (!node || node.kind === 'closure' || node.kind === 'type' || node.kind === 'new') return [];
    if (node.kind === 'exit')
      return node.how === 'return' || (node.how === 'break' && takesBreak) ? [{ exit: node, guards }] : [];
    return leavesOf(
      node.kind === 'try' ? node.body : childrenOf(node),
      node.kind === 'if' ? [...guards, node.test] : guards,
      takesBreak && !['loop', 'each', 'switch'].includes(node.kind),
    );
  });
}
