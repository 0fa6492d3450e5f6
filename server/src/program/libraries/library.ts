import { findCallback, findEffect, findSignal, isOfType, isReactive, routeName, type Route } from '../../catalog';
import { asksCache } from '../../catalog/guards';
import type { EffectEntry } from '../../catalog/model';
import { INDEXED_STORES } from '../../catalog/python/data';
import { simpleName } from '../../text/names';
import { perNode } from '../../text/once';
import { recordBatch } from '../builtins/lists';
import { copyOf } from '../builtins/maps';
import { spawn } from '../builtins/pending';
import { iterateUnknown, ITERATORS, OPTIONAL_METHODS } from '../builtins/plain';
import type { FunctionDecl } from '../form';
import { inOrderOf } from '../interpreter/arguments';
import { underLatency } from '../interpreter/latencies';
import type { Intrinsic, Language } from '../language';
import { marksOf } from '../marks';
import { elementOf, isContainer } from '../objects/typed';
import type { Effect, Step } from '../steps';
import { type CallSite, force, type Library, type LibraryCall, list, record, unknown, type Value } from '../values';
import { writeModelOf } from '../writes/addressed';
import { answerOf } from '../writes/answers';
import { writeOf } from '../writes/writes';
import { runCallback } from './callbacks';
import { durationOf } from './construction';
import { fillIn, handOver } from './escapes';
import { carry, pipelineAfter } from './pipelines';
import { timeoutOf } from './timeouts';

/** Calls that leave the project's code. */

const MAX_PATH = 24;
const MAX_USES = 200;

/** A name in C# has a route for each `using`, and they all share one path. */
function routesTo(routes: readonly Route[], name: string): Route[] {
  let [from, to]: string[][] = [];
  return routes.map(({ type, path }) => {
    if (!to || path !== from) [from, to] = [path, path.slice(0, MAX_PATH).concat(name)];
    return { type, path: to };
  });
}

const descend = (parent: Library, name: string): Library => ({
  kind: 'library',
  routes: routesTo(parent.routes, name),
  parent,
  uses: [],
  marks: parent.marks.lookup ? { ...parent.marks, lookup: 'state' } : parent.marks,
  owner: parent.owner,
});

const lastNamesOf = perNode((intrinsics: Language['intrinsics']) => new Set([...intrinsics.keys()].map(simpleName)));

function intrinsicFor(receiver: Library, name: string, at: CallSite): Intrinsic | undefined {
  const { intrinsics } = at.scope.language;
  if (!lastNamesOf(intrinsics).has(name)) return undefined;
  return receiver.routes.map((route) => intrinsics.get(routeName(route, name))).find((intrinsic) => intrinsic);
}

export function libraryMember(object: Library, name: string, at: CallSite): Value {
  // A module's default export is taken to be the module, as interoperation makes it.
  if (name === 'default' && !object.parent) return object;
  return intrinsicFor(object, `${name}=`, at)?.([], at, object) ?? descend(object, name);
}

/** `value[key]`, where the key is not known. */
export const libraryItem = (object: Library): Value =>
  isOfType(object.routes, INDEXED_STORES) ? descend(object, '') : unknown(object.marks);

/** `fetch(…)` is the method `fetch` of what it was imported from. */
export function callLibraryValue(callee: Library, args: Value[], at: CallSite): Value {
  const name = callee.parent && !callee.madeBy ? callee.routes[0]?.path.at(-1) : undefined;
  return callee.parent && name !== undefined
    ? callLibrary(callee.parent, name, args, at)
    : callLibrary(callee, '', args, at);
}

