// Writes what the planner proposes. Each part is written against the project as the part before left it.
import type { Assessment } from '../analysis/assessment';
import { formatExactMs } from '../budget/format';
import type { Change } from '../budget/plan';
import type { Consumer } from '../clients/consumer';
import { variantsInWords } from '../config/variants';
import { saveLatency } from './latency';
import { acceptSleeps, changeLimit, named } from './limits';
import { alsoChanged, CannotChange, type Trial } from './trial';

function setLimit(trial: Trial, kind: 'batch' | 'deadline', value: number): string[] {
  const before = trial.now();
  const { consumer } = before.assessment;
  const limit = consumer[kind];
  if (!limit) throw new CannotChange(`This consumer has no ${kind === 'batch' ? 'limit on its batch' : 'deadline'}.`);
  const { name, least, max = Infinity } = limit;
  if (limit.value === value) return [];
  if (value > max) throw new CannotChange(`By default a broker refuses a ${name} above ${formatExactMs(max)}.`);
  if (least && value < least.value)
    throw new CannotChange(`${name} must be at least ${formatExactMs(least.value)}: ${least.reason}.`);

  const changed = changeLimit(consumer, kind, value, before);
  trial.edit(changed?.edits ?? []);
  const after = trial.now();
  const written = after.assessment.consumer[kind];
  if (written?.value !== value)
    throw new CannotChange(`Pollwise cannot edit ${name} where this consumer gets it. Set it to ${value} by hand.`);
  const valueOf = (each: Consumer): number | undefined => each[kind]?.value;
  const affected = alsoChanged(before, after, valueOf);
  const apart = after.variants.filter((each) => valueOf(each) !== value).map(({ profile }) => profile ?? 'default');
  return [
    changed?.isOwn && `${name} is set for this listener alone.`,
    affected.length > 0 && `${name} also changes for ${named(affected)}.`,
    apart.length > 0 && `${name} stays as it is under ${variantsInWords(apart)}.`,
    written.assumed && `${name} holds only with no override from ${written.assumed}.`,
  ].filter((remark) => typeof remark === 'string');
}

/** A sleep that no longer breaks the budget would be reported as a blocking call. */
function acceptFittedSleeps(trial: Trial, before: Assessment): string[] {
  const { assessment } = trial.now();
  const calls = assessment.calls.map((call, at) => ({
    ...call,
    breaksBudget: before.calls[at]?.breaksBudget && !call.breaksBudget,
  }));
  const edits = acceptSleeps({ ...assessment, calls });
  trial.edit(edits);
  return edits.length > 0 ? ['The budget now allows for the sleep, so it is marked as accepted.'] : [];
}

/** Makes the change on trial, and gives remarks on it. */
export function makeChange(trial: Trial, { records, deadlineMs, p99Ms, measured }: Change): string[] {
  const { assessment: before } = trial.now();
  return [
    ...(records === undefined ? [] : setLimit(trial, 'batch', records)),
    ...(deadlineMs === undefined ? [] : setLimit(trial, 'deadline', deadlineMs)),
    ...(p99Ms === undefined ? [] : saveLatency(trial, p99Ms, measured)),
    ...acceptFittedSleeps(trial, before),
  ];
}
