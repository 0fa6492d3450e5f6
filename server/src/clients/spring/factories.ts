import { isOfType } from '../../catalog';
import { JAVA_CONSUMER_TYPES, SPRING_KAFKA, type SpringRelease } from '../../catalog/kafka';
import { BOOT_PREFIX } from '../../catalog/settings/boot';
import { copyOf, mapOf, mergeInto, setEntry } from '../../program/builtins/maps';
import { declaredLibrary, perRun, type Run } from '../../program/interpreter/run';
import { Construction } from '../../program/libraries/construction';
import { callLibrary } from '../../program/libraries/library';
import { definite } from '../../program/marks';
import {
  type CallSite,
  constant,
  defer,
  isNull,
  library,
  type Library,
  type LibraryCall,
  type MapValue,
  unknown,
  type Value,
} from '../../program/values';
import type { Site } from '../../text/source';
import { atLeast } from '../../workspace/versions';
import { beansOfType, customize, isActive, narrow, valueOfBean } from './beans';
import { boundPrefixes } from './binding';
import { BOUND_KEYS, boundValue, commonServers, consumerProperties } from './boot-properties';
import type { Environment } from './environment';

/** Spring Kafka's consumer factories, and the properties that Boot gives them. */

const CONSUMER_FACTORY = 'org.springframework.kafka.core.DefaultKafkaConsumerFactory';
const KAFKA_PROPERTIES = [/^org\.springframework\.boot\..*\.KafkaProperties$/];

export const libraryVersion = (run: Run, name: string): string | undefined =>
  declaredLibrary(run.application, name)?.version;

/** Whether Spring Kafka is of a release or later, by its own version if the build states one, or else by Boot's. */
export function springSince(run: Run, release: SpringRelease): boolean {
  const own = libraryVersion(run, 'spring-kafka');
  return own ? atLeast(own, release.kafka) : atLeast(libraryVersion(run, 'spring-boot'), release.boot);
}

/** The object from which a chain of calls began: the one that was constructed, or that was given. */
export const originOf = (value: Library): Library =>
  value.parent && value.madeBy?.name !== 'new' ? originOf(value.parent) : value;

/** A library's object, or what an object of the project's inherits from one. */
export function libraryPartOf(value: Value): Value {
  const known = definite(value);
  return known.kind === 'instance' ? (known.base ?? unknown()) : known;
}

/** The consumer factory that Boot makes when the application has none. */
export function bootConsumerFactory(environment: Environment, at: CallSite): Value {
  const properties = consumerProperties(at.scope.run, environment, at.site, BOOT_PREFIX, true);
  const factory = callLibrary(library(CONSUMER_FACTORY), 'new', [properties], at);
  customize(environment, factory, 'DefaultKafkaConsumerFactoryCustomizer', at);
  return factory;
}

/** Boot's container factory asks for a `ConsumerFactory<Object, Object>`, and passes over one of other types. */
export function consumerFactoryForBoot(environment: Environment, at: CallSite): Value {
  const { run } = at.scope;
  const fitting = beansOfType(run, 'ConsumerFactory', 'DefaultKafkaConsumerFactory').filter(
    (bean) => bean.returns?.args.every(({ name }) => /^(Object|[A-Z])$/.test(name)) && isActive(run, environment, bean),
  );
  const [own, another] = narrow(run, environment, fitting, ['kafkaConsumerFactory']);
  if (!own) return bootConsumerFactory(environment, at);
  return (another ? undefined : valueOfBean(run, own)) ?? unknown();
}

export function propertiesOfFactory(run: Run, factory: Value | undefined, site: Site): MapValue {
  const { calls } = new Construction(() => false).add(factory && libraryPartOf(factory));
  const made = calls.find(({ name, receiver }) => name === 'new' && isOfType(receiver.routes, [CONSUMER_FACTORY]));
  const given = made?.args[0] ?? unknown();
  const properties = copyOf(run, given, given.kind === 'map' ? given.site : site);
  for (const update of made?.result?.uses ?? [])
    if (update.name === 'updateConfigs') mergeInto(run, properties, update.args[0] ?? unknown(), update.site);
  return properties;
}

/** What code has put in a `KafkaProperties` by its consumer's setters, under the client's keys. */
const setInCode = perRun<Library, Map<string, Value>>(() => new Map());

/** A getter or setter of `KafkaProperties.Consumer`. */
function callAccessor(call: LibraryCall, environment: Environment, prefix: string): Value | undefined {
  const { scope, receiver, name, args, site } = call;
  const bound = BOUND_KEYS.find((each) => each.name.replaceAll('-', '') === `consumer.${name.slice(3).toLowerCase()}`);
  if (!bound) return undefined;
  const set = setInCode(scope.run, originOf(receiver));
  if (args[0]) set.set(bound.clientKey, args[0]);
  const configured = environment.get(`${prefix}.${bound.name}`);
  const unset = environment.remote ? unknown() : constant(null, site);
  return set.get(bound.clientKey) ?? (configured && boundValue(bound, configured)) ?? unset;
}

function callOnKafkaProperties(call: LibraryCall, environment: Environment): Value | undefined {
  const { receiver, name, site } = call;
  const { run } = call.scope;
  const origin = originOf(receiver);
  const prefix = boundPrefixes(run).get(origin) ?? (origin.madeBy ? undefined : BOOT_PREFIX);
  if (prefix === undefined) return undefined;
  const ofConsumer = receiver.madeBy?.name === 'getConsumer';
  if (name === (ofConsumer ? 'buildProperties' : 'buildConsumerProperties')) {
    const properties = consumerProperties(run, environment, site, prefix, !ofConsumer);
    setInCode(run, origin).forEach((value, key) => setEntry(run, properties, key, value));
    return properties;
  }
  if (name === 'getProperties' && (ofConsumer || receiver === origin)) {
    return environment.putAll(run, mapOf(run, site), `${prefix}${ofConsumer ? '.consumer' : ''}.properties`);
  }
  if (name === 'getBootstrapServers' && (ofConsumer || receiver === origin)) {
    return defer(() =>
      ofConsumer
        ? (environment.get(`${prefix}.consumer.bootstrap-servers`) ?? constant(null, site))
        : commonServers(environment, prefix, site),
    );
  }
  if (name === 'getAckMode') return environment.get(`${prefix}.listener.ack-mode`);
  return ofConsumer ? callAccessor(call, environment, prefix) : undefined;
}

function createConsumer(call: LibraryCall): Value {
  const { scope, receiver, args, site } = call;
  const properties = propertiesOfFactory(scope.run, receiver, site);
  // A lone argument is a suffix for the client's id.
  const [group, suffix, , overrides] = args;
  if (overrides) mergeInto(scope.run, properties, overrides, site);
  if (group && suffix && !isNull(group)) setEntry(scope.run, properties, 'group.id', group);
  return callLibrary(library(...JAVA_CONSUMER_TYPES), 'new', [properties], { scope, site });
}

/** Models the calls that give a consumer, or its properties. */
export function callOnFactory(call: LibraryCall, environment: Environment): Value | undefined {
  const { scope, receiver, name, site } = call;
  if (isOfType(receiver.routes, KAFKA_PROPERTIES)) return callOnKafkaProperties(call, environment);
  if (name === 'getConfigurationProperties') return propertiesOfFactory(scope.run, receiver, site);
  return name === 'createConsumer' && isOfType(receiver.routes, SPRING_KAFKA) ? createConsumer(call) : undefined;
}
