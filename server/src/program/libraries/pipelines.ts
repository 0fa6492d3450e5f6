import { routeName } from '../../catalog';
import { ASIDE, roleOf, SOURCES } from '../../catalog/pipelines';
import type { Site } from '../../text/source';
import { spawn, waitFor } from '../builtins/pending';
import { callValue } from '../interpreter/calls';
import { choose } from '../interpreter/forks';
import type { Run } from '../interpreter/run';
import { definite, marksOf } from '../marks';
import type { Step } from '../steps';
import { type CallSite, isCallable, type Library, library, type LibraryCall, unknown, type Value } from '../values';

/** Reactive pipelines. Their steps are held back until something subscribes, as the libraries hold back the work. */
export interface Pipeline {
  /** Absent once it is not known what passes: later functions are then not followed. */
  item?: Value;
  /** The answer of a filter, on which later functions depend. */
  gate?: Value;
  /** The steps on the subscriber's thread, and those after a move to another. */
  here: Step[];
  away?: Step[];
  isAside?: boolean;
  /** Where the steps go, if it began with the stream of records. */
  sink?: Step[];
}

const pipelines = new WeakMap<Value, Pipeline>();
const following = new WeakSet<Run>();

const unresolved = (site: Site, name: string): Step => ({ kind: 'unresolved', site, name });

const extended = (pipeline: Pipeline, steps: Step[]): Pipeline =>
  pipeline.away
    ? { ...pipeline, away: [...pipeline.away, ...steps] }
    : { ...pipeline, here: [...pipeline.here, ...steps] };

/** Of several that code may give, one runs. */
function pipelineOf(value: Value): Pipeline | undefined {
  const known = definite(value);
  if (known.kind !== 'choice') return pipelines.get(known);
  const all = known.options.map(pipelineOf);
  if (all.every((each) => !each) || all.some((each) => each?.away)) return undefined;
  const arms = all.map((each) => ({ steps: each?.here ?? [], unseen: false }));
  // A look-up may have chosen, and so be a guard.
  return known.options.length > 1 && arms.every(({ steps }) => steps.length > 0)
    ? { here: [{ kind: 'branch', arms }] }
    : undefined;
}

/** What becomes of the failure is not judged. */
function recovered(pipeline: Pipeline, { site: { source, start, end }, name }: LibraryCall): Pipeline {
  const site = { source, start, end };
  const catches = [{ site, types: [], steps: [unresolved(site, name)], duplicates: false }];
  const guarded = (body: Step[]): Step[] => (body.length > 0 ? [{ kind: 'try', body, catches, finally: [] }] : []);
  return { ...pipeline, here: guarded(pipeline.here), away: pipeline.away && guarded(pipeline.away) };
}

/** Gives what stands for the work on other threads. */
function subscribe({ here, away, sink }: Pipeline, at: CallSite): Value {
  const { run } = at.scope;
  let rest: Value = unknown();
  const steps = run.collect(() => {
    run.emit(...here);
    if (away) rest = { ...spawn(at, away, unknown(), { threaded: true }), threaded: true };
  });
  if (sink) sink.push(...steps);
  else run.emit(...steps);
  return rest;
}

/** Calls an operator's function with the item. `flattens` if the function gives a pipeline, which is then joined on. */
function applied(pipeline: Pipeline, call: LibraryCall, flattens = false): { next: Pipeline; result?: Value } {
  const { item, gate } = pipeline;
  const { scope, site, name } = call;
  const fn = call.args.find((arg) => isCallable(arg) || (arg.kind === 'library' && !arg.madeBy && !arg.opaque));
  if (!item || !fn) return { next: { ...extended(pipeline, [unresolved(site, name)]), item: undefined } };
  let result: Value | undefined;
  let inner: Pipeline | undefined;
  const act = (): Value => {
    result = callValue(fn, [item], call);
    inner = flattens ? pipelineOf(result) : undefined;
    if (inner) waitFor(scope.run, subscribe({ ...inner, sink: undefined }, call));
    return result;
  };
  const steps = scope.run.collect(() => (gate ? choose(scope, gate, act, unknown) : act()));
  if (!flattens) return { next: extended(pipeline, steps), result };
  // One that is not known may be a guard, or end on any thread.
  if (!inner?.item) return { next: { ...extended(pipeline, [...steps, unresolved(site, name)]), item: undefined } };
  const moved = inner.away ? { ...pipeline, away: pipeline.away ?? [] } : pipeline;
  return { next: { ...extended(moved, steps), gate: inner.gate ?? gate }, result: inner.item };
}

