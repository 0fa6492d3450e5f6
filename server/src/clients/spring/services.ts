import { isOfType } from '../../catalog';
import type { FunctionDecl, TypeDecl } from '../../program/form';
import { maybe } from '../../program/interpreter/forks';
import { perRun } from '../../program/interpreter/run';
import { sharedInstance } from '../../program/objects/instances';
import { convertedTo, copyFields } from '../../program/objects/mappers';
import { throughProxy } from '../../program/objects/proxies';
import { objectOf, typed } from '../../program/objects/typed';
import { resolveType, typeScope } from '../../program/objects/types';
import { type LibraryCall, stringOf, type TypeValue, unknown, type Value } from '../../program/values';
import { typesOf } from '../../program/walk';
import { unitsWith } from '../../program/written';
import { annotated } from './annotations';
import { isActive } from './beans';
import type { Environment } from './environment';

/** What Spring does for a handler: it finds its beans, delivers its events, and copies its objects. */

const PUBLISHERS = [/^org\.springframework\.context\.(ApplicationEventPublisher|\w*ApplicationContext)$/];

const listenersOf = perRun((run, event: TypeDecl): FunctionDecl[] =>
  [...unitsWith(run, event, '@EventListener', (text) => text.includes(event.name))]
    .flatMap(typesOf)
    .flatMap(({ methods }) => methods)
    .filter((fn) => {
      const ref = fn.params[0]?.type;
      if (!ref || !fn.owner || fn.owner.abstract || !annotated(fn, 'EventListener')) return false;
      const taken = resolveType({ ref, scope: typeScope(run, fn.owner) });
      // Type arguments pick among the events of one class.
      return ref.args.length === 0 && taken.kind === 'type' && taken.type === event;
    }),
);

function publish(call: LibraryCall, given: Value, environment: Environment): Value | undefined {
  const { scope } = call;
  const { run } = scope;
  const event = objectOf(given);
  const listeners = event.kind === 'instance' ? listenersOf(run, event.type) : [];
  const { workspace } = run.program;
  // A multicaster of the project's may deliver on any thread.
  const { extensions } = scope.language;
  const isRerouted = (): boolean =>
    workspace.mentioning('ApplicationEventMulticaster', { extensions, modules: run.application.modules }).length > 0;
  if (listeners.length === 0 || isRerouted()) return undefined;
  for (const fn of listeners) {
    if (!fn.owner || !isActive(run, environment, fn.owner)) continue;
    const self = sharedInstance(run, fn.owner);
    const deliver = (): Value => throughProxy({ kind: 'function', fn, self }, [event], call);
    if (annotated(fn, 'EventListener')?.elements.has('condition')) maybe(scope, deliver);
    else deliver();
  }
  return unknown();
}

const BEAN_SOURCES = [
  /^org\.springframework\.[\w.]+\.\w*(ApplicationContext|BeanFactory)$/,
  'cn.hutool.extra.spring.SpringUtil',
];

/** `getBean(Ledger.class)`, or the same after a name. */
function beanAskedFor({ args, scope }: LibraryCall): Value | undefined {
  const wanted = args.find((arg) => arg.kind === 'type')?.type;
  const qualifiers = args.flatMap((arg) => stringOf(arg) ?? []);
  return wanted && typed({ ...unknown(), qualifiers }, { name: wanted.name, args: [] }, typeScope(scope.run, wanted));
}

/** `mapper.map(event, Row.class)`, where the project gives the mapper no rules of its own. */
function converted(call: LibraryCall, from: Value, wanted: TypeValue): Value | undefined {
  const { receiver, name, scope } = call;
  if (/^(copyProperties|toBean)$/.test(name) && isOfType(receiver.routes, ['cn.hutool.core.bean.BeanUtil']))
    return convertedTo(call, from, wanted, false);
  if (name !== 'map' || !isOfType(receiver.routes, ['org.modelmapper.ModelMapper'])) return undefined;
  const within = { extensions: scope.language.extensions, modules: scope.run.application.modules };
  const hasRules = ['addMapping', 'ypeMap(', 'addConverter'].some(
    (word) => scope.run.program.workspace.mentioning(word, within).length > 0,
  );
  return hasRules ? undefined : convertedTo(call, from, wanted, true);
}

export function callOnService(call: LibraryCall, environment: Environment): Value | undefined {
  const { receiver, name, scope } = call;
  const [first, second, ...rest] = call.args;
  if (!scope.run.steps || !first) return undefined;
  if (name === 'getBean' && isOfType(receiver.routes, BEAN_SOURCES)) return beanAskedFor(call);
  if (name === 'publishEvent' && isOfType(receiver.routes, PUBLISHERS)) return publish(call, first, environment);
  if (second?.kind === 'type' && rest.length === 0) return converted(call, first, second);
  if (name !== 'copyProperties' || !isOfType(receiver.routes, ['org.springframework.beans.BeanUtils']))
    return undefined;
  const skipped = rest.flatMap((arg) => stringOf(arg) ?? []);
  const isSeen = second?.kind === 'instance' && second.origin === 'made' && skipped.length === rest.length;
  return isSeen && copyFields(call, first, second, skipped) ? unknown() : undefined;
}
