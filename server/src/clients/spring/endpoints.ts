import { isOfType } from '../../catalog';
import { mergeInto } from '../../program/builtins/maps';
import type { CallExpr, Unit } from '../../program/form';
import { evaluate } from '../../program/interpreter/expressions';
import { observe } from '../../program/interpreter/reach';
import { Run } from '../../program/interpreter/run';
import { Construction } from '../../program/libraries/construction';
import { definite } from '../../program/marks';
import { findMethod, methodValue } from '../../program/objects/members';
import { objectOf } from '../../program/objects/typed';
import { type FunctionValue, unknown, writtenCall } from '../../program/values';
import { callsNamed, nodesIn } from '../../program/walk';
import { variableAt } from '../../program/written';
import type { Consumer } from '../consumer';
import { topicsOf } from '../settings';
import { containerNamed, containerOf, DEFAULT_FACTORY } from './container';
import type { SpringApplication } from './framework';
import { consumerOf } from './listener';

/** Consumers whose endpoint is built in code, and given to Spring's registrar or registry. */

export const ENDPOINT_REGISTERS = ['registerEndpoint', 'registerListenerContainer'];

/** The method is found by reflection, under a name that is written beside `setMethod`. */
function handlersOf(run: Run, built: Construction): FunctionValue[] {
  const call = built.calls.find(({ name }) => name === 'setMethod');
  const given = call && writtenCall(call.site)?.args[0];
  const name = nodesIn([variableAt(run, given)?.init ?? given]).find((node) => node.kind === 'literal')?.value;
  const bean = objectOf(built.find(['setBean'])?.[0] ?? unknown());
  if (!call || typeof name !== 'string' || bean.kind !== 'instance') return [];
  const fn = findMethod(bean, name, undefined, call);
  return fn ? [methodValue(bean, fn)] : [];
}

function consumersAt(application: SpringApplication, call: CallExpr): Consumer[] {
  const { environment } = application.framework;
  const run = new Run(application);
  const site = call.callee.kind === 'member' ? call.callee.nameSite : call;
  const ways = observe(run, call, (scope) => ({
    seen: [call.args.slice(0, 2).map((arg) => definite(evaluate(scope, arg)))],
    value: unknown(),
  }));
  return ways.flatMap(([endpoint, factory]) => {
    if (endpoint?.kind !== 'library' || !isOfType(endpoint.routes, [/\.MethodKafkaListenerEndpoint$/])) return [];
    const built = new Construction(() => false).add(endpoint);
    const container = factory
      ? containerOf(run, environment, factory, site)
      : containerNamed(run, environment, DEFAULT_FACTORY, site);
    const [overrides] = built.find(['setConsumerProperties']) ?? [];
    if (overrides) mergeInto(run, container.properties, overrides, site);
    return consumerOf(run, environment, {
      site,
      handlers: handlersOf(run, built),
      container: built.find(['setBatchListener']) ? { ...container, batch: undefined } : container,
      group: built.find(['setGroupId'])?.[0],
      topics: topicsOf(built.find(['setTopics']) ?? []),
      assigned: built.find(['setTopicPartitions']) !== undefined,
    });
  });
}

export const endpointListeners = (unit: Unit, application: SpringApplication): Consumer[] =>
  ENDPOINT_REGISTERS.flatMap((name) => callsNamed(unit, name)).flatMap((call) => consumersAt(application, call));