function turnedAside(pipeline: Pipeline, call: LibraryCall): Pipeline {
  const next = ASIDE.recovers.test(call.name) ? recovered(pipeline, call) : pipeline;
  return { ...next, isAside: ASIDE.continues.test(call.name) };
}

function operated(pipeline: Pipeline, call: LibraryCall): Pipeline | undefined {
  const { name, args, receiver, site } = call;
  const isMutiny = receiver.routes.some(({ type }) => /^io\.smallrye\.mutiny\.(Uni|Multi)$/.test(type));
  const role = roleOf(name, isMutiny);
  switch (role) {
    case 'maps':
    case 'flattens': {
      const { next, result } = applied(pipeline, call, role === 'flattens');
      return { ...next, item: next.item && result };
    }
    case 'visits':
    case 'awaits':
      return applied(pipeline, call, role === 'awaits').next;
    case 'filters': {
      const { next, result } = applied(pipeline, call);
      return { ...next, gate: pipeline.gate && marksOf([pipeline.gate]).lookup ? pipeline.gate : result };
    }
    case 'moves rest':
      return { ...pipeline, away: pipeline.away ?? [] };
    case 'moves all':
      return { ...pipeline, here: [], away: [...pipeline.here, ...(pipeline.away ?? [])] };
    case 'turns aside':
      return { ...pipeline, isAside: true };
    case 'regroups':
      return { ...pipeline, item: undefined };
    case 'recovers':
      return recovered(pipeline, call);
    case 'passes':
      return name.startsWith('then') && args.length > 0 ? { ...pipeline, item: undefined } : pipeline;
    case 'subscribes':
      // Mutiny's `subscribe()` only leads to `with`. A second function takes the failure.
      if (args.length === 0 && isMutiny) return pipeline;
      subscribe(recovered(args.length > 0 ? applied(pipeline, call).next : pipeline, call), call);
      return undefined;
    case 'blocks':
      waitFor(call.scope.run, subscribe(pipeline, call));
      return undefined;
    case undefined:
      return { here: [unresolved(site, name)], sink: pipeline.sink };
  }
}

function begun(call: LibraryCall): Pipeline | undefined {
  const { receiver, name, args } = call;
  if (!receiver.routes.some((route) => SOURCES.test(routeName(route, name)))) return undefined;
  const start = { item: args[0] ?? unknown(), here: [] };
  if (!args.some(isCallable)) return start;
  const { next, result } = applied({ ...start, item: unknown() }, call);
  return { ...next, item: result };
}

/** The pipeline that a library's call gives, if it is one. */
export function pipelineAfter(call: LibraryCall): Pipeline | undefined {
  const { run } = call.scope;
  if (!run.steps || !following.has(run)) return undefined;
  const pipeline = pipelines.get(call.receiver);
  if (!pipeline) return begun(call);
  return pipeline.isAside ? turnedAside(pipeline, call) : operated(pipeline, call);
}

export const carry = (value: Library, pipeline: Pipeline): void => void pipelines.set(value, pipeline);

/** Follows a handler whose result the framework subscribes to, and waits for. */
export function awaitResult(at: CallSite, handle: () => Value): Value {
  const { run } = at.scope;
  following.add(run);
  const result = handle();
  const pipeline = pipelineOf(result);
  return waitFor(run, pipeline ? subscribe(pipeline, at) : result);
}

/** What one item goes through, in a handler that is given the whole stream. The rest of the handler runs only once. */
export function stepsPerItem(at: CallSite, type: string, item: Value, handle: (stream: Value) => Value): Step[] {
  const stream: Library = { ...library(type), opaque: true };
  const sink: Step[] = [];
  carry(stream, { item, here: [], sink });
  at.scope.run.trace(() => awaitResult(at, () => handle(stream)));
  return sink.length > 0 ? sink : [unresolved(at.site, 'the stream')];
}
