import { perNode } from '../../text/once';
import { bodiesOf, hopsAlong, type Step, type StepOf } from '../steps';
import type { LibraryCall } from '../values';

export type Spawn = StepOf<'spawn'>;

/** A step, with the way to it. */
export interface Placed {
  step: Step;
  /** The sequence that holds it. */
  body: Step[];
  parent?: Placed;
  /** The innermost work around it that goes on without this thread or task. */
  beside?: Spawn;
}

/** Each step in order: by the first way to it on this thread, and by the first on another. */
export function place(steps: Step[], goesOnAlone: (spawn: Spawn) => boolean): Placed[] {
  const all: Placed[] = [];
  const seen = { here: new Set<Step[]>(), beside: new Set<Step[]>() };
  const visit = (body: Step[], parent?: Placed, beside?: Spawn): void => {
    const visited = beside ? seen.beside : seen.here;
    if (visited.has(body)) return;
    visited.add(body);
    for (const step of body) {
      const placed = { step, body, parent, beside };
      all.push(placed);
      for (const inner of bodiesOf(step))
        visit(inner, placed, step.kind === 'spawn' && goesOnAlone(step) ? step : beside);
    }
  };
  visit(steps);
  return all;
}

/** A place and those around it, innermost first. */
export function outwards<P extends { parent?: P }>(place: NoInfer<P> & { parent?: P }): P[] {
  const all = [];
  for (let level: P | undefined = place; level; level = level.parent) all.push(level);
  return all;
}

/** From the outermost step around it to itself. */
export const wayTo = (placed: Placed): Placed[] => outwards(placed).reverse();

/** The calls that lead to it. */
export const hopsTo = (placed: Placed): ReturnType<typeof hopsAlong> =>
  hopsAlong(wayTo(placed).map(({ step }) => step));

export const callIn = (step: Step): LibraryCall | undefined =>
  step.kind === 'signal' ? step.call : step.kind === 'effect' ? step.effect.call : undefined;

/** The name of a signal, or the kind of an effect. */
export const actOf = (step: Step): string | undefined =>
  step.kind === 'signal' ? step.signal : step.kind === 'effect' ? step.effect.entry.kind : undefined;

/** The signals and kinds of effect that steps hold, on any thread. */
export const actsIn: (steps: Step[]) => ReadonlySet<string> = perNode((steps: Step[]) => {
  const acts = new Set<string>();
  for (const step of steps) {
    const act = actOf(step);
    if (act) acts.add(act);
    for (const body of bodiesOf(step)) for (const inner of actsIn(body)) acts.add(inner);
  }
  return acts;
});

/** Whether it runs only once something has failed. */
export const handlesFailure = (placed: Placed): boolean =>
  wayTo(placed).some(
    ({ body, parent }) => parent?.step.kind === 'try' && parent.step.catches.some(({ steps }) => steps === body),
  );
