import { isContactDetail } from '../../catalog/guards';
import type { Exit } from '../form';
import { join, marksOf } from '../marks';
import type { Step } from '../steps';
import { assume, type Choice, defer, force, isNull, type Known, type Marks, unknown, type Value } from '../values';
import type { Cell, Writes } from './heap';
import type { Scope } from './scope';

/** Runs one arm, and says how it always ends, if it never reaches its end. */
export type Arm = () => Exit | undefined;

export interface Outcome {
  steps: Step[];
  exit: Exit | undefined;
}

interface ForkOptions {
  /** What is known of the condition. */
  cause?: Marks;
  /** The arm that is taken if an assumption holds. Its values win, as assumed ones. */
  likely?: { arm: number; assumed: string };
  /** The arms after the first handle its failure, so they change nothing outside the function's own variables. */
  recovering?: true;
  /** The arms are a switch's, so that a `break` goes on after it. */
  cases?: true;
}

const BY_REACH: Exit[] = ['continue', 'break', 'return', 'throw'];

/** How a fork always ends, if all of its arms exit: by the exit that goes least far. */
export const commonExit = (outcomes: Outcome[]): Exit | undefined =>
  outcomes.every(({ exit }) => exit) ? BY_REACH.find((how) => outcomes.some(({ exit }) => exit === how)) : undefined;

/** An object set on only some paths is that object wherever it is used; a constant is no longer certain. */
function uncertain(value: Value): Value {
  if (value.kind === 'deferred') return defer(() => uncertain(force(value)));
  return value.kind === 'constant' ? unknown() : value;
}

/** Runs each arm from the same state, and leaves the state that any of them may leave. */
export function fork({ run, frame }: Scope, arms: Arm[], options: ForkOptions = {}): Outcome[] {
  const results = arms.map((arm) => {
    const firstReturn = frame.returns.length;
    let exit: Exit | undefined;
    let steps: Step[] = [];
    const writes = run.heap.attempt(() => (steps = run.collect(() => (exit = arm()))));
    return { steps, exit, writes, returns: frame.returns.splice(firstReturn) };
  });
  const likely = options.likely && results[options.likely.arm];
  const assumed = likely?.exit === 'throw' ? undefined : options.likely?.assumed;
  if (likely && assumed) {
    if (likely.exit === 'return') frame.likelyReturn ??= assume(join(likely.returns), assumed);
    if (results.some(({ returns }) => returns.length > 0)) frame.assumed ??= assumed;
  }
  frame.returns.push(...(likely && assumed ? likely.returns : results.flatMap(({ returns }) => returns)));

  // What follows in a loop's body is not reached by a `break`, so a counter or delay stays known.
  const passesBreak = (cell: Cell): boolean =>
    options.cases === true || cell.value?.kind !== 'constant' || cell.value.value === null;
  const carries = (cell: Cell, { exit }: Outcome, i: number): boolean =>
    exit !== 'throw' &&
    (cell.local ? exit !== 'return' && (exit !== 'break' || passesBreak(cell)) : !options.recovering || i === 0);
  const valueAfter = (cell: Cell, writes: Writes): Value | undefined =>
    writes.has(cell) ? writes.get(cell) : cell.value;
  for (const cell of new Set(results.flatMap(({ writes }) => [...writes.keys()]))) {
    if (likely && assumed && carries(cell, likely, 0)) {
      const value = valueAfter(cell, likely.writes);
      run.heap.write(cell, value && assume(value, assumed));
      continue;
    }
    const values = results
      .filter((result, i) => carries(cell, result, i))
      .map(({ writes }) => valueAfter(cell, writes));
    const present = values.filter((value) => value !== undefined);
    if (present.length === 0) continue;

    const joined = join(present, options.cause);
    run.heap.write(cell, present.length < values.length ? uncertain(joined) : joined);
  }
  return results;
}

/** Whether a value is true, and what that rests on; `undefined` if it is not known. */
export function truthOf(value: Known): { holds: boolean; assumed?: string } | undefined {
  if (value.kind === 'constant') return { holds: Boolean(value.value), assumed: value.assumed };
  if (value.kind === 'unknown') return value.polled && { holds: true };
  return ['map', 'list', 'instance', 'function', 'native', 'type'].includes(value.kind) && !lookupOf(value)
    ? { holds: true }
    : undefined;
}

