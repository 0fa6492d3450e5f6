import { PROPERTY } from '../../catalog/dotnet/model';
import { readConfig } from '../../config/entries';
import { mapOf, open } from '../../program/builtins/maps';
import type { FunctionDecl, TypeRef } from '../../program/form';
import { extensionCallers } from '../../program/interpreter/callees';
import { callValue } from '../../program/interpreter/calls';
import { evaluate } from '../../program/interpreter/expressions';
import { orElse } from '../../program/interpreter/operators';
import type { Framework } from '../../program/interpreter/run';
import { objectOf, typed } from '../../program/objects/typed';
import {
  type CallSite,
  defer,
  force,
  isCallable,
  type Library,
  type LibraryCall,
  list,
  stringOf,
  unknown,
  type Value,
  writtenCall,
} from '../../program/values';
import { calledName } from '../../program/written';
import { textOf } from '../../text/source';
import type { AppSettings } from './app-settings';
import { aspireConsumer } from './aspire';
import { below, bind, bindInto, blankOf, converted, valueAt } from './binding';
import { mediate } from './mediator';
import { absentConsumer, at as where, configurers, registered, registeredAmong } from './services';

/** .NET's generic host: its configuration, its options and its container. */

const ROOTS = /^Microsoft\.Extensions\.Configuration\.(IConfiguration(Root)?|Configuration(Manager|Builder))$/;
const GETS_SECTION = /^Get(Required)?Section$/;

/** The dotted key of a section, which is empty for the whole; `null` where it is a section, but which is not known. */
function sectionOf(value: Library): string | null | undefined {
  const { madeBy, routes } = value;
  if (madeBy && GETS_SECTION.test(madeBy.name)) {
    const [outer, name] = [sectionOf(madeBy.receiver), stringOf(madeBy.args[0])];
    return outer === undefined ? undefined : outer === null || name === undefined ? null : below(outer, name);
  }
  if (routes.some(({ type, path }) => path.length === 0 && type.endsWith('.IConfigurationSection'))) return null;
  const isRoot = routes.some(({ type, path }) => ROOTS.test(type) && (path.length === 0 || path.at(-1) === 'Build'));
  return isRoot || routes[0]?.path.at(-1) === 'Configuration' ? '' : undefined;
}

function keyOf(section: string | null | undefined, name: Value | undefined): string | undefined {
  const text = name ? stringOf(name) : '';
  return typeof section !== 'string' || text === undefined ? undefined : text ? below(section, text) : section;
}

const afterName = ({ source, nameSite, bodyStart }: FunctionDecl): string => source.text.slice(nameSite.end, bodyStart);

const typeArgumentOf = ({ site }: CallSite): TypeRef | undefined => {
  const call = writtenCall(site);
  return call?.kind === 'call' ? call.typeArgs?.[0] : undefined;
};

/** In an extension method with one type parameter, `Get<T>()` is of the type that its caller names. */
function getFrom(settings: AppSettings, section: string | null, call: LibraryCall): Value {
  const { run, frame } = call.scope;
  const isGeneric = section !== null && typeArgumentOf(call)?.name === 'object' && /^<\w+>/.test(afterName(frame.fn));
  const at = (isGeneric ? extensionCallers(run).get(frame.fn) : undefined) ?? call;
  return bind(settings, section ?? undefined, typeArgumentOf(at), at);
}

function callOnSection(settings: AppSettings, section: string | null, call: LibraryCall): Value | undefined {
  const { name, args, scope, site } = call;
  const [first, second] = args;
  switch (name) {
    case PROPERTY:
    case 'GetValue': {
      const key = keyOf(section, name === PROPERTY && stringOf(first) === 'Value' ? undefined : first);
      const value = key === undefined ? unknown() : converted(valueAt(settings, key, site), typeArgumentOf(call));
      return second ? orElse(scope, value, site, () => second) : value;
    }
    case 'Get':
      return getFrom(settings, section, call);
    case 'Bind':
      bindInto(settings, keyOf(section, second && first), second ?? first ?? unknown(), call);
      return unknown();
    default:
      return undefined;
  }
}

function optionsOf(settings: AppSettings, type: TypeRef, at: CallSite): Value {
  const { run } = at.scope;
  const calls = configurers(run, type);
  const options = calls.length > 0 ? blankOf(type, at.scope, at.site) : undefined;
  // Named options are several objects of one type.
  if (
    !options ||
    calls.some(({ args }) => args.length > 1 && args[0]?.kind !== 'closure' && args[1]?.kind !== 'closure')
  )
    return typed(unknown(), type.name.endsWith('Config') ? undefined : type, at.scope);
  for (const call of calls) {
    const isDone = where(run, call, (scope) => {
      const given = objectOf(call.args[0] ? force(evaluate(scope, call.args[0])) : unknown());
      if (isCallable(given)) return callValue(given, [options, unknown()], { scope, site: call });
      const section = given.kind === 'library' ? sectionOf(given) : undefined;
      const key = calledName(call) === 'BindConfiguration' ? stringOf(given) : section;
      bindInto(settings, key ?? undefined, options, at);
      return options;
    });
    if (!isDone) bindInto(settings, undefined, options, at);
  }
  if (options.kind === 'map' && options.entries.size === 0) open(run, options, at.site);
  return options;
}

/** What the container gives for a type, where that is more than its one implementation. */
function serviceOf(settings: AppSettings, type: TypeRef | undefined, at: CallSite): Value | undefined {
  if (!type || /^([a-z]|String$|ILogger|IConfiguration|IService|Iterable$)/.test(type.name)) return undefined;
  const { run } = at.scope;
  const [held] = type.args;
  if (!/^IOptions(Monitor|Snapshot)?$/.test(type.name) || !held)
    return registered(run, type) ?? (type.name === 'IConsumer' ? aspireConsumer(run, settings) : undefined);
  const value = defer(() => run.quietly(() => optionsOf(settings, held, at)));
  return mapOf(run, at.site, { Value: value, CurrentValue: value });
}

const nothing = (): undefined => undefined;

export const hostWith = (settings: AppSettings): Framework => ({
  manages: () => false,
  inject: (scope, variable) =>
    textOf(variable).includes('FromKeyedServices')
      ? undefined
      : (serviceOf(settings, variable.type, { scope, site: variable }) ?? absentConsumer(scope.run, variable)),
  choose: registeredAmong,
  call(call): Value | undefined {
    if (/^Get(Required)?Service$/.test(call.name)) {
      const type = typeArgumentOf(call);
      return serviceOf(settings, type, call) ?? typed(unknown(), type, call.scope);
    }
    if (call.name === 'GetServices') return list([typed(unknown(), typeArgumentOf(call), call.scope)], 'unknown');
    const section = sectionOf(call.receiver);
    return section === undefined ? mediate(call) : callOnSection(settings, section, call);
  },
  get mistakes() {
    return settings.sources.flatMap((source) => readConfig(source).mistakes);
  },
  interpolate: (_, value) => value,
  prepare: nothing,
  finish: nothing,
  executor: nothing,
  setting: nothing,
  addSetting: nothing,
});
