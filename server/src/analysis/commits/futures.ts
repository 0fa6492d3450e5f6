import type { FunctionDecl } from '../../program/form';
import type { Run } from '../../program/interpreter/run';
import { functionAround, mentionsIn, nameOf, type Node, nodesAround, nodesIn } from '../../program/walk';
import { calledName, isCall, receiverOf, unitOf } from '../../program/written';
import { contains, type Site, textOf } from '../../text/source';
import { around, type Moment } from '../timeline';

/** What becomes of the future that a call gives. Where code may wait for it unseen, nothing is claimed. */

/** Methods of a future or a thread that do not wait for it. */
const GOES_ON =
  /^(start|set\w+|then\w*|catch|finally|when\w+|exceptionally\w*|handle\w*|addCallback|addListener|add_done_callback)$/;
/** Members of a collection that wait for nothing in it. */
const KEEPS_BOOKS = /^(size|length|add|push|delete|remove|removeIf|indexOf|clear)$/;
/** A callback that may settle another promise. */
const SETTLES = /\b(resolve|done|callback|cb)\s*[,()]/;

/** The name of the variable or collection that takes a value. */
function holderIn(node: Node): string | undefined {
  if (node.kind === 'declare') return node.variable.name;
  const collection = /^(add|append|push|put|set|offer)$/.test(calledName(node)) ? receiverOf(node) : undefined;
  const holder = node.kind === 'assign' ? node.target : collection;
  return holder && nameOf(holder);
}

/** A wait for any one of many, once there are enough of them, only holds the consumer back. */
const onlyThrottles = (node: Node | undefined, fn: FunctionDecl): boolean =>
  node !== undefined && calledName(node) === 'race' && /\.(size|length)\s*>=?\s*(?![01]\b)\w/.test(textOf(fn));

/** Whether nothing that follows `at` can be waiting for what is held under a name. */
function isForgotten(run: Run, name: string | undefined, at: Node): boolean {
  if (name === undefined) return false;
  const unit = unitOf(run, at);
  const fn = functionAround(unit, at);
  const nodes = nodesIn(fn.body ?? []);
  const later = nodes.filter(({ start }) => start >= at.end);
  const isHarmless = (use: Node): boolean => {
    const outer = later.findLast((node) => node !== use && contains(node, use));
    if (outer?.kind === 'member') return GOES_ON.test(outer.name) || KEEPS_BOOKS.test(outer.name);
    if (!outer || onlyThrottles(outer, fn)) return true;
    const holder = isCall(outer) ? holderIn(outer) : undefined;
    return holder === undefined ? KEEPS_BOOKS.test(calledName(outer)) : isForgotten(run, holder, outer);
  };
  if (!later.filter((node) => 'name' in node && node.name === name).every(isHarmless)) return false;
  if (nodes.some((node) => node.kind === 'declare' && node.variable.name === name)) return true;
  return fn.async
    ? later.every((node) => node.kind !== 'await' || onlyThrottles(node.value, fn))
    : mentionsIn(unit, name).every((use) => contains(fn, use));
}

/** `returned` leaves it to the caller. */
function fateAt(run: Run, site: Site): 'dropped' | 'returned' | undefined {
  const unit = unitOf(run, site);
  const nodes = nodesAround(unit, site).reverse();
  const at = nodes.findIndex((node) => node === site);
  let inner = nodes[at];
  // Where there is no call, a framework made it.
  if (!inner || calledName(inner) === 'forEach') return 'dropped';
  let isList = calledName(inner) === 'map';
  for (const outer of nodes.slice(at + 1)) {
    if (outer.kind === 'evaluate') return 'dropped';
    if (outer.kind === 'exit') return isList && functionAround(unit, site).async ? undefined : 'returned';
    if (calledName(outer) === 'forEach' && inner.kind === 'reference') return 'dropped';
    const link = isCall(outer) && outer.callee === inner ? outer : undefined;
    if (link && SETTLES.test(textOf(link.argsSite))) return undefined;
    const isChained = outer.kind === 'member' ? GOES_ON.test(outer.name) : link !== undefined;
    // Awaiting a list of promises waits for none of them.
    const passes =
      isChained ||
      /^(create_task|ensure_future)$/.test(calledName(outer)) ||
      ['opaque', 'cast', 'conditional'].includes(outer.kind) ||
      (isList && outer.kind === 'await');
    if (!passes) return isForgotten(run, holderIn(outer), outer) ? 'dropped' : undefined;
    isList &&= !isChained;
    inner = outer;
  }
  return undefined;
}

/** The calls that lead to a moment, innermost first. */
export const callsTo = (moment: Moment): Site[] =>
  around(moment).flatMap(({ step }) => (step.kind === 'call' ? step.site : step.kind === 'spawn' ? step.by.site : []));

/** Whether a moment is part of a promise made by hand, which its work may settle. */
export const isInPromise = (moment: Moment): boolean =>
  callsTo(moment).some((site) => /^new\s+Promise\b/.test(textOf(site)));

/** Whether a loop that does nothing follows a call. It leaves no steps, but waits. */
const spinsAfter = (run: Run, site: Site): boolean =>
  nodesIn(functionAround(unitOf(run, site), site).body ?? [], false).some(
    (node) => node.kind === 'loop' && node.start >= site.end && node.body.length === 0,
  );

/** The call at which the future from `site` is let go for good. */
export function droppedAt(run: Run, moment: Moment, site: Site): Site | undefined {
  const sites = [site, ...callsTo(moment)];
  if (isInPromise(moment) || sites.some((each) => spinsAfter(run, each))) return undefined;
  for (const each of sites) {
    const fate = fateAt(run, each);
    if (fate !== 'returned') return fate && each;
  }
  return sites.at(-1);
}
