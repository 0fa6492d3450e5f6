import { bodiesOf, type Step, type StepOf } from '../program/steps';
import { actOf, outwards, type Placed, type Spawn } from '../program/threads/placed';
import { perNode } from '../text/once';
import { successFlow } from './flow';

/** A cycle's steps in the order in which they begin, for questions of what comes before what. */

/** A function that is called more often than this is passed over from then on, which keeps the walk linear. */
const MAX_VISITS = 4;

export interface Moment<S extends Step = Step> extends Placed {
  step: S;
  parent?: Moment;
  order: number;
  /** The order of the last moment inside it. */
  end: number;
  /** The order of the last step before it, in its own sequence, that may leave other than by throwing. */
  lastExit?: number;
  /** Of a spawn, the first wait for its work. */
  joinedAt?: Moment;
  /** Of a spawn, a commit comes between it and that wait. */
  passed?: boolean;
}

export const isKind =
  <Kind extends Step['kind']>(kind: Kind) =>
  (moment: Moment): moment is Moment<StepOf<Kind>> =>
    moment.step.kind === kind;

/** The steps of promises, and of those that they were put together from. */
export function promisedIn(works: Step[][]): Set<Step> {
  const steps = new Set(works.flat());
  for (const step of steps) {
    const inner = step.kind === 'join' ? step.works : ['branch', 'try', 'retry'].includes(step.kind) && bodiesOf(step);
    for (const each of (inner || []).flat()) steps.add(each);
  }
  return steps;
}

export const isInCallback = (moment: Moment): boolean =>
  around(moment).some(({ step }) => step.kind === 'spawn' && step.after);

export const timelineOf = perNode((cycle: Step[]): Moment[] => {
  const moments: Moment[] = [];
  const visits = new Map<Step[], number>();
  const running = new Map<Step | undefined, Moment[]>();
  const visit = (body: Step[], parent?: Moment): void => {
    const count = (visits.get(body) ?? 0) + 1;
    visits.set(body, count);
    if (count > MAX_VISITS) return;
    let lastExit: number | undefined;
    for (const step of body) {
      const moment: Moment = { step, body, parent, order: moments.length, end: 0, lastExit };
      moments.push(moment);
      for (const inner of bodiesOf(step)) visit(inner, moment);
      moment.end = moments.length - 1;
      if (step.kind === 'spawn') running.set(step.body[0], [...(running.get(step.body[0]) ?? []), moment]);
      if (/^(commit|resolve)$/.test(actOf(step) ?? '') && !isInCallback(moment))
        for (const spawn of [...running.values()].flat()) spawn.passed ||= !spawn.joinedAt;
      for (const done of step.kind === 'join' ? promisedIn(step.works) : [])
        for (const spawn of running.get(done) ?? []) spawn.joinedAt ??= moment;
      const { may } = successFlow.ofStep(step);
      if (may.size > (may.has('throw') ? 1 : 0)) lastExit = moment.order;
    }
  };
  visit(cycle);
  return moments;
});

export const encloses = (outer: Moment, inner: Moment): boolean =>
  outer.order <= inner.order && inner.order <= outer.end;

export const inside = (timeline: Moment[], outer: Moment): Moment[] => timeline.slice(outer.order + 1, outer.end + 1);

/** The moments around one, innermost first. */
export const around = ({ parent }: Moment): Moment[] => (parent ? outwards(parent) : []);

/** It goes over a poll's records, or over its partitions. */
export const goesOverPoll = ({ step }: Moment): boolean =>
  step.kind === 'loop' && (typeof step.times === 'string' || step.times === 1);

/** Whether spawned work runs side by side with what follows, and is not waited for in the same pass of each loop, or before a commit. */
export function runsBeside(moment: Moment): moment is Moment<Spawn> {
  const { step, joinedAt } = moment;
  if (step.kind !== 'spawn' || step.instant) return false;
  return (
    !joinedAt ||
    moment.passed === true ||
    around(moment).some((outer) => outer.step.kind === 'loop' && !encloses(outer, joinedAt))
  );
}

/** The work beside the poll thread that a moment is part of. */
export const workersOf = (moment: Moment): Moment<Spawn>[] => around(moment).filter(runsBeside);

/** Whether the sequence that holds a moment runs each time that the step around it does. */
function isEntered({ parent, body }: Moment): boolean {
  if (!parent) return true;
  const { step } = parent;
  if (step.kind === 'branch') return step.handlers === true || step.arms.length === 1;
  if (step.kind === 'loop') return step.times !== undefined && step.times !== 'some-records';
  return step.kind === 'try' ? body === step.body || body === step.finally : step.kind !== 'again';
}

/** The way out from each of two moments, up to the innermost step that holds both. */
function waysApart(a: Moment, b: Moment): [Moment[], Moment[]] {
  const wayOut = (from: Moment, other: Moment): Moment[] => [
    from,
    ...around(from).filter((outer) => !encloses(outer, other)),
  ];
  return [wayOut(a, b), wayOut(b, a)];
}

/** Whether two moments are in different arms of one branch. */
export function excludes(a: Moment, b: Moment): boolean {
  const [top, other] = waysApart(a, b).map((way) => way.at(-1));
  return top?.parent?.step.kind === 'branch' && top.body !== other?.body;
}

/** Whether a moment is in an arm or a catch that always leaves, and so never leads to a later one. */
export function leavesBefore(moment: Moment, later: Moment): boolean {
  const [way] = waysApart(moment, later);
  const [arm, top] = [way.at(-2), way.at(-1)];
  const isArm = top?.step.kind === 'branch' || (top?.step.kind === 'try' && arm?.body !== top.step.body);
  return isArm && arm !== undefined && successFlow.of(arm.body).always;
}

/** Whether a moment comes, earlier or later, whenever another does and nothing fails. */
export function goesWith(moment: Moment, given: Moment): boolean {
  const [way, otherWay] = waysApart(moment, given);
  const [top = moment, other = given] = [way.at(-1), otherWay.at(-1)];
  const isReached = (level: Moment): boolean => isEntered(level) && level.lastExit === undefined;
  if (!way.slice(0, -1).every(isReached)) return false;
  if (top.body === other.body) return (top.lastExit ?? -1) < other.order;
  return encloses(given, top) ? isReached(top) : top.parent?.step.kind === 'try' && isReached(top);
}
