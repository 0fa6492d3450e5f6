import type { Project } from '../clients/consumer';
import type { Ignore } from '../config/directives';
import { unusedIgnore } from '../rules/unused-ignore';
import { siteKey } from '../text/source';
import type { Checked } from './check';
import type { Finding } from './report';

/** The findings on comments that silence nothing. Under chosen profiles, one may be there for another. */
export function unusedIgnores(
  ignores: readonly Ignore[],
  all: Checked['findings'],
  { settings, profiles }: Project,
): Finding[] {
  const level = settings.rules.get(unusedIgnore.name);
  if (level === 'off' || profiles) return [];
  const used = new Set(all.flatMap(({ rule, ignoredBy }) => ignoredBy.map(({ site }) => `${rule} ${siteKey(site)}`)));
  const isChecked = (rule: string): boolean => settings.rules.get(rule) !== 'off';
  return ignores.flatMap((ignore) => {
    const idle = ignore.rules.filter((rule) => isChecked(rule) && !used.has(`${rule} ${siteKey(ignore.site)}`));
    if (idle.length === 0) return [];
    const problem = unusedIgnore.problemOf(ignore, idle);
    return {
      ...problem,
      rule: unusedIgnore.name,
      severity: level ?? 'information',
      consumers: [],
      related: [],
      alsoAt: [],
    };
  });
}
