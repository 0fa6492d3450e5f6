import { batchMs, type Budget, type Verdict, verdictOf } from '../budget/budget';
import type { Consumer } from '../clients/consumer';
import { type Effect, effectsIn, hopsAlong, type Reached, type Step } from '../program/steps';
import { nodesAround } from '../program/walk';
import { unitOf } from '../program/written';
import { contains, type Site, siteKey } from '../text/source';
import { type Cost, fixedMs, type Hop, isRepeatedLatency, type Item, perRecordMs } from './cost';
import { type Repeat, repeatsIn } from './repeats';
import { CEILING, CERTAIN, costOf, LIKELY, type Measure, RETRIED } from './timing';

/** What rules, lenses and hovers know of a consumer. */
export interface Assessment {
  consumer: Consumer;
  safetyFactor: number;
  /** The calls that hold up the poll thread or the handler, in order. */
  calls: PathCall[];
  repeats: Repeat[];
  /** A timer sends heartbeats, so only a blocked event loop misses the deadline. */
  heartbeatsByTimer: boolean;
  /** Absent where there is no deadline, or it is unknown. */
  times?: Record<'certain' | 'likely' | 'retried' | 'ceiling' | 'ceilingOfOne', Time>;
  /** The first of the times that does not fit. */
  breach?: Breach;
  /** The same of the time for which its event loop is blocked, where that alone misses a deadline of its own. */
  blocked?: Assessment;
}

interface Time {
  cost: Cost;
  budget: Budget;
}

export interface Breach extends Time {
  basis: keyof NonNullable<Assessment['times']> | 'back-off';
  verdict: Exclude<Verdict, 'ok'>;
}

export interface PathCall {
  effect: Effect;
  trail: Hop[];
  /** It is made for each record, or at least inside their loop. */
  forRecords: boolean;
  blocksLoop: boolean;
  /** It is written in a `catch`. */
  afterFailure: () => boolean;
  /** It is a sleep that the breach of the budget accounts for. */
  breaksBudget?: boolean;
}

/** A fetch bounded only in bytes is taken to hold records of this size. */
export const ASSUMED_RECORD_BYTES = 1024;

export const isOnEventLoop = ({ eventLoop, language }: Consumer): boolean => eventLoop ?? language.eventLoop;

const staysOnThread = (step: Step): boolean =>
  !(step.kind === 'spawn' && step.threaded) && !(step.kind === 'join' && step.threads);

const isInCatch = ({ run }: Consumer, site: Site): boolean =>
  nodesAround(unitOf(run, site), site).some(
    (node) => node.kind === 'try' && node.catches.some((handler) => contains(handler, site)),
  );

function callsOnPath(consumer: Consumer): PathCall[] {
  const { cycle } = consumer;
  const waitedFor = effectsIn(cycle, (step) => step.kind !== 'spawn' && !(step.kind === 'join' && step.threads));
  // A blocked event loop stops every task, whichever blocked it.
  const blocking = isOnEventLoop(consumer)
    ? effectsIn(cycle, staysOnThread).filter(({ effect }) => effect.entry.blocksLoop)
    : [];
  const calls = new Map<string, Reached>();
  for (const reached of [...waitedFor, ...blocking]) {
    const key = siteKey(reached.effect.call.site) + reached.effect.timeout.kind;
    if (!calls.has(key) && !['poll', 'commit', 'heartbeat'].includes(reached.effect.entry.kind))
      calls.set(key, reached);
  }
  return [...calls.values()].map(({ effect, within }) => ({
    effect,
    trail: hopsAlong(within),
    afterFailure: () => isInCatch(consumer, effect.call.site),
    blocksLoop: effect.entry.blocksLoop === true && isOnEventLoop(consumer),
    forRecords: within.some((step) => step.kind === 'loop' && typeof step.times === 'string'),
  }));
}

const hasHeartbeatTimer = ({ cycle }: Consumer): boolean =>
  effectsIn(cycle).some(
    ({ effect, within }) =>
      effect.entry.kind === 'heartbeat' && within.some((step) => step.kind === 'spawn' && step.timer),
  );

