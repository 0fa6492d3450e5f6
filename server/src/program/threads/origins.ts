import { findCallback, findEffect, isOfType } from '../../catalog';
import {
  ENTRY_ANNOTATIONS,
  PRODUCER_THREAD,
  SHUTDOWN_EVENTS,
  SHUTDOWN_METHODS,
  SHUTDOWN_THREAD,
} from '../../catalog/threads';
import { simpleName } from '../../text/names';
import { contains, type Site, textOf } from '../../text/source';
import type { CallExpr, Expr, FunctionDecl, TypeDecl, Unit } from '../form';
import type { Run } from '../interpreter/run';
import { ancestryOf } from '../objects/types';
import { callsNamed, functionAround, mentionsIn, nodesAround, nodesIn } from '../walk';
import {
  calledName,
  classOf,
  holderOf,
  isCall,
  receiverOf,
  routesOf,
  unitOf,
  unitsWith,
  variableAt,
  withCall,
} from '../written';

/** Works back from a piece of code to the threads that are seen to run it. */

const MAX_CALLERS = 3;
const MAX_FILES = 4;

export interface Origin {
  /** As messages name it. */
  thread: string;
  /** The call that starts the thread or hands it the task, or else the method that a framework calls. */
  start: CallExpr | FunctionDecl;
  /** What the thread is given to run. */
  task?: Expr;
  /** The calls from there to the code, and then the code itself. */
  way: Site[];
}

/** Only a file that shows a thread of some kind is worth parsing. */
const hasThreads = (text: string): boolean =>
  /Thread|Executor|runAsync|@PreDestroy|@Scheduled|Mapping\b|Lifecycle|Event\b|DisposableBean/.test(text);

/** The first few. A class that more files use is general machinery, whose threads cannot be told apart. */
function nearby(units: Iterable<Unit>): Unit[] {
  const found: Unit[] = [];
  for (const unit of units) if (found.push(unit) >= MAX_FILES) break;
  return found;
}

const isThread = (run: Run, expr: Expr): boolean => isOfType(routesOf(run, expr), ['java.lang.Thread']);

function startsThread(run: Run, call: CallExpr): boolean {
  if (call.kind === 'new') return isThread(run, call.callee);
  return findCallback(routesOf(run, receiverOf(call)), calledName(call))?.runs === 'elsewhere';
}

const isSend = (run: Run, call: CallExpr): boolean =>
  findEffect(routesOf(run, receiverOf(call)), calledName(call))?.sends === true;

const callGiven = (run: Run, arg: Expr): CallExpr | undefined =>
  nodesAround(unitOf(run, arg), arg).findLast(
    (node): node is CallExpr =>
      isCall(node) && node.args.some((each) => each === arg || (each.kind === 'cast' && each.value === arg)),
  );

/** An expression, and each use of the variable that holds it. */
function usesOf(run: Run, expr: Expr): Expr[] {
  const holder = holderOf(run, expr);
  const uses = holder ? mentionsIn(unitOf(run, expr), holder.name) : [];
  return [expr, ...uses.filter((use) => variableAt(run, use) === holder)];
}

const isHook = (run: Run, thread: Expr): boolean =>
  usesOf(run, thread).some((use) => {
    const call = callGiven(run, use);
    return call !== undefined && calledName(call) === 'addShutdownHook';
  });

/** The threads that a function, or an object with a `run` method, is given to. */
function originsOfTask(run: Run, task: Expr, way: Site[], level: number): Origin[] {
  const originAt = (start: CallExpr, given: Expr): Origin => ({
    thread: isHook(run, start) ? SHUTDOWN_THREAD : 'another thread',
    start,
    task: given,
    way,
  });
  return usesOf(run, task).flatMap((use) => {
    const call = callGiven(run, use);
    if (call && startsThread(run, call)) return originAt(call, use);
    if (call && isSend(run, call)) return { thread: PRODUCER_THREAD, start: call, way };
    return call && use === task && calledName(call) === 'forEach' ? originsOf(run, call, way, level) : [];
  });
}

