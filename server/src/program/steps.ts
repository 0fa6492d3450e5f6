import type { EffectEntry } from '../catalog/model';
import type { Signal } from '../catalog/signals';
import type { Latency } from '../config/project-settings';
import { perNode } from '../text/once';
import type { Site } from '../text/source';
import type { Catch, Exit, TypeDecl } from './form';
import type { CallSite, LibraryCall, Value } from './values';

/**
 * A summary of what a function does: its effects, in order, with their threads and multiplicity. Summaries of
 * functions called alike are shared, so steps form a graph without cycles, and whatever walks them must memoise.
 */
export type Step =
  | { kind: 'effect'; effect: Effect }
  /** A call that takes no time, but steers the consumer or its work: a pause, a seek, a put into a queue. */
  | { kind: 'signal'; signal: Signal; call: LibraryCall }
  /** `record` marks a function that is given the record to work on. */
  | { kind: 'call'; site: Site; name: string; body: Step[]; record?: boolean }
  /**
   * A call with no other steps that, by its name, works on the record that it is given, or `waits` for other work.
   * One that only `shows` the record is noted in a task alone. One that is `followed` is the project's, and shows no effect.
   */
  | { kind: 'work'; site: Site; name: string; waits?: true; shows?: true; followed?: true }
  /** A record goes into a collection that may outlast the poll, or its offset over what a `slot` held. */
  | { kind: 'keep'; site: Site; into: 'list' | 'queue' | 'slot'; name: string; value: Value }
  /** A call that could not be followed. `declared` steps may stand around it. */
  | { kind: 'unresolved'; site: Site; name: string }
  | { kind: 'declared'; latency: Latency; name: string; site: Site; perRecord: boolean; body: Step[] }
  /**
   * One arm runs. In an `unseen` arm, a store has said that this record is new. Where arms are `handlers`, the
   * record's type picks one, and a whole batch may be of that type. An `if` keeps its `test`.
   */
  | { kind: 'branch'; arms: { steps: Step[]; unseen: boolean }[]; handlers?: true; test?: Value }
  /** `times` is absent where the count is unknown. */
  | { kind: 'loop'; times?: number | 'records' | 'some-records'; site?: Site; body: Step[] }
  /** A client's own retry of its handler is `by` the project's settings, or by its default. */
  | { kind: 'retry'; attempts: number; backOffMs: number; site: Site; body: Step[]; by?: 'settings' | 'default' }
  /** A later pass of a hand-written retry. */
  | { kind: 'again'; body: Step[] }
  | { kind: 'try'; body: Step[]; catches: Handler[]; finally: Step[] }
  | { kind: 'exit'; how: Exit; site: Site }
  /** Where exits of one kind land. */
  | { kind: 'landing'; how: Exit; body: Step[] }
  /** Work that goes on beside this thread or task: once, or again and again on a `timer`. `by` began it. */
  | ({ kind: 'spawn'; body: Step[]; by: CallSite | LibraryCall } & Timing)
  /** A wait for spawned works, side by side. Where they run on `threads` of their own, a wait effect goes with it. */
  | { kind: 'join'; works: Step[][]; overlapped: boolean; threads: boolean };

/** When spawned work runs. */
export interface Timing {
  timer?: boolean;
  /** It has a thread of its own, so it blocks no event loop. */
  threaded?: boolean;
  /** It is a callback, run once this work is done. */
  after?: Step[];
  /** It is an asynchronous function that never waits, so it is done when it returns. */
  instant?: boolean;
  /** It is a pass of the workers that take from a queue. The hand-off is the `keep` that follows it. */
  takers?: 'one' | 'many';
}

export type StepOf<Kind extends Step['kind']> = Extract<Step, { kind: Kind }>;

/** A `catch`, or a promise's. */
export interface Handler extends Pick<Catch, 'types'> {
  site: Site;
  steps: Step[];
  /** It handles a unique key's refusal. */
  duplicates: boolean;
  /** The call that stands for it, which takes the failure of each of several promises and does nothing. */
  impliedBy?: string;
}

export interface Effect {
  entry: EffectEntry;
  call: LibraryCall;
  /** Such as `RestTemplate.getForObject`. */
  name: string;
  /** A sleep's length. */
  duration?: Duration;
  timeout: Timeout;
  write?: Write;
  inTransaction: boolean;
}

export interface Duration {
  ms: number;
  site: Site;
  assumed?: string;
}

