import type { Asked, Deployment } from '../../config/deployments/deployment';
import type { Latency } from '../../config/project-settings';
import type { Edit } from '../../text/edit';
import type { Mistake, Site } from '../../text/source';
import type { Module } from '../../workspace/modules';
import type { Annotation, Expr, FunctionDecl, TypeDecl, Variable } from '../form';
import type { Program } from '../program';
import type { Step } from '../steps';
import type { CallSite, Constant, Instance, LibraryCall, Value } from '../values';
import { Allowance } from './allowance';
import { Heap } from './heap';
import type { Frame, Scope } from './scope';

/** What a dependency-injection framework adds to the meaning of code. */
export interface Framework {
  /** Whether the framework makes this type's instance. */
  manages(run: Run, type: TypeDecl): boolean;
  /** What it gives to a field or parameter of something that it makes. */
  inject(scope: Scope, variable: Variable): Value | undefined;
  /** Narrows the implementations that an injected interface may be. */
  choose(run: Run, types: TypeDecl[], qualifiers: readonly string[]): TypeDecl[];
  /** Does what it does to an instance after constructing it. */
  prepare(run: Run, instance: Instance): void;
  /** Does what it does to the result of an annotated method. */
  finish(run: Run, fn: FunctionDecl, result: Value): void;
  /** The result of a call to the framework itself, where it models one. */
  call(call: LibraryCall): Value | undefined;
  /** The executor that it injects under a name, or that runs an annotated method, where that is known. */
  executor(wanted: Variable | Annotation, at: CallSite): Value | undefined;
  setting(key: string): Constant | undefined;
  /** Whether a source that cannot be read, such as a config server, may give more settings. */
  hasUnreadSettings?(): boolean;
  addSetting(path: readonly string[], value: string): Edit[] | undefined;
  /** What could not be read in its config files. */
  readonly mistakes: readonly Mistake[];
  /** Fills in the placeholders of a string in an annotation. */
  interpolate(run: Run, value: Value): Value;
}

/** The deployable thing whose code is being followed. */
export interface Application {
  program: Program;
  /** Its own module first, then those that it depends on. */
  modules: readonly Module[];
  framework?: Framework;
  /** The file of its consumer, whose `.env` holds for the shared code that it runs. */
  home?: string;
  /** The P99s that pollwise.yaml gives calls, by name. */
  callLatency: ReadonlyMap<string, Latency>;
  /** Whether any file has a `pollwise` comment. */
  hasNotes: boolean;
  /** The container whose variables and files apply. */
  deployment?: Deployment;
  asked?: Asked;
}

/** A library that the application's build declares. */
export const declaredLibrary = (
  { program, modules: [own] }: Application,
  name: string,
): { version?: string } | undefined => own && program.workspace.modules.library(own, name);

/**
 * The state of one abstract execution. It is either tracing, and recording steps, or quiet: working out values only,
 * and putting off all that it can.
 */
export class Run {
  readonly heap = new Heap();
  readonly frames: (Frame & { key: string; args: Value[] })[] = [];
  steps: Step[] | undefined;
  /** How many passes of the enclosing loops are being spelled out. */
  unrolled = 1;
  /** How many of the calls that led here could each have gone to one of several implementations. */
  guesses = 0;
  /** The steps of the pass in hand, inside a loop over the records; `all` if it is over all of them. */
  recordPass: { steps: Step[] | undefined; all: boolean } | undefined;
  inTransaction = false;
  /** How many frames there were when it last went quiet. */
  quietSince = 0;
  readonly allowance = new Allowance(this);
  /** How many frames there were at the innermost `catch` that it is in. */
  failedAt = Infinity;
  /** What it finds now is kept, so it must not depend on the allowance. */
  unlimited = false;
  /** How many callers up from the consumer it is looking. */
  climbed = 0;
  /** How many blocks, of all the frames together, it is inside. */
  nesting = 0;
  /** The same for expressions. */
  depth = 0;
  /** The only part of this function that is traced; what comes before it is set-up. */
  focus: { fn: FunctionDecl; site: Site } | undefined;
  /** The call whose result is being dropped. */
  discarded: Expr | undefined;
  waits = 0;
  lookups = 0;
  /** Evaluates one expression in the interpreter's stead. If it is the `last` of interest, what follows it is skipped. */
  watch: { expr: Expr; evaluate: (scope: Scope) => Value; last?: boolean } | undefined;
  /** The type whose callers are being looked at, so that the other implementations of its interfaces are not. */
  wanted: TypeDecl | undefined;
  /** Takes the calls of one function in its stead. */
  intercept:
    { fn: FunctionDecl; take: (outer: Scope | undefined, self: Value | undefined, args: Value[]) => void } | undefined;
  readonly #memos = new Map<unknown, Map<unknown, unknown>>();

  constructor(readonly application: Application) {}

  get program(): Program {
    return this.application.program;
  }

  emit(...steps: Step[]): void {
    this.steps?.push(...steps);
  }

  /** The steps of `action`, which are kept out of the present sequence. A quiet run stays quiet. */
  collect(action: () => void): Step[] {
    const outer = this.steps;
    const steps: Step[] = [];
    this.steps = outer && steps;
    action();
    this.steps = outer;
    return steps;
  }

  trace(action: () => void): Step[] {
    const steps: Step[] = [];
    this.with({ steps }, action);
    return steps;
  }

  /** Works out a value that was really made at start-up, apart from whatever is going on now. */
  quietly<T>(action: () => T, asOf = 0): T {
    const calm = {
      steps: undefined,
      recordPass: undefined,
      quietSince: this.frames.length,
      failedAt: Infinity,
      intercept: undefined,
    };
    return this.with(calm, () => this.heap.beforehand(action, asOf));
  }

  with<T>(state: Partial<Run>, action: () => T): T {
    const before: Record<string, unknown> = {};
    for (const key in state) before[key] = Reflect.get(this, key);
    Object.assign(this, state);
    const result = action();
    Object.assign(this, before);
    return result;
  }

  /** A table that lasts as long as this run. `name` tells one from another. */
  table<K, V>(name: unknown): Map<K, V> {
    let table = this.#memos.get(name);
    if (!table) this.#memos.set(name, (table = new Map()));
    return table as Map<K, V>;
  }
}

/** Memoises a function for the length of a run. While it is being computed, a cycle gets `meanwhile`. */
export function perRun<K, V>(compute: (run: Run, key: K) => V, meanwhile?: () => V): (run: Run, key: K) => V {
  return (run, key) => {
    const table = run.table<K, V>(compute);
    if (!table.has(key)) {
      if (meanwhile) table.set(key, meanwhile());
      table.set(key, compute(run, key));
    }
    return table.get(key) as V;
  };
}