function originsOfRunnable(run: Run, type: TypeDecl, way: Site[], level: number): Origin[] {
  const creations = type.name
    ? [unitOf(run, type), ...nearby(unitsWith(run, type, type.name, (text) => text.includes(`new ${type.name}`)))]
        .filter((unit, i, all) => all.indexOf(unit) === i)
        .flatMap((unit) => callsNamed(unit, type.name))
    : nodesAround(unitOf(run, type), type).filter(
        (node): node is CallExpr => node.kind === 'new' && node.body === type,
      );
  if (type.supertypes.some(({ name }) => simpleName(name) === 'Thread'))
    return creations.map((start) => ({
      thread: isHook(run, start) ? SHUTDOWN_THREAD : 'another thread',
      start,
      task: start,
      way,
    }));
  const selves = nodesIn(type.methods.flatMap(({ body }) => body ?? [])).flatMap((node) =>
    isCall(node) ? node.args.filter((arg) => arg.kind === 'this' && classOf(run, arg) === type) : [],
  );
  const own = creations.filter((creation) => !type.name || classOf(run, creation) === type);
  return [...own, ...selves].flatMap((task) => originsOfTask(run, task, way, level));
}

function frameworkThread(run: Run, fn: FunctionDecl, owner: TypeDecl): string | undefined {
  const entry = ENTRY_ANNOTATIONS.find(({ names }) => fn.annotations.some(({ name }) => names.test(simpleName(name))));
  const endsLife = ancestryOf(run, owner).libraries.some(
    ({ use }) => SHUTDOWN_METHODS.get(simpleName(use.ref.name)) === fn.name,
  );
  const hearsOfIt = SHUTDOWN_EVENTS.test(textOf({ ...fn, end: fn.bodyStart }));
  return entry?.thread ?? (endsLife || hearsOfIt ? SHUTDOWN_THREAD : undefined);
}

/** The calls of a method, and references to it, that are certainly its own. */
function callersOf(run: Run, fn: FunctionDecl, owner: TypeDecl): Expr[] {
  const { types } = ancestryOf(run, owner);

  const mayCall = (text: string): boolean =>
    hasThreads(text) && (text.includes(`.${fn.name}(`) || text.includes(`::${fn.name}`));
  const units = new Set([unitOf(run, fn), ...(fn.private ? [] : nearby(unitsWith(run, fn, owner.name, mayCall)))]);
  return [...units]
    .flatMap((unit) => mentionsIn(unit, fn.name))
    .filter((mention) => !contains(fn, mention))
    .map((mention) => withCall(run, mention))
    .filter((use) => {
      if (use.kind !== 'reference' && !(use.kind === 'call' && use.args.length === fn.params.length)) return false;
      const receiver = receiverOf(use);
      const type = receiver && classOf(run, receiver);
      return receiver ? type !== undefined && types.includes(type) : contains(owner, use);
    });
}

export function originsOf(run: Run, site: Site, after: Site[] = [], level = 0): Origin[] {
  const unit = unitOf(run, site);
  const way = [site, ...after];
  if ('kind' in site && site.kind === 'reference') return originsOfTask(run, site as Expr, way, level);
  const fn = functionAround(unit, site);
  const { owner } = fn;
  if (!owner) {
    const closure = nodesAround(unit, fn).findLast((node): node is Expr => node.kind === 'closure' && node.fn === fn);
    return closure ? originsOfTask(run, closure, way, level) : [];
  }
  const thread = frameworkThread(run, fn, owner);
  if (thread) return [{ thread, start: fn, way }];
  if (level >= MAX_CALLERS || fn.kind !== 'function') return [];
  const isTask = ['run', 'call'].includes(fn.name) && fn.params.length === 0;
  return [
    ...(isTask ? originsOfRunnable(run, owner, way, level + 1) : []),
    ...(owner.name ? callersOf(run, fn, owner) : []).flatMap((use) =>
      originsOf(run, use, way, use.source === fn.source ? level + 1 : Math.max(level + 1, MAX_CALLERS - 1)),
    ),
  ];
}
