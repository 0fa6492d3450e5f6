import type { FunctionDecl, TypeDecl } from '../form';
import { enter, invoke } from '../interpreter/calls';
import { selectOverload } from '../interpreter/overloads';
import { perRun, type Run } from '../interpreter/run';
import { innerScope, type Scope } from '../interpreter/scope';
import { callLibrary } from '../libraries/library';
import { type CallSite, defer, type Instance, type Marks, type TypeValue, unknown, type Value } from '../values';
import { typed } from './typed';
import { ancestryOf, typeScope } from './types';

export const instanceScope = (run: Run, instance: Instance, type: TypeDecl): Scope => {
  const { parent, frame } = typeScope(run, type);
  const outer = (type === instance.type ? instance.outer : undefined) ?? parent;
  return innerScope(outer ?? typeScope(run, type), frame, { type, self: instance });
};

const blank = (run: Run, type: TypeDecl, origin: Instance['origin'], marks: Marks = {}): Instance => ({
  kind: 'instance',
  born: run.heap.now(),
  type,
  fields: new Map(),
  origin,
  marks,
});

/** An object from outside, such as a decoded record or a row: nothing is known of its fields. */
export const dataInstance = (run: Run, type: TypeDecl, marks: Marks): Instance => ({
  ...blank(run, type, 'data', marks),
  born: 0,
});

/** Stands for a type's static fields. */
export const staticsOf = perRun((run, type: TypeDecl): Instance => {
  const statics = blank(run, type, 'shared');
  statics.born = 0;
  statics.construct = (): void => {
    for (const fn of type.methods) {
      if (fn.kind === 'initializer' && fn.static) enter({ kind: 'function', fn }, typeScope(run, type));
    }
  };
  return statics;
});

/** The long-lived instance of a type whose construction was not followed: a bean, or whatever `this` is. */
export const sharedInstance = perRun((run, type: TypeDecl): Instance => {
  const instance = blank(run, type, 'shared');
  instance.born = 0;
  instance.construct = (): void => {
    const constructors = type.methods.filter((fn) => fn.kind === 'constructor');
    const fn =
      constructors.find((each) => each.annotations.length > 0 && !each.synthetic) ??
      constructors.toSorted((a, b) => b.params.length - a.params.length)[0];
    const scope = typeScope(run, type);
    construct(instance, type, fn?.params.map((param) => injected(scope, param)) ?? [], { scope, site: type }, fn);
    run.application.framework?.prepare(run, instance);
  };
  return instance;
});

/** What the framework would give a variable, or else an unknown value of its type. */
export const injected = (scope: Scope, variable: FunctionDecl['params'][number]): Value =>
  defer(() =>
    scope.run.quietly(
      () => scope.run.application.framework?.inject(scope, variable) ?? typed(unknown(), variable.type, scope),
    ),
  );

const extendsLibrary = (run: Run, type: TypeDecl): boolean =>
  type.methods.some((fn) => !fn.deferred && chainsOn(fn)) && ancestryOf(run, type).types.length === 1;

const chainsOn = (fn: FunctionDecl | undefined): boolean =>
  (fn?.body ?? []).some(
    (stmt) =>
      stmt.kind === 'evaluate' && stmt.value.kind === 'call' && ['this', 'super'].includes(stmt.value.callee.kind),
  );

export function instantiate({ type, outer }: TypeValue, args: Value[], at: CallSite): Instance {
  const { run } = at.scope;
  const instance: Instance = { ...blank(run, type, 'made'), outer };
  const build = (): void => {
    construct(instance, type, args, at);
  };
  // Most objects made at start-up are never looked into. One that is given a map must see it as it is now.
  if (run.steps || run.intercept || args.some((arg) => arg.kind === 'map') || extendsLibrary(run, type)) build();
  else instance.construct = build;
  return instance;
}

/** Runs the constructor that `type` has for these arguments. */
export function construct(
  instance: Instance,
  type: TypeDecl,
  args: Value[],
  at: CallSite,
  chosen?: FunctionDecl,
): void {
  const { run } = at.scope;
  const fn =
    chosen ??
    selectOverload(
      type.methods.filter((each) => each.kind === 'constructor'),
      args,
      at.scope,
    );
  if (!chainsOn(fn) && type.supertypes.length > 0) {
    const base = ancestryOf(run, type).types[1];
    if (base?.kind === 'class') construct(instance, base, fn ? [] : args, at);
    else if (!fn && args.length > 0 && at.scope.language.eventLoop) {
      // A class without a constructor passes its arguments on to the library's.
      const library = ancestryOf(run, type).libraries[0]?.type;
      const made = library && callLibrary(library, 'new', args, at);
      if (made?.kind === 'library') instance.base = { ...made, owner: type };
    }
  }
  const outer = type === instance.type ? instance.outer : undefined;
  for (const block of type.methods) {
    if (block.kind === 'initializer' && !block.static)
      invoke({ kind: 'function', fn: block, self: instance, outer }, [], at);
  }
  if (fn) invoke({ kind: 'function', fn, self: instance, outer }, args, at);
}
