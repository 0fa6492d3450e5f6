import { isDuplicateKeyHandler } from '../../catalog/guards';
import { contains, textOf } from '../../text/source';
import type { Exit, Expr, Stmt, StmtOf, Variable } from '../form';
import { marksOf } from '../marks';
import { typed } from '../objects/typed';
import { notePrint } from '../records/shown';
import { constant, constantOf, defer, force, unknown, type Value } from '../values';
import { nameOf, nodesIn, someIn } from '../walk';
import { evaluate, evaluateLater } from './expressions';
import { type Arm, branch, commonExit, emitBranch, fork, lookupOf } from './forks';
import { underLatency } from './latencies';
import { executeEach, executeLoop, forgetAssigned } from './loops';
import { isMereReport, isSkippable } from './quiet';
import { innerScope, type Scope } from './scope';
import { capturedWrites } from './variables';

const isSetUp = ({ run: { steps, focus }, frame }: Scope, stmt: Stmt): boolean =>
  steps !== undefined && focus?.fn === frame.fn && (stmt.end <= focus.site.start || stmt.start >= focus.site.end);

/** Runs statements, and says how they always end, if they never reach their end. */
export function execute(outer: Scope, body: readonly Stmt[], sameScope = false): Exit | undefined {
  outer.run.nesting++;
  const exit = executeInOrder(
    sameScope || !body.some((stmt) => stmt.kind === 'declare') ? outer : innerScope(outer),
    body,
  );
  outer.run.nesting--;
  return exit;
}

function executeInOrder(scope: Scope, body: readonly Stmt[]): Exit | undefined {
  const { run } = scope;
  const { latencies } = run.program.notes(scope.unit);
  for (const stmt of body) {
    if (!run.steps && isSkippable(scope, stmt)) {
      if (stmt.kind === 'loop') forgetAssigned(scope, stmt);
      continue;
    }
    const latency = run.steps && latencies.get(stmt);
    let exit: Exit | undefined;
    if (latency) {
      const steps = run.collect(() => (exit = executeOne(scope, stmt)));
      const call = nodesIn([stmt], false).find((node) => node.kind === 'call');
      const name = (call && nameOf(call.callee)) ?? 'this call';
      run.emit(...underLatency(steps, latency, name, call ?? stmt));
    } else if (isSetUp(scope, stmt)) {
      exit = run.with({ steps: undefined, quietSince: run.frames.length }, () => execute(scope, [stmt], true));
    } else {
      exit = executeOne(scope, stmt);
    }
    if (exit) return exit;
  }
  return undefined;
}

export function declare(scope: Scope, variable: Variable, later = false): void {
  const { run } = scope;
  const { init, name, type } = variable;
  const cell = {
    value: undefined as Value | undefined,
    born: run.heap.now(),
    local: true as const,
    volatile: capturedWrites(scope.frame.fn).has(name),
  };
  // In scope before its value, so that a function can call itself.
  if (init?.kind === 'closure') scope.cells.set(name, cell);
  const value = !init
    ? constant(null, variable)
    : later && init.kind !== 'literal'
      ? defer(() => run.quietly(() => evaluate(scope, init)))
      : evaluateLater(scope, init);
  cell.value = typed(value, type, scope);
  scope.cells.set(name, cell);
}

/** A chain of library calls whose result is dropped was made to change the object at its head. */
function discard(scope: Scope, expr: Expr): void {
  const call = expr.kind === 'await' ? expr.value : expr;
  scope.run.discarded = call;
  const value = evaluate(scope, expr);
  for (let link = value.kind === 'library' ? value : undefined; link?.madeBy; link = link.parent) {
    if (contains(expr, link.madeBy.site)) link.madeBy.discarded = true;
  }
}