export function callLibrary(
  receiver: Library,
  name: string,
  given: Value[],
  at: CallSite,
  declaration?: FunctionDecl,
): Value {
  // A constructor keeps a map as it is now, whatever is put in it later.
  const args = given
    .map(force)
    .map((arg) =>
      name === 'new' && arg.kind === 'map' && !arg.pair && !arg.named ? copyOf(at.scope.run, arg, arg.site) : arg,
    );
  const call: LibraryCall = { scope: at.scope, site: at.site, receiver, name, args, declaration };
  const signal = at.scope.run.steps && findSignal(receiver.routes, name)?.signal;
  if (signal) at.scope.run.emit({ kind: 'signal', signal, call });
  const pipeline = pipelineAfter(call);
  const modelled =
    intrinsicFor(receiver, name, at)?.(args, at, receiver) ?? at.scope.run.application.framework?.call(call);
  if (modelled) return modelled;
  const callback = findCallback(receiver.routes, name);
  const ran = callback && runCallback(callback, call);
  if (ran) return ran;
  const entry = findEffect(receiver.routes, name);
  if (entry)
    return perform(entry, entry.parameters ? { ...call, args: inOrderOf(entry.parameters, args).map(force) } : call);
  const iterates = (OPTIONAL_METHODS.has(name) || ITERATORS.has(name)) && !isReactive(receiver.routes);
  const iterated = !iterates
    ? undefined
    : (OPTIONAL_METHODS.get(name)?.(receiver, args, at) ?? iterateUnknown(receiver, name, args, at));
  if (iterated) return iterated;
  if (asksCache(name) && !receiver.marks.record && marksOf(args).record) return unknown({ lookup: 'found' });
  if (isContainer(receiver.declared) && name === 'get') return elementOf(receiver);
  if (at.scope.run.steps) at.scope.run.emit(...timed(call, []));
  fillIn(name, args);
  handOver(call);
  const result: Library = { ...descend(receiver, name), madeBy: call, marks: marksOf([receiver, ...args]) };
  call.result = result;
  if (pipeline) carry(result, pipeline);
  if (receiver.uses.length < MAX_USES) receiver.uses.push(call);
  return result;
}

function nameOfCall(entry: EffectEntry, { receiver, name, declaration }: LibraryCall): string {
  const owner = declaration?.owner?.name ?? receiver.owner?.name ?? entry.library;
  return name === '' || owner === name ? owner : `${owner}.${name}`;
}

/** Applies the P99 that pollwise.yaml gives a library's call, by the name in messages or by its class's. */
function timed(
  { scope: { run }, receiver, name, site, declaration }: LibraryCall,
  body: Step[],
  label?: string,
): Step[] {
  const { callLatency } = run.application;
  if (declaration || callLatency.size === 0) return body;
  const names = [label ?? [], receiver.routes.map(({ type }) => `${simpleName(type)}.${name}`)].flat();
  const found = names.find((each) => callLatency.has(each));
  return found === undefined ? body : underLatency(body, callLatency.get(found), found, site);
}

function perform(entry: EffectEntry, call: LibraryCall): Value {
  const { run } = call.scope;
  const steps: Step[] = [];
  if (run.steps) {
    run.allowance.foundEffect();
    const name = nameOfCall(entry, call);
    const model = writeModelOf(entry, call);
    const effect: Effect = {
      entry,
      call,
      name,
      duration:
        entry.duration && durationOf(call.args.slice(entry.duration.argument), entry.duration.unitMs, call.receiver),
      timeout: timeoutOf(entry, call),
      write: model && writeOf(model, call),
      inTransaction: run.inTransaction,
    };
    steps.push(...timed(call, [{ kind: 'effect', effect }], name));
  }
  const result = resultOf(entry, call);
  if (entry.async) return spawn(call, steps, result);
  run.emit(...steps);
  return result;
}

function resultOf(entry: EffectEntry, call: LibraryCall): Value {
  if (entry.gives) {
    const one: Value = { ...record(), polled: true };
    if (entry.gives === 'record') return one;
    return entry.gives === 'records' ? list([one], 'records') : list([list([one], 'records')], 'partitions');
  }
  if (entry.kind === 'poll') return recordBatch();
  if (entry.kind !== 'database') return unknown();
  call.scope.run.lookups++;
  return answerOf(entry, call);
}
