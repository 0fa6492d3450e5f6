import { isOfType, routeName } from '../../catalog';
import type { EffectEntry, TimeoutModel, TimeoutVariant } from '../../catalog/model';
import { PLAIN_PARTS } from '../../catalog/transports';
import { parseSpringDuration } from '../../text/duration';
import { simpleName } from '../../text/names';
import { type Site, textOf } from '../../text/source';
import { atLeast } from '../../workspace/versions';
import { isNamed, positional } from '../interpreter/arguments';
import { declaredLibrary } from '../interpreter/run';
import { annotationValues } from '../objects/proxies';
import type { Timeout } from '../steps';
import { constantOf, force, isCallable, isNull, type Library, type LibraryCall, stringOf, type Value } from '../values';
import { receiverOf, variableAt } from '../written';
import { Construction, durationOf, positionIn } from './construction';
import { extensionsIn } from '../../workspace/stacks';

/** The name under which settings know a declared client, such as a Feign interface. */
function clientName({ receiver, scope }: LibraryCall): string {
  const annotations = receiver.owner?.annotations.map((annotation) => annotationValues(scope.run, annotation)) ?? [];
  const [name = 'default'] = ['contextId', 'name', 'value'].flatMap((element) =>
    annotations.flatMap((values) => stringOf(values.get(element)) ?? []),
  );
  return name;
}

function fromSettings(model: TimeoutModel, call: LibraryCall): Timeout | undefined {
  const { framework } = call.scope.run.application;
  const setting = model.settings
    ?.map((key) => framework?.setting(key.includes('{') ? key.replace('{name}', clientName(call)) : key))
    .find((each) => each);
  if (!setting) return model.settings && framework?.hasUnreadSettings?.() ? { kind: 'unknown' } : undefined;
  const ms = parseSpringDuration(String(setting.value).trim());
  return { kind: 'set', duration: ms ? { ms, site: setting.site, assumed: setting.assumed } : undefined };
}

function isHinted({ scope }: LibraryCall, hints: readonly string[] = []): boolean {
  const { program, modules } = scope.run.application;
  const extensions = extensionsIn(scope.language.ecosystem);
  return hints.some((hint) => program.workspace.mentioning(hint, { extensions, modules }).length > 0);
}

function mentionsTimeout(value: Value): boolean {
  const code = value.kind === 'function' ? value.fn : value.kind === 'instance' ? value.type : undefined;
  return code !== undefined && /timeout/i.test(textOf(code));
}

/** How the call's request and client were built. */
interface Build {
  built: Construction;
  /** Something that could hold a timeout cannot be seen. */
  hidden: boolean;
}

const holdsRequest = (value: Library): boolean =>
  new Construction(() => true)
    .add(value)
    .parts.some(({ routes }) => routes.some((route) => /request|options/i.test(routeName(route))));

function buildOf(model: TimeoutModel, { args, receiver }: LibraryCall): Build {
  const carries = (method: string, position: number): boolean =>
    position >= (positionIn(model.carriers ?? [], method) ?? Infinity);
  const built = new Construction(carries, false);
  for (const position of model.options ?? []) {
    const option = args.at(position);
    if (option && !isCallable(option)) built.add(option);
  }
  built.add(args.find(isNamed));
  const address = model.address === undefined ? undefined : args[model.address];
  if (address?.kind === 'map' || (address?.kind === 'library' && holdsRequest(address))) built.add(address);
  built.add(receiver);
  const isBlank = ({ routes }: Library): boolean =>
    routes.some((route) => model.blankTypes?.includes(routeName(route)));
  const excused = model.perCall ? rootOf(receiver) : undefined;
  const hidden =
    built.unresolved ||
    built.calls.some((call) => model.interceptors?.includes(call.name) && call.args.some(mentionsTimeout)) ||
    built.roots.some((root) => root !== excused && !isBlank(root)) ||
    built.parts.some((part) => part !== receiver && !isOfType(part.routes, PLAIN_PARTS));
  return { built, hidden };
}

const rootOf = (value: Library): Library => (value.opaque || !value.parent ? value : rootOf(value.parent));

/** A declared client's method that returns one of these has only described or begun its request. */
const DEFERRED = /^(Mono|Flux|\w*Future|CompletionStage)$/;

