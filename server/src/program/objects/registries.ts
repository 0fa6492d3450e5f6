import { perKey, perNode } from '../../text/once';
import { allValues } from '../builtins/maps';
import type { Expr, FunctionDecl, TypeDecl } from '../form';
import { scopeAt } from '../interpreter/modules';
import { activationsOf, start } from '../interpreter/reach';
import type { Run } from '../interpreter/run';
import type { Scope } from '../interpreter/scope';
import { force, type Instance, isCallable, isNull, type Known, list, type MapValue, type Value } from '../values';
import { assignmentsIn, nameOf, type Node, someIn } from '../walk';
import { finishConstruction, hasField, readField } from './fields';
import { ancestryOf } from './types';

/** Handlers that other files hand over at start-up, through a function such as `register(topic, handler)`. */

export const namesRegistry = (name: string): boolean =>
  /(handler|listener|callback|subscriber|subscription|route|processor|consumer)(s|_?map)$|(registry|factories)$/i.test(
    name,
  );

export const mayBeRegistry = ({ steps }: Run, name: string): boolean =>
  steps !== undefined && namesRegistry(name) && !/(consumers|factories)$/i.test(name);

const REGISTERS = /^(on|register|subscribe|route|(add|set)_?\w*(handler|listener|callback|processor))/i;

const isEmpty = (value: Known): boolean =>
  value.kind === 'map' ? value.entries.size + value.others.length === 0 : value.kind === 'list' && !value.items[0];

function fills(node: Node, name: string): boolean {
  const isIt = (expr: Expr): boolean => nameOf(expr) === name;
  if (node.kind === 'assign') return node.target.kind === 'index' && isIt(node.target.object);
  return (
    node.kind === 'call' &&
    node.callee.kind === 'member' &&
    /^(set|push|add|append|setdefault)$/.test(node.callee.name) &&
    isIt(node.callee.object)
  );
}

const fillersAmong = (functions: readonly FunctionDecl[], name: string): FunctionDecl[] =>
  functions.filter((fn) => fn.params.length > 0 && someIn(fn.body ?? [], (node) => fills(node, name)));

/** Runs these functions as their callers do. `self` is the object that they must be called on. */
function replay(run: Run, functions: readonly FunctionDecl[], self?: Value): void {
  run.quietly(() =>
    run.with({ watch: undefined }, () => {
      // These come first, since the search for callers may make a module's objects anew.
      for (const fn of functions) scopeAt(run, fn).language.applyAsDecorator?.(run, fn);
      for (const way of functions.flatMap((fn) => activationsOf(run, fn, 1)))
        if (way.args && (!self || way.target.self === self)) start(run, way);
    }),
  );
}

/** Makes the calls that fill a map or list, the first time that a handler finds it empty. */
export function fillRegistry(run: Run, name: string, value: Value, candidates: FunctionDecl[], self?: Value): void {
  const registry = force(value);
  const tried = run.table<Known, true>(fillRegistry);
  if (!isEmpty(registry) || tried.has(registry)) return;
  tried.set(registry, true);
  replay(run, fillersAmong(candidates, name), self);
}

/** Runs what adds to a package's list or map as it is loaded: its `init` functions, and the callers of a registrar. */
export function fillPackageRegistry(file: Scope, name: string, value: Value): void {
  const { run, language } = file;
  const registry = force(value);
  const tried = run.table<Known, true>(fillRegistry);
  if (!isEmpty(registry) || tried.has(registry)) return;
  tried.set(registry, true);
  const fillers = (language.functionsFilling?.(file, name) ?? []).filter((fn) =>
    someIn(fn.body ?? [], (node) => fills(node, name), false),
  );
  run.with({ intercept: undefined, watch: undefined, unrolled: 1 }, () => {
    for (const fn of fillers.filter((each) => each.name === 'init'))
      run.quietly(() => start(run, { target: { kind: 'function', fn } }));
    replay(run, fillersAmong(fillers, name));
  });
}

/** Under a key that is not known, a map of lists of handlers may give any of them. */
export function handlersIn(map: MapValue): Value | undefined {
  const items = allValues(map)
    .map(force)
    .flatMap((value) => (value.kind === 'list' ? value.items : []));
  return items.some((item) => isCallable(force(item))) ? list(items, 'unknown') : undefined;
}

const keepsParameter = ({ body, params }: FunctionDecl, field: string): boolean =>
  assignmentsIn(body ?? [], false).some(
    ({ target, value }) =>
      target.kind === 'member' && target.name === field && params.some(({ name }) => name === nameOf(value)),
  );

const registrarsOf = perNode((type: TypeDecl) => {
  const methods = type.methods.filter((fn) => fn.kind === 'function' && REGISTERS.test(fn.name));
  return perKey((field) => ({
    fills: fillersAmong(methods, field).length > 0,
    setters: methods.filter((fn) => keepsParameter(fn, field)),
  }));
});

/** Gives an object's field the handlers that its users register, if nothing on the way here has. */
export function fillField(run: Run, self: Instance, name: string): void {
  if (!run.steps || self.origin === 'data') return;
  const { types } = ancestryOf(run, self.type);
  const registrars = types.map((type) => registrarsOf(type)(name));
  const setters = registrars.flatMap((each) => each.setters);
  if (setters.length > 0) {
    finishConstruction(run, self);
    const held = self.fields.get(name)?.value;
    if (!held || isNull(force(held))) replay(run, setters, self);
  }
  if ((mayBeRegistry(run, name) || registrars.some((each) => each.fills)) && hasField(run, self, name)) {
    const methods = types.flatMap((type) => type.methods);
    fillRegistry(run, name, readField(run, self, name), methods, self);
  }
}
