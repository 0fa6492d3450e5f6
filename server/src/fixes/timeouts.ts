import type { Assessment } from '../analysis/assessment';
import { fixedMs, perRecordMs } from '../analysis/cost';
import { CEILING, costOf } from '../analysis/timing';
import { type Effect, effectsIn, type Step } from '../program/steps';
import { type Fix, fixOf } from './fix';
import { followRecipes } from './recipes';

const USUAL_SECONDS = [5, 3, 2, 1];

/** Timeouts to try, the longest first. One below a declared P99 would fail calls that are well. */
function choicesFor({ times }: Assessment): number[] {
  const declared = times?.likely.cost.filter(({ evidence }) => evidence === 'declared') ?? [];
  const slowest = Math.max(0, ...declared.map(({ ms, times }) => ms / times / 1000));
  const roomy = Math.max(Math.ceil(slowest * 2), ...USUAL_SECONDS);
  return [roomy, ...USUAL_SECONDS].filter((seconds) => seconds > slowest);
}

/** The longest timeout with which one record, with all its attempts, still fits the deadline. */
function secondsFor(assessment: Assessment): number | undefined {
  const { cycle, deadline } = assessment.consumer;
  return choicesFor(assessment).find((seconds) => {
    const cost = costOf(cycle, { ...CEILING, supposedMs: seconds * 1000 }, 1).filter(
      ({ evidence }) => evidence !== 'declared',
    );
    return fixedMs(cost) + perRecordMs(cost) <= (deadline?.value ?? Infinity);
  });
}

const mayBeCaught = (cycle: Step[], effect: Effect): boolean =>
  effectsIn(cycle).some(
    (reached) =>
      reached.effect === effect && reached.within.some((step) => step.kind === 'try' && step.catches.length > 0),
  );

export function addTimeout(assessment: Assessment, effect: Effect): Fix[] {
  const { entry, call, name, timeout } = effect;
  const seconds = secondsFor(assessment);
  if (seconds === undefined || !('built' in timeout)) return [];
  const edits = followRecipes(entry.timeout?.fixes ?? [], call, timeout.built, {
    seconds: String(seconds),
    ms: String(seconds * 1000),
  });
  if (!edits) return [];
  const { consumer } = assessment;
  const expiry = `if it expires${mayBeCaught(consumer.cycle, effect) ? ` and no ${consumer.language.catchName ?? 'catch'} handles that` : ''}`;
  const title = `Give ${name} a ${seconds} s timeout`;
  const remedy = consumer.deadLetter?.();
  return [
    ...fixOf(`${title} (${expiry}, ${consumer.failure})`, edits),
    ...(remedy ? fixOf(`${title}, and ${remedy.title}`, [...edits, ...remedy.edits]) : []),
  ];
}
