import { isOfType } from '../../catalog';
import { mapOf, mergeInto, open } from '../../program/builtins/maps';
import { callValue } from '../../program/interpreter/calls';
import { scopeAt } from '../../program/interpreter/modules';
import { perRun, type Run } from '../../program/interpreter/run';
import { Construction } from '../../program/libraries/construction';
import { callLibrary } from '../../program/libraries/library';
import { definite } from '../../program/marks';
import {
  type CallSite,
  library,
  type LibraryCall,
  type MapValue,
  stringOf,
  unknown,
  type Value,
} from '../../program/values';
import type { Site } from '../../text/source';
import { sharedInstance } from '../../program/objects/instances';
import { handlerComponents } from './handler-components';
import { beanNamed, beansOfType, customize, isActive, narrow, valueOfBean } from './beans';
import { conditionsOn } from './conditions';
import type { Environment } from './environment';
import { consumerFactoryForBoot, libraryPartOf, originOf, propertiesOfFactory } from './factories';

/** How a listener's container is set up, by Boot or by hand. */
export interface Container {
  properties: MapValue;
  /** Absent where it is not known. */
  batch: boolean | undefined;
  /** In capitals, without underscores. Absent where it is not known. */
  ackMode: string | undefined;
  /** What sets it, if anything does. */
  ackModeFrom?: Value;
  /** Absent where it is not known. */
  asyncAcks?: boolean;
  group?: Value;
  /** `default` is Spring's own, which skips a record after ten attempts. */
  errorHandler: Value | 'default';
  /** Boot made it, so that it takes an error handler bean. */
  byBoot: boolean;
  /** Its `RecordFilterStrategy`. */
  filter?: Value;
  /** The topics or partitions that its code names. */
  sources: Value[];
  /** The calls that set it up, and those that made its consumer factory. */
  setUp: LibraryCall[];
  consumerFactory: LibraryCall[];
}

type Behaviour = Pick<
  Container,
  'batch' | 'ackMode' | 'ackModeFrom' | 'asyncAcks' | 'errorHandler' | 'byBoot' | 'filter'
>;

export const DEFAULT_FACTORY = 'kafkaListenerContainerFactory';
export const FACTORY_TYPES = ['ConcurrentKafkaListenerContainerFactory', 'KafkaListenerContainerFactory'];

const CONTAINER_FACTORY = 'org.springframework.kafka.config.ConcurrentKafkaListenerContainerFactory';
const CONFIGURER = [/\.ConcurrentKafkaListenerContainerFactoryConfigurer$/];
const CONTAINERS = [/^org\.springframework\.kafka\.listener\.(Kafka|Concurrent)MessageListenerContainer$/];

const UNTOUCHED: Behaviour = {
  batch: false,
  ackMode: 'BATCH',
  asyncAcks: false,
  errorHandler: 'default',
  byBoot: false,
};

/** What was done to a factory, a container or its `ContainerProperties` other than by its own setters. */
interface Wiring {
  consumerFactory?: Value;
  byBoot?: true;
  /** What `getKafkaConsumerProperties()` gives. */
  overrides?: MapValue;
}

const wiringOfOrigin = perRun<Value, Wiring>(() => ({}));

const wiringOf = (run: Run, value: Value): Wiring =>
  wiringOfOrigin(run, value.kind === 'library' ? originOf(value) : value);

/** Models the calls by which containers and their factories are put together. */
export function callOnContainer(call: LibraryCall): Value | undefined {
  const { receiver, name, site } = call;
  const { run } = call.scope;
  const [first, second] = call.args.map(definite);
  if (name === 'getKafkaConsumerProperties') return (wiringOf(run, receiver).overrides ??= mapOf(run, site));
  // A factory has `getContainerProperties()` too, so it can stand for the containers that it makes.
  if (first && name === 'setContainerCustomizer') callValue(first, [receiver], call);
  if (first && second && name === 'configure' && isOfType(receiver.routes, CONFIGURER))
    Object.assign(wiringOf(run, first), { consumerFactory: second, byBoot: true });
  if (first && second && name === 'new' && isOfType(receiver.routes, CONTAINERS))
    wiringOf(run, second).consumerFactory = first;
  return undefined;
}

/** The container factory that Boot makes when the application has none. */
export function bootContainerFactory(environment: Environment, at: CallSite): Value {
  const { run } = at.scope;
  const factory = callLibrary(library(CONTAINER_FACTORY), 'new', [], at);
  Object.assign(wiringOf(run, factory), { consumerFactory: consumerFactoryForBoot(environment, at), byBoot: true });
  customize(environment, factory, 'ContainerCustomizer', at);
  return factory;
}

export function ackModeOf(value: Value): string | undefined {
  const known = definite(value);
  const name = known.kind === 'library' && !known.madeBy ? known.routes[0]?.path.at(-1) : stringOf(known);
  return name?.replace(/[\s_-]/g, '').toUpperCase();
}

/** Whether a value reads as this word; nothing where it is not known. */
export function says(value: Value, word: string): boolean | undefined {
  const text = stringOf(value);
  return text === undefined ? undefined : text.trim().toLowerCase() === word;
}

