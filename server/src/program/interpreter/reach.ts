import { contains, textOf } from '../../text/source';
import type { CallExpr, Expr, FunctionDecl, TypeDecl, Unit } from '../form';
import { definite } from '../marks';
import { instanceScope, sharedInstance } from '../objects/instances';
import { findMethod } from '../objects/members';
import { implementationsOf, typeScope } from '../objects/types';
import { force, type FunctionValue, type Instance, native, unknown, type Value } from '../values';
import { functionAround, nameOf, nodesAround, typeAround } from '../walk';
import { callSitesOf, creationsOf, NEAR_LEVELS, unitsMentioning } from './call-sites';
import { enter, invoke } from './calls';
import { evaluateAsWritten } from './expressions';
import { scopeAt } from './modules';
import type { Run } from './run';
import type { Scope } from './scope';
import { execute } from './statements';
import { renewAllowance } from './summaries';

/**
 * Works backwards from a piece of code to the ways in which it is reached: who calls its function, with what, and
 * who made its object. A wrapper that three services call with their own group and handler is three consumers.
 */

const MAX_LEVELS = 4;
const MAX_WAYS = 128;

/** A way to run a function. Without `args`, nothing in sight calls it. */
export interface Activation {
  target: FunctionValue;
  args?: Value[];
}

export function start(run: Run, { target: given, args }: Activation): Value {
  const target = given.fn.generator ? { ...given, yields: native(() => unknown()) } : given;
  const scope = scopeAt(run, target.fn);
  if (target.fn !== scope.unit.main)
    return args ? invoke(target, args, { scope, site: target.fn.nameSite }) : enter(target, scope);
  execute(scope, target.fn.body ?? [], true);
  return unknown();
}

/** Runs the code around an expression, in each way that it is reached, and gives what `look` makes of it there. */
export function observe<T>(run: Run, expr: Expr, look: (scope: Scope) => { seen: T[]; value: Value }, level = 0): T[] {
  const { unit } = scopeAt(run, expr);
  const fn = functionAround(unit, expr.kind === 'closure' ? expr.fn : expr);
  const type = typeAround(unit, expr);
  const seen: T[] = [];
  const watch = {
    expr,
    // What is done to a new object afterwards is part of its set-up; what follows a call is not.
    last: level > 0 && expr.kind === 'call' && nameOf(expr.callee) !== 'build',
    evaluate: (scope: Scope): Value => {
      const result = run.with({ watch: undefined }, () => look(scope));
      seen.push(...result.seen);
      return result.value;
    },
  };
  if (type && contains(fn, type)) {
    // It is in a field's initialiser.
    for (const self of instancesOf(run, type, level)) watch.evaluate(instanceScope(run, self, type));
  } else {
    for (const activation of activationsOf(run, fn, level)) {
      // Each of a wrapper's users runs its constructor with arguments of its own.
      if (level === 0 || (level === 1 && expr.kind === 'new' && scopeAt(run, expr).language.eventLoop))
        renewAllowance(run);
      run.quietly(() => run.with({ watch }, () => start(run, activation)));
    }
  }
  return seen.slice(0, MAX_WAYS);
}

function valuesOf(run: Run, expr: Expr, level: number): Value[] {
  return observe(
    run,
    expr,
    (scope) => {
      const value = evaluateAsWritten(scope, expr);
      return { seen: [value], value };
    },
    level,
  ).map(definite);
}

/** The objects of a type, or of its subtypes, that the application makes. */
function instancesOf(run: Run, type: TypeDecl, level: number): Instance[] {
  // Each of an object's methods must see the same object.
  const known = run.table<TypeDecl, Instance[]>(instancesOf);
  const instances = known.get(type) ?? findInstances(run, type, level);
  known.set(type, instances);
  return instances;
}

function findInstances(run: Run, type: TypeDecl, level: number): Instance[] {
  // Where nothing need mark a base class as abstract, one that is never made is.
  const { constructsByCall, classScoped, eventLoop } = scopeAt(run, type).language;
  const isBase =
    type.abstract || ((constructsByCall ?? eventLoop) && !classScoped && creationsOf(run, type).length === 0);
  const concrete = isBase ? implementationsOf(run, type).filter((each) => each !== type) : [type];
  return (concrete.length > 0 ? concrete : [type]).flatMap((each) => {
    if (level >= MAX_LEVELS || run.application.framework?.manages(run, each)) return [sharedInstance(run, each)];
    const made = creationsOf(run, each)
      .flatMap((creation) => valuesOf(run, creation, level + 1))
      .filter((value): value is Instance => value.kind === 'instance' && value.type === each);
    return made.length > 0 ? made : [sharedInstance(run, each)];
  });
}

