import type { Consumer } from '../../clients/consumer';
import type { Pause } from '../../clients/facts/flow-facts';
import type { Expr } from '../../program/form';
import { effectsIn } from '../../program/steps';
import { actOf, actsIn, callIn, hopsTo, place, type Placed, wayTo } from '../../program/threads/placed';
import { functionAround, nodesAround, nodesIn, typeAround } from '../../program/walk';
import { calledName, mentionsOf, unitOf } from '../../program/written';
import { contains, type Site, textOf } from '../../text/source';
import type { Assessment } from '../assessment';
import type { Hop } from '../cost';
import { following } from './following';
import { type Park, parkIn, READS_CLOCK } from './parking';
import { passOf, placedIn } from './threads';

/** A pause that may never end well. */
export type Stall = { site: Site; pause: Pause; trail: Hop[] } & (
  | { kind: 'no-resume' }
  /** Its resumes run only when a record comes; or wait, with no time limit, for something that may never be. */
  | { kind: 'needs-record' | 'no-limit'; resume: Site }
  | { kind: 'stops-polling'; park: Park }
);

const siteOf = ({ step }: Placed): Site[] => [callIn(step)?.site ?? []].flat();

/** The tests of the `if` statements around a site, in its own function. */
function testsAround({ run }: Consumer, site: Site): Expr[] {
  const unit = unitOf(run, site);
  const { bodyStart } = functionAround(unit, site);
  return nodesAround(unit, site).flatMap((node) => (node.kind === 'if' && node.start >= bodyStart ? node.test : []));
}

/** Whether nothing but this consumer's own cycle calls the functions on the way to a step. */
function isOnlyInCycle(consumer: Consumer, placed: Placed, all: Placed[]): boolean {
  const { run } = consumer;
  const calls = all.flatMap(({ step, beside }) => (step.kind === 'call' && !beside ? step.site : []));
  return [...hopsTo(placed).map(({ site }) => site), ...siteOf(placed)].every((site) => {
    const fn = functionAround(unitOf(run, site), site);
    const isHandler = site === consumer.site || fn === consumer.handler || contains(fn, consumer.site);
    if (isHandler || !fn.name) return true;
    const isCalled = (mention: Site): boolean =>
      calls.some((call) => call.start === mention.start && contains(call, mention));
    return fn.annotations.every(({ name }) => name === 'Override') && mentionsOf(run, fn).every(isCalled);
  });
}

