import type { Annotation, FunctionDecl, TypeDecl, TypeRef, Variable } from '../../program/form';
import { invoke } from '../../program/interpreter/calls';
import type { Application, Framework, Run } from '../../program/interpreter/run';
import type { Scope } from '../../program/interpreter/scope';
import { definite } from '../../program/marks';
import { injected } from '../../program/objects/instances';
import { isContainer, typed } from '../../program/objects/typed';
import { ancestryOf, typeScope } from '../../program/objects/types';
import {
  type CallSite,
  type Constant,
  constantOf,
  defer,
  force,
  type Instance,
  type LibraryCall,
  stringOf,
  unknown,
  type Value,
} from '../../program/values';
import { functionAround } from '../../program/walk';
import type { Edit } from '../../text/edit';
import { simpleName } from '../../text/names';
import { type Mistake, textOf } from '../../text/source';
import { annotated, element } from './annotations';
import { beanNamed, beansOfType, narrow, STEREOTYPES, valueOfBean } from './beans';
import { bind, bindEntries, boundPrefixes, convert, prefixOf } from './binding';
import { bootContainerFactory, callOnContainer, FACTORY_TYPES } from './container';
import type { Environment } from './environment';
import { executorFor } from './executors';
import { evaluateSpel } from './expressions';
import { bootConsumerFactory, callOnFactory } from './factories';
import { callOnService } from './services';

const INJECTS = ['Autowired', 'Inject', 'Resource', 'Qualifier'];
/** Interfaces by which a bean may be asked for, with the class that it is declared as. */
const DECLARED_AS = new Map([
  ['RestOperations', 'RestTemplate'],
  ['Consumer', 'KafkaConsumer'],
  ['ConsumerFactory', 'DefaultKafkaConsumerFactory'],
  ['KafkaListenerContainerFactory', 'ConcurrentKafkaListenerContainerFactory'],
  ['HttpClient', 'CloseableHttpClient'],
  ['JavaMailSender', 'JavaMailSenderImpl'],
]);

const PLAIN_TYPE = /^([a-z]|String$|Integer$|Long$)/;

export type SpringApplication = Application & { framework: SpringFramework };

const spelling = ({ name, args }: TypeRef): string => `${simpleName(name)}<${args.map(spelling).join()}>`;

/** The `@Bean` methods that give a type. Those with the very type arguments asked for hide the rest. */
function providersOf(run: Run, type: TypeRef): FunctionDecl[] {
  const name = simpleName(type.name);
  if (PLAIN_TYPE.test(name)) return [];
  // The number of type arguments tells namesakes apart, such as Kafka's `Consumer` and the JDK's.
  const isAlike = ({ args }: TypeRef): boolean => !args.length || !type.args.length || args.length === type.args.length;
  const all = beansOfType(run, name, ...[DECLARED_AS.get(name) ?? []].flat()).filter(
    ({ returns }) => returns && isAlike(returns) && (name !== 'Builder' || returns.name === type.name),
  );
  const isSpecific = type.args.some((arg) => arg.name !== 'Object');
  const exact = all.filter(({ returns }) => isSpecific && returns && spelling({ ...returns, name }) === spelling(type));
  return exact.length > 0 ? exact : all;
}

/** Spring's container, as far as it decides which objects and values code gets. */
export class SpringFramework implements Framework {
  constructor(readonly environment: Environment) {}

  manages(_: Run, type: TypeDecl): boolean {
    return annotated(type, ...STEREOTYPES) !== undefined;
  }