/** The ways in which a call runs a function: none, if it is of a namesake. */
export const activationsAt = (run: Run, fn: FunctionDecl, site: Expr, level: number): Activation[] =>
  observe(
    run,
    site,
    (scope) => {
      const seen: Activation[] = [];
      const take = (outer: Scope | undefined, self: Value | undefined, args: Value[]): void =>
        void seen.push({ target: { kind: 'function', fn, outer, self }, args });
      return {
        seen,
        value: run.with({ intercept: { fn, take }, discarded: undefined, wanted: fn.owner }, () =>
          evaluateAsWritten(scope, site),
        ),
      };
    },
    level,
  );

/** The call that gives a closure each item of a list, or the result of a promise. */
const callsFeeding = (unit: Unit, fn: FunctionDecl): Expr[] =>
  nodesAround(unit, fn).filter(
    (node): node is CallExpr =>
      node.kind === 'call' &&
      /^(map|forEach|then)$/.test(nameOf(node.callee) ?? '') &&
      node.args.some((arg) => arg.kind === 'closure' && arg.fn === fn),
  );

function calledWith(run: Run, fn: FunctionDecl, level: number): Activation[] {
  const { unit, language } = scopeAt(run, fn);
  const through = (sites: Expr[]): Activation[] =>
    sites.flatMap((site) => {
      // Where any type may satisfy an interface, the calls of namesakes are tried too, and must not use it all up.
      if (level < NEAR_LEVELS && language.structural) renewAllowance(run);
      return site.kind === 'reference' ? [] : activationsAt(run, fn, site, level + 1);
    });
  const named = through(fn.kind === 'constructor' && fn.owner ? creationsOf(run, fn.owner) : callSitesOf(run, fn));
  if (named.length > 0 || language.classScoped) return named;
  const aliased = language.aliasedCalls?.(unit, fn, (word) => unitsMentioning(run, unit, word)) ?? [];
  return through([...aliased, ...callsFeeding(unit, fn)]);
}

const hasMadeReceiver = ({ args: [self = unknown()] = [] }: Activation): boolean => {
  const known = definite(self);
  return known.kind === 'instance' && known.origin === 'made';
};

/** A method that is started out of sight, as by a container or from a map, runs on each of the several objects made. */
function onEachReceiver(run: Run, fn: FunctionDecl, called: Activation[], level: number): Activation[] {
  const file = scopeAt(run, fn);
  if (!file.language.receiversMade || !fn.receiver || level >= NEAR_LEVELS) return called;
  const made = called.length > 1 || called.some(hasMadeReceiver) ? [] : file.language.receiversMade(run, fn);
  if (made.length < 2) return called;
  const { target, args = fn.params.map(() => unknown()) }: Activation = called[0] ?? {
    target: { kind: 'function', fn, outer: file },
  };
  return made.map((self) => ({ target, args: [self, ...args.slice(1)] }));
}

export function activationsOf(run: Run, fn: FunctionDecl, level = 0): Activation[] {
  const table = run.table<FunctionDecl, Activation[]>(activationsOf);
  const known = table.get(fn);
  if (known) return known;
  table.set(fn, [{ target: { kind: 'function', fn } }]);
  const found = run.with({ climbed: level }, () => findActivations(run, fn, level)).slice(0, MAX_WAYS);
  table.set(fn, found);
  return found;
}

/** Whether calling a method runs `fn`: it is that one, or overrides it and calls it. */
const leadsTo = (method: FunctionDecl | undefined, fn: FunctionDecl): boolean =>
  method !== undefined && (method.owner === fn.owner || textOf(method).includes(`super.${fn.name}(`));

function findActivations(run: Run, fn: FunctionDecl, level: number): Activation[] {
  const file = scopeAt(run, fn);
  const alone: Activation[] = [{ target: { kind: 'function', fn, outer: fn.owner ? undefined : file } }];
  if (fn === file.unit.main) return alone;
  const isCalled =
    fn.kind === 'constructor' || (fn.kind === 'function' && (fn.name !== 'main' || !file.language.classScoped));
  const climbs = level < MAX_LEVELS && isCalled && fn.params.length > 0;
  const called = climbs ? onEachReceiver(run, fn, calledWith(run, fn, level), level) : [];
  if (called.length > 0) return called;
  const { owner } = fn;
  if (owner) {
    if (fn.static) return alone;
    const selves = instancesOf(run, owner, level).filter(
      (self) =>
        fn.private ||
        fn.kind !== 'function' ||
        leadsTo(findMethod(self, fn.name, undefined, { scope: typeScope(run, owner), site: fn }), fn),
    );
    return selves.length > 0
      ? selves.map((self) => ({
          target: { kind: 'function', fn, self, outer: self.type === owner ? self.outer : undefined },
        }))
      : alone;
  }
  const closure = nodesAround(file.unit, fn).findLast(
    (node): node is Expr => node.kind === 'closure' && node.fn === fn,
  );
  const made =
    closure && level <= MAX_LEVELS
      ? valuesOf(run, closure, level)
          .map(force)
          .filter((value) => value.kind === 'function')
      : [];
  return made.length > 0 ? made.map((target) => ({ target })) : alone;
}
