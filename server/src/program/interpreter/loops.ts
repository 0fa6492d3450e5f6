import { findEffect } from '../../catalog';
import { ITERATE } from '../../catalog/model';
import type { Site } from '../../text/source';
import { sampleOf } from '../builtins/lists';
import { allValues } from '../builtins/maps';
import type { Exit, StmtOf } from '../form';
import { callLibrary } from '../libraries/library';
import { definite } from '../marks';
import { finishConstruction } from '../objects/fields';
import { elementOf, objectOf, typed } from '../objects/typed';
import { mayExit, type Step } from '../steps';
import { type CallSite, constantOf, force, list, type ListValue, native, unknown, type Value } from '../values';
import { invoke } from './calls';
import { evaluate } from './expressions';
import { type Arm, branch, fork, truthOf } from './forks';
import { assignedIn, type Bound, boundOf, type Loop } from './loop-bounds';
import { innerScope, type Scope } from './scope';
import { execute } from './statements';
import { cellOf } from './variables';

/** Loops of up to so many passes are spelled out, which gives growing back-offs exactly. */
const MAX_PASSES = 10;
const MAX_NESTED_PASSES = 50;
/** A loop that only sets things up may go over a whole file of settings. */
const MAX_SETTINGS = 200;

type Times = Extract<Step, { kind: 'loop' }>['times'];

/** Forgets the constants that a loop changes, since its body is run only once for all passes. */
export function forgetAssigned(scope: Scope, loop: Loop | StmtOf<'each'>): void {
  for (const { target } of assignedIn(loop)) {
    const cell = target.kind === 'name' ? cellOf(scope, target.name) : undefined;
    if (cell?.value && force(cell.value).kind === 'constant') scope.run.heap.write(cell, unknown());
  }
}

const landing = (how: Exit, body: Step[]): Step[] => (body.length > 0 ? [{ kind: 'landing', how, body }] : []);

/** Runs one pass, whose `continue` lands at its end. */
const onePass = ({ run }: Scope, pass: () => unknown): Step[] => landing('continue', run.collect(pass));

const fitsUnrolled = ({ run }: Scope, passes: number): boolean =>
  passes <= MAX_PASSES && run.unrolled * passes <= MAX_NESTED_PASSES;

const areSettings = ({ run }: Scope, { items }: ListValue): boolean =>
  !run.steps &&
  run.unrolled === 1 &&
  items.length <= MAX_SETTINGS &&
  items.every((item) => item.kind === 'constant' || (item.kind === 'map' && item.pair));

/** Runs a body once, to stand for all of its passes. */
function repeat(scope: Scope, times: Times, site: Site | undefined, pass: Arm): void {
  const { run } = scope;
  const marked: Arm = () =>
    typeof times === 'string' ? run.with({ recordPass: { steps: run.steps, all: times === 'records' } }, pass) : pass();
  const steps = fork(scope, [marked, (): undefined => undefined])[0]?.steps ?? [];
  // A declared time above an empty loop over records is still a time a record.
  if (steps.length > 0 || times === 'records')
    run.emit({ kind: 'loop', times, site, body: landing('continue', steps) });
}

function timesOver({ extent, items }: ListValue): Times {
  if (extent === 'exact') return items.length || undefined;
  // Each partition's records are counted by the loop inside.
  if (extent === 'partitions') return 1;
  return extent === 'unknown' ? undefined : extent;
}

/** Runs a body for each item, or once for a sample where there are many or they are unknown. */
export function forEachItem(scope: Scope, iterable: Value, pass: (item: Value) => Exit | undefined, site?: Site): void {
  const { run } = scope;
  const items = definite(iterable);
  if (items.kind !== 'list') {
    repeat(scope, undefined, site, () => pass(elementOf(items)));
  } else if (
    items.extent === 'exact' &&
    items.items.length > 0 &&
    (fitsUnrolled(scope, items.items.length) || areSettings(scope, items))
  ) {
    const unrolled = run.unrolled * items.items.length;
    const body = run.with({ unrolled }, () => [...items.items].flatMap((item) => onePass(scope, () => pass(item))));
    run.emit(...landing('break', body));
  } else {
    repeat(scope, timesOver(items), site, () => pass(sampleOf(items)));
  }
}

/** While a record is handled, a map with entries under unknown keys may hold any number. */
function itemsOf({ run, language }: Scope, iterable: Value): Value {
  const map = language.loopsOverValues && definite(iterable);
  if (map?.kind !== 'map' || (run.steps && map.others.length > 0)) return iterable;
  const values = allValues(map);
  return values.length > 0 ? list(values) : iterable;
}

export function executeEach(scope: Scope, loop: StmtOf<'each'>): void {
  const iterable = itemsOf(scope, evaluate(scope, loop.iterable));
  const { name, type } = loop.variable;
  const pass = (item: Value): Exit | undefined => {
    const inner = innerScope(scope);
    inner.cells.set(name, { value: typed(item, type, scope), born: scope.run.heap.now(), local: true });
    return execute(inner, loop.body, true);
  };
  forgetAssigned(scope, loop);
  if (!iterateLazily({ scope, site: loop.iterable }, iterable, pass, loop)) forEachItem(scope, iterable, pass, loop);
}

