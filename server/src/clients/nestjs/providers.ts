import { NEST_COMMON } from '../../catalog/nest';
import type { Expr, ExprOf, Variable } from '../../program/form';
import { callValue } from '../../program/interpreter/calls';
import { evaluate, evaluateAsWritten } from '../../program/interpreter/expressions';
import { scopeAt } from '../../program/interpreter/modules';
import { observe } from '../../program/interpreter/reach';
import { perRun, type Run } from '../../program/interpreter/run';
import type { Scope } from '../../program/interpreter/scope';
import { definite } from '../../program/marks';
import { sharedInstance } from '../../program/objects/instances';
import { typed } from '../../program/objects/typed';
import { findAnnotation } from '../../program/objects/types';
import { defer, force, type Known, type MapValue, unknown, type Value } from '../../program/values';
import { functionAround, nameOf } from '../../program/walk';
import { unitOf, unitsWith } from '../../program/written';
import { textOf } from '../../text/source';
import { entryOf } from '../settings';
import { registeredUnder } from './config';
import { nodesWithDecorators } from './decorators';
import { isOfAnotherApp } from './modules';

/** What Nest gives for a token: a class's one instance, or what a module provides under it. */

const valueOf = (run: Run, expr: Expr): Known => definite(evaluate(scopeAt(run, expr), expr));

/** In a dynamic module's method, a provider is made once for each call, from what that is given. */
function madeAt(run: Run, provider: Expr): Known[] {
  if (functionAround(unitOf(run, provider), provider).params.length === 0) return [valueOf(run, provider)];
  return observe(
    run,
    provider,
    (scope) => {
      const value = definite(evaluateAsWritten(scope, provider));
      return { seen: [value], value };
    },
    1,
  );
}

const tokenOf = (provider: ExprOf<'object'>): Expr | undefined =>
  provider.entries.find(({ key }) => key?.kind === 'literal' && key.value === 'provide')?.value;

/** The providers that spell a token as it is spelled here. */
function providersOf(run: Run, token: Expr): MapValue[] {
  const spelled = (expr: Expr): string => (expr.kind === 'literal' ? String(expr.value) : textOf(expr));
  const word = token.kind === 'literal' ? spelled(token) : nameOf(token);
  return [...(word ? unitsWith(run, token, word, (text) => /\bprovide\s*:/.test(text)) : [])]
    .filter((unit) => !isOfAnotherApp(run, unit))
    .flatMap(nodesWithDecorators)
    .flatMap((node) => {
      const own = node.kind === 'object' ? tokenOf(node) : undefined;
      return own && node.kind === 'object' && spelled(own) === spelled(token) ? madeAt(run, node) : [];
    })
    .filter((provider) => provider.kind === 'map');
}

export function instanceFor(run: Run, token: Value): Value {
  const known = definite(token);
  if (known.kind === 'library')
    return registeredUnder(known) ?? { ...known, parent: undefined, uses: [], opaque: true };
  return known.kind === 'type' && !known.type.abstract ? sharedInstance(run, known.type) : unknown();
}

/** What `{ useFactory, inject }` makes. */
export function fromFactory(run: Run, provider: MapValue): Value | undefined {
  const factory = entryOf(provider, 'useFactory');
  const tokens = force(entryOf(provider, 'inject') ?? unknown());
  const args = tokens.kind === 'list' ? tokens.items.map((token) => defer(() => instanceFor(run, token))) : [];
  const made = factory && force(callValue(factory, args, { scope: scopeAt(run, provider.site), site: provider.site }));
  return made?.kind === 'pending' ? made.result : made;
}

/** Where several modules provide a token, which of them an importer sees is not worked out. */
const provided = perRun(
  (run: Run, token: Expr): Value => {
    const [provider, another] = providersOf(run, token);
    if (!provider) return instanceFor(run, valueOf(run, token));
    if (another) return unknown();
    const type = entryOf(provider, 'useClass') ?? entryOf(provider, 'useExisting');
    return type ? instanceFor(run, type) : (entryOf(provider, 'useValue') ?? fromFactory(run, provider) ?? unknown());
  },
  () => unknown(),
);

/** The value of `@Inject(TOKEN)`. The declared type stands for what cannot be resolved. */
export function injectInto(scope: Scope, variable: Variable): Value | undefined {
  const { run } = scope;
  const token = findAnnotation(run, variable, `${NEST_COMMON}.Inject`)?.elements.get('value');
  const value = token && definite(provided(run, token));
  const isSeen = value && value.kind !== 'unknown' && (value.kind !== 'library' || value.madeBy);
  return isSeen ? typed(value, variable.type, scope) : undefined;
}