function executeOne(scope: Scope, stmt: Stmt): Exit | undefined {
  switch (stmt.kind) {
    case 'declare':
      // A module's declarations are in its scope from the start; only tracing needs them run in their place.
      if (scope.parent || scope.run.steps) declare(scope, stmt.variable);
      else if (scope.run.watch && contains(stmt, scope.run.watch.expr)) declare(scope, stmt.variable);
      return undefined;
    case 'evaluate':
      if (stmt.value.kind === 'new' || !isMereReport(stmt.value)) discard(scope, stmt.value);
      else if (stmt.value.kind === 'call') notePrint(scope, stmt.value);
      return undefined;
    case 'block':
      return execute(scope, stmt.body);
    case 'if':
      return branch(
        scope,
        evaluate(scope, stmt.test),
        () => execute(scope, stmt.then),
        () => execute(scope, stmt.otherwise),
      );
    case 'switch':
      return executeSwitch(scope, stmt);
    case 'loop':
      executeLoop(scope, stmt);
      return undefined;
    case 'each':
      executeEach(scope, stmt);
      return undefined;
    case 'try':
      return executeTry(scope, stmt);
    case 'exit': {
      const value =
        stmt.value && !(stmt.how === 'throw' && isMereReport(stmt.value)) ? evaluate(scope, stmt.value) : undefined;
      if (stmt.how === 'return') scope.frame.returns.push(value ?? constant(null, stmt));
      scope.run.emit({ kind: 'exit', how: stmt.how, site: stmt });
      return stmt.how;
    }
  }
}

function executeSwitch(scope: Scope, { subject, cases }: StmtOf<'switch'>): Exit | undefined {
  const value = force(evaluate(scope, subject));
  const known = constantOf(value);
  const from =
    (first: number): Arm =>
    () =>
      execute(
        scope,
        cases.slice(first).flatMap(({ body }) => body),
      );
  const labels = cases.map((arm) => arm.labels.map((label) => (label.kind === 'literal' ? label.value : undefined)));
  const fallback = cases.findIndex((arm) => arm.labels.length === 0);
  let arms = [...cases.keys()].map(from).concat(fallback < 0 ? [(): undefined => undefined] : []);
  if (known && !known.assumed && !labels.flat().includes(undefined)) {
    const match = labels.findIndex((values) => values.includes(known.value));
    arms = [from(match >= 0 ? match : fallback >= 0 ? fallback : cases.length)];
  }
  let exit: Exit | undefined;
  const body = scope.run.collect(() => {
    const outcomes = fork(scope, arms, { cause: marksOf([value]), cases: true });
    emitBranch(scope, outcomes, () => lookupOf(value) !== undefined);
    exit = commonExit(outcomes);
  });
  if (body.length > 0) scope.run.emit({ kind: 'landing', how: 'break', body });
  return exit === 'break' || exit === 'continue' ? undefined : exit;
}

const canFail = (stmt: Stmt): boolean =>
  stmt.kind !== 'evaluate' || someIn([stmt], ({ kind }) => kind === 'call' || kind === 'new' || kind === 'await');

function executeTry(scope: Scope, stmt: StmtOf<'try'>): Exit | undefined {
  // What cannot fail, such as counting an attempt, has happened by the time a handler runs.
  const firstRisk = Math.max(0, stmt.body.findIndex(canFail));
  execute(scope, stmt.body.slice(0, firstRisk));
  const handlers = stmt.catches.map((handler): Arm => () => {
    const inner = innerScope(scope);
    if (handler.name) inner.cells.set(handler.name, { value: unknown(), born: scope.run.heap.now(), local: true });
    return scope.run.with({ failedAt: scope.run.frames.length }, () => execute(inner, handler.body, true));
  });
  const outcomes = fork(scope, [(): Exit | undefined => execute(scope, stmt.body.slice(firstRisk)), ...handlers], {
    recovering: true,
  });
  const [body, ...caught] = outcomes.map(({ steps }) => steps);
  const catches = stmt.catches.map((handler, i) => ({
    site: handler,
    types: handler.types,
    steps: caught[i] ?? [],
    duplicates: isDuplicateKeyHandler(textOf(handler)),
  }));
  const last = scope.run.collect(() => execute(scope, stmt.finally));
  if (body) scope.run.emit({ kind: 'try', body, catches, finally: last });
  return commonExit(outcomes);
}
