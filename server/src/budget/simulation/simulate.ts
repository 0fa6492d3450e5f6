// Plays a slow spell and the recovery from it, at a cost that no input can raise.
import { working } from '../catch-up';
import { Group, type Moment } from './group';
import { fitting, keepsUp, paceOf, type Spell, usualLag } from './spell';

export interface Outcome {
  /** Up to the recovery, or else to the spell's end. */
  evictions: number;
  repeated: number;
  peakLag: number;
  /** From the spell's end until lag is usual again. Null is never. */
  recoveryMs: number | null;
  /** Why never: at the usual time a record, batches still overrun, or records arrive too fast. */
  cause: 'evicted' | 'overloaded' | null;
  /** Lag is straight between its moments, and after the last grows by `growth` records a millisecond. */
  trace: Moment[];
  growth: number;
}

/** So many batches of the spell, and of the recovery, are played one by one. The rest is covered in `STRIDES`. */
const EXACT_STEPS = 1000;
const STRIDES = 50;
const SPARE_STEPS = 4000;
/** After so many evictions at the usual time a record, the backlog is what causes them. */
const RELAPSES = 30;

function outcomeOf(trace: Moment[], rest: Pick<Outcome, 'recoveryMs' | 'cause' | 'growth'>): Outcome {
  const { evictions = 0, repeated = 0 } = trace.at(-1) ?? {};
  return { evictions, repeated, peakLag: trace.reduce((most, { lag }) => Math.max(most, lag), 0), trace, ...rest };
}

/** Null where the figures are too far apart to be played within the bound. */
export function simulate(spell: Spell, exactSteps = EXACT_STEPS): Outcome | null {
  const { lengthMs, usualMs, arrivalRate } = spell;
  const group = new Group(spell);
  let wasEvicted = false;
  for (let steps = 0; group.now < lengthMs; steps++) {
    if (steps > exactSteps + SPARE_STEPS) return null;
    wasEvicted = group.step(steps < exactSteps ? 0 : lengthMs / STRIDES);
  }

  const ofSpell = group.trace.length;
  const growth = arrivalRate / 1000 - working(spell) * paceOf(spell, usualMs);
  const never = (cause: Outcome['cause']): Outcome =>
    outcomeOf(group.trace.slice(0, ofSpell), {
      recoveryMs: null,
      cause,
      growth: cause === 'evicted' ? arrivalRate / 1000 : Math.max(0, growth),
    });
  if (!keepsUp(spell)) return never(fitting(spell, usualMs) < spell.budget.records ? 'evicted' : 'overloaded');

  const usual = usualLag(spell);
  for (let [steps, relapses, strideMs] = [0, 0, 0]; wasEvicted || group.lag > usual; steps++) {
    if (steps > exactSteps + SPARE_STEPS) return null;
    // It takes longer than foreseen while members are away.
    strideMs = Math.max(strideMs, group.lag / -growth / STRIDES, (group.now - lengthMs) / STRIDES);
    wasEvicted = group.step(steps < exactSteps ? 0 : strideMs);
    if (wasEvicted && ++relapses === RELAPSES) return never('evicted');
  }
  const outcome = outcomeOf(group.trace, { recoveryMs: group.now - lengthMs, cause: null, growth: 0 });
  return outcome.evictions === 0 && outcome.peakLag <= usual ? { ...outcome, recoveryMs: 0 } : outcome;
}

/** The outcome at each of some times, in order. Lag is the most since the time before, so that no peak is missed. */
export function sampled({ trace, growth }: Outcome, times: readonly number[]): Moment[] {
  let index = 0;
  let last: Moment = { at: 0, lag: 0, evictions: 0, repeated: 0 };
  return times.map((at) => {
    let [most, next] = [0, trace[index]];
    for (; next && next.at <= at; next = trace[++index]) [most, last] = [Math.max(most, next.lag), next];
    const slope = next ? (next.lag - last.lag) / (next.at - last.at) : growth;
    const lag = Math.max(most, Math.floor(last.lag + slope * (at - last.at)));
    return { at, lag, evictions: last.evictions, repeated: last.repeated };
  });
}
