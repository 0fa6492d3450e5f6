import type { Expr, Unit, Variable } from '../../program/form';
import { assignmentsIn } from '../../program/walk';
import { textOf } from '../../text/source';
import * as build from '../build';
import { inner, type SyntaxNode } from '../node';
import { runtimeCall } from './context';
import { argumentsOf, calleeOf } from './lower-calls';
import { lowerExpression } from './lower-expressions';

/** Of `flag`, `pflag`, a flag set or a Cobra command. With `P`, a short name follows the name. */
const BINDS = /\b(?:p?flag|fs|\w*[fF]lag(?:s|Set))(?:\(\))?\.(?:String|Int|Bool|Duration)Var(P?)\b/;

/** `flag.StringVar(&group, …)` is `group = flag.String(…)`. */
export function lowerFlag(call: SyntaxNode): Expr | undefined {
  const hasShort = BINDS.exec(calleeOf(call))?.[1];
  const [target, name, ...rest] = hasShort === undefined ? [] : argumentsOf(call);
  const fallback = rest[hasShort ? 1 : 0];
  if (!name || !fallback || target?.tokens[0] !== '&') return undefined;
  const value = runtimeCall(call, 'getFlag', lowerExpression(name), lowerExpression(fallback));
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
