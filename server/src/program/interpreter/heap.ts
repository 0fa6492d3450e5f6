import type { Site } from '../../text/source';
import type { Expr } from '../form';
import type { Value } from '../values';

/** A place where code or a config file gives a map's key a value. */
export interface Writing {
  keySite: Site;
  value: Value;
  /** The value, as code spells it. */
  expr?: Expr;
}

/** A variable, field or map entry. */
export interface Cell {
  value: Value | undefined;
  /** When its owner was made. A branch undoes writes only to cells older than itself. */
  born: number;
  /** A function's own variable, which nothing sees after it returns. */
  local?: true;
  /** Code that may run at any time assigns it, so a constant found in it proves nothing. */
  volatile?: boolean;
  /** Of a map's entry: the last few, of which the last wins. */
  writings?: readonly Writing[];
}

export type Writes = Map<Cell, Value | undefined>;

/** Lets the arms of a branch each start from the same state. */
export class Heap {
  #clock = 0;
  #asOf: number | undefined;
  #journal: { since: number; before: Writes } | undefined;

  now(): number {
    return this.#journal ? this.#clock : (this.#asOf ?? this.#clock);
  }

  /** Whether a write to something born then happens only on some paths. */
  isConditional(born: number): boolean {
    return this.#journal !== undefined && born < this.#journal.since;
  }

  write(cell: Cell, value: Value | undefined): void {
    if (this.isConditional(cell.born) && !this.#journal?.before.has(cell)) this.#journal?.before.set(cell, cell.value);
    cell.value = value;
  }

  /** Runs `action`, undoes its writes, and returns them. */
  attempt(action: () => void): Writes {
    const before: Writes = new Map();
    this.#under({ since: ++this.#clock, before }, action);
    const after: Writes = new Map();
    for (const [cell, value] of before) {
      after.set(cell, cell.value);
      cell.value = value;
    }
    return after;
  }

  /** Runs set-up that really happened at an earlier time, so that it is not undone with the present branch. */
  beforehand<T>(action: () => T, asOf: number): T {
    const outer = this.#asOf;
    this.#asOf = asOf;
    const result = this.#under(undefined, action);
    this.#asOf = outer;
    return result;
  }

  #under<T>(journal: { since: number; before: Writes } | undefined, action: () => T): T {
    const outer = this.#journal;
    this.#journal = journal;
    const result = action();
    this.#journal = outer;
    return result;
  }
}