function findBreach({ backOff }: Consumer, times: NonNullable<Assessment['times']>): Breach | undefined {
  const judge = (basis: Breach['basis'], time: Time, ...failing: Verdict[]): Breach | undefined => {
    const verdict = verdictOf(time.budget);
    return verdict !== 'ok' && failing.includes(verdict) ? { ...time, basis, verdict } : undefined;
  };
  const has = ({ cost }: Time, evidence: Item['evidence']): boolean => cost.some((item) => item.evidence === evidence);
  const delay: Item[] = backOff
    ? [
        {
          ...backOff,
          name: 'back-off',
          evidence: 'back-off',
          source: backOff.site,
          times: 1,
          perRecord: false,
          trail: [],
        },
      ]
    : [];
  return (
    judge('certain', times.certain, 'violated') ??
    judge('likely', times.likely, 'violated') ??
    judge(batchMs(times.likely.budget) > batchMs(times.certain.budget) ? 'likely' : 'certain', times.likely, 'tight') ??
    (times.retried.cost.some(isRepeatedLatency) ? judge('retried', times.retried, 'violated') : undefined) ??
    judge('ceilingOfOne', times.ceilingOfOne, 'violated') ??
    judge(
      'back-off',
      { cost: delay, budget: { ...times.ceilingOfOne.budget, perRecordMs: 0, fixedMs: fixedMs(delay) } },
      'violated',
    ) ??
    // A measured P99 says more than the timeouts do.
    (has(times.ceiling, 'timeout') && !has(times.likely, 'declared')
      ? judge('ceiling', times.ceiling, 'violated')
      : undefined)
  );
}

function breaksBudget({ effect, forRecords }: PathCall, { basis, cost, budget }: Breach): boolean {
  if (!effect.duration || basis === 'ceiling') return false;
  const alone = {
    ...budget,
    perRecordMs: forRecords ? effect.duration.ms : 0,
    fixedMs: forRecords ? 0 : effect.duration.ms,
  };
  return verdictOf(alone) !== 'ok' || cost.some(({ site }) => siteKey(site) === siteKey(effect.call.site));
}

/** The records between two signs of life. Where the batch size is unknown, one record still has to fit. */
export const recordsOf = ({ batch, fetchBytes }: Consumer): number =>
  batch?.value ?? Math.max(1, Math.floor((fetchBytes ?? 0) / ASSUMED_RECORD_BYTES));

/** The time that counts against the deadline. */
export const countedCost = (
  { consumer, heartbeatsByTimer, calls }: Assessment,
  measure: Measure,
  records = recordsOf(consumer),
): Cost =>
  costOf(consumer.cycle, measure, records).filter(
    (item) =>
      !heartbeatsByTimer ||
      calls.some(({ blocksLoop, effect }) => blocksLoop && effect.call.site === item.effect?.call.site),
  );

function assessAgainst(consumer: Consumer, safetyFactor: number, heartbeatsByTimer: boolean): Assessment {
  const repeats = repeatsIn(consumer.cycle);
  const assessment = {
    consumer,
    safetyFactor,
    calls: callsOnPath(consumer),
    repeats: repeats.length > 0 && consumer.offsets.mayReadOnce?.() ? [] : repeats,
    heartbeatsByTimer,
  };
  const deadlineMs = consumer.deadline?.value;
  if (deadlineMs === undefined) return assessment;
  const time = (measure: Measure, records = recordsOf(consumer)): Time => {
    const cost = countedCost(assessment, measure, records);
    return {
      cost,
      budget: { records, perRecordMs: perRecordMs(cost), fixedMs: fixedMs(cost), deadlineMs, safetyFactor },
    };
  };
  const times = {
    certain: time(CERTAIN),
    likely: time(LIKELY),
    retried: time(RETRIED),
    ceiling: time(CEILING),
    ceilingOfOne: time(CEILING, 1),
  };
  const breach = findBreach(consumer, times);
  const calls = assessment.calls.map((call) => ({ ...call, breaksBudget: breach && breaksBudget(call, breach) }));
  return { ...assessment, calls, times, breach };
}

export function assess(consumer: Consumer, safetyFactor: number): Assessment {
  const usual = assessAgainst(consumer, safetyFactor, hasHeartbeatTimer(consumer));
  if (!consumer.whenBlocked || (usual.breach && usual.breach.basis !== 'ceiling')) return usual;
  const blocked = assessAgainst({ ...consumer, ...consumer.whenBlocked }, safetyFactor, true);
  return blocked.breach ? { ...usual, calls: blocked.calls, blocked } : usual;
}
