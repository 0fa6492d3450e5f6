// How often a cycle passes through each place that takes time, with and without its retries.
import { bodiesOf, type Step } from '../program/steps';
import { perNode } from '../text/once';
import { type Site, siteKey } from '../text/source';

export type Timed = Step & { kind: 'effect' | 'declared' | 'unresolved' };

export interface Passes {
  step: Timed;
  site: Site;
  /** It stands in the loop over the records. */
  perRecord: boolean;
  /** While nothing fails, and when everything does. */
  usual: number;
  worst: number;
  /** All the waits between its attempts. */
  backOffMs: number;
  /** Where it is a sleep, all its passes together. */
  sleptMs: number;
}

export const keyOf = (site: Site, isDeclared: boolean, perRecord: boolean): string =>
  `${siteKey(site)} ${isDeclared} ${perRecord}`;

function merged(all: Passes[], combine: (a: number, b: number) => number): Passes[] {
  const byKey = new Map<string, Passes>();
  for (const each of all) {
    const key = keyOf(each.site, each.step.kind === 'declared', each.perRecord);
    const known = byKey.get(key);
    const both = (name: 'usual' | 'worst' | 'backOffMs' | 'sleptMs'): number => combine(known?.[name] ?? 0, each[name]);
    const figures = { usual: both('usual'), worst: both('worst'), backOffMs: both('backOffMs') };
    byKey.set(key, { ...(known ?? each), ...figures, sleptMs: both('sleptMs') });
  }
  return [...byKey.values()];
}

const repeated = (all: Passes[], usual: number, worst: number): Passes[] =>
  all.map((each) => ({
    ...each,
    usual: each.usual * usual,
    worst: each.worst * worst,
    backOffMs: each.backOffMs * worst,
    sleptMs: each.sleptMs * worst,
  }));

/** A retry's waits are put down to one of its calls, so that they count once: the one that the most is known of. */
function withBackOff(all: Passes[], ms: number): Passes[] {
  const calls = all.filter(({ usual, worst }) => usual > 0 && worst > usual);
  const isTimed = ({ step }: Passes): boolean =>
    step.kind === 'declared' || (step.kind === 'effect' && step.effect.timeout.kind === 'set');
  const owner = calls.find(isTimed) ?? calls[0];
  return all.map((each) => (each === owner ? { ...each, backOffMs: each.backOffMs + ms } : each));
}

/** In a hand-written retry, the sleeps that follow a failure are its back-off. One after the last attempt stays a sleep. */
function withSleepsAsBackOff(all: Passes[]): Passes[] {
  const call = all.find(({ usual, worst }) => usual > 0 && worst > usual);
  if (!call) return all;
  let backOffMs = 0;
  const rest = all.flatMap((each) => {
    if (each.usual > 0 || each.sleptMs === 0) return each;
    const worst = Math.max(0, each.worst - (call.worst - call.usual));
    const sleptMs = (each.sleptMs * worst) / each.worst;
    backOffMs += each.sleptMs - sleptMs;
    return worst > 0 ? { ...each, worst, sleptMs } : [];
  });
  return withBackOff(rest, backOffMs);
}

/** The places that are waited for, in order. A declared time stands for all within it, unless it `opens`. */
export function passesIn(cycle: Step[], opens: (step: Step & { kind: 'declared' }) => boolean): Passes[] {
  const sequence = perNode((steps: Step[]): Passes[] => {
    const all = merged(steps.flatMap(single), (a, b) => a + b);
    return steps.some(({ kind }) => kind === 'again') ? withSleepsAsBackOff(all) : all;
  });
  const once = (step: Timed, site: Site, sleptMs = 0): Passes[] => [
    { step, site, perRecord: false, usual: 1, worst: 1, backOffMs: 0, sleptMs },
  ];
  const forRecords = (all: Passes[]): Passes[] => all.map((each) => ({ ...each, perRecord: true }));

  function single(step: Step): Passes[] {
    switch (step.kind) {
      case 'effect':
        return once(step, step.effect.call.site, step.effect.duration?.ms);
      case 'unresolved':
        return once(step, step.site);
      case 'declared':
        if (opens(step)) return sequence(step.body);
        return step.perRecord ? forRecords(once(step, step.site)) : once(step, step.site);
      case 'spawn':
        return [];
      case 'join':
        return step.works.flatMap(sequence);
      case 'branch':
        return merged(bodiesOf(step).flatMap(sequence), Math.max);
      case 'loop': {
        const { times = 1, body } = step;
        return typeof times === 'number' ? repeated(sequence(body), times, times) : forRecords(sequence(body));
      }
      case 'retry':
        return withBackOff(repeated(sequence(step.body), 1, step.attempts), step.backOffMs);
      case 'again':
        return repeated(sequence(step.body), 0, 1);
      case 'try': {
        const caught = step.catches.flatMap(({ steps }) => sequence(steps));
        return [...sequence(step.body), ...repeated(merged(caught, Math.max), 0, 1), ...sequence(step.finally)];
      }
      default:
        return bodiesOf(step).flatMap(sequence);
    }
  }
  return sequence(cycle);
}
