import { isOfType } from '../../catalog';
import { RDKAFKA_CONSUMER, RDKAFKA_PACKAGES, RDKAFKA_STREAMS } from '../../catalog/node-kafka';
import { copyOf } from '../../program/builtins/maps';
import type { CallExpr, Unit } from '../../program/form';
import { evaluateArguments } from '../../program/interpreter/call-expressions';
import { evaluate } from '../../program/interpreter/expressions';
import { observe } from '../../program/interpreter/reach';
import type { Run } from '../../program/interpreter/run';
import type { Scope } from '../../program/interpreter/scope';
import { Construction } from '../../program/libraries/construction';
import { definite } from '../../program/marks';
import { hasField } from '../../program/objects/fields';
import { objectOf } from '../../program/objects/typed';
import {
  isNull,
  type Known,
  type LibraryCall,
  type MapValue,
  stringOf,
  unknown,
  type Value,
} from '../../program/values';
import { callsNamed } from '../../program/walk';
import { receiverOf } from '../../program/written';
import { type Site, siteKey, textOf } from '../../text/source';
import { entryOf } from '../settings';

/** A `KafkaConsumer`, or the stream around one. */
export interface RdClient {
  package: string;
  isStream: boolean;
  /** The call that made it, if that is in sight. */
  made?: LibraryCall;
  config: MapValue;
  /** The same for one client, however it is come to. Absent where its making is unseen. */
  key?: string;
}

const MAKERS = ['new', 'KafkaConsumer', 'createReadStream'];

export function clientIn(run: Run, value: Value, site: Site): RdClient | undefined {
  const object = objectOf(value);
  // Asking for a field runs a subclass's constructor, which makes its base.
  if (object.kind === 'instance' && object.type.supertypes.length > 0) hasField(run, object, 'constructor');
  const known = object.kind === 'instance' ? object.base : object;
  if (known?.kind !== 'library') return undefined;
  const route = known.routes.find(
    (each) => isOfType([each], RDKAFKA_PACKAGES) && each.path.some((name) => RDKAFKA_CONSUMER.via.includes(name)),
  );
  if (!route) return undefined;
  const made = new Construction(() => false).add(known).calls.find(({ name }) => MAKERS.includes(name));
  const given = made?.args[0];
  const config = given?.kind === 'map' ? given : copyOf(run, unknown(), site);
  const isStream = route.path.some((name) => RDKAFKA_STREAMS.includes(name));
  const key = made && `${siteKey(made.site)} ${stringOf(entryOf(config, 'group.id')) ?? ''}`;
  return { package: route.type, isStream, made, config, key };
}

/** A call of a method, in one of the ways that it is reached. */
export interface Use {
  scope: Scope;
  call: CallExpr;
  /** Absent where the receiver is not seen to be one. */
  client?: RdClient;
  isUnresolved: boolean;
  args: Known[];
}

/** `look` runs while the values are as that way left them. */
export const eachUse = <T>(run: Run, call: CallExpr, look: (use: Use) => T[]): T[] =>
  observe(run, call, (scope) => {
    const written = receiverOf(call);
    const receiver = written ? objectOf(evaluate(scope, written)) : unknown();
    const args = evaluateArguments(scope, call).map(definite);
    const use = {
      scope,
      call,
      args,
      client: clientIn(run, receiver, call),
      isUnresolved: receiver.kind === 'unknown' || isNull(receiver),
    };
    return { seen: look(use), value: receiver };
  });

/** A receiver that came through a promise or a callback counts by its name. */
const mayBeOne = ({ isUnresolved, call }: Use): boolean =>
  isUnresolved && /consumer\??\.\w+$/i.test(textOf(call.callee));

/** Stands for a client whose way here is not seen, in a file that makes one. */
export function unseenClient(use: Use): RdClient | undefined {
  const { run, unit } = use.scope;
  const name = RDKAFKA_PACKAGES.find((each) => unit.source.text.includes(each));
  return name && mayBeOne(use) && callsNamed(unit, 'KafkaConsumer').length > 0
    ? { package: name, isStream: false, config: copyOf(run, unknown(), use.call) }
    : undefined;
}

/** A file's calls of a client's method. */
export function usesOf(run: Run, unit: Unit, { key }: RdClient, method: string): Use[] {
  const known = run.table<string, Use[]>(usesOf);
  const id = `${unit.source.path} ${method}`;
  const all = known.get(id) ?? callsNamed(unit, method).flatMap((call) => eachUse(run, call, (use) => [use]));
  known.set(id, all);
  const own = all.filter(({ client }) => client && client.key === key);
  return own.length > 0 ? own : all.filter(mayBeOne);
}