export type Timeout =
  | { kind: 'set'; duration?: Duration }
  /** `built` has the calls that made the client, which a fix may edit. */
  | { kind: 'default'; ms: number | 'bounded'; built: LibraryCall[] }
  | { kind: 'none'; built: LibraryCall[] }
  | { kind: 'unknown' };

/** A change to the world, and what doing it twice does. */
export interface Write {
  kind: 'insert' | 'increment' | 'payment' | 'message';
  /** `refused`: a unique key from the record makes the second one fail. */
  repeat: 'repeats' | 'refused';
  /** The table, or the counter. */
  target?: string;
  /** Columns whose values come from the record. */
  keyColumns: string[];
  entity?: TypeDecl;
  /** It has an idempotency key, but a new one each time. */
  hasFreshKey?: true;
  /** The value that holds the SQL, and the offset in its text where a conflict clause belongs. */
  sql?: { value: Value; upsertAt: number };
}

/** The sequences directly inside a step. A join's works are left out: they stand in a spawn already. */
export function bodiesOf(step: Step): Step[][] {
  switch (step.kind) {
    case 'branch':
      return step.arms.map((arm) => arm.steps);
    case 'try':
      return [step.body, ...step.catches.map((handler) => handler.steps), step.finally];
    default:
      return 'body' in step ? [step.body] : [];
  }
}

/** Each step at any depth, once. */
export const stepsIn = perNode((steps: Step[]): readonly Step[] => {
  const bodies = new Set([steps]);
  for (const body of bodies) for (const inner of body.flatMap(bodiesOf)) bodies.add(inner);
  return [...bodies].flat();
});

/** The calls among the steps that lead somewhere. */
export const hopsAlong = (way: readonly Step[]): { site: Site; name: string }[] =>
  way.flatMap((step) => (step.kind === 'call' ? [{ site: step.site, name: step.name }] : []));

/** A store says whether the record is new, by its answer or by refusing a duplicate. */
export const asksIfSeen = (step: Step): boolean =>
  (step.kind === 'branch' && step.arms.some(({ unseen }) => unseen)) ||
  (step.kind === 'try' && step.catches.some(({ duplicates }) => duplicates));

/** Whether a function's steps hold more than its own control flow. Those of its callees have been sifted already. */
export const matters = (steps: Step[]): boolean =>
  steps.some((step) => {
    if (step.kind === 'loop' && step.times === 'records') return true;
    if (asksIfSeen(step)) return true;
    if (step.kind === 'try' && step.catches.length > 0 && workIn(step.body).length > 0) return true;
    return ['branch', 'loop', 'again', 'try', 'landing', 'exit', 'work'].includes(step.kind)
      ? bodiesOf(step).some(matters)
      : true;
  });

/** The first `work` of each sort in a function's own steps, which is all that is kept of one that does not matter. */
export function workIn(steps: Step[]): Step[] {
  const all = steps.flatMap((step) => (step.kind === 'work' ? step : bodiesOf(step).flatMap(workIn)));
  const waits = (step: Step): boolean => 'waits' in step;
  return all.filter((step, i) => all.findIndex((other) => waits(other) === waits(step)) === i);
}

/** Whether a function's own steps hold one of these exits. */
export const mayExit = (steps: Step[], ...hows: Exit[]): boolean =>
  steps.some((step) =>
    step.kind === 'exit'
      ? hows.includes(step.how)
      : step.kind !== 'call' && step.kind !== 'spawn' && bodiesOf(step).some((body) => mayExit(body, ...hows)),
  );

export interface Reached {
  effect: Effect;
  /** The steps that lead to it, outermost first. */
  within: Step[];
}

/** Each effect, in order, by the first way to it. `enters` prunes the walk. */
export function effectsIn(steps: Step[], enters: (step: Step) => boolean = () => true): Reached[] {
  const reached: Reached[] = [];
  const seen = new Set<Step[]>();
  const within: Step[] = [];
  const visit = (body: Step[]): void => {
    if (seen.has(body)) return;
    seen.add(body);
    for (const step of body) {
      if (step.kind === 'effect') reached.push({ effect: step.effect, within: [...within] });
      if (!enters(step)) continue;
      within.push(step);
      (step.kind === 'join' ? step.works : bodiesOf(step)).forEach(visit);
      within.pop();
    }
  };
  visit(steps);
  return reached;
}
