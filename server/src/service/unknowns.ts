import type { Assessment } from '../analysis/assessment';
import type { Setting } from '../clients/consumer';
import { type Step, stepsIn } from '../program/steps';
import { shortened } from '../rules/rule';
import { perNode } from '../text/once';
import { siteKey } from '../text/source';
import type { Unknown } from './report';

/** What could not be worked out about a consumer, so that silence does not pass for safety. */

const MAX_UNKNOWNS = 50;

function ofSetting({ name, value, site, assumed }: Setting<unknown>): Unknown[] {
  if (value === undefined) return [{ kind: 'setting', name, reason: 'not resolved', site }];
  return assumed ? [{ kind: 'setting', name, reason: `assumes no override from ${assumed}`, site }] : [];
}

function ofStep(step: Step): Unknown[] {
  if (step.kind === 'unresolved' || (step.kind === 'work' && step.name !== '' && !step.waits && !step.followed)) {
    const reason = step.kind === 'work' ? 'effect not known' : 'not followed';
    return [{ kind: 'call', name: step.name, reason, site: shortened(step.site) }];
  }
  if (step.kind !== 'effect' || step.effect.entry.kind !== 'remote') return [];
  const { name, timeout, entry, call } = step.effect;
  return timeout.kind === 'unknown' && entry.timeout
    ? [{ kind: 'timeout', name, reason: 'timeout not resolved', site: shortened(call.site) }]
    : [];
}

export const unknownsOf = perNode(({ consumer }: Assessment): Unknown[] => {
  const { group, batch, deadline, offsets, cycle } = consumer;
  const settings = [offsets.standsAlone ? undefined : group, batch, deadline, ...offsets.settings];
  const all = [
    ...settings.flatMap((setting) => (setting ? ofSetting(setting) : [])),
    ...stepsIn(cycle).flatMap(ofStep),
  ];
  return [...new Map(all.map((each) => [`${each.name} ${each.site ? siteKey(each.site) : ''}`, each])).values()].slice(
    0,
    MAX_UNKNOWNS,
  );
});
