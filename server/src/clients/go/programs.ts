import { callSitesOf } from '../../program/interpreter/call-sites';
import { activationsAt } from '../../program/interpreter/reach';
import type { Run } from '../../program/interpreter/run';
import { functionAround, nodesAround } from '../../program/walk';
import { calledName, unitOf } from '../../program/written';
import { contains, type Site, siteKey } from '../../text/source';

const MAX_CALLERS_UP = 6;
/** Bounds the search for the arguments of each caller. */
const CALLER_LEVEL = 3;

/**
 * Names the places from which code is sure to be started: a `main`, the arm of a test, or a function that nothing in
 * sight calls, such as a subcommand's. Two consumers that share one run together.
 */
export function programsAt(run: Run, site: Site, depth = 0): string[] {
  const unit = unitOf(run, site);
  const fn = functionAround(unit, site);
  const around = nodesAround(unit, site);
  const arm = around
    .flatMap((node) => (node.kind === 'if' && contains(fn, node) ? [node.then, node.otherwise] : []))
    .findLast((body) => body.some((stmt) => contains(stmt, site)));
  if (arm?.[0]) return [siteKey(arm[0])];
  if (depth >= MAX_CALLERS_UP || fn === unit.main || fn.name === 'main') return [siteKey(fn)];
  const starter = around.findLast(
    (node) =>
      node.kind === 'call' &&
      /^[gG]o$/.test(calledName(node)) &&
      node.args.some((arg) => arg.kind === 'closure' && arg.fn === fn),
  );
  if (starter) return programsAt(run, starter, depth + 1);
  const callers = callSitesOf(run, fn).filter((call) => activationsAt(run, fn, call, CALLER_LEVEL).length > 0);
  return callers.length > 0 ? callers.flatMap((call) => programsAt(run, call, depth + 1)) : [siteKey(fn)];
}
