import type { Assessment } from '../../analysis/assessment';
import type { Configuration, SettingFault } from '../../clients/facts/setting-facts';
import { fixesFrom } from '../../fixes/settings';
import type { Problem, RulePage, Severity } from '../rule';

/** A rule that needs only settings, and so also checks a config file with no consumer beside it. */
export interface SettingRule extends RulePage {
  checkSettings(configuration: Configuration, assessment?: Assessment): Problem[];
}

export const assuming = (assumed: string | undefined): string =>
  assumed ? ` Assumes no override from ${assumed}.` : '';

export function problemOf(fault: SettingFault, severity: Severity): Problem {
  const { site, cause, effect, advice, assumed, keySite, related } = fault;
  const isApart =
    keySite &&
    (keySite.source !== site.source ||
      site.source.lineAt(site.start).start !== site.source.lineAt(keySite.start).start);
  return {
    severity,
    message: `${cause}, so ${effect}. ${advice}`.trim() + assuming(assumed),
    site,
    trail: isApart ? [{ site: keySite, message: 'The setting that takes this value' }] : [],
    settings: related,
    fixes: () => fixesFrom(fault.remedies?.()),
  };
}