/** A value as a condition sees it. */
export function asCondition({ language }: Scope, test: Value): Known {
  const known = force(test);
  if (!language.emptyIsFalse) return known;
  const mayBeEmpty =
    known.kind === 'list'
      ? known.items.length === 0 || known.extent === 'unknown' || known.extent === 'some-records'
      : known.kind === 'map' && known.entries.size === 0;
  return mayBeEmpty ? unknown(marksOf([known])) : known;
}

/** What a value's truth says of a look-up in a store. */
export function lookupOf(value: Known): Marks['lookup'] {
  if (value.kind === 'unknown' && isContactDetail(value.stored?.name ?? '')) return undefined;
  if (value.kind === 'choice') return marksOf([value]).lookup;
  return 'marks' in value ? value.marks.lookup : undefined;
}

/** Runs `then` or `otherwise`, or both if `test` is not known. */
export function branch(scope: Scope, test: Value, then: Arm, otherwise: Arm): Exit | undefined {
  const known = asCondition(scope, test);
  const truth = truthOf(known);
  if (truth && !truth.assumed) return truth.holds ? then() : otherwise();
  const likely = truth?.assumed ? { arm: truth.holds ? 0 : 1, assumed: truth.assumed } : undefined;
  const outcomes = fork(scope, [then, otherwise], { cause: marksOf([known]), likely });
  const lookup = lookupOf(known);
  const unseen = [lookup === 'absent' || lookup === 'state', lookup === 'found' || lookup === 'state'];
  emitBranch(scope, outcomes, (i) => unseen[i] === true, known);
  return commonExit(outcomes);
}

export function emitBranch(
  { run }: Scope,
  outcomes: Outcome[],
  unseen: (arm: number) => boolean = () => false,
  test?: Value,
): void {
  if (outcomes.every(({ steps }) => steps.length === 0)) return;
  run.emit({ kind: 'branch', arms: outcomes.map(({ steps }, i) => ({ steps, unseen: unseen(i) })), test });
}

/** The value of `then` or of `otherwise`. */
export function choose(scope: Scope, test: Value, then: () => Value, otherwise: () => Value): Value {
  const values: Value[] = [];
  const arm = (compute: () => Value) => (): undefined => void values.push(compute());
  branch(scope, test, arm(then), arm(otherwise));
  const known = asCondition(scope, test);
  const truth = truthOf(known);
  const likely = truth?.assumed === undefined ? undefined : values[truth.holds ? 0 : 1];
  return likely ? assume(likely, truth?.assumed) : either(values, marksOf([known]));
}

/** Joins the results of arms. Of several promises, the one awaited is whichever was made. */
export function either(values: Value[], cause?: Marks): Value {
  const pending = values.find((value) => value.kind === 'pending');
  if (!pending || values.length === 1) return join(values, cause);
  const arms = values.map((value) => ({ steps: value.kind === 'pending' ? value.work : [], unseen: false }));
  const results = values.map((value) => (value.kind === 'pending' ? value.result : value));
  return { ...pending, work: [{ kind: 'branch', arms }], result: join(results, cause) };
}

/** Does something with each of the things that a value may be. */
export function inTurn(choice: Choice, scope: Scope, action: (option: Value) => Value): Value {
  const values: Value[] = [];
  const options = choice.options.filter((option) => !isNull(option));
  const arms = options.map((option) => (): undefined => void values.push(action(option)));
  const guesses = scope.run.guesses + (options.length > 1 ? 1 : 0);
  emitBranch(
    scope,
    scope.run.with({ guesses }, () => fork(scope, arms)),
  );
  return either(values);
}

/** Runs something that may not happen at all. */
export function maybe(scope: Scope, action: () => Value): Value {
  let value: Value = unknown();
  branch(
    scope,
    unknown(),
    () => void (value = action()),
    () => undefined,
  );
  return value;
}