/** Whether the call of the handler that pauses goes on to resume. */
function resumesItself(consumer: Consumer, paused: Placed): boolean {
  const own = siteOf(paused).flatMap((site) => testsAround(consumer, site).map(textOf));
  let timePasses = wayTo(paused).some(({ step }) => step.kind === 'loop' && typeof step.times !== 'string');
  for (const placed of place(following(paused).steps, () => false)) {
    const { step } = placed;
    const tests = (): string[] => siteOf(placed).flatMap((site) => testsAround(consumer, site).map(textOf));
    if (actOf(step) === 'resume' && (timePasses || tests().every((test) => own.includes(test) || !/[<>!(]/.test(test))))
      return true;
    timePasses ||= ['effect', 'work', 'unresolved', 'join'].includes(step.kind);
  }
  return false;
}

/** Whether a resume waits for a count or an answer, with no clock beside it. A bare flag is someone's decision. */
function hasNoLimit(consumer: Consumer, resume: Placed): boolean {
  const sites = [...hopsTo(resume).map(({ site }) => site), ...siteOf(resume)];
  const asks = nodesIn(sites.flatMap((site) => testsAround(consumer, site))).some(
    (node) =>
      (node.kind === 'operator' && /[<>]/.test(node.operator)) ||
      (node.kind === 'call' &&
        !/^(get|getAndSet|compareAndSet|paused|isEmpty|contains|exists)$|[pP]ause|[rR]esume|nabled/.test(
          calledName(node),
        )),
  );
  const around = [consumer.site, ...sites].map((site) => typeAround(unitOf(consumer.run, site), site) ?? site);
  return asks && !around.some((type) => READS_CLOCK.test(textOf(type)) || /watchdog/i.test(textOf(type)));
}

/** A pause on reaching some offset ends a replay, and is meant to last. */
function endsRange(consumer: Consumer, site: Site): boolean {
  const isAtEnd = (each: Site): boolean =>
    testsAround(consumer, each).some((test) => /offset[\w().]*\s*(>=?|==)[^&|]*offset/i.test(textOf(test)));
  if (isAtEnd(site)) return true;
  const fn = functionAround(unitOf(consumer.run, site), site);
  const callers = fn.name ? mentionsOf(consumer.run, fn) : [];
  return callers.length > 0 && callers.every(isAtEnd);
}

function stopsPolling(
  { consumer, heartbeatsByTimer, calls }: Assessment,
  paused: Placed,
  pause: Pause,
): Park | undefined {
  if (!consumer.deadline || heartbeatsByTimer || paused.beside) return undefined;
  const park = parkIn(consumer, following(paused).steps);
  // A sleep that breaks the budget is that rule's.
  if (park)
    return calls.some(({ effect, breaksBudget }) => breaksBudget && park.waits.includes(effect)) ? undefined : park;
  const site = pause.skipsPoll?.();
  const waits = effectsIn(passOf(consumer)).flatMap(({ effect }) =>
    site && contains(site, effect.call.site) ? effect : [],
  );
  return site && { site, waits };
}

function stallAt(assessment: Assessment, paused: Placed, site: Site): Stall | undefined {
  const { consumer } = assessment;
  const pause = consumer.pausing.pauseAt(site);
  if (!pause) return undefined;
  const { steps, exits } = following(paused);
  const leavesLoop = consumer.ownsLoop && !paused.beside && exits.some((how) => how !== 'continue');
  if (leavesLoop || actsIn(steps).has('close')) return undefined;
  const at = { site, pause, trail: hopsTo(paused) };
  const park = stopsPolling(assessment, paused, pause);
  if (park) return { ...at, kind: 'stops-polling', park };

  const all = placedIn(passOf(consumer));
  const resumes = all.filter(({ step }) => actOf(step) === 'resume');
  if (resumes.some(({ beside }) => beside) || (!consumer.ownsLoop && resumesItself(consumer, paused))) return undefined;
  const needsRecord = (resume: Placed): boolean =>
    !consumer.ownsLoop ||
    wayTo(resume).some(({ step }) => step.kind === 'loop' && typeof step.times === 'string') ||
    [...hopsTo(resume).map((hop) => hop.site), ...siteOf(resume)].some((each) => pause.needsRecords?.(each));
  const isStuck = pause.total && resumes.every(needsRecord) && !resumesItself(consumer, paused);
  const [resume] = resumes.flatMap(siteOf);
  if (resume && !isStuck && !(consumer.ownsLoop && resumes.every((each) => hasNoLimit(consumer, each))))
    return undefined;
  const seen = resumes.flatMap(siteOf);
  for (const other of pause.resumes()) if (!seen.some((each) => contains(each, other))) return undefined;
  if (!resume) return endsRange(consumer, site) ? undefined : { ...at, kind: 'no-resume' };
  if (!resumes.every((each) => isOnlyInCycle(consumer, each, all))) return undefined;
  return { ...at, kind: isStuck ? 'needs-record' : 'no-limit', resume };
}

export function stallsOf(assessment: Assessment): Stall[] {
  const { consumer } = assessment;
  const { pausing } = consumer;
  const pass = passOf(consumer);
  const pauses = actsIn(pass).has('pause') ? placedIn(pass).filter(({ step }) => actOf(step) === 'pause') : [];
  const inside = pauses.flatMap((paused) => siteOf(paused).flatMap((site) => stallAt(assessment, paused, site) ?? []));
  const outside = (pausing.pausedFromOutside?.() ?? []).flatMap((site): Stall[] => {
    const pause = !pauses.flatMap(siteOf).includes(site) && pausing.pauseAt(site);
    if (!pause) return [];
    const [resume] = pause.resumes();
    return (resume ?? endsRange(consumer, site)) ? [] : [{ kind: 'no-resume', site, pause, trail: [] }];
  });
  return [...inside, ...outside];
}
