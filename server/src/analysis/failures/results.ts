// Whether anything looks at what a call gives.
import type { Expr } from '../../program/form';
import { scopeAt } from '../../program/interpreter/modules';
import type { Run } from '../../program/interpreter/run';
import { outwards } from '../../program/threads/placed';
import { functionAround, nodesAround, nodesIn } from '../../program/walk';
import { type Site, textOf } from '../../text/source';
import type { Place } from './places';
import { callbackOnlyReports, isReport } from './reports';

type Use = 'dropped' | 'returned' | 'used';

const LISTENS = /^(then\w*|catch|finally|whenComplete\w*|exceptionally|handle|addCallback)$/;

/** With `settled`, a promise's value is meant, and not the promise. Callbacks that only log make no use of either. */
function useOf(run: Run, site: Site, settled: boolean): Use {
  const { unit } = scopeAt(run, site);
  const around = nodesAround(unit, site);
  const at = around.indexOf(site as Expr);
  const [parent, next] = [around[at - 1], around[at - 2]];
  if (at < 0 || !parent) return 'used';
  switch (parent.kind) {
    case 'evaluate':
      return 'dropped';
    case 'exit':
      return 'returned';
    case 'await':
      return settled ? useOf(run, parent, settled) : 'used';
    case 'opaque':
      return /^void\b/.test(textOf(parent)) ? 'dropped' : 'used';
    case 'member': {
      const listens = next?.kind === 'call' && next.callee === parent && LISTENS.test(parent.name);
      return listens && next.args.every((arg) => callbackOnlyReports(run, arg)) ? useOf(run, next, settled) : 'used';
    }
    case 'call':
      return parent.callee !== site && isReport(parent.callee) ? 'dropped' : 'used';
    case 'declare': {
      // Lowering's variable for a value that is taken apart.
      if (parent.variable.name.startsWith('%')) return 'used';
      const uses = nodesIn(functionAround(unit, parent).body ?? [])
        .filter((node) => node.kind === 'name' && node.name === parent.variable.name && node.start >= parent.end)
        .map((node) => useOf(run, node, settled));
      return uses.includes('used') ? 'used' : (uses.find((use) => use === 'returned') ?? 'dropped');
    }
    default:
      return 'used';
  }
}

export const isDropped = (run: Run, site: Site): boolean => useOf(run, site, true) === 'dropped';

/**
 * Follows what the call at `site`, or else the function around `place`, gives, out through the functions that return
 * it. `byClient` is whether the client looks at what the handler returns.
 */
export function isIgnored(
  run: Run,
  place: Place,
  { site, settled, byClient }: { site?: Site; settled: boolean; byClient: boolean },
): boolean {
  const calls = outwards(place).flatMap(({ step }) => (step.kind === 'call' ? step.site : []));
  const handlerAt = byClient ? undefined : calls.at(-1);
  for (const each of site ? [site, ...calls] : calls) {
    if (each === handlerAt && !('argsSite' in each)) return true;
    const use = useOf(run, each, settled);
    if (use !== 'returned') return use === 'dropped';
  }
  return false;
}
