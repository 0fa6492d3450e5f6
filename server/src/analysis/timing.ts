import { bodiesOf, type Duration, type Effect, type Step } from '../program/steps';
import { perNode } from '../text/once';
import { add, type Cost, fixedMs, type Item, perRecordMs, scale, sum } from './cost';
import { failureFlow, successFlow } from './flow';

/** Which time counts. */
export interface Measure {
  /** The time that counts although it is spent only on some paths. */
  conditional: (item: Item) => boolean;
  /** Calls fail, so handlers, retries and back-offs run. */
  failures: boolean;
  /** Calls take as long as their timeouts allow. */
  timeouts: boolean;
  /** The timeout to suppose for calls that a fix could give one. */
  supposedMs?: number;
  /** The declared times to look through, to what they take in. */
  passesOver?: (declared: Step & { kind: 'declared' }) => boolean;
}

/** What every record costs. */
export const CERTAIN: Measure = { conditional: () => false, failures: false, timeouts: false };
/** What records cost that reach the calls with a declared P99. */
export const LIKELY: Measure = { ...CERTAIN, conditional: (item) => item.evidence === 'declared' };
/** What records cost that use all their attempts. */
export const RETRIED: Measure = { conditional: () => true, failures: true, timeouts: false };
/** The most that the project's own limits allow. */
export const CEILING: Measure = { ...RETRIED, timeouts: true };

/** The longest stretch without a poll or heartbeat, and whether there is one. */
interface Stretch {
  cost: Cost;
  beats: boolean;
}

const NOTHING: Stretch = { cost: [], beats: false };

const loopsOverRecords = perNode((steps: Step[]): boolean =>
  steps.some(
    (step) => (step.kind === 'loop' && typeof step.times === 'string') || bodiesOf(step).some(loopsOverRecords),
  ),
);

function itemOf(effect: Effect, measure: Measure): Item[] {
  const limit = measure.timeouts && effect.timeout.kind === 'set' ? effect.timeout.duration : undefined;
  const supposed =
    measure.supposedMs && 'built' in effect.timeout && effect.entry.timeout?.fixes
      ? { ms: measure.supposedMs, site: effect.call.site }
      : undefined;
  const length: Duration | undefined = effect.duration ?? limit ?? supposed;
  if (!length || length.ms <= 0) return [];
  const { ms, site: source, assumed } = length;
  return [
    {
      name: effect.name,
      site: effect.call.site,
      evidence: effect.duration ? 'sleep' : 'timeout',
      source,
      assumed,
      ms,
      times: 1,
      perRecord: false,
      trail: [],
      effect,
    },
  ];
}

