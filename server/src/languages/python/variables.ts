import type { Expr, Stmt, TypeRef } from '../../program/form';
import type { Site } from '../../text/source';
import * as build from '../build';

interface Binding {
  /** Where the block that declares it ends. */
  end: number;
  /** Turns the declaration into an assignment. */
  undo: () => void;
}

/**
 * A Python variable lasts as long as its function, and one of the common form as long as its block. So each is declared
 * where it is first assigned, and moved to the function's start if it turns out to be read outside that block.
 */
export class Variables {
  /** Where the block in hand ends. */
  blockEnd = Infinity;
  readonly #bindings = new Map<string, Binding[]>();
  /** Parameters, imports, globals and those that have been moved. */
  readonly #settled: Set<string>;
  readonly #moved: string[] = [];
  readonly #readEarly = new Set<string>();

  constructor(
    names: readonly string[],
    private readonly outer?: Variables,
  ) {
    this.#settled = new Set(names);
  }

  settle(name: string): void {
    this.#settled.add(name);
  }

  read(name: string, offset: number): void {
    if (this.#settled.has(name)) return;
    const last = this.#bindings.get(name)?.at(-1);
    if (last && offset >= last.end) this.move(name);
    if (last) return;
    this.#readEarly.add(name);
    this.outer?.read(name, offset);
  }

  /** Declares it at the function's start. */
  move(name: string): void {
    if (this.#settled.has(name) || this.#bindings.get(name)?.at(-1)?.end === Infinity) return;
    for (const { undo } of this.#bindings.get(name) ?? []) undo();
    this.#settled.add(name);
    this.#moved.push(name);
  }

  /** Whether a name is new to the block that ends at `end`, and so may be declared there. */
  declares(name: string, offset: number, end: number, undo: () => void): boolean {
    if (end < Infinity && this.#readEarly.has(name)) this.move(name);
    const earlier = this.#bindings.get(name) ?? [];
    if (this.#settled.has(name) || offset < (earlier.at(-1)?.end ?? 0)) return false;
    this.#bindings.set(name, [...earlier, { end, undo }]);
    return true;
  }

  store(at: Site, target: Site, name: string, value: Expr, type?: TypeRef): Stmt {
    const assignment = (): Stmt =>
      build.evaluate(at, build.assign(at, build.name(target, name), build.cast(value, type, value)));
    const stmt = build.declare(at, build.variable(at, name, type, value));
    const undo = (): void => {
      Reflect.deleteProperty(stmt, 'variable');
      Object.assign(stmt, assignment());
    };
    return this.declares(name, at.start, this.blockEnd, undo) ? stmt : assignment();
  }

  /** A function's body, after the declarations that were moved to its start. */
  before(body: Stmt[]): Stmt[] {
    const [first] = body;
    if (!first || this.#moved.length === 0) return body;
    const start = { source: first.source, start: first.start, end: first.start };
    return [...this.#moved.map((name) => build.declare(start, build.variable(start, name))), ...body];
  }
}
