import type { Exit } from '../../program/form';
import { bodiesOf, type Handler, type Step, type StepOf } from '../../program/steps';
import { outwards, type Placed } from '../../program/threads/placed';
import { perNode } from '../../text/once';
import { successFlow } from '../flow';

/** A step, and the way that its failure takes. */
export interface Place<S extends Step = Step> extends Placed {
  step: S;
  index: number;
  parent?: Place;
}

/** Each step once. Work that is waited for is placed at the wait, so only what never is lies in a spawn. */
const placesIn = perNode((cycle: Step[]): Place[] => {
  const places: Place[] = [];
  const seen = new Set<Step | Step[]>();
  const visit = (body: Step[], parent?: Place): void => {
    if (seen.has(body)) return;
    seen.add(body);
    body.forEach((step, index) => {
      if (seen.has(step)) return;
      seen.add(step);
      const place = { step, body, index, parent };
      places.push(place);
      if (step.kind !== 'spawn') for (const inner of waitedFor(step)) visit(inner, place);
    });
  };
  visit(cycle);
  for (const place of places) if (place.step.kind === 'spawn') visit(place.step.body, place);
  return places;
});

/** The sequences that run as part of a step, so that their failure is its failure. */
export const waitedFor = (step: Step): Step[][] =>
  step.kind === 'join' ? step.works : step.kind === 'spawn' ? [] : bodiesOf(step);

export const placesOf = <Kind extends Step['kind']>(cycle: Step[], kind: Kind): Place<StepOf<Kind>>[] =>
  placesIn(cycle).filter((place): place is Place<StepOf<Kind>> => place.step.kind === kind);

export const isWithin = (place: Place, test: (step: Step) => boolean): boolean =>
  outwards(place).some(({ parent }) => parent !== undefined && test(parent.step));

export const isSpawn = (step: Step): boolean => step.kind === 'spawn';

export const isOverRecords = (step: Step): boolean => step.kind === 'loop' && typeof step.times === 'string';

/** The catch that a place stands directly in. */
export const handlerOf = ({ body, parent }: Place): Handler | undefined =>
  parent?.step.kind === 'try' ? parent.step.catches.find(({ steps }) => steps === body) : undefined;

/** The catches of each `try` that a failure at a place would come to, innermost first. */
export const catchesAround = (place: Place): Handler[] =>
  outwards(place).flatMap(({ body, parent }) =>
    parent?.step.kind === 'try' && parent.step.body === body ? parent.step.catches : [],
  );

/** A memoised test of whether steps wait for one that passes `test`. */
export function holding(test: (step: Step) => boolean): (steps: Step[]) => boolean {
  const holds = perNode((steps: Step[]): boolean => steps.some((step) => test(step) || waitedFor(step).some(holds)));
  return holds;
}

function landsAt(step: Step, exit: Exit): boolean {
  // A loop that no code spells only counts the records, so a `break` there leaves the poll loop.
  if (step.kind === 'loop') return exit === 'continue' || (exit === 'break' && step.site !== undefined);
  return step.kind === 'landing' ? step.how === exit : step.kind === 'call' && exit === 'return';
}

export interface Sequel {
  steps: Step[];
  /** It reaches the end of the cycle, and does not throw or leave the poll loop. */
  goesOn: boolean;
}

/** What runs after a step that ends by `how`, or as usual, until the next poll. */
export function sequelOf(place: Place, how?: Exit): Sequel {
  const steps: Step[] = [];
  let exit = how;
  for (const { body, index, parent } of outwards(place)) {
    if (!exit) {
      const rest = body.slice(index + 1);
      const { always, may } = successFlow.of(rest);
      steps.push(...rest);
      if (always) exit = (['throw', 'return', 'break', 'continue'] as const).find((each) => may.has(each));
    }
    if (parent?.step.kind === 'try' && parent.step.finally !== body) steps.push(...parent.step.finally);
    if (exit && parent && landsAt(parent.step, exit)) exit = undefined;
  }
  // A `continue` that lands nowhere is the poll loop's own.
  return { steps, goesOn: exit === undefined || exit === 'continue' };
}

/** What has run before a step for the same record. */
export function preludeOf(place: Place): Step[] {
  const levels = outwards(place);
  const last = levels.findIndex(({ parent }) => parent && isOverRecords(parent.step));
  return levels.slice(0, last < 0 ? undefined : last + 1).flatMap(({ step, body, index }) => {
    const before = body.slice(0, index);
    // The spawns just before a wait start the very work that it waits for.
    return step.kind === 'join' ? before.slice(0, before.findLastIndex((each) => !isSpawn(each)) + 1) : before;
  });
}
