import type { Expr, Unit, Variable } from '../../program/form';
import { assignmentsIn } from '../../program/walk';
import { textOf } from '../../text/source';
import * as build from '../build';
import { inner, type SyntaxNode } from '../node';
import { methodCall } from './context';
import { argumentsOf, calleeOf } from './lower-calls';
import { lowerExpression } from './lower-expressions';

const BINDS = /^(p?flag)\.(String|Int|Bool|Duration)Var\b/;

/** `flag.StringVar(&group, …)` is `group = flag.String(…)`. */
export function lowerFlag(call: SyntaxNode): Expr | undefined {
  const [, library, type] = BINDS.exec(calleeOf(call)) ?? [];
  const [target, ...args] = library ? argumentsOf(call) : [];
  if (!library || !type || target?.tokens[0] !== '&') return undefined;
  const value = methodCall(call, build.name(call, library), type, ...args.map(lowerExpression));
  return build.assign(call, lowerExpression(inner(target)), value);
}

/** A package's variable that only a flag sets has that value from the start, since `init` is on no call's way. */
export function startAsFlags({ main }: Unit, variables: Variable[]): void {
  const assignments = assignmentsIn(main.body ?? []);
  for (const variable of variables) {
    const [only, ...others] = assignments.filter(
      ({ target }) => target.kind === 'name' && target.name === variable.name,
    );
    if (only && others.length === 0 && BINDS.test(textOf(only))) variable.init = only.value;
  }
}
