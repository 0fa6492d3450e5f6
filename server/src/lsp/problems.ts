import { join } from 'node:path';
import { type Diagnostic, DiagnosticSeverity, Range } from 'vscode-languageserver';
import { URI } from 'vscode-uri';
import type { Finding, Related, Report, Severity, SkippedFile } from '../service/report';
import { type Site, siteKey } from '../text/source';
import { rangeOf } from './documents';
import type { Session } from './session';

/** A finding at one of the places where the editor shows it. */
export interface Problem {
  finding: Finding;
  site: Site;
  message: string;
  related: Related[];
}

const severities: Record<Severity, DiagnosticSeverity> = {
  error: DiagnosticSeverity.Error,
  warning: DiagnosticSeverity.Warning,
  information: DiagnosticSeverity.Information,
};

export function problemsOf({ findings }: Report): Problem[] {
  const echoes = new Map<string, { site: Site; finding: Finding; others: Finding[] }>();
  for (const finding of findings.toSorted((a, b) => severities[a.severity] - severities[b.severity])) {
    for (const site of finding.alsoAt) {
      const key = `${finding.rule} ${siteKey(site)}`;
      const gravest = echoes.get(key);
      if (gravest) gravest.others.push(finding);
      else echoes.set(key, { site, finding, others: [] });
    }
  }
  return [
    ...findings.map((finding) => ({ finding, site: finding.site, message: finding.message, related: finding.related })),
    ...Array.from(echoes.values(), ({ site, finding, others }) => echo(site, finding, others)),
  ];
}

/** A config entry that many consumers share gets one problem: the gravest, which leads to the others. */
function echo(site: Site, finding: Finding, others: Finding[]): Problem {
  const more = others.length === 1 ? '1 more consumer' : `${others.length} more consumers`;
  return {
    finding,
    site,
    message: others.length === 0 ? finding.message : `${finding.message} This entry also affects ${more}.`,
    related: [
      { site: finding.site, message: 'The consumer that this entry applies to' },
      ...others.map((other) => ({ site: other.site, message: other.message })),
    ],
  };
}

export function diagnosticOf({ documents, ruleFolder }: Session, problem: Problem): Diagnostic {
  const { rule, severity } = problem.finding;
  return {
    range: rangeOf(problem.site),
    severity: severities[severity],
    source: 'pollwise',
    code: rule,
    codeDescription: { href: URI.file(join(ruleFolder, `${rule}.md`)).toString() },
    message: problem.message,
    relatedInformation: problem.related.map(({ site, message }) => ({ location: documents.location(site), message })),
  };
}

export const skippedDiagnostic = ({ reason, internal, partly }: SkippedFile): Diagnostic => ({
  range: Range.create(0, 0, 0, 0),
  severity: internal ? DiagnosticSeverity.Warning : DiagnosticSeverity.Information,
  source: 'pollwise',
  message: internal
    ? `Internal error, so this file was ${partly ? 'checked only in part' : 'not checked'}. ${reason}`
    : `Pollwise could ${partly ? 'read only part of' : 'not check'} this file: ${reason}`,
});
