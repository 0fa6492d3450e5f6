// The planner's rows: each call once, with the P99 that the rules count for it.
import { type Assessment, countedCost } from '../analysis/assessment';
import { type Cost, type Item, perRecordMs } from '../analysis/cost';
import { keyOf, type Passes, passesIn, type Timed } from '../analysis/passes';
import { CEILING, costOf, LIKELY, type Measure } from '../analysis/timing';
import { handlerLatencies, isOfHandler, retryOfHandler } from '../analysis/whole';
import { exact } from '../budget/budget';
import { formatMs } from '../budget/format';
import type { PlannedCall } from '../budget/plan';
import { type Effect, effectsIn, stepsIn } from '../program/steps';
import { type Site, siteKey } from '../text/source';

export type Row = Omit<PlannedCall, 'id' | 'place'> & { site: Site };

const MAX_UNTIMED_ROWS = 40;

const lacksTimeout = ({ timeout, entry }: Effect): boolean => timeout.kind === 'none' && entry.kind !== 'database';

const costWithin = (assessment: Assessment, measure: Measure): Cost =>
  countedCost(assessment, { ...measure, passesOver: (step) => isOfHandler(assessment.consumer, step) });

/** The rules' items, with the handler's own P99 apart from the calls that it takes in. */
function itemise(assessment: Assessment): { handlerMs: number | null; items: Cost } {
  const { consumer } = assessment;
  const cost = countedCost(assessment, LIKELY);
  const [first, second] = cost.filter((item) => item.perRecord);
  if (first && !second && isOfHandler(consumer, first)) {
    const inner = costWithin(assessment, LIKELY).filter((item) => item.perRecord);
    const rest = cost.filter((item) => item !== first);
    return { handlerMs: first.ms, items: perRecordMs(inner) <= first.ms ? [...inner, ...rest] : rest };
  }
  const declaredMs = Math.max(0, ...handlerLatencies(consumer).map(({ ms }) => ms));
  return { handlerMs: declaredMs > 0 && declaredMs <= perRecordMs(cost) ? declaredMs : null, items: cost };
}

function remarkOn({ timeout, entry, duration }: Effect): string {
  if (entry.kind === 'sleep') return duration ? '' : 'a sleep of unknown length';
  if (timeout.kind === 'set') return timeout.duration ? '' : 'timeout not resolved';
  if (timeout.kind === 'default')
    return `the library's timeout${timeout.ms === 'bounded' ? '' : ` of ${formatMs(timeout.ms)}`}`;
  if (entry.kind === 'database') return 'database call';
  return timeout.kind === 'none' ? 'no timeout' : entry.timeout ? 'timeout not resolved' : '';
}

/** What is known of one attempt, short of a P99 that counts. */
function limitOf(step: Timed): { ms: number | null; remark: string } {
  if (step.kind === 'unresolved') return { ms: null, remark: 'not followed' };
  if (step.kind === 'effect') {
    const { duration, timeout } = step.effect;
    const limit = duration ?? (timeout.kind === 'set' ? timeout.duration : undefined);
    return { ms: limit?.ms ?? null, remark: remarkOn(step.effect) };
  }
  if (effectsIn(step.body).some(({ effect }) => lacksTimeout(effect))) return { ms: null, remark: 'no timeout' };
  const ceiling = costOf(step.body, CEILING, 1);
  const hasTimeout = ceiling.some(({ evidence }) => evidence === 'timeout');
  return { ms: hasTimeout ? exact(ceiling.reduce((sum, { ms }) => sum + ms, 0)) : null, remark: '' };
}

function retriesOf(passes: Passes | undefined): Pick<Row, 'attempts' | 'backOffMs'> {
  const { usual = 0, worst = 0, backOffMs = 0 } = passes ?? {};
  const attempts = usual > 0 ? Math.ceil(worst / usual) : 1;
  return { attempts, backOffMs: attempts > 1 ? exact(backOffMs / usual / (attempts - 1)) : 0 };
}

function countedRow({ name, site, evidence, ms, times, perRecord }: Item, passes: Passes | undefined): Row {
  const isDeclared = evidence === 'declared';
  const limit = isDeclared && passes ? limitOf(passes.step) : undefined;
  return {
    ...{ name, site, times, perRecord, ...retriesOf(passes) },
    evidence: isDeclared ? 'declared' : 'certain',
    remark: limit?.remark ?? '',
    p99Ms: exact(ms / times),
    timeoutMs: limit?.ms ?? null,
  };
}

