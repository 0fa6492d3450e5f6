import type { FunctionDecl, TypeDecl, Unit } from '../form';
import type { Language } from '../language';
import type { Value } from '../values';
import type { Cell } from './heap';
import type { Run } from './run';

/** One activation of a function. */
export interface Frame {
  fn: FunctionDecl;
  returns: Value[];
  /** What it returns if an assumption holds, such as that an environment variable is unset. */
  likelyReturn?: Value;
  assumed?: string;
  /** It has compared two known numbers, as a bounded recursion does. */
  counts?: true;
}

export interface Scope {
  run: Run;
  unit: Unit;
  language: Language;
  frame: Frame;
  parent?: Scope;
  cells: Map<string, Cell>;
  /** Set on the scope that stands for the body of a type or an object literal. `self` holds its members. */
  members?: { type?: TypeDecl; self: Value };
}

export const innerScope = (parent: Scope, frame = parent.frame, members?: Scope['members']): Scope => ({
  run: parent.run,
  unit: parent.unit,
  language: parent.language,
  frame,
  parent,
  cells: new Map(),
  members,
});

/** Whether a name is a variable of the function in hand, not a field or one that it captures. */
export const isOwnVariable = ({ cells, parent, frame }: Scope, name: string): boolean =>
  cells.has(name) || (parent?.frame === frame && isOwnVariable(parent, name));

export function membersAround(scope: Scope | undefined): Scope['members'] {
  return scope && (scope.members ?? membersAround(scope.parent));
}
