import { isOfType } from '../../catalog';
import { NEST_CONFIG } from '../../catalog/nest';
import { environment } from '../../program/builtins/intrinsics';
import { mapOf, readEntry } from '../../program/builtins/maps';
import { resolved } from '../../program/builtins/pending';
import { fileOpened, loadEntries } from '../../program/builtins/resources';
import type { Unit } from '../../program/form';
import { evaluateArguments } from '../../program/interpreter/call-expressions';
import { callValue } from '../../program/interpreter/calls';
import { scopeAt } from '../../program/interpreter/modules';
import { orElse } from '../../program/interpreter/operators';
import { perRun, type Run } from '../../program/interpreter/run';
import { definite, join } from '../../program/marks';
import { callMethod, memberOf } from '../../program/objects/members';
import {
  assume,
  type CallSite,
  defer,
  force,
  isNull,
  type Known,
  type Library,
  type LibraryCall,
  type MapValue,
  stringOf,
  unknown,
  type Value,
} from '../../program/values';
import { isCall, unitsWith } from '../../program/written';
import { textOf } from '../../text/source';
import { entryOf } from '../settings';
import { nodesWithDecorators } from './decorators';
import { isOfAnotherApp } from './modules';

/** `ConfigService`: what the factories given to `ConfigModule` return, and then the environment. */

const isRegistration = (value: Known): value is Library & { madeBy: LibraryCall } =>
  value.kind === 'library' && value.madeBy?.name === 'registerAs' && isOfType(value.routes, [NEST_CONFIG]);

const resultOf = (factory: Value | undefined, at: CallSite): Value =>
  at.scope.run.quietly(() => resolved(force(callValue(factory ?? unknown(), [], at))));

/** What is injected for `registerAs(…).KEY`. */
export function registeredUnder({ parent, routes }: Library): Value | undefined {
  const isKey = parent && routes[0]?.path.at(-1) === 'KEY' && isRegistration(parent);
  return isKey ? resultOf(parent.madeBy.args[1], parent.madeBy) : undefined;
}

/** What `registerAs` gives can be called, as its factory can. */
export const callRegistered = ({ receiver, name }: LibraryCall): Value | undefined =>
  name === '' && isRegistration(receiver) ? resultOf(receiver.madeBy.args[1], receiver.madeBy) : undefined;

function loaded(factory: Value, at: CallSite): Value {
  const known = definite(factory);
  if (!isRegistration(known)) return resultOf(known, at);
  const [name, inner] = known.madeBy.args;
  const key = stringOf(name);
  return key === undefined ? unknown() : mapOf(at.scope.run, at.site, { [key]: resultOf(inner, at) });
}

interface Loaded {
  objects: Value[];
  /** The variables, as a schema leaves them. */
  variables?: Value;
  validates: boolean;
}

/** The environment, with what `envFilePath` adds: of several files, the first that has a variable wins. */
function environmentWith(paths: Value | undefined, at: CallSite): MapValue {
  const { run } = at.scope;
  const given = paths && definite(paths);
  const variables = environment(at);
  const files = given?.kind === 'list' ? given.items.toReversed() : given ? [given] : [];
  for (const { source, assumed } of files.flatMap((file) => fileOpened(run, file) ?? []))
    loadEntries(run, variables, source, assumed);
  return variables;
}

function variablesOf(options: MapValue, at: CallSite): Value {
  const variables = environmentWith(entryOf(options, 'envFilePath'), at);
  const [validate, schema] = [entryOf(options, 'validate'), entryOf(options, 'validationSchema')];
  if (validate) return callValue(validate, [variables], at);
  return schema ? memberOf(callMethod(schema, 'validate', [variables], at), 'value', at) : variables;
}

function loadAll(run: Run, home: Unit): Loaded {
  const calls = [...unitsWith(run, home.main, 'ConfigModule.for')]
    .filter((unit) => !isOfAnotherApp(run, unit))
    .flatMap(nodesWithDecorators)
    .filter(isCall)
    .filter(({ callee }) => /\bConfigModule\.for(Root|Feature)$/.test(textOf(callee)));
  const all: Loaded = { objects: [], validates: false };
  for (const call of calls) {
    const here = { scope: scopeAt(run, call), site: call };
    const [given] = evaluateArguments(here.scope, call).map(definite);
    if (given?.kind !== 'map') {
      if (given) all.objects.push(loaded(given, here));
      continue;
    }
    all.validates ||= ['validate', 'validationSchema'].some((key) => entryOf(given, key));
    if (all.validates || entryOf(given, 'envFilePath'))
      all.variables ??= defer(() => run.quietly(() => variablesOf(given, here)));
    const load = entryOf(given, 'load');
    const factories = load && definite(load);
    if (factories)
      all.objects.push(
        ...(factories.kind === 'list' ? factories.items.map((each) => loaded(each, here)) : [unknown()]),
      );
  }
  return all;
}

const loadedFor = perRun(
  (run: Run, home: Unit): Loaded => run.quietly(() => loadAll(run, home)),
  () => ({ objects: [unknown()], validates: false }),
);

const isConfigService = ({ routes }: Library): boolean =>
  routes.some(({ type, path }) => type === NEST_CONFIG && path[0] === 'ConfigService');

/** `get` and `getOrThrow`. */
export function readConfigService(call: LibraryCall): Value | undefined {
  const { receiver, name, scope, site } = call;
  if (!/^get(OrThrow)?$/.test(name) || !isConfigService(receiver)) return undefined;
  const [key, fallback] = call.args;
  const path = stringOf(key);
  if (path === undefined) return unknown();
  const { objects, variables, validates } = loadedFor(scope.run, scope.unit);
  // A factory that cannot be followed is taken to leave variables alone.
  const found = objects
    .filter((object) => force(object).kind === 'map' || !/^[A-Z][A-Z\d_]*$/.test(path))
    .map((object) => force(path.split('.').reduce((value, part) => memberOf(value, part, call), object)))
    .filter((value) => value.kind !== 'constant' || value.value !== null || value.assumed);
  const checked = variables && found.length === 0 ? definite(memberOf(variables, path, call)) : undefined;
  const variable = checked?.kind === 'constant' ? assume(checked, path) : readEntry(environment(call), path, site);
  const value = found.length > 0 ? join(found) : variable;
  if (isNull(value) && ((validates && !isNull(checked)) || name === 'getOrThrow')) return unknown();
  // `{ infer: true }` is no default.
  const hasDefault = fallback && !(fallback.kind === 'map' && entryOf(fallback, 'infer'));
  return hasDefault ? orElse(scope, value, site, () => fallback) : value;
}
