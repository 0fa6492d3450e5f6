import type { Assessment } from '../analysis/assessment';
import { asksIfSeen, stepsIn } from '../program/steps';
import { consumerRules } from '../rules';
import type { Problem, Rule } from '../rules/rule';
import type { Delivery } from './report';
import { unknownsOf } from './unknowns';

/** What a crash, a rebalance or a failure can do to a consumer's records. */

const LOSING = new Map([
  ['auto-commit-loss', 'offsets move on before the work is done'],
  ['commit-before-processing', 'a commit covers records that are not yet handled'],
  ['out-of-order-commit', 'a commit can pass a record that is still being handled'],
  ['swallowed-failure', 'a record that fails is skipped'],
  ['unchecked-forward', 'a forwarded record is committed before its send is confirmed'],
]);

const REPEATING = new Map([
  ['missing-idempotency', 'nothing guards a write against redelivery'],
  ['never-committed', 'offsets are never committed'],
  ['commit-off-by-one', 'the last record is read again at each start'],
]);

function doubtsAbout(assessment: Assessment): string[] {
  const { offsets, cycle } = assessment.consumer;
  const steps = stepsIn(cycle);
  const unseen = unknownsOf(assessment).find(({ kind }) => kind === 'call');
  const [remote] = steps.some(asksIfSeen)
    ? []
    : steps
        .flatMap((step) => (step.kind === 'effect' ? step.effect : []))
        .filter(({ entry }) => entry.kind === 'remote' && !entry.write);
  return [
    ...(offsets.advance ? [] : ['what moves its offsets is not known']),
    ...(unseen ? [`what ${unseen.name} does is not known`] : []),
    ...(remote ? [`whether ${remote.name} may be repeated is not known`] : []),
  ];
}

/** A rule that is switched off or ignored still counts: the hazard is there all the same. */
export function deliveryOf(assessment: Assessment, problemsOf: (rule: Rule) => Problem[]): Delivery {
  const harms = (kinds: Map<string, string>): { reason: string; isAdvice: boolean }[] =>
    consumerRules.flatMap((rule) => {
      const reason = kinds.get(rule.name);
      const problems = reason ? problemsOf(rule) : [];
      const isAdvice = problems.every(({ severity }) => severity === 'information');
      return reason && problems.length > 0 ? [{ reason, isAdvice }] : [];
    });
  const [losses, repeats] = [harms(LOSING), harms(REPEATING)];
  // A framework's own skipping is so common that it would hide every repeat.
  const loses = losses.some(({ isAdvice }) => !isAdvice || repeats.length === 0);
  const reasons = (loses ? [...losses, ...repeats] : [...repeats, ...losses]).map(({ reason }) => reason);
  if (reasons.length > 0) return { verdict: loses ? 'can lose' : 'can repeat', reasons };
  const doubts = doubtsAbout(assessment);
  return doubts.length > 0
    ? { verdict: 'unknown', reasons: doubts }
    : { verdict: 'guarded', reasons: ['offsets follow the work, and a redelivery repeats no write that is seen'] };
}