/** `isOnLongestPath`: only then does its limit add to the others'. */
function uncountedRow(passes: Passes, isOnLongestPath: boolean, whyNot: string): Row {
  const { step, site, perRecord, usual, worst, sleptMs } = passes;
  const limit = limitOf(step);
  const ms = sleptMs > 0 ? exact(sleptMs / worst) : step.kind === 'declared' ? step.latency.ms : limit.ms;
  const kind = step.kind === 'declared' ? 'declared' : ms === null ? 'unknown' : sleptMs > 0 ? 'certain' : 'timeout';
  const when = usual === 0 ? 'only after a failure' : kind === 'certain' ? 'only on some paths' : '';
  const remarks = ms === null || isOnLongestPath ? [when] : [formatMs(ms), whyNot];
  return {
    ...{ site, perRecord, times: usual || worst, ...retriesOf(passes) },
    name: step.kind === 'effect' ? step.effect.name : step.name,
    evidence: kind,
    remark: [limit.remark, ...remarks].filter((each) => each).join(', '),
    p99Ms: null,
    timeoutMs: isOnLongestPath ? ms : null,
  };
}

export function rowsOf(assessment: Assessment): { handlerMs: number | null; rows: Row[] } {
  const { consumer, calls, heartbeatsByTimer } = assessment;
  const { handlerMs, items } = itemise(assessment);
  const counted = new Set(items.map(({ site, evidence }) => `${siteKey(site)} ${evidence === 'declared'}`));
  const isCounted = (site: Site, isDeclared: boolean): boolean => counted.has(`${siteKey(site)} ${isDeclared}`);
  const retry = retryOfHandler(consumer);
  const cycle = retry ? [{ kind: 'loop', times: 'records', body: retry.body } as const] : consumer.cycle;
  const waitedFor = new Set(calls.map(({ effect }) => siteKey(effect.call.site)));
  const all = passesIn(
    cycle,
    (step) =>
      !isCounted(step.site, true) &&
      (isOfHandler(consumer, step) ||
        stepsIn(step.body).some((inner) =>
          inner.kind === 'effect'
            ? isCounted(inner.effect.call.site, false)
            : inner.kind === 'declared' && isCounted(inner.site, true),
        )),
  ).filter(({ step, site, worst }) => worst > 0 && (step.kind !== 'effect' || waitedFor.has(siteKey(site))));

  const left = new Map(items.map((item) => [keyOf(item.site, item.evidence === 'declared', item.perRecord), item]));
  const take = (key: string): Item | undefined => {
    const item = left.get(key);
    left.delete(key);
    return item;
  };
  const keyFor = ({ site, step }: Passes, perRecord: boolean): string =>
    keyOf(site, step.kind === 'declared', perRecord);
  // A heartbeat or an early exit makes a call in the loop count once.
  const matches = all
    .map((passes) => ({ passes, item: take(keyFor(passes, passes.perRecord)) }))
    .map(({ passes, item }) => ({ passes, item: item ?? take(keyFor(passes, !passes.perRecord)) }));

  const ceiling = new Set(costWithin(assessment, CEILING).map(({ site }) => siteKey(site)));
  const isOnLongestPath = ({ site, step }: Passes): boolean =>
    ceiling.has(siteKey(site)) ||
    (step.kind === 'declared' && effectsIn(step.body).some(({ effect }) => ceiling.has(siteKey(effect.call.site))));
  const whyNot = heartbeatsByTimer ? 'while a timer sends heartbeats' : 'not on the slowest path';
  let untimed = 0;
  const rows = matches
    .map(({ passes, item }) =>
      item ? countedRow(item, passes) : uncountedRow(passes, isOnLongestPath(passes), whyNot),
    )
    .filter(({ p99Ms, timeoutMs }) => (p99Ms ?? timeoutMs) !== null || ++untimed <= MAX_UNTIMED_ROWS);
  return { handlerMs, rows: [...rows, ...Array.from(left.values(), (item) => countedRow(item, undefined))] };
}
