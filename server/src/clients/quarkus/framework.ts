import type { FunctionDecl, TypeDecl, TypeRef, Variable } from '../../program/form';
import { enter } from '../../program/interpreter/calls';
import { type Framework, perRun, type Run } from '../../program/interpreter/run';
import type { Scope } from '../../program/interpreter/scope';
import { definite } from '../../program/marks';
import { typed } from '../../program/objects/typed';
import { ancestryOf, typeScope } from '../../program/objects/types';
import { assume, constantOf, defer, type Instance, stringOf, unknown, type Value } from '../../program/values';
import { typesOf } from '../../program/walk';
import { simpleName } from '../../text/names';
import type { Mistake } from '../../text/source';
import { JVM_EXTENSIONS } from '../../workspace/stacks';
import { annotated, element } from '../spring/annotations';
import { valueOfBean } from '../spring/beans';
import { convert } from '../spring/binding';
import { type Environment, UNREAD } from '../spring/environment';

const SCOPES = ['ApplicationScoped', 'Singleton', 'Dependent', 'RequestScoped', 'Startup'];
const NAMES = ['Named', 'Identifier'];

/** JAX-RS has an annotation of the same name, which takes a media type. */
const producesBean = (fn: FunctionDecl): boolean => annotated(fn, 'Produces')?.elements.size === 0;

const producers = perRun((run, name: string): FunctionDecl[] => {
  const { program, modules } = run.application;
  return program.workspace
    .mentioning('inject.Produces', { extensions: JVM_EXTENSIONS, modules })
    .filter((path) => program.workspace.source(path)?.text.includes(name))
    .flatMap((path) => program.unit(path) ?? [])
    .flatMap(typesOf)
    .flatMap(({ methods }) => methods.filter((fn) => producesBean(fn) && simpleName(fn.returns?.name ?? '') === name));
});

const nameOn = (run: Run, on: Variable | FunctionDecl | TypeDecl): string | undefined =>
  stringOf(element(run, annotated(on, ...NAMES), 'value'));

function beanFor(scope: Scope, variable: Variable, type: TypeRef): Value {
  const { run } = scope;
  const name = nameOn(run, variable);
  const [producer, another] = producers(run, simpleName(type.name)).filter((fn) => nameOn(run, fn) === name);
  const made = producer && !another ? definite(valueOfBean(run, producer) ?? unknown()) : unknown();
  const qualifiers = name === undefined ? [] : [name];
  return typed(made.kind === 'unknown' ? { ...unknown(), qualifiers } : made, type, scope);
}

/** CDI and MicroProfile Config, as far as they decide which objects and values code gets. */
export class CdiFramework implements Framework {
  constructor(readonly environment: Environment) {}

  get mistakes(): readonly Mistake[] {
    return this.environment.config.mistakes;
  }

  manages(_: Run, type: TypeDecl): boolean {
    return annotated(type, ...SCOPES) !== undefined;
  }

  inject(scope: Scope, variable: Variable): Value | undefined {
    const { run } = scope;
    const { type } = variable;
    const property = annotated(variable, 'ConfigProperty');
    if (property) {
      return defer(() => {
        const key = stringOf(element(run, property, 'name'));
        const fallback = element(run, property, 'defaultValue');
        const unset = fallback && assume(fallback, this.environment.remote ? UNREAD : key);
        const value = key === undefined ? undefined : (this.environment.get(key) ?? unset);
        return typed(value ? converted(value, type) : unknown(), type, scope);
      });
    }
    if (!type || ('static' in variable && !annotated(variable, 'Inject', ...NAMES))) return undefined;
    return defer(() => run.quietly(() => beanFor(scope, variable, type)));
  }

  /** A mock or an alternative stands in only where a build or a priority says so, which is not read. */
  choose(run: Run, types: TypeDecl[], [name]: readonly string[]): TypeDecl[] {
    const beans = types.filter((type) => this.manages(run, type) && !annotated(type, 'Mock'));
    const named = beans.filter((type) => name !== undefined && nameOn(run, type) === name);
    return [named, beans].find((each) => each.length > 0) ?? types;
  }

  prepare(run: Run, instance: Instance): void {
    for (const type of ancestryOf(run, instance.type).types.toReversed()) {
      const setUps = type.methods.filter((fn) => fn.kind === 'function' && annotated(fn, 'PostConstruct', 'Inject'));
      for (const fn of setUps.filter((each) => !run.frames.some((frame) => frame.fn === each)))
        run.with({ watch: undefined }, () => enter({ kind: 'function', fn, self: instance }, typeScope(run, type)));
    }
  }

  interpolate(_: Run, value: Value): Value {
    return value;
  }

  // The rest are Spring's alone: its factories, its executors and its keys for timeouts.
  finish = (): undefined => undefined;
  call = (): undefined => undefined;
  executor = (): undefined => undefined;
  setting = (): undefined => undefined;
  addSetting = (): undefined => undefined;
}

/** A duration that is a bare number is in seconds. An `Optional` is not followed. */
function converted(value: Value, type: TypeRef | undefined): Value {
  const known = constantOf(value);
  const name = simpleName(type?.name ?? '');
  if (/^(Optional|Provider|Supplier|Instance)/.test(name)) return unknown();
  const isSeconds = known && name === 'Duration' && /^\s*\d+\s*$/.test(String(known.value));
  return convert(isSeconds ? { ...known, value: `${String(known.value).trim()}s`, derived: true } : value, type);
}
