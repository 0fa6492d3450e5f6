import type { Exit, Expr, Stmt, TypeRef } from '../../program/form';
import type { Site } from '../../text/source';
import * as build from '../build';

/** Where in a function the lowering is. */
export interface Context {
  /** The function's results, less a last one that is an `error`. */
  results: { name?: string; type?: TypeRef }[];
  /** The name of that last result, which is empty if it has none. */
  failure?: string;
  /** The error that is being handled. */
  caught?: string;
  /** The exit that is the same as coming to the end of the block in hand. */
  tail?: Exit;
  isConditional?: boolean;
  /** The innermost loop has no test. */
  isEndless?: boolean;
  /** The item of the `range` around it. */
  item?: string;
  /** The label of the innermost loop, and that of the statement in hand. */
  loop?: string;
  label?: string;
}

/** The name of what the syntax calls on: channels, goroutines, results. */
export const RUNTIME = '%go';

/** The member of that, to which a new struct and its literal's fields are assigned. */
export const FIELDS = '%fields';

export const runtimeCall = (at: Site, name: string, ...args: Expr[]): Expr =>
  build.methodCall(at, build.name(at, RUNTIME), name, ...args);

export const define = (at: Site, name: string, value: Expr | undefined, type?: TypeRef): Stmt =>
  build.declare(at, build.variable(at, name, type, value));

export const leaves = (body: readonly Stmt[]): boolean => body.at(-1)?.kind === 'exit';