const beginningOf = (text: Value | undefined): string => stringOf(text?.kind === 'text' ? text.parts[0] : text) ?? '';

function isJudged(model: TimeoutModel, call: LibraryCall, built: Construction): boolean {
  const { receiver, declaration, scope, site } = call;
  if (DEFERRED.test(simpleName(declaration?.returns?.name ?? ''))) return false;
  if (model.origin !== undefined && !built.has(model.origin)) return false;
  if (built.calls.some(({ args }) => model.localAddresses?.test(beginningOf(args[0])))) return false;
  if (receiver.uses.some(({ name }) => model.probes?.includes(name))) return false;
  const result = model.boundedResults && variableAt(scope.run, receiverOf(site))?.type?.args[0];
  if (result && model.boundedResults?.includes(simpleName(result.name))) return false;
  if (!model.firstCallOnly) return true;
  const firstCalls = scope.run.table<Library, Site>(isJudged);
  if (!firstCalls.has(receiver)) firstCalls.set(receiver, site);
  return firstCalls.get(receiver) === site;
}

function applies({ types, libraries, since, before }: TimeoutVariant, call: LibraryCall, built: Construction): boolean {
  const declared = (name: string): { version?: string } | undefined =>
    declaredLibrary(call.scope.run.application, name);
  const reached = ([name, version]: readonly [string, string]): boolean => atLeast(declared(name)?.version, version);
  return (
    (!types || types.some((type) => built.has(type))) &&
    (!libraries || libraries.some(declared)) &&
    (!since || reached(since)) &&
    (!before || !reached(before))
  );
}

function byDefault(model: TimeoutModel, call: LibraryCall, construction: Construction): Timeout {
  const variant = model.variants?.find((each) => applies(each, call, construction));
  const ms = (variant ?? model).defaultMs;
  // A fix must set the timeout on a transport that the project chose, not replace it.
  const transport = variant?.types;
  const built = construction.calls.filter(({ receiver }) => !transport || isOfType(receiver.routes, transport));
  return ms === undefined ? { kind: 'none', built } : { kind: 'default', ms, built };
}

/** Libraries take zero, a negative number or `false` to mean no limit. */
function liftsLimit(set: Value[]): boolean {
  const given = set[0] && force(set[0]);
  if (given?.kind === 'constant' && given.value === null) return !given.assumed;
  const duration = durationOf(set);
  return duration ? duration.ms <= 0 && !duration.assumed : constantOf(set[0])?.value === false;
}

/** What bounds a call's wait. It is `none` only where all that could set a timeout has been seen. */
export function timeoutOf({ timeout: model }: EffectEntry, call: LibraryCall): Timeout {
  if (!model) return { kind: 'unknown' };
  if (
    model.argument !== undefined &&
    positional(call.args).length > model.argument &&
    !call.args.slice(model.argument, model.argument + 1).some(isNull)
  ) {
    return { kind: 'set', duration: durationOf(call.args.slice(model.argument), model.unitMs) };
  }
  const { built, hidden } = buildOf(model, call);
  if (!isJudged(model, call, built)) return { kind: 'unknown' };
  const given = (model.setters ?? [])
    .map((setter) => built.find([setter], model.nullLifts))
    .filter((set) => set !== undefined);
  const limit = given.find((set) => !liftsLimit(set));
  if (limit) return { kind: 'set', duration: durationOf(limit, model.unitMs) };
  const isUnseen = built.roots.length > 0;
  // The framework's settings reach only what the framework builds.
  const configured = isUnseen || !model.blankTypes ? fromSettings(model, call) : undefined;
  if (configured) return configured;
  if (model.builtBy && !isHinted(call, model.builtBy)) return { kind: 'unknown' };
  if (hidden || isHinted(call, model.globalHints) || (isUnseen && isHinted(call, model.unseenHints))) {
    return { kind: 'unknown' };
  }
  // Where the author lifted the limit, a fix that added a setter beside that one could be overridden by it.
  const replaces = model.fixes?.every(({ edit }) => 'property' in edit);
  return given.length > 0 ? { kind: 'none', built: replaces ? built.calls : [] } : byDefault(model, call, built);
}