function bootBehaviour(run: Run, environment: Environment): Behaviour {
  const [type, ackMode, asyncAcks] = ['type', 'ack-mode', 'async-acks'].map((name) =>
    environment.get(`spring.kafka.listener.${name}`),
  );
  const handlers = beansOfType(run, 'CommonErrorHandler', 'DefaultErrorHandler');
  const active = handlers.filter((bean) => isActive(run, environment, bean));
  const [handler, another] = narrow(run, environment, active, ['']);
  const errorHandler = handler && !another ? valueOfBean(run, handler) : undefined;
  const component = handler ? undefined : handlerComponents(run).find((type) => isActive(run, environment, type));
  const [filter] = beansOfType(run, 'RecordFilterStrategy').filter((bean) => isActive(run, environment, bean));
  const ifUnset = environment.remote ? undefined : false;
  return {
    batch: type ? says(type, 'batch') : ifUnset,
    ackMode: ackMode ? ackModeOf(ackMode) : UNTOUCHED.ackMode,
    ackModeFrom: ackMode,
    asyncAcks: asyncAcks ? says(asyncAcks, 'true') : ifUnset,
    errorHandler: handler ? (errorHandler ?? unknown()) : component ? sharedInstance(run, component) : 'default',
    filter: filter && valueOfBean(run, filter),
    byBoot: true,
  };
}

/** The calls on an object and on its `ContainerProperties`, wherever code got hold of those. */
function constructionOf(object: Value): { built: Construction; parts: Value | undefined } {
  const built = new Construction(() => false).add(object);
  const made = built.calls.find(({ name, receiver }) => name === 'new' && isOfType(receiver.routes, CONTAINERS));
  for (let link = object.kind === 'library' ? object : undefined; link; link = link.parent)
    for (const use of link.uses) if (use.name === 'getContainerProperties') built.add(use.result);
  return { built: built.add(made?.args[1]), parts: made?.args[1] };
}

/** Reads a container factory, a container or its `ContainerProperties`. */
export function containerOf(run: Run, environment: Environment, value: Value, site: Site): Container {
  const object = libraryPartOf(value);
  const { built, parts } = constructionOf(object);
  const wiring = wiringOf(run, parts ?? object);
  const given = (...names: string[]): Value | undefined => built.find(names)?.[0];

  const factory = given('setConsumerFactory') ?? wiring.consumerFactory;
  const properties = propertiesOfFactory(run, factory, site);
  for (const overrides of [given('setKafkaConsumerProperties'), wiring.overrides, wiringOf(run, object).overrides])
    if (overrides) mergeInto(run, properties, overrides, site);

  const isSeen = object.kind === 'library' && built.roots.length === 0;
  const unseen: Behaviour = { batch: undefined, ackMode: undefined, errorHandler: unknown(), byBoot: false };
  const byHand = isSeen ? UNTOUCHED : unseen;
  const base = wiring.byBoot ? bootBehaviour(run, environment) : byHand;
  const [batch, ackMode, asyncAcks] = ['setBatchListener', 'setAckMode', 'setAsyncAcks'].map((name) => given(name));
  return {
    properties,
    batch: batch ? says(batch, 'true') : base.batch,
    ackMode: ackMode ? ackModeOf(ackMode) : base.ackMode,
    ackModeFrom: ackMode ?? base.ackModeFrom,
    asyncAcks: asyncAcks ? says(asyncAcks, 'true') : base.asyncAcks,
    group: given('setGroupId'),
    errorHandler: given('setCommonErrorHandler', 'setErrorHandler', 'setBatchErrorHandler') ?? base.errorHandler,
    byBoot: base.byBoot,
    filter: given('setRecordFilterStrategy') ?? base.filter,
    sources: built.find(['ContainerProperties', 'createContainer']) ?? [],
    setUp: built.calls,
    consumerFactory: new Construction(() => false).add(factory && libraryPartOf(factory)).calls,
  };
}

/** Whether XML, whose beans are not read, may declare the factory that replaces Boot's. */
function hasUnreadFactory({ program, application: { modules } }: Run): boolean {
  return program.workspace.mentioning(DEFAULT_FACTORY, { extensions: ['.xml'], modules }).length > 0;
}

/** The container that the factory bean of this name makes. */
export function containerNamed(run: Run, environment: Environment, name: string | undefined, site: Site): Container {
  const bean = name === undefined ? undefined : beanNamed(run, environment, name, ...FACTORY_TYPES);
  if (name !== DEFAULT_FACTORY || (bean && isActive(run, environment, bean)))
    return containerOf(run, environment, (bean && valueOfBean(run, bean)) ?? unknown(), site);
  if (hasUnreadFactory(run)) return containerOf(run, environment, unknown(), site);
  const factory = bootContainerFactory(environment, { scope: scopeAt(run, site), site });
  const container = containerOf(run, environment, factory, site);
  // A deployment may set the property that switches the application's own factory on.
  const [condition] = bean ? conditionsOn(bean, 'ConditionalOnProperty') : [];
  if (condition) open(run, container.properties, condition);
  return container;
}
