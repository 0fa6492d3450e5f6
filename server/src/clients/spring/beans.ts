import type { FunctionDecl, TypeDecl } from '../../program/form';
import { callValue, enter } from '../../program/interpreter/calls';
import { perRun, type Run } from '../../program/interpreter/run';
import { sharedInstance } from '../../program/objects/instances';
import { typeScope } from '../../program/objects/types';
import type { CallSite, Value } from '../../program/values';
import { typesOf } from '../../program/walk';
import { capitalised, simpleName } from '../../text/names';
import { stringsOf } from '../settings';
import { annotated, element } from './annotations';
import { type Bean, switchedOffBy } from './conditions';
import type { Environment } from './environment';
import { JVM_EXTENSIONS } from '../../workspace/stacks';

/** Which beans an application declares, and which of them a name, a profile or a property picks. */

const COMPONENTS = [
  'Component',
  'Service',
  'Repository',
  'Configuration',
  'AutoConfiguration',
  'Controller',
  'RestController',
  'SpringBootApplication',
  'Named',
];

export const STEREOTYPES = [...COMPONENTS, 'ConfigurationProperties'];

/** The words of each `@Bean` method's head, where its type and names are. */
function beanWordsIn(text: string): string[] {
  if (!text.includes('@Bean')) return [];
  const heads = [...text.matchAll(/@Bean\b((?:[^{;"]|"[^"\n]*"|\{\s*"){0,1000})/g)];
  // Kotlin's `() -> T` is a `Supplier`.
  return ['@Bean', ...heads.flatMap((head) => head[1]?.replace(/\(\)\s*->/g, ' Supplier ').match(/[\w-]+/g) ?? [])];
}

/** The `@Bean` methods of the files in which one's head has this word. */
const beanMethods = perRun((run, word: string): FunctionDecl[] => {
  const { program, modules } = run.application;
  return program.workspace
    .index(
      { extensions: JVM_EXTENSIONS, modules },
      beanWordsIn,
    )(word)
    .flatMap((path) => program.unit(path) ?? [])
    .flatMap(typesOf)
    .flatMap((type) => type.methods.filter((method) => annotated(method, 'Bean')));
});

export const beansOfType = (run: Run, ...names: string[]): FunctionDecl[] =>
  names.flatMap((name) =>
    beanMethods(run, name).filter(({ returns }) => returns && simpleName(returns.name) === simpleName(name)),
  );

export function namesOfBean(run: Run, bean: Bean): string[] {
  const given = stringsOf(element(run, annotated(bean, 'Bean', ...COMPONENTS), 'value', 'name'));
  const own = given.length > 0 ? given : [bean.name.replace(/^[A-Z](?![A-Z])/, (initial) => initial.toLowerCase())];
  return [...own, ...stringsOf(element(run, annotated(bean, 'Qualifier'), 'value'))];
}

/** The class whose bean has this name: its own, or one that its annotation gives it. */
export function componentNamed(run: Run, name: string): TypeDecl | undefined {
  const { program, modules } = run.application;
  const find = (paths: readonly string[]): TypeDecl | undefined =>
    paths
      .flatMap((path) => program.unit(path)?.types ?? [])
      .find((type) => type.kind !== 'interface' && namesOfBean(run, type).includes(name));
  const namesakes = JVM_EXTENSIONS.flatMap((ending) => program.workspace.named(capitalised(name) + ending));
  return (
    find(namesakes.filter((path) => modules.includes(program.moduleOf(path)))) ??
    find(program.workspace.mentioning(`"${name}")`, { extensions: JVM_EXTENSIONS, modules }))
  );
}

const deployment = (run: Run): Map<'hasUnseenSwitches', true> => run.table(deployment);

/** For a listener that is itself switched off: wherever it runs, other such beans may be on too. */
export function takeAsDeployed(run: Run): void {
  deployment(run).set('hasUnseenSwitches', true);
}

export const isActive = (run: Run, environment: Environment, bean: Bean): boolean =>
  !switchedOffBy(run, environment, bean) || deployment(run).has('hasUnseenSwitches');

/** Narrows candidates as Spring does. `names` are a qualifier, if any, and then the variable's own name. */
export function narrow<B extends Bean>(
  run: Run,
  environment: Environment,
  candidates: B[],
  names: readonly string[],
): B[] {
  const called =
    (name: string | undefined) =>
    (bean: B): boolean =>
      name !== undefined && namesOfBean(run, bean).includes(name);
  const filters = [
    (bean: B): boolean => !switchedOffBy(run, environment, bean),
    called(names.length > 1 ? names[0] : undefined),
    (bean: B): boolean => names.length > 0 && annotated(bean, 'Primary') !== undefined,
    (bean: B): boolean => !annotated(bean, 'ConditionalOnMissingBean'),
    called(names.at(-1)),
  ];
  return filters.reduce((left, keep) => {
    const kept = left.length > 1 ? left.filter(keep) : left;
    return kept.length > 0 ? kept : left;
  }, candidates);
}

export const valueOfBean = perRun(
  (run: Run, fn: FunctionDecl): Value | undefined => {
    const { owner } = fn;
    return (
      owner &&
      run.quietly(() =>
        enter(
          { kind: 'function', fn, self: fn.static ? undefined : sharedInstance(run, owner) },
          typeScope(run, owner),
        ),
      )
    );
  },
  () => undefined,
);

/** Hands something that Boot makes to each customizer bean of a type. */
export function customize(environment: Environment, made: Value, type: string, at: CallSite): void {
  const { run } = at.scope;
  for (const bean of beansOfType(run, type).filter((each) => isActive(run, environment, each))) {
    const customizer = valueOfBean(run, bean);
    if (customizer) run.quietly(() => callValue(customizer, [made], at));
  }
}

/** The `@Bean` method of this name. Its name may be a constant, so all that have a likely type are looked at. */
export function beanNamed(
  run: Run,
  environment: Environment,
  name: string,
  ...likelyTypes: string[]
): FunctionDecl | undefined {
  const candidates = new Set([...beanMethods(run, name), ...beansOfType(run, ...likelyTypes)]);
  const named = [...candidates].filter((fn) => namesOfBean(run, fn).includes(name));
  return narrow(run, environment, named, [])[0];
}
