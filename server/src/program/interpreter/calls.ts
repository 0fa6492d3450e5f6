import { isAside } from '../../catalog/work';
import { textOf } from '../../text/source';
import { joinStep, resolved, spawn } from '../builtins/pending';
import { loseSightOf } from '../libraries/escapes';
import { callLibraryValue } from '../libraries/library';
import { definite, marksOf } from '../marks';
import { injected, instantiate } from '../objects/instances';
import { typed } from '../objects/typed';
import { qualifiedName, typeScope } from '../objects/types';
import { suspends, worksOnRecord } from '../records/uses';
import type { Step } from '../steps';
import {
  type CallSite,
  force,
  type FunctionValue,
  type Instance,
  isNull,
  unknown,
  type Value,
  writtenCall,
} from '../values';
import { byParameter } from './arguments';
import { noteCallee } from './callees';
import { inTurn } from './forks';
import { latencyOf, underLatency } from './latencies';
import { isWorthRunning } from './quiet';
import type { Scope } from './scope';
import { homeOf, summarise } from './summaries';

/** An object passed where a function is expected has one method that matters. */
function callAsFunction(object: Instance, args: Value[], at: CallSite): Value {
  const fn = object.type.methods.find(
    (each) => each.kind === 'function' && !each.private && !each.static && each.params.length === args.length,
  );
  return fn ? invoke({ kind: 'function', fn, self: object, outer: object.outer }, args, at) : unknown();
}

export function callValue(value: Value, args: Value[], at: CallSite): Value {
  const callee = definite(value);
  switch (callee.kind) {
    case 'function':
      return invoke(callee, args, at);
    case 'native':
      return callee.call(args, at);
    case 'library':
      return callLibraryValue(callee, args, at);
    case 'type':
      return instantiate(callee, args, at);
    case 'choice':
      return inTurn(callee, at.scope, (option) => callValue(option, args, at));
    case 'instance':
      return callAsFunction(callee, args, at);
    default: {
      const written = writtenCall(at.site);
      if (written && !isNull(callee))
        at.scope.run.emit({ kind: 'unresolved', site: at.site, name: textOf(written.callee).slice(-60) });
      return unknown(marksOf([callee, ...args]));
    }
  }
}

/** Calls a function that nothing in sight calls, with what a framework would pass it, or else unknown arguments. */
export function enter(target: FunctionValue, scope: Scope): Value {
  const { fn } = target;
  const home = fn.owner ? typeScope(scope.run, fn.owner) : (target.outer ?? scope);
  const args = fn.params.map((param) => (fn.annotations.length > 0 ? injected(home, param) : unknown()));
  return invoke(target, args, { scope, site: fn.nameSite });
}

function passOver(target: FunctionValue, args: Value[], at: CallSite): Value {
  const { run } = at.scope;
  // A quiet call whose result is dropped is made only to change its arguments, so those not yet made must be.
  loseSightOf(!run.steps && run.discarded === at.site ? args.map(force) : args, at);
  return typed(unknown(marksOf(args)), target.fn.returns, homeOf(run, target));
}

/** A function that does nothing but `work` is itself that work. */
function stepsOfCall(target: FunctionValue, args: Value[], body: Step[], { site }: CallSite): Step[] {
  const { fn } = target;
  const name = qualifiedName(fn);
  const record = worksOnRecord(target, args);
  if (!body.every((step) => step.kind === 'work')) return [{ kind: 'call', site, name, body, record }];
  if (body.length === 0) return record ? [{ kind: 'work', site, name, followed: true }] : [];
  if (isAside(fn.name)) return [];
  return body.map((step) => (fn.name ? { ...step, site, name } : step));
}

export function invoke(target: FunctionValue, given: Value[], at: CallSite): Value {
  const { run, language } = at.scope;
  const { fn } = target;
  if (run.intercept?.fn === fn) {
    run.intercept.take(target.outer, target.self, given);
    return unknown();
  }
  if (fn.generator && !target.yields) return { ...target, suspended: given };
  const wrapper = fn.annotations.length > 0 && !target.bare && run.steps && language.decorate?.(target, at);
  if (wrapper) return callValue(wrapper, given, at);
  const args = byParameter(run, fn, given, at.site);
  if (!run.steps && !isWorthRunning(target, args, at)) return passOver(target, args, at);
  if (run.steps) noteCallee(run, at.site, fn);
  const name = qualifiedName(fn);
  const summary = summarise(run, target, args);
  if (summary === 'over the limit') run.emit({ kind: 'unresolved', site: at.site, name });
  if (typeof summary === 'string') return passOver(target, args, at);
  const result = summary.result.kind === 'pending' ? { ...summary.result, waitsBefore: run.waits } : summary.result;
  const own = run.steps ? stepsOfCall(target, args, summary.steps, at) : [];
  const latency = run.steps && latencyOf(run, fn);
  // An asynchronous function is not done until what it returns is.
  const isAsync =
    (fn.async && !fn.generator) || (latency !== undefined && result.kind === 'pending' && language.eventLoop);
  if (isAsync && result.kind === 'pending') own.push(joinStep([result]));
  const steps = underLatency(own, latency, name || 'the handler', at.site, args);
  if (isAsync) return spawn(at, steps, resolved(result), { instant: !suspends(fn) });
  run.emit(...steps);
  return result;
}
