import { posix } from 'node:path';
import { NEST_MICROSERVICES } from '../../catalog/nest';
import { copyOf, mapOf } from '../../program/builtins/maps';
import type { CallExpr, TypeDecl } from '../../program/form';
import { evaluateArguments } from '../../program/interpreter/call-expressions';
import { evaluate } from '../../program/interpreter/expressions';
import { scopeAt } from '../../program/interpreter/modules';
import { observe } from '../../program/interpreter/reach';
import type { Run } from '../../program/interpreter/run';
import type { Scope } from '../../program/interpreter/scope';
import { Construction } from '../../program/libraries/construction';
import { definite } from '../../program/marks';
import { finishConstruction } from '../../program/objects/fields';
import { ancestryOf } from '../../program/objects/types';
import { force, isNull, type Known, type Library, type MapValue, unknown, type Value } from '../../program/values';
import { callsNamed } from '../../program/walk';
import { calledName, receiverOf, unitsWith } from '../../program/written';
import { lazily } from '../../text/once';
import { type Site, textOf } from '../../text/source';
import { addOption } from '../kafkajs/options';
import { entryOf } from '../settings';
import { transportOf } from './decorators';
import { type Controllers, controllersOf } from './modules';
import { fromFactory } from './providers';

/** A call of `createMicroservice` or `connectMicroservice`. */
export interface Server {
  scope: Scope;
  call: Site;
  /** A member of `Transport`; absent where that is not known. */
  transport?: string;
  /** The transport's `options`. */
  options: MapValue;
  controllers: () => Controllers;
}

const STARTS = ['createMicroservice', 'connectMicroservice'];

/** An object inside another. Where it is left out, an option is added along with it. */
export function sectionOf(run: Run, outer: MapValue, name: string): MapValue {
  const entry = entryOf(outer, name);
  const known = entry && definite(entry);
  if (known?.kind === 'map') return known;
  const { source, start, end } = outer.site;
  const site = { source, start, end };
  if (known ? !isNull(known) : outer.openedAt) return copyOf(run, unknown(), site);
  const configure: MapValue['configure'] = (key, value) => addOption(run, outer, name, `{ ${key}: ${value} }`);
  return { ...mapOf(run, site), configure: known ? undefined : configure };
}

const isKafkaServer = ({ routes }: Library): boolean =>
  routes.some(({ type, path }) => type === NEST_MICROSERVICES && path[0] === 'ServerKafka');

/** The options of Nest's own Kafka server, made by hand, or of a subclass that still takes messages one by one. */
function kafkaStrategyIn(run: Run, given: MapValue): Known | undefined {
  const strategy = definite(entryOf(given, 'strategy') ?? unknown());
  if (strategy.kind === 'library') return isKafkaServer(strategy) ? strategy.madeBy?.args[0] : undefined;
  if (strategy.kind !== 'instance') return undefined;
  const { types, libraries } = ancestryOf(run, strategy.type);
  if (!libraries.some(({ type }) => isKafkaServer(type)) || types.some((type) => textOf(type).includes('eachBatch')))
    return undefined;
  finishConstruction(run, strategy);
  return strategy.base?.madeBy?.args[0] ?? unknown();
}

function transportIn(run: Run, value: Value | undefined, call: Site): Pick<Server, 'transport' | 'options'> {
  const written = value && definite(value);
  const given = written?.kind === 'map' ? definite(fromFactory(run, written) ?? written) : written;
  if (given?.kind !== 'map') return { transport: given ? undefined : 'TCP', options: copyOf(run, unknown(), call) };
  const strategy = kafkaStrategyIn(run, given);
  if (strategy)
    return { transport: 'KAFKA', options: strategy.kind === 'map' ? strategy : copyOf(run, strategy, call) };
  const named = entryOf(given, 'transport');
  const isDefault = !named && !given.openedAt && !entryOf(given, 'strategy');
  return {
    transport: isDefault ? 'TCP' : transportOf(named && force(named)),
    options: sectionOf(run, given, 'options'),
  };
}

function serverAt(scope: Scope, call: CallExpr): Server {
  const { run } = scope;
  const args = evaluateArguments(scope, call);
  const app = calledName(call) === 'connectMicroservice' ? receiverOf(call) : undefined;
  const root = app
    ? new Construction(() => false).add(evaluate(scope, app)).calls.find(({ name }) => name === 'create')?.args[0]
    : args[0];
  const controllers = lazily(() => run.quietly(() => controllersOf(run, root ?? unknown())));
  return { scope, call, controllers, ...transportIn(run, args[app ? 0 : 1], call) };
}

/** The application's servers, of all transports. */
export const serversAround = (run: Run, home: Site): Server[] =>
  STARTS.flatMap((name) => [...unitsWith(run, home, name)].flatMap((unit) => callsNamed(unit, name))).flatMap((call) =>
    observe(run, call, (scope) => ({ seen: [serverAt(scope, call)], value: unknown() })),
  );

/** Those that give records to a controller. Where modules cannot be followed, a server has those under its folder. */
export function serversOf(all: readonly Server[], controller: TypeDecl): Server[] {
  const listing = all.filter((server) => server.controllers().types.has(controller));
  const isAbove = ({ call }: Server): boolean =>
    controller.source.path.startsWith(`${posix.dirname(call.source.path)}/`);
  return listing.length > 0 ? listing : all.filter((server) => !server.controllers().isWhole && isAbove(server));
}

/** Stands for a server that is started out of sight. */
export const unseenServer = (run: Run, site: Site): Server => ({
  scope: scopeAt(run, site),
  call: site,
  transport: 'KAFKA',
  options: copyOf(run, unknown(), site),
  controllers: () => ({ types: new Set(), isWhole: false }),
});
