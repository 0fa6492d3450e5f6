import { groupBy } from '../../text/group';
import { perNode } from '../../text/once';
import { contains } from '../../text/source';
import type { Expr, FunctionDecl, Stmt, Unit } from '../form';
import type { CallSite, FunctionValue, Value } from '../values';
import { functionsNamed, isLeaf, nameOf, type Node, nodesIn, someIn } from '../walk';
import type { Scope } from './scope';

/**
 * What a quiet run leaves out. It is after values such as settings and clients, which set-up code makes in a few
 * shallow calls; following all that a large program does at start-up would cost seconds and tell nothing.
 */

/** How deep its calls go, counted from the value that it was asked for. */
const MAX_DEPTH = 6;

const LOGGERS = /^_?(log|logger|logging|console|System)$/i;
/** Names of calls that put something to work, or end it. */
const WORKS = /^(start|run|close|stop|shutdown|execute|await|join|consume|poll|listen|process|handle|record|flush)/i;
/** Names of calls that put something into another. */
const SETS_UP =
  /^(put|set|add|push|register|subscribe|assign|load|merge|apply|configure|init|with|use|update$|on$|bind$)/i;

function rootOf(expr: Expr): Expr {
  if (expr.kind === 'call') return rootOf(expr.callee);
  return expr.kind === 'member' && expr.object.kind !== 'this' ? rootOf(expr.object) : expr;
}

const isLogging = (expr: Expr): boolean =>
  expr.kind === 'call' && expr.callee.kind === 'member' && LOGGERS.test(nameOf(rootOf(expr)) ?? '');

const setsUp = (node: Node): boolean => node.kind === 'call' && SETS_UP.test(nameOf(node.callee) ?? '');

/** A log line, or a call such as `worker.start()`. Fields that one sets are found when they are read. */
function changesNothing(expr: Expr): boolean {
  if (expr.kind === 'await') return changesNothing(expr.value);
  if (expr.kind !== 'call' || expr.callee.kind === 'super' || expr.callee.kind === 'this') return false;
  const isPlain =
    expr.args.every(({ kind }) => kind === 'literal') &&
    (expr.callee.kind !== 'member' || expr.callee.object.kind !== 'call');
  return isLogging(expr) || (isPlain && WORKS.test(nameOf(expr.callee) ?? ''));
}

function changesValues(node: Node): boolean {
  if (node.kind === 'exit') return node.how !== 'throw';
  return node.kind === 'assign' || (node.kind === 'evaluate' && !changesNothing(node.value));
}

/** The class whose new object a chain of calls begins with. */
function headOf(expr: Expr): string {
  const root = rootOf(expr);
  return nameOf(root.kind === 'new' ? root.callee : root) ?? '';
}

/** As a loop does that tries until the broker is there. */
export const makesConsumer = (node: Node): boolean =>
  node.kind === 'assign' &&
  (node.value.kind === 'new' || node.value.kind === 'call') &&
  /consumer(builder)?$/i.test(
    nameOf(node.value.callee) === 'Build' ? headOf(node.value) : (nameOf(node.value.callee) ?? ''),
  );

/** A `while` loop is the program at work, unless it fills something in or finds a value. */
const fillsIn = (node: Node): boolean =>
  setsUp(node) ||
  makesConsumer(node) ||
  (node.kind === 'exit' && node.value !== undefined && node.how === 'return') ||
  (node.kind === 'assign' && node.target.kind !== 'name');

const isIdle = perNode((stmt: Stmt): boolean => {
  if (stmt.kind === 'declare' || stmt.kind === 'exit') return false;
  return !someIn([stmt], stmt.kind === 'loop' ? fillsIn : changesValues, false);
});

const variableOf = (node: Node): string | undefined =>
  node.kind === 'name' || (node.kind === 'member' && node.object.kind === 'this') ? node.name : undefined;

const variablesIn = perNode((root: Node): string[] => nodesIn([root]).flatMap((node) => variableOf(node) ?? []));

/** The variable to which a declaration or an assignment gives a value, and that value. */
function definitionIn(node: Node): { name: string | undefined; value: Expr | undefined } | undefined {
  if (node.kind === 'declare') return { name: node.variable.name, value: node.variable.init };
  if (node.kind === 'each') return { name: node.variable.name, value: node.iterable };
  return node.kind === 'assign' ? { name: variableOf(node.target), value: node.value } : undefined;
}