const pollsWhenIterated = (value: Value): boolean =>
  value.kind === 'library' && findEffect(value.routes, ITERATE)?.kind === 'poll';

/** Runs a loop over what makes its items as they are asked for: a generator, or a consumer that polls. */
function iterateLazily(at: CallSite, iterable: Value, pass: (item: Value) => Exit | undefined, loop: Site): boolean {
  const { scope } = at;
  const given = definite(iterable);
  // Of consumers that are made in several ways, such as with and without TLS, the first stands for all.
  const known = (given.kind === 'choice' ? given.options.map(force).find(pollsWhenIterated) : undefined) ?? given;
  const source =
    known.kind === 'unknown' && !known.marks.record && scope.run.focus && !scope.language.classScoped
      ? objectOf(known)
      : known;
  if (source.kind === 'function' && source.suspended) {
    const yields = native(([item = unknown()]) => {
      scope.run.emit(
        ...landing(
          'break',
          onePass(scope, () => pass(item)),
        ),
      );
      return unknown();
    });
    invoke({ ...source, yields }, source.suspended, at);
    return true;
  }
  if (source.kind === 'instance' && scope.run.focus) finishConstruction(scope.run, source);
  const client = source.kind === 'instance' ? source.base : source;
  if (client?.kind !== 'library' || !pollsWhenIterated(client)) return false;
  repeat(scope, undefined, loop, () => {
    const polled = callLibrary(client, ITERATE, [], at);
    if (polled.kind !== 'list') return pass(polled);
    forEachItem(scope, polled, pass, loop);
    return undefined;
  });
  return true;
}

/** Whether a catch goes on to the next pass, although the body ends by leaving the loop. */
const goesOnAfterFailure = ({ body }: Loop): boolean =>
  body
    .flatMap((stmt) => (stmt.kind === 'block' ? stmt.body : stmt))
    .flatMap((stmt) => (stmt.kind === 'try' ? stmt.catches.flatMap((clause) => clause.body.slice(-1)) : []))
    .some((last) => last.kind === 'exit' && last.how === 'continue');

/** Runs the passes one by one. Those that come only if an earlier one did not succeed are a retry's. */
function unroll(scope: Scope, loop: Loop, counter: string, passes: number): void {
  const { run } = scope;
  const body: Step[] = [];
  let retrying = false;
  // A counter that is still known lets the code itself say whether there is one more pass.
  for (let pass = 0; pass < passes + (constantOf(cellOf(scope, counter)?.value) ? 1 : 0); pass++) {
    const truth =
      loop.test && (loop.testFirst || pass > 0) ? truthOf(force(evaluate(scope, loop.test))) : { holds: true };
    if (truth?.holds === false) break;
    retrying ||= pass > 0 && !truth;
    let exit: Exit | undefined;
    const steps = onePass(scope, () => (exit = execute(scope, loop.body)));
    for (const step of loop.step) evaluate(scope, step);
    if (retrying) body.push({ kind: 'again', body: steps });
    else body.push(...(truth ? steps : [{ kind: 'loop', body: steps } as const]));
    retrying ||= mayExit(steps, 'break', 'return', 'throw');
    if (exit && exit !== 'continue' && !goesOnAfterFailure(loop)) break;
  }
  run.emit(...landing('break', body));
}

function summariseLoop(scope: Scope, loop: Loop, bound: Bound | undefined): void {
  const { run } = scope;
  let test: Value | undefined;
  // The test is part of each pass, as in `while ((records = consumer.poll(…)) != null)`.
  const testSteps = run.collect(() => (test = loop.test && force(evaluate(scope, loop.test))));
  if (loop.testFirst && test?.kind === 'constant' && test.value === false && !test.assumed) return;
  const times = bound?.passes ?? (test?.kind === 'unknown' && test.countsRecords ? 'records' : undefined);
  const passes = (): undefined => {
    repeat(scope, times, loop, () => {
      run.emit(...testSteps);
      return execute(scope, loop.body);
    });
  };
  if (bound && !bound.certain) branch(scope, unknown(), passes, () => undefined);
  else passes();
}

export function executeLoop(scope: Scope, loop: Loop): void {
  const { run } = scope;
  const bound = boundOf(scope, loop);
  if (typeof bound?.passes === 'number' && fitsUnrolled(scope, bound.passes)) {
    const { counter, passes } = bound;
    run.with({ unrolled: run.unrolled * Math.max(1, passes) }, () => {
      unroll(scope, loop, counter, passes);
    });
    forgetAssigned(scope, loop);
  } else {
    forgetAssigned(scope, loop);
    summariseLoop(scope, loop, bound);
  }
}
