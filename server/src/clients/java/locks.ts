import { waits } from '../../catalog/work';
import type { Run } from '../../program/interpreter/run';
import { functionAround, type Node, nodesAround, nodesIn } from '../../program/walk';
import { calledName, receiverOf, routesOf, unitOf, variableAt } from '../../program/written';
import { type Site, textOf } from '../../text/source';

/** How Java code keeps two threads from using a consumer at once. */

/** A method reference runs later, and elsewhere. */
const nodesBefore = (run: Run, site: Site | Node): Node[] =>
  'kind' in site && site.kind === 'reference'
    ? []
    : nodesIn(functionAround(unitOf(run, site), site).body ?? [], false).filter(({ end }) => end <= site.start);

/** Whether the executor that a call is made on may have only one thread. */
export function mayBeSerial(run: Run, start: Site): boolean {
  const executor = variableAt(run, receiverOf(start));
  return executor !== undefined && (!executor.init || /Single|\(\s*1\s*[,)]/.test(textOf(executor.init)));
}

/** Whether a lock is held at any of the sites on a way. */
export const isLocked = (run: Run, way: readonly Site[]): boolean =>
  way.some((site) => {
    const unit = unitOf(run, site);
    const fn = functionAround(unit, site);
    const isMonitor = (node: Node): boolean =>
      node.kind === 'block' && node.start >= fn.bodyStart && textOf(node).startsWith('synchronized');
    const locks = (node: Node): boolean => /^(lock|tryLock|acquire|synchronized$|with\w*Lock)/.test(calledName(node));
    return (
      (fn.owner && /\b[sS]ynchronized\b/.test(textOf({ ...fn, end: fn.nameSite.start }))) === true ||
      nodesAround(unit, site).some((node) => isMonitor(node) || locks(node)) ||
      nodesBefore(run, site).some(locks)
    );
  });

/** Whether a node waits for another thread, by itself or in a method of its class. */
export function isWait(run: Run, node: Node, sleeps: boolean, depth = 0): boolean {
  const name = calledName(node);
  if (node.kind === 'loop' || waits(name) || /AndAwait|AndWait/.test(name) || (sleeps && name === 'sleep')) return true;
  if (name === 'get' || name === 'close')
    return routesOf(run, receiverOf(node)).some(({ type }) => /(Future|FutureTask|ExecutorService)$/.test(type));
  const isOwn = name !== '' && depth === 0 && (receiverOf(node)?.kind ?? 'this') === 'this';
  const methods = isOwn ? (functionAround(unitOf(run, node), node).owner?.methods ?? []) : [];
  return methods.some(
    (fn) => fn.name === name && nodesIn(fn.body ?? []).some((inner) => isWait(run, inner, sleeps, 1)),
  );
}

/** Whether code waits for another thread anywhere on a way. */
export const waitsFirst = (run: Run, way: readonly Site[], sleeps: boolean): boolean =>
  way.some((site) => nodesBefore(run, site).some((node) => isWait(run, node, sleeps)));
