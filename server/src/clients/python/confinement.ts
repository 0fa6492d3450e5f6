import type { CallExpr, Expr } from '../../program/form';
import { callIn, hopsTo, type Placed, wayTo } from '../../program/threads/placed';
import { namedArgument } from '../../program/named-arguments';
import type { Step } from '../../program/steps';
import { callsNamed, functionAround, nameOf, nodesAround } from '../../program/walk';
import { calledName, unitOf } from '../../program/written';
import { contains, type Site, textOf } from '../../text/source';
import type { Company, Confinement, Intrusion } from '../facts/flow-facts';
import type { PythonLoop } from './loop';

/** kafka-python's consumer belongs to one thread at a time, and aiokafka's to its event loop. Neither checks that. */

/** A file that has locks, or keeps its workers apart in another way, is taken to use them rightly. */
const KEEPS_APART = /Lock\(|Semaphore\(|\bwith [\w.]*(lock|mutex)|\blocal\(|Process|multiprocessing/i;
const BACK_TO_LOOP = /_threadsafe\(|from_thread|async_to_sync/;

const isThread = (step: Step): boolean => step.kind === 'spawn' && step.threaded === true;

function harmOf(loop: PythonLoop, isAsync: boolean, placed: Placed, beside: Company): string | undefined {
  const made = callIn(placed.step);
  if (made?.receiver !== loop.client || beside === 'nothing') return undefined;
  if (!wayTo(placed).some(({ step }) => isThread(step))) return undefined;
  // A poll that was moved to a thread is the loop's own, and so is what goes with it.
  if (loop.polling.poll.within.some(isThread)) return undefined;
  const way: Site[] = [loop.call, ...hopsTo(placed).map(({ site }) => site), made.site];
  if (way.some(({ source: { text } }) => KEEPS_APART.test(text) || BACK_TO_LOOP.test(text))) return undefined;
  return isAsync
    ? "aiokafka's consumer belongs to its event loop, so the call may fail or hang"
    : "kafka-python's consumer is not thread-safe, so the call races with the poll";
}

const REPEATS = /^(map|flatMap)$/;

/** Whether each pass of a loop or a comprehension starts a thread on the polling function, with the one consumer. */
function sharesAt({ run, made, polling }: PythonLoop, start: CallExpr, task: Expr | undefined): boolean {
  if (!made || !task || nameOf(task) !== polling.fn.name) return false;
  const unit = unitOf(run, start);
  const region = nodesAround(unit, start).findLast(
    (node) => node.kind === 'each' || (node.kind === 'loop' && node.step.length > 0) || REPEATS.test(calledName(node)),
  );
  if (!region || made.site.source !== start.source || contains(region, made.site)) return false;
  if (/\.(join|result)\(|range\(1\)/.test(textOf(region)) || /workers=1\b|Executor\(1\)/.test(start.source.text))
    return false;
  const [maker, starter] = [functionAround(unit, made.site), functionAround(unit, region)];
  const isOwnField = maker.kind === 'constructor' && task.kind === 'member' && task.object.kind === 'this';
  const isOuter = maker === unit.main || maker === starter;
  // Consumers that are made beforehand, one for each thread, are made in a loop too.
  const isMadeOnce = !nodesAround(unit, made.site).some(({ kind }) => kind === 'each' || kind === 'loop');
  return isMadeOnce && (isOwnField || (isOuter && task.kind === 'name' && !takesItem(region, start)));
}

/** Whether the thread is given the item of the loop that starts it, which may be a consumer of its own. */
const takesItem = (region: Site, start: CallExpr): boolean =>
  !/\bin range\(/.test(textOf(region).split(/:\s/)[0] ?? '') || /\w\[/.test(textOf(start));

function sharing(loop: PythonLoop): Intrusion[] {
  const { text } = loop.call.source;
  if (!/Thread/.test(text) || KEEPS_APART.test(text)) return [];
  const unit = unitOf(loop.run, loop.call);
  const site = [...callsNamed(unit, 'Thread'), ...callsNamed(unit, 'submit')].find((start) =>
    sharesAt(loop, start, namedArgument(start, 'target')?.value ?? start.args[0]),
  );
  const harm = 'they race for its position, so records can be skipped or repeated';
  return site
    ? [{ kind: 'shares', site, method: 'poll', thread: 'another thread', harm, way: [], remedies: () => [] }]
    : [];
}

export const confinementOf = (loop: PythonLoop, isAsync: boolean): Confinement => ({
  harmOf: (placed, beside) => harmOf(loop, isAsync, placed, beside),
  intrusions: () => (isAsync ? [] : sharing(loop)),
});
