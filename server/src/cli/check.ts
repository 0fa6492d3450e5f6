import { plural } from '../budget/format';
import { type Report, type Severity, SEVERITY_RANK } from '../service/report';
import { messageOf } from '../text/errors';
import { textOf } from '../text/source';
import { Baseline } from './baseline';
import { tuneFor } from './engine';
import { type AppliedFix, fixAll } from './fix';
import { formatGithub } from './github';
import { formatJson } from './json';
import { merge, narrow } from './narrow';
import { type Project, projectsOf } from './projects';
import { formatSarif } from './sarif';
import { openServices, type VariantOptions } from './services';
import { ExitStatus } from './status';
import { shownPath, warn, wantsColour } from './terminal';
import { formatText } from './text';

export interface CheckOptions extends VariantOptions {
  format: 'text' | 'json' | 'sarif' | 'github';
  baseline?: string;
  updateBaseline?: true;
  failOn: Severity;
  fix?: true;
  unsafe?: true;
}

export async function runCheck(paths: string[], options: CheckOptions, grammarFolder: string): Promise<number> {
  const baseline =
    options.baseline === undefined
      ? undefined
      : new Baseline(options.baseline, { mayBeMissing: !!options.updateBaseline });
  const projects = projectsOf(paths);
  const reports: Report[] = [];
  const fixed: AppliedFix[] = [];
  const unknownProfiles = new Set(options.profile);

  const lateFailures = new Set<string>();
  const onFailure = (path: string, error: unknown): void =>
    void lateFailures.add(`internal error on ${shownPath(path)}: ${messageOf(error)}`);
  const opened = openServices(projects, options, { grammarFolder, onFailure });

  // Taken off the list, so that each project's memory is freed before the next.
  for (let next; (next = opened.shift());) {
    const { project, service } = next;
    await tuneFor(service);
    const report = async (): Promise<Report> => narrow(await service.report(), project);
    if (options.fix) {
      const changed = (path: string): void => service.changed(path);
      fixed.push(...(await fixAll({ report, changed, warn }, options.unsafe ? ['safe', 'unsafe'] : ['safe'])));
    }
    reports.push(await report());
    for (const site of service.environments.unread())
      warn(
        `${shownPath(site.source.path)} refers to "${textOf(site)}", which is not among the environment's files, so what it could override is assumed`,
      );
    if (unknownProfiles.size > 0) for (const profile of service.knownProfiles()) unknownProfiles.delete(profile);
  }
  for (const profile of unknownProfiles) warn(`no file has settings for the profile "${profile}"`);

  const { environment } = options;
  const whole = merge(reports);
  if (
    environment !== undefined &&
    whole.consumers.length > 0 &&
    whole.consumers.every((each) => each.environment === null)
  )
    warn(
      `nothing in the environment "${environment}" could be tied to a consumer, so each was checked by its own files`,
    );
  const report = baseline ? withoutAccepted(whole, baseline, projects, options) : whole;
  const applied = options.fix && fixed;
  const formats = {
    text: () => formatText(report, applied, wantsColour(process.stdout, process.env)),
    json: () => formatJson(report, applied),
    sarif: () => formatSarif(report),
    github: () => formatGithub(report),
  };
  process.stdout.write(formats[options.format]());
  for (const failure of lateFailures) warn(failure);
  return lateFailures.size > 0 ? ExitStatus.couldNotRun : exitStatus(report, options.failOn);
}

function withoutAccepted(
  report: Report,
  baseline: Baseline,
  projects: readonly Project[],
  options: CheckOptions,
): Report {
  const { fresh, accepted, unmatched } = baseline.sort(report.findings);
  // An entry is known to be mended only where its file was checked.
  const skipped = new Set(report.skipped.map(({ path }) => path));
  const wasChecked = (path: string): boolean => !skipped.has(path) && projects.some((project) => project.covers(path));
  const kept = unmatched.filter((entry) => !wasChecked(baseline.pathOf(entry)));
  const tell = (text: string): boolean => process.stderr.write(`${text}\n`);
  if (options.updateBaseline) {
    if (exitStatus(report, 'error') === ExitStatus.couldNotRun) return report;
    baseline.write(report.findings, kept);
    tell(`The baseline now accepts ${plural(report.findings.length + kept.length, 'finding')}.`);
    return { ...report, findings: [] };
  }
  if (accepted > 0) tell(`The baseline accepts ${plural(accepted, 'finding')}, not shown.`);
  const gone = unmatched.length - kept.length;
  if (gone > 0) tell(`The baseline lists ${plural(gone, 'finding')} no longer found. --update-baseline drops them.`);
  return { ...report, findings: fresh };
}

export function exitStatus({ findings, skipped }: Report, failOn: Severity): number {
  if (skipped.some(({ internal }) => internal)) return ExitStatus.couldNotRun;
  return findings.some(({ severity }) => SEVERITY_RANK[severity] >= SEVERITY_RANK[failOn])
    ? ExitStatus.findings
    : ExitStatus.clean;
}
