import type { Expr } from '../../program/form';
import type { Run } from '../../program/interpreter/run';
import { functionAround, nameOf, type Node, nodesAround, nodesIn } from '../../program/walk';
import { calledName, isCall, receiverOf, unitOf } from '../../program/written';
import { type Site, textOf } from '../../text/source';
import { around, type Moment } from '../timeline';

/** What becomes of the future that a call gives. Where code may wait for it unseen, nothing is claimed. */

/** Methods of a future or a thread that do not wait for it. */
const GOES_ON = /^(start|set\w+|then\w*|catch|finally|when\w+|exceptionally\w*|handle\w*|addCallback|addListener)$/;

/** The variable or collection that takes a value. */
function holderIn(node: Node): Expr | string | undefined {
  if (node.kind === 'declare') return node.variable.name;
  if (node.kind === 'assign') return node.target;
  return /^(add|push|put|set|offer)$/.test(calledName(node)) ? receiverOf(node) : undefined;
}

/** Whether the function in hand makes no later use of what holds a future, or cannot be waiting for it. */
function isForgotten(run: Run, holder: Expr | string | undefined, at: Node): boolean {
  const name = typeof holder === 'object' ? nameOf(holder) : holder;
  const fn = functionAround(unitOf(run, at), at);
  const later = nodesIn(fn.body ?? []).filter(({ start }) => start >= at.end);
  const harmless = new Set(later.filter((node) => GOES_ON.test(calledName(node))).map(receiverOf));
  const isUsed = later.some((node) => 'name' in node && node.name === name && !harmless.has(node));
  const isLocal = nodesIn(fn.body ?? []).some((node) => node.kind === 'declare' && node.variable.name === name);
  return name !== undefined && !isUsed && (isLocal || !fn.async || !later.some(({ kind }) => kind === 'await'));
}

/** `returned` leaves it to the caller. */
function fateAt(run: Run, site: Site): 'dropped' | 'returned' | undefined {
  const nodes = nodesAround(unitOf(run, site), site).reverse();
  const at = nodes.findIndex((node) => node === site);
  let inner = nodes[at];
  // A framework made the call.
  if (!inner) return 'dropped';
  if (calledName(inner) === 'forEach') return 'dropped';
  let isList = calledName(inner) === 'map';
  for (const outer of nodes.slice(at + 1)) {
    if (outer.kind === 'evaluate') return 'dropped';
    if (outer.kind === 'exit') return isList && functionAround(unitOf(run, site), site).async ? undefined : 'returned';
    if (calledName(outer) === 'forEach' && inner.kind === 'reference') return 'dropped';
    const isChained = outer.kind === 'member' ? GOES_ON.test(outer.name) : isCall(outer) && outer.callee === inner;
    // Awaiting a list of promises waits for none of them.
    const passes =
      isChained || ['opaque', 'cast', 'conditional'].includes(outer.kind) || (isList && outer.kind === 'await');
    if (!passes) return isForgotten(run, holderIn(outer), outer) ? 'dropped' : undefined;
    isList &&= !isChained;
    inner = outer;
  }
  return undefined;
}

/** The calls that lead to a moment, innermost first. */
export const callsTo = (moment: Moment): Site[] =>
  around(moment).flatMap(({ step }) => (step.kind === 'call' ? step.site : step.kind === 'spawn' ? step.by.site : []));

/** The call at which the future from `site` is let go for good. */
export function droppedAt(run: Run, moment: Moment, site: Site): Site | undefined {
  const sites = [site, ...callsTo(moment)];
  // A promise made by hand may be settled by this work.
  if (sites.slice(1).some((each) => /^new\s+Promise\b/.test(textOf(each)))) return undefined;
  for (const each of sites) {
    const fate = fateAt(run, each);
    if (fate !== 'returned') return fate && each;
  }
  return sites.at(-1);
}
