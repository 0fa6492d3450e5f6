import type { FunctionDecl, TypeDecl, Unit } from '../../program/form';
import { Variables } from './variables';

/** Where in a file the lowering is. */
export interface Context {
  unit: Unit;
  fn: FunctionDecl;
  variables: Variables;
  /** The class around it, and the names by which the method in hand knows its object and its class. */
  type?: TypeDecl;
  self?: string;
  cls?: string;
  /** It is in the body of the class itself, whose attributes are in scope. */
  inClassBody?: boolean;
  /** The modules that are imported under a dotted name. */
  dotted: Set<string>;
}

export const inFunction = (outer: Context, fn: FunctionDecl): Context => ({
  ...outer,
  fn,
  inClassBody: false,
  variables: new Variables(
    fn.params.map(({ name }) => name),
    outer.variables,
  ),
});