/** The longest stretch of a cycle between polls or heartbeats, for a batch of `records`. */
export function costOf(cycle: Step[], measure: Measure, records: number): Cost {
  const flow = measure.failures ? failureFlow : successFlow;
  const total = (cost: Cost): number => fixedMs(cost) + records * perRecordMs(cost);
  const longest = (costs: Cost[]): Cost => costs.reduce((best, cost) => (total(cost) > total(best) ? cost : best), []);
  const shortest = (costs: Cost[]): Cost =>
    costs.reduce((best, cost) => (total(cost) < total(best) ? cost : best), costs[0] ?? []);
  const conditional = (cost: Cost): Cost => cost.filter(measure.conditional);
  const onlyThrows = (steps: Step[]): boolean =>
    flow.of(steps).always && [...flow.of(steps).may].every((how) => how === 'throw');
  const leavesEarly = (may: ReadonlySet<string>): boolean => may.size > (may.has('throw') ? 1 : 0);

  /** One of several arms, each followed by `rest` unless it exits. An arm that throws is no record's usual way. */
  const oneOf = (arms: Step[][], rest: Cost): Cost => {
    const costs = arms.map((steps) => {
      const { may, always } = flow.of(steps);
      return add(sequence(steps).cost, always ? [] : leavesEarly(may) ? conditional(rest) : rest);
    });
    return longest([shortest(costs.filter((_, i) => !onlyThrows(arms[i] ?? []))), ...costs.map(conditional)]);
  };

  const sequence = perNode((steps: Step[]): Stretch => {
    // What follows, last first. Adding it up at every step would take quadratic time.
    let later: Cost[] = [];
    const rest = (): Cost => sum(later.toReversed());
    let best: Cost | undefined;
    for (const step of steps.toReversed()) {
      const { cost, beats } = single(step);
      const { may, always } = flow.ofStep(step);
      if (beats) [best, later] = [longest([best ?? [], rest(), cost]), []];
      else if (always) later = [cost];
      else if (leavesEarly(may))
        later = [step.kind === 'branch' ? oneOf(bodiesOf(step), rest()) : add(cost, conditional(rest()))];
      else if (cost.length > 0) later.push(cost);
    }
    return { cost: longest([best ?? [], rest()]), beats: best !== undefined };
  });

  const loop = ({ times, body }: Step & { kind: 'loop' }, once: Cost): Cost => {
    if (times === undefined) return conditional(once);
    const all = typeof times === 'number' ? scale(once, times) : once.map((item) => ({ ...item, perRecord: true }));
    const { may, always } = flow.of(body);
    if (always) return once;
    if (times === 'some-records') return conditional(all);
    return leavesEarly(may) ? longest([once, conditional(all)]) : all;
  };

  const declared = ({ latency, name, site, perRecord, body }: Step & { kind: 'declared' }, inner: Stretch): Cost => {
    const eachRecord = perRecord || loopsOverRecords(body);
    // Heartbeats inside it cut its time up, in a way that the figure does not tell.
    if (inner.beats && (!eachRecord || records === 1)) return inner.cost;
    const item: Item = {
      name,
      site,
      evidence: 'declared',
      source: latency.site,
      ms: latency.ms,
      times: 1,
      perRecord: eachRecord && !inner.beats,
      trail: [],
    };
    return longest([[item], inner.cost]);
  };

  const single = (step: Step): Stretch => {
    if (step.kind === 'effect')
      return {
        cost: itemOf(step.effect, measure),
        beats: step.effect.entry.kind === 'heartbeat' || step.effect.entry.kind === 'poll',
      };
    if (step.kind === 'spawn' || (step.kind === 'again' && !measure.failures)) return NOTHING;
    const bodies =
      step.kind === 'join'
        ? step.works
        : step.kind === 'try' && !measure.failures
          ? [step.body, step.finally]
          : bodiesOf(step);
    const parts = bodies.map(sequence);
    const costs = parts.map(({ cost }) => cost);
    const beats = parts.some((part) => part.beats);
    const [cost = []] = costs;
    const stretch = (result: Cost): Stretch => ({ cost: result, beats });
    switch (step.kind) {
      case 'call':
        return stretch(cost.map((item) => ({ ...item, trail: [{ site: step.site, name: step.name }, ...item.trail] })));
      case 'declared':
        return stretch(measure.passesOver?.(step) ? cost : declared(step, parts[0] ?? NOTHING));
      case 'branch':
        return stretch(step.handlers ? longest(costs) : oneOf(bodies, []));
      case 'loop':
        return stretch(beats && step.times !== undefined ? cost : loop(step, cost));
      case 'retry': {
        // Retries that nobody asked for count only towards the ceiling.
        if (!measure.failures || beats || (step.by === 'default' && !measure.timeouts)) return stretch(cost);
        const { site, attempts, backOffMs } = step;
        const backOff: Item = {
          name: 'back-off',
          site,
          evidence: 'back-off',
          source: site,
          ms: backOffMs,
          times: attempts - 1,
          perRecord: false,
          trail: [],
        };
        return stretch(add(scale(cost, attempts), backOffMs > 0 ? [backOff] : []));
      }
      case 'try':
        return stretch(beats ? longest(costs) : add(add(cost, longest(costs.slice(1, -1))), costs.at(-1) ?? []));
      case 'join':
        return stretch(step.overlapped ? [] : longest(costs));
      default:
        return stretch(cost);
    }
  };

  return sequence(cycle).cost;
}
