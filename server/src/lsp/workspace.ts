import { Emitter } from 'vscode-languageserver';
import type { Change } from '../budget/plan';
import type { Assistant } from '../service/assist/assistant';
import { faultsAmong, type ProjectEnvironments } from '../service/environments/overview';
import { suggestsKafka } from '../service/files';
import type { ConsumerReport, EnvironmentInfo, Finding, NamedCluster, Proposal, Report } from '../service/report';
import { groupBy } from '../text/group';
import { compareLog, type LogComparison } from '../service/startup-log';
import { siteKey } from '../text/source';
import { Project, type ProjectContext } from './project';
import type { EnvironmentStatus } from './protocol';
import { isWithin, loneRoot } from './roots';

/** Every project that the editor shows, as one report. */
export class Workspace {
  readonly #folders = new Set<string>();
  /** By open file outside every folder, the root that it brought in. */
  readonly #loneRoots = new Map<string, string>();
  readonly #projects = new Map<string, Project>();
  readonly #changes = new Emitter<void>();
  /** The next report may differ from the last. */
  readonly onChange = this.#changes.event;
  #isStale = true;
  #report: Promise<Report> = Promise.resolve(merge(new Map()));

  constructor(private readonly context: ProjectContext) {
    context.documents.onEdited((path) => {
      this.#placeLoneFile(path);
      this.#tell((project) => project.edited(path));
    });
  }

  changeFolders(added: string[], removed: string[]): void {
    for (const folder of removed) this.#folders.delete(folder);
    for (const folder of added) this.#folders.add(folder);
    for (const path of this.context.documents.paths()) this.#placeLoneFile(path);
    this.#invalidate();
  }

  /** A file or folder was created, changed or deleted on disk. */
  changed(path: string): void {
    this.#tell((project) => project.changed(path));
  }

  reconfigure(): void {
    this.#tell((project) => project.reconfigure());
  }

  /** The report on the newest text. It keeps its identity until something changes. */
  async report(): Promise<Report> {
    const awaited = this.#latest();
    const report = await awaited;
    // An edit that arrived meanwhile would make its ranges, and so its fixes, wrong.
    return awaited === this.#latest() ? report : this.report();
  }

  async clusters(): Promise<NamedCluster[]> {
    await this.report();
    return [...this.#projects.values()].flatMap((project) => project.clusters());
  }

  /** One that several folders have is listed once. */
  async environments(): Promise<EnvironmentInfo[]> {
    await this.report();
    const all = this.#environments().flatMap((each) => each.list());
    return [...groupBy(all, ({ name }) => name)].map(([name, same]) => ({
      name,
      isDeclared: same.some(({ isDeclared }) => isDeclared),
      consumers: same.reduce((sum, { consumers }) => sum + consumers, 0),
      faults: same.flatMap(({ faults }) => faults),
    }));
  }

  /** After a report. */
  environmentStatus(): EnvironmentStatus {
    const all = this.#environments();
    const choosing = all.filter(({ wanted }) => wanted !== undefined);
    return {
      chosen: choosing[0]?.wanted ?? null,
      isOffered: all.some((each) => each.hasAny()),
      faults: faultsAmong(choosing),
    };
  }

  /** After a report, the folders of environments' files that an editor does not watch by itself. */
  unwatched(): { folder: string; isDeep: boolean }[] {
    return this.#environments().flatMap((each) => each.unwatched());
  }

  #environments(): ProjectEnvironments[] {
    return [...this.#projects.values()].flatMap(({ environments }) => environments ?? []);
  }

  async compareLog(text: string): Promise<LogComparison> {
    await this.report();
    return compareLog(
      text,
      [...this.#projects.values()].flatMap((project) => project.consumersAnew()),
    );
  }

  /** For a consumer of the latest report. */
  propose(consumer: ConsumerReport, change: Change, profile: string | undefined): Proposal | undefined {
    // The trial leaves the text as it was, so there is nothing to announce, but the report is made anew.
    this.#isStale = true;
    return [...this.#projects.values()].flatMap((project) => project.propose(consumer, change, profile) ?? [])[0];
  }

  /** That of the innermost project around a file. */
  assistantFor(path: string): Assistant | undefined {
    const [root] = [...this.#roots()].filter((each) => isWithin(each, path)).sort((a, b) => b.length - a.length);
    return root === undefined ? undefined : this.#projectAt(root).assistant();
  }

  #roots(): Set<string> {
    return new Set([...this.#folders, ...this.#loneRoots.values()]);
  }

  #projectAt(root: string): Project {
    const project = this.#projects.get(root) ?? new Project(root, this.context);
    this.#projects.set(root, project);
    return project;
  }

  #latest(): Promise<Report> {
    if (this.#isStale) this.#report = this.#report.then(() => this.#analyse());
    this.#isStale = false;
    return this.#report;
  }

  #placeLoneFile(path: string): void {
    const text = this.context.documents.text(path);
    const isInFolder = [...this.#folders].some((folder) => isWithin(folder, path));
    const isLone = text !== undefined && !isInFolder && !path.includes('/node_modules/');
    if (!isLone) this.#loneRoots.delete(path);
    else if (!this.#loneRoots.has(path) && suggestsKafka(path, text)) this.#loneRoots.set(path, loneRoot(path));
  }

  #tell(news: (project: Project) => void): void {
    this.#projects.forEach(news);
    this.#invalidate();
  }

  #invalidate(): void {
    this.#isStale = true;
    this.#changes.fire();
  }

  async #analyse(): Promise<Report> {
    const roots = this.#roots();
    for (const root of this.#projects.keys()) if (!roots.has(root)) this.#projects.delete(root);
    const reports = new Map<string, Report>();
    for (const root of roots) reports.set(root, await this.#projectAt(root).report());
    return merge(reports);
  }
}

/** Where folders nest, a consumer belongs to the innermost, whose settings apply to it. */
function merge(reports: Map<string, Report>): Report {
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