  inject(scope: Scope, variable: Variable): Value | undefined {
    const { run } = scope;
    const { type } = variable;
    const isField = 'static' in variable;
    // On a setter, it is for the parameter.
    const setter = isField ? undefined : annotated(functionAround(scope.unit, variable), 'Value');
    const text = element(run, annotated(variable, 'Value') ?? setter, 'value');
    if (text) return defer(() => typed(convert(text, type), type, scope));
    if (!type || (isField && !annotated(variable, ...INJECTS))) return undefined;
    return defer(() => run.quietly(() => this.#bean(scope, variable, type)));
  }

  #bean(scope: Scope, variable: Variable, type: TypeRef): Value {
    const { run } = scope;
    const name = simpleName(type.name);
    if (name === 'Environment') return this.environment.asMap(run, variable);
    const qualifier = stringOf(element(run, annotated(variable, 'Qualifier', 'Resource', 'Named'), 'value', 'name'));
    const qualifiers = [...(qualifier === undefined ? [] : [qualifier]), variable.name];
    const made = (bean: FunctionDecl | undefined, fallback: Value): Value => {
      const value = definite((bean && valueOfBean(run, bean)) ?? fallback);
      return typed(value.kind === 'unknown' ? fallback : value, type, scope);
    };
    if (isContainer({ ref: type, scope })) {
      // Otherwise a collection holds all the beans of its element type.
      const isSettings = name === 'Map' && /^(Object|String)$/.test(type.args[1]?.name ?? '');
      return made(
        isSettings ? beanNamed(run, this.environment, qualifier ?? variable.name, name) : undefined,
        unknown(),
      );
    }
    // Beans of a plain type are told apart by name.
    if (/^(String|Int(eger)?|Long|Boolean|int|long|boolean)$/.test(name)) {
      const named = beanNamed(run, this.environment, qualifier ?? variable.name);
      if (named) return made(named, unknown());
    }
    const [bean, another] = narrow(run, this.environment, providersOf(run, type), qualifiers);
    const at = { scope, site: variable };
    if (!bean && /^(DefaultKafka)?ConsumerFactory$/.test(name)) return bootConsumerFactory(this.environment, at);
    if (!bean && FACTORY_TYPES.includes(name)) return bootContainerFactory(this.environment, at);
    return made(another ? undefined : bean, { ...unknown(), qualifiers });
  }

  finish(run: Run, fn: FunctionDecl, result: Value): void {
    const prefix = annotated(fn, 'Bean') && prefixOf(run, fn);
    if (prefix === undefined) return;
    const made = definite(result);
    if (made.kind === 'instance') bind(run, this.environment, made, prefix);
    if (made.kind === 'map') bindEntries(run, this.environment, made, prefix);
    if (made.kind === 'library') boundPrefixes(run).set(made, prefix);
  }

  choose(run: Run, types: TypeDecl[], qualifiers: readonly string[]): TypeDecl[] {
    const beans = types.filter((type) => this.manages(run, type));
    return qualifiers.length > 0 && beans.length > 0 ? narrow(run, this.environment, beans, qualifiers) : types;
  }

  prepare(run: Run, instance: Instance): void {
    const prefix = prefixOf(run, instance.type);
    if (prefix !== undefined) bind(run, this.environment, instance, prefix);
    if (!this.manages(run, instance.type)) return;
    for (const type of ancestryOf(run, instance.type).types.toReversed()) {
      const scope = typeScope(run, type);
      for (const fn of type.methods.filter((each) => each.kind === 'function')) {
        const text = element(run, annotated(fn, 'Value'), 'value');
        if (!text && !annotated(fn, 'PostConstruct', 'Autowired', 'Inject') && fn.name !== 'afterPropertiesSet')
          continue;
        if (run.frames.some((frame) => frame.fn === fn) || !/=|\.(set|put|add|register)/.test(textOf(fn))) continue;
        const args = fn.params.map((param) => (text ? convert(text, param.type) : injected(scope, param)));
        run.with({ watch: undefined }, () =>
          invoke({ kind: 'function', fn, self: instance }, args, { scope, site: fn }),
        );
      }
    }
  }

  call(call: LibraryCall): Value | undefined {
    return callOnFactory(call, this.environment) ?? callOnContainer(call) ?? callOnService(call, this.environment);
  }

  executor(wanted: Variable | Annotation, at: CallSite): Value | undefined {
    return executorFor(wanted, this.environment, at);
  }

  setting(key: string): Constant | undefined {
    return constantOf(this.environment.get(key));
  }

  hasUnreadSettings(): boolean {
    return this.environment.remote !== undefined;
  }

  addSetting(path: readonly string[], value: string): Edit[] | undefined {
    return this.environment.add(path, value);
  }

  get mistakes(): readonly Mistake[] {
    return this.environment.config.mistakes;
  }

  interpolate(run: Run, value: Value): Value {
    const text = force(value);
    if (text.kind !== 'constant' || typeof text.value !== 'string' || !/[$#]\{/.test(text.value)) return value;
    const { site } = text;
    const quoted = !text.bare && textOf(site).startsWith('"');
    const filled = text.value.includes('${')
      ? force(
          this.environment.interpolate(
            text.value,
            quoted
              ? { ...site, start: site.start + (textOf(site).startsWith('"\\$') ? 2 : 1), end: site.end - 1 }
              : site,
          ),
        )
      : text;
    if (filled.kind !== 'constant' || !String(filled.value).includes('#{')) return filled;
    return evaluateSpel(run, this.environment, filled, site);
  }
}
