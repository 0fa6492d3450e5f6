import { trackedValue } from '../workspace/memo';
import { type Analysis, consumersIn, failureOf } from './analysis';
import type { Checked } from './check';
import { configFiles } from './config-files';
import { groupFindings } from './groups';
import type { Finding, Report, SkippedFile } from './report';

const byPlace = ({ site: a }: Finding, { site: b }: Finding): number =>
  a.source.path === b.source.path ? a.start - b.start : a.source.path < b.source.path ? -1 : 1;

/** A helper or a setting that several consumers reach has one finding. */
function merged(all: Checked['findings']): Finding[] {
  const findings = new Map<string, Finding>();
  for (const finding of all) {
    const known = findings.get(finding.key);
    const joined = known && { ...known, consumers: [...new Set([...known.consumers, ...finding.consumers])] };
    findings.set(finding.key, joined ?? finding);
  }
  return [...findings.values()];
}

function brokenConfigFiles(checked: readonly Checked[]): SkippedFile[] {
  const firstMistakes = new Map(
    checked
      .flatMap(({ consumer }) => consumer.run.application.framework?.mistakes ?? [])
      .toReversed()
      .map((mistake) => [mistake.site.source.path, mistake]),
  );
  return [...firstMistakes].map(([path, { site, message }]) => ({
    path,
    reason: `line ${site.source.position(site.start).line + 1}: ${message}`,
    partly: true,
  }));
}

/** Gives the folder's report, which keeps its identity until something in it changes. */
export function reporting(analysis: Analysis): () => Report {
  const ofGroups = groupFindings(analysis.checked, analysis.project, consumersIn);
  const ofConfigFiles = configFiles(analysis);
  const ofSettings = trackedValue(() => analysis.asFindings(analysis.settings().mistakes));
  return trackedValue((): Report => {
    const files = analysis.candidates().map(analysis.file);
    const checked = files.flatMap((file) => file.checked);
    const configs = ofConfigFiles();
    const findings = merged([...[...checked, ...configs].flatMap((each) => each.findings), ...ofGroups()]);
    return {
      consumers: checked.map(({ report }) => report),
      findings: [...findings, ...[...files, ...configs].flatMap((file) => file.mistakes), ...ofSettings()].sort(
        byPlace,
      ),
      skipped: [
        ...[...files, ...configs].flatMap((file) => file.failure ?? []),
        ...brokenConfigFiles(checked),
        ...analysis.program.refusals().map(({ path, error }) => failureOf(path, error)),
        ...analysis.workspace.skipped(),
      ],
    };
  });
}
