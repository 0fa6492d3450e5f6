import { RETRY_DECORATORS } from '../../catalog/python/callbacks';
import { allValues } from '../../program/builtins/maps';
import type { Annotation, FunctionDecl } from '../../program/form';
import { callValue } from '../../program/interpreter/calls';
import { evaluate } from '../../program/interpreter/expressions';
import { scopeAt } from '../../program/interpreter/modules';
import { perRun, type Run } from '../../program/interpreter/run';
import { retrying, type RetryPolicy, retryPolicy } from '../../program/libraries/callbacks';
import { Construction } from '../../program/libraries/construction';
import { definite } from '../../program/marks';
import { isOfType } from '../../catalog';
import {
  type CallSite,
  type FunctionValue,
  isCallable,
  type Known,
  type Library,
  native,
  numberOf,
  constant,
  unknown,
  type Value,
} from '../../program/values';
import { functionsOf } from '../../program/walk';
import { SOURCES } from '../../workspace/stacks';
import { simpleName } from '../../text/names';
import { onThread, TO_ASYNC } from './asyncio';

const decoratorOf = perRun((run, annotation: Annotation): Known => {
  const expr = annotation.elements.get('value');
  return definite(expr ? run.quietly(() => evaluate(scopeAt(run, annotation), expr)) : unknown());
});

const MAX_DECORATED = 48;

export function applyAsDecorator(run: Run, { name }: FunctionDecl): void {
  const { program, modules } = run.application;
  const spelling = new RegExp(`@(\\w+\\.)*${name}\\b`);
  const paths = name ? program.workspace.mentioning(name, { extensions: SOURCES.python.extensions, modules }) : [];
  const decorated = paths
    .filter((path) => spelling.test(program.workspace.source(path)?.text ?? ''))
    .flatMap((path) => program.unit(path) ?? [])
    .flatMap((unit) => functionsOf(unit).filter((fn) => !fn.owner && fn.annotations.length > 0));
  for (const fn of decorated.slice(0, MAX_DECORATED)) {
    for (const annotation of fn.annotations.filter((each) => simpleName(each.name) === name)) {
      const scope = scopeAt(run, annotation);
      callValue(decoratorOf(run, annotation), [{ kind: 'function', fn, outer: scope, bare: true }], {
        scope,
        site: annotation,
      });
    }
  }
}

/** Where the count is not stated, or not known, the function is taken to be tried twice. */
function policyOf(decorator: Library, site: Annotation): RetryPolicy | undefined {
  const model = RETRY_DECORATORS.find(({ types }) => isOfType(decorator.routes, types))?.retry;
  if (!model) return undefined;
  const built = new Construction(() => true).add(decorator);
  // tenacity takes each part of a policy as an object of its own.
  for (const arg of decorator.madeBy?.args ?? [])
    if (arg.kind === 'map') for (const part of allValues(arg)) built.add(part);
  const find = (names: readonly string[]): Value[] | undefined => {
    const found = built.find(names);
    const isTime = names === model.delay || names === model.maxDelay;
    return found && isTime ? [constant((numberOf(found[0]) ?? 0) * 1000, site)] : found;
  };
  return retryPolicy(model, find) ?? { attempts: 2, backOffMs: 0 };
}

/** Applies the project's own decorators, and libraries' that retry or move work to a thread. Any other is taken to leave a function as it is. */
export function decorate(target: FunctionValue, { scope: { run } }: CallSite): Value | undefined {
  const bare: Value = { ...target, bare: true };
  const wrapped = target.fn.annotations.reduceRight((inner: Value, annotation): Value => {
    if (TO_ASYNC.test(simpleName(annotation.name))) return onThread(inner);
    const decorator = decoratorOf(run, annotation);
    const policy = decorator.kind === 'library' ? policyOf(decorator, annotation) : undefined;
    if (policy) return native((args, at) => retrying(run, policy, annotation, () => callValue(inner, args, at)));
    if (decorator.kind !== 'function') return inner;
    const at = { scope: scopeAt(run, annotation), site: annotation };
    // A method's wrapper is given the object too.
    const { self } = target;
    const unbound = self ? native((args, later) => callValue(inner, args.slice(1), later)) : inner;
    const made = definite(run.quietly(() => callValue(decorator, [unbound], at)));
    if (!isCallable(made)) return inner;
    return self ? native((args, later) => callValue(made, [self, ...args], later)) : made;
  }, bare);
  return wrapped === bare ? undefined : wrapped;
}
