import type { FunctionDecl, TypeDecl, Unit } from '../../program/form';
import { Run } from '../../program/interpreter/run';
import { sharedInstance } from '../../program/objects/instances';
import { annotationValues } from '../../program/objects/proxies';
import { ancestryOf, findInherited, implementationsOf } from '../../program/objects/types';
import { type FunctionValue, stringOf, unknown, type Value } from '../../program/values';
import type { Consumer, Limit } from '../consumer';
import { withLatency } from '../cycle';
import { topicsOf } from '../settings';
import { annotated, carries } from './annotations';
import { takeAsDeployed } from './beans';
import { switchedOffBy } from './conditions';
import { containerNamed, DEFAULT_FACTORY, says } from './container';
import { type Declaration, declarationsIn } from './declarations';
import { listenerBeans } from './expressions';
import type { SpringApplication } from './framework';
import { consumerOf } from './listener';
import { applyOverrides, overridable } from './overrides';

/** Consumers declared by `@KafkaListener`, on a method or a class. */

/** The method that a bean runs in place of one that it inherits. */
function overriding(run: Run, bean: TypeDecl, fn: FunctionDecl): FunctionDecl {
  const matches = (each: FunctionDecl): boolean =>
    each.name === fn.name && each.params.length === fn.params.length && each.body !== undefined;
  return findInherited(run, bean, (type) => (type === fn.owner && fn.body ? fn : type.methods.find(matches))) ?? fn;
}

/** The classes whose beans get a container from a declaration. */
function beansOf(run: Run, { type, on }: Declaration): TypeDecl[] {
  const concrete = type.abstract || type.kind === 'interface' ? implementationsOf(run, type) : [];
  if (concrete.length === 0) return [type];
  return concrete.filter((bean) => {
    const own = 'params' in on ? overriding(run, bean, on) : bean;
    return own === on || !annotated(own, 'KafkaListener');
  });
}

function handlersOf(run: Run, bean: TypeDecl, on: Declaration['on']): FunctionValue[] {
  const methods =
    'params' in on
      ? [on]
      : ancestryOf(run, bean).types.flatMap((type) => type.methods.filter((fn) => annotated(fn, 'KafkaHandler')));
  const self = sharedInstance(run, bean);
  return methods.map((fn) => ({ kind: 'function', fn: overriding(run, bean, fn), self }));
}

/** Reads the listener's elements, of which an empty one is not set. */
function elementsOf(run: Run, { written, listener, aliases }: Declaration): (name: string) => Value | undefined {
  return (name) => {
    const alias = aliases.get(name);
    const value = annotationValues(run, alias === undefined ? listener : written).get(alias ?? name);
    // The common form does not keep the default of a composed annotation's element.
    if (alias !== undefined && !value) return unknown();
    return stringOf(value) === '' ? undefined : value;
  };
}

function consumerFor(application: SpringApplication, declaration: Declaration, bean: TypeDecl): Consumer {
  const { type, on, written, listener } = declaration;
  const { environment } = application.framework;
  const run = new Run(application);
  listenerBeans(run).set(type, bean);
  const dormant = switchedOffBy(run, environment, bean);
  if (dormant) takeAsDeployed(run);

  const element = elementsOf(run, declaration);
  const [factory, batch, idIsGroup] = ['containerFactory', 'batch', 'idIsGroup'].map(element);
  const site = { source: written.source, start: written.start, end: written.nameSite.end };
  const container = containerNamed(run, environment, factory ? stringOf(factory) : DEFAULT_FACTORY, site);
  applyOverrides(run, listener, container.properties);
  const topics = ['topics', 'topicPartitions', 'topicPartitions.topic'].flatMap((name) => element(name) ?? []);
  const consumer = consumerOf(run, environment, {
    site,
    handlers: handlersOf(run, bean, on),
    container: batch ? { ...container, batch: says(batch, 'true') } : container,
    group: element('groupId') ?? (idIsGroup && says(idIsGroup, 'false') ? undefined : element('id')),
    names: element,
    topics: topicsOf(topics),
    assigned: listener.elements.has('topicPartitions'),
    hasRetryTopics: carries(run, on, 'RetryableTopic'),
  });

  const ownLimit = (limit: Limit | undefined): Limit | undefined =>
    limit && written === listener ? overridable(run, listener, limit) : limit;
  const unit = run.program.unitAt(on);
  const latency = unit && on === type ? run.program.notes(unit).latencies.get(type) : undefined;
  return {
    ...consumer,
    dormant,
    batch: ownLimit(consumer.batch),
    deadline: ownLimit(consumer.deadline),
    cycle: withLatency(consumer.cycle, latency, site),
  };
}

export function annotatedListeners(unit: Unit, application: SpringApplication): Consumer[] {
  const run = new Run(application);
  return declarationsIn(run, unit).flatMap((declaration) =>
    beansOf(run, declaration).map((bean) => consumerFor(application, declaration, bean)),
  );
}
