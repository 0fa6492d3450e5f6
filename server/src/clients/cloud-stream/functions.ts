import { STREAM } from '../../catalog/settings/cloud-stream';
import type { FunctionDecl, TypeDecl, TypeRef, Unit } from '../../program/form';
import type { Run } from '../../program/interpreter/run';
import { sharedInstance } from '../../program/objects/instances';
import { stringOf, unknown, type Value } from '../../program/values';
import { typesOf } from '../../program/walk';
import { simpleName } from '../../text/names';
import { textOf } from '../../text/source';
import { annotated, element } from '../spring/annotations';
import { beanNamed, beansOfType, componentNamed, isActive, namesOfBean, valueOfBean } from '../spring/beans';
import type { Bean } from '../spring/conditions';
import type { Environment } from '../spring/environment';
import { Binding } from './binding';

/** Which beans are functions, and the bindings that feed them. */

const TAKING = ['Consumer', 'BiConsumer', 'Function', 'BiFunction'];
/** Kotlin's `class Bill : (Order) -> Unit`, and its beans whose type is left to inference. */
export const LAMBDA_CLASS = /\bclass \w+(\([^{]{0,400}\))? ?: ?\([^{()]{1,200}\) ->/;
const INFERRED = /^[^{]*\)\s*=\s*(Consumer|Function)\s*[<{]/;
const OF_STREAMS = /^(KStream|KTable|GlobalKTable)$/;

export interface Input {
  bean: Bean;
  binding: Binding;
  /** The functions that its result goes through, by name. */
  rest: string[];
  /** This profile's definition leaves it out. */
  isUnbound?: boolean;
}

const isMethod = (bean: Bean): bean is FunctionDecl => 'params' in bean;

export const isListener = (bean: Bean): bean is FunctionDecl => annotated(bean, 'StreamListener') !== undefined;

const functionTypeOf = (bean: Bean): TypeRef | undefined =>
  (isMethod(bean) ? [bean.returns] : bean.supertypes).find((type) => TAKING.includes(simpleName(type?.name ?? '')));

/** The type of what it is given, where that is written. */
export const inputTypeOf = (bean: Bean): TypeRef | undefined =>
  isListener(bean) ? bean.params[0]?.type : functionTypeOf(bean)?.args[0];

const takesStreams = (bean: Bean): boolean => OF_STREAMS.test(simpleName(inputTypeOf(bean)?.name ?? ''));

/** A class that is no component counts by the `@Bean` methods that make it. */
function functionBeansIn(run: Run, unit: Unit): Bean[] {
  const takesInput = (bean: Bean): boolean =>
    functionTypeOf(bean) !== undefined ||
    (unit.source.path.endsWith('.kt') && (isMethod(bean) ? INFERRED : LAMBDA_CLASS).test(textOf(bean)));
  const isManaged = (type: TypeDecl): boolean => run.application.framework?.manages(run, type) === true;
  return typesOf(unit).flatMap((type): Bean[] => [
    ...(takesInput(type) && !takesStreams(type) ? (isManaged(type) ? [type] : beansOfType(run, type.name)) : []),
    ...type.methods.filter((fn) => annotated(fn, 'Bean') && takesInput(fn)),
  ]);
}

export const functionOf = (run: Run, bean: Bean | undefined): Value =>
  (bean && (isMethod(bean) ? valueOfBean(run, bean) : sharedInstance(run, bean))) ?? unknown();

export const functionNamed = (run: Run, environment: Environment, name: string): Bean | undefined =>
  beanNamed(run, environment, name, ...TAKING) ?? componentNamed(run, name);

function bindingOf(environment: Environment, names: readonly string[]): Binding {
  const usual = `${names.join('')}-in-0`;
  const [alias] = [usual, `${names.join('|')}-in-0`].flatMap(
    (key) => stringOf(environment.get(`${STREAM}.function.bindings.${key}`)) ?? [],
  );
  return new Binding(environment, alias?.trim() ?? usual);
}

function inputsOf(run: Run, environment: Environment, bean: Bean): Input[] {
  const names = namesOfBean(run, bean);
  const definition =
    environment.get(`${STREAM}.function.definition`) ?? environment.get('spring.cloud.function.definition');
  const chains = (stringOf(definition) ?? '').split(';').map((chain) => chain.split(/[|,]/).map((name) => name.trim()));
  const listed = chains.filter(([first = '']) => names.includes(first));
  if (listed.length > 0)
    return listed.map((chain) => ({ bean, binding: bindingOf(environment, chain), rest: chain.slice(1) }));
  const binding = bindingOf(environment, names.slice(0, 1));
  // With no definition, an application's only function is bound.
  const isAlone = (): boolean =>
    stringOf(environment.get(`${STREAM}.function.autodetect`)) !== 'false' &&
    beansOfType(run, ...TAKING, 'Supplier').every((other) => other === bean || !isActive(run, environment, other));
  const mayBeListed = definition ? stringOf(definition) === undefined : environment.remote !== undefined || isAlone();
  return [{ bean, binding, rest: [], isUnbound: !(binding.isConfigured && mayBeListed) }];
}

/** The annotation of versions before 4.0 names its binding, often by a constant of the library's. */
function listenerInput(run: Run, environment: Environment, fn: FunctionDecl): Input[] {
  const annotation = annotated(fn, 'StreamListener');
  const isStock = annotation && /\b(Sink|Processor)\.INPUT\b/.test(textOf(annotation));
  const name = stringOf(element(run, annotation, 'value', 'target')) ?? (isStock ? 'input' : undefined);
  return name ? [{ bean: fn, binding: new Binding(environment, name), rest: [] }] : [];
}

export const inputsIn = (run: Run, environment: Environment, unit: Unit): Input[] =>
  [
    ...functionBeansIn(run, unit).flatMap((bean) => inputsOf(run, environment, bean)),
    ...typesOf(unit).flatMap(({ methods }) => methods.flatMap((fn) => listenerInput(run, environment, fn))),
  ].filter(({ bean }) => !takesStreams(bean));