/** The variables of a function that an expression in it may depend on, or is kept in. */
const slices = perNode((fn: FunctionDecl) => {
  const nodes = nodesIn(fn.body ?? [], false);
  const definitions = nodes.flatMap((node) => definitionIn(node) ?? []);
  const byName = groupBy(definitions, ({ name }) => name);
  const calls = nodes.filter((node) => node.kind === 'call');
  const changes = groupBy(calls.filter(setsUp), (call) => variableOf(rootOf(call)));
  return perNode((expr: Expr): Set<string> => {
    const holders = definitions.filter(({ value }) => value && contains(value, expr)).flatMap(({ name }) => name ?? []);
    const names = new Set([...variablesIn(expr), ...holders]);
    for (const name of names) {
      const sources = (byName.get(name) ?? []).flatMap(({ value }) => value ?? []);
      for (const other of [...sources, ...(changes.get(name) ?? [])].flatMap(variablesIn)) names.add(other);
    }
    return names;
  });
});

/** Whether it assigns one of these variables, calls something on one or hands one over whole. */
function touches(node: Node, names: Set<string>): boolean {
  const isOne = (expr: Expr): boolean => names.has(variableOf(expr) ?? '');
  if (node.kind === 'statements')
    return node.body.some((stmt) => stmt.kind === 'declare' && stmt.variable.init && isOne(stmt.variable.init));
  if (node.kind === 'assign') return isOne(rootOf(node.target)) || isOne(node.value);
  return (node.kind === 'call' || node.kind === 'new') && (isOne(rootOf(node.callee)) || node.args.some(isOne));
}

/** Whether code touches these variables, by itself or through functions of its own file. */
function reaches(unit: Unit, body: readonly Stmt[], names: Set<string>): boolean {
  const bodies = new Set([body]);
  for (const each of bodies) {
    for (const node of nodesIn(each, false)) {
      if (touches(node, names)) return true;
      const called = node.kind === 'call' ? variableOf(node.callee) : undefined;
      for (const fn of called === undefined ? [] : functionsNamed(unit)(called)) if (fn.body) bodies.add(fn.body);
    }
  }
  return false;
}

/** Whether a statement can give or change no value that is wanted: it logs, validates or works. */
export function isSkippable({ run: { watch }, frame: { fn }, unit }: Scope, stmt: Stmt): boolean {
  if (watch && contains(stmt, watch.expr)) return false;
  if (watch?.last && stmt.start >= watch.expr.end && contains(fn, watch.expr)) return true;
  if (isIdle(stmt)) return true;
  if (!watch || stmt.kind === 'declare' || stmt.kind === 'exit' || !contains(fn, watch.expr)) return false;
  return !reaches(unit, [stmt], slices(fn)(watch.expr));
}

/** Those methods that put something into a field. */
export const fillersOf = (methods: FunctionDecl[], field: string): FunctionDecl[] =>
  methods.filter(
    (fn) =>
      fn.kind === 'function' &&
      nodesIn(fn.body ?? [], false).some(
        (node) =>
          node.kind === 'call' &&
          node.callee.kind === 'member' &&
          setsUp(node) &&
          variableOf(node.callee.object) === field,
      ),
  );

const GETTER = /^(get|is)[A-Z]|^(toString|name|size)$/;

/** A log line or a new exception that only reads. Even a trace can leave it out, and its classes unparsed. */
export const isMereReport = perNode((expr: Expr): boolean => {
  const reads = (node: Node): boolean =>
    node.kind === 'call'
      ? node.args.length === 0 && GETTER.test(nameOf(node.callee) ?? '')
      : !['await', 'assign', 'new'].includes(node.kind);
  return (
    (expr.kind === 'new' || expr.kind === 'call') &&
    (expr.kind === 'new' || isLogging(expr)) &&
    nodesIn(expr.args, false).every(reads)
  );
});

const changesState = perNode((fn: FunctionDecl): boolean =>
  nodesIn(fn.body ?? [], false).some(
    (node) => node.kind === 'assign' || setsUp(node) || (node.kind === 'call' && variableOf(node.callee) !== undefined),
  ),
);

const canBeChanged = (value: Value): boolean =>
  value.kind === 'deferred' ||
  value.kind === 'map' ||
  value.kind === 'function' ||
  (value.kind === 'library' && value.madeBy !== undefined);

export function isWorthRunning({ fn }: FunctionValue, args: Value[], { scope: { run }, site }: CallSite): boolean {
  if (isLeaf(fn) || (run.watch && contains(fn, run.watch.expr))) return true;
  const depth = run.frames.length - run.quietSince;
  const dropped = run.discarded === site && fn.kind === 'function';
  const configures = args.some(canBeChanged)
    ? depth < MAX_DEPTH
    : depth < 3 && !WORKS.test(fn.name) && changesState(fn);
  return dropped ? configures : depth < MAX_DEPTH;
}
