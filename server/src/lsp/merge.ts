import type { Finding, Report } from '../service/report';
import { siteKey } from '../text/source';
import { isWithin } from './roots';

/** Where folders nest, a consumer belongs to the innermost, whose settings apply to it. */
export function merge(reports: Map<string, Report>): Report {
  const [only] = reports.values();
  if (only && reports.size === 1) return only;
  const roots = [...reports.keys()];
  const keyOf = (finding: Finding): string => `${finding.rule} ${siteKey(finding.site)}`;
  let merged: Report = { consumers: [], findings: [], skipped: [] };
  for (const [root, { consumers, findings, skipped }] of reports) {
    const inner = roots.filter((other) => other !== root && isWithin(root, other));
    const owns = (path: string): boolean => !inner.some((other) => isWithin(other, path));
    // Consumers of two folders may reach the same call.
    const reported = new Set(merged.findings.map(keyOf));
    const isNews = (finding: Finding): boolean =>
      !reported.has(keyOf(finding)) &&
      (finding.consumers.length > 0 ? finding.consumers : [finding]).some(({ site }) => owns(site.source.path));
    merged = {
      consumers: merged.consumers.concat(consumers.filter(({ site }) => owns(site.source.path))),
      findings: merged.findings.concat(findings.filter(isNews)),
      skipped: merged.skipped.concat(skipped.filter(({ path }) => owns(path))),
    };
  }
  return merged;
}
