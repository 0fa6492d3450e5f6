import { perNode } from '../text/once';
import { siteKey } from '../text/source';
import { groupBy } from '../text/group';
import { trackedValue } from '../workspace/memo';
import { type Analysis, consumersIn } from './analysis';
import type { Checked } from './check';
import { configFiles, type ConfigResult, isWorthMentioning } from './config-files';
import { failureOf } from './failures';
import { groupFindings } from './groups';
import type { Finding, Report, SkippedFile } from './report';
import { unusedIgnores } from './unused-ignores';

const byPlace = ({ site: a }: Finding, { site: b }: Finding): number =>
  a.source.path === b.source.path ? a.start - b.start : a.source.path < b.source.path ? -1 : 1;

/** A helper or a setting that several consumers reach has one finding. */
function merged(all: Checked['findings']): Finding[] {
  const findings = new Map<string, Finding>();
  // What follows from one consumer's fault is the same line of code for the others.
  const explained = new Set(
    all.flatMap(({ explains = [] }) => explains.flatMap(({ rule, site }) => (site ? `${rule} ${siteKey(site)}` : []))),
  );
  for (const finding of all) {
    if (explained.has(`${finding.rule} ${siteKey(finding.site)}`)) continue;
    const known = findings.get(finding.key);
    const joined = known && { ...known, consumers: [...new Set([...known.consumers, ...finding.consumers])] };
    findings.set(finding.key, joined ?? finding);
  }
  return [...findings.values()];
}

/** One fault tends to recur in each of a file's consumers. Pollwise's own failure matters most. */
const onePerFile = (failures: readonly SkippedFile[]): SkippedFile[] =>
  [...groupBy(failures, ({ path }) => path).values()].flatMap(
    (all) => all.find(({ internal }) => internal) ?? all.slice(0, 1),
  );

function brokenConfigFiles(checked: readonly Checked[], configs: readonly ConfigResult[]): SkippedFile[] {
  const firstMistakes = new Map(
    checked
      .flatMap(({ consumer }) => consumer.run.application.framework?.mistakes ?? [])
      .concat(configs.flatMap(({ broken = [] }) => broken))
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
  const ofSettings = trackedValue(() =>
    analysis.asFindings([...analysis.settings().mistakes, ...analysis.environments.mistakes()]),
  );
  const guarded = perNode((finding: Checked['findings'][number]) => ({
    ...finding,
    fixes: analysis.guarded(finding.site, () => finding.fixes(), []),
  }));
  return trackedValue((): Report => {
    const files = analysis.candidates().map(analysis.file);
    const checked = files.flatMap((file) => file.checked);
    const configs = ofConfigFiles();
    const results = [...files, ...configs];
    const groups = ofGroups();
    const all = [...checked, ...configs, ...groups].flatMap((each) => each.findings);
    const findings = merged(all.filter(({ ignoredBy }) => ignoredBy.length === 0).map(guarded));
    const unread = [
      ...onePerFile([...results, ...groups].flatMap(({ failures = [] }) => failures)),
      ...brokenConfigFiles(checked, configs),
      ...analysis.program.refusals().map(({ path, error }) => failureOf(path, error)),
    ];
    // What could not be read may hold the findings that a comment is for, and so may another environment.
    const unused =
      unread.length > 0 || analysis.environments.chosen() !== undefined
        ? []
        : unusedIgnores(
            results.flatMap(({ ignores = [] }) => ignores),
            all,
            analysis.project(),
          );
    return {
      consumers: checked.map(({ report }) => report),
      findings: [...findings, ...results.flatMap((file) => file.mistakes), ...ofSettings(), ...unused].sort(byPlace),
      skipped: [...unread, ...analysis.workspace.skipped().filter(isWorthMentioning)],
    };
  });
}
