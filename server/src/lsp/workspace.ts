import { setTimeout } from 'node:timers/promises';
import { type CancellationToken, type Connection, Emitter } from 'vscode-languageserver';
import type { Change } from '../budget/plan';
import type { Assistant } from '../service/assist/assistant';
import { faultsAmong, type ProjectEnvironments } from '../service/environments/overview';
import { suggestsKafka } from '../service/files';
import type { ConsumerReport, EnvironmentInfo, NamedCluster, Proposal, Report } from '../service/report';
import type { Pause } from '../service/service';
import { groupBy } from '../text/group';
import { compareLog, type LogComparison } from '../service/startup-log';
import { merge } from './merge';
import { giveWay, paced, unlessCancelled } from './pace';
import { Project, type ProjectContext } from './project';
import type { EnvironmentStatus } from './protocol';
import { isWithin, loneRoot } from './roots';

/** How long an analysis may take before the requests that can do without it stop waiting. */
const PATIENCE_MS = 25;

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
  #edits = 0;
  #report: Promise<Report> = Promise.resolve(merge(new Map()));
  /** When the analysis under way began. */
  #busySince: number | undefined;

  constructor(
    private readonly connection: Connection,
    private readonly context: ProjectContext,
  ) {
    context.documents.onEdited((path) => {
      this.#edits++;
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
  async report(token?: CancellationToken): Promise<Report> {
    let awaited = this.#report;
    const report = await unlessCancelled(token, () => (awaited = this.#latest()));
    // An edit that arrived meanwhile would make its ranges, and so its fixes, wrong.
    return awaited === this.#latest() ? report : this.report(token);
  }

  /** The same, or none where the analysis of a large folder is taking long. */
  async promptReport(token: CancellationToken): Promise<Report | undefined> {
    if (this.#isSettled()) return this.report(token);
    const patience = PATIENCE_MS - (this.#busySince === undefined ? 0 : performance.now() - this.#busySince);
    if (patience > 0) await Promise.race([this.report(token), setTimeout(patience)]);
    const isLong = !this.#isSettled() && [...this.#projects.values()].some((project) => project.isLarge());
    return isLong ? undefined : this.report(token);
  }

  /** Those of the next report that are in one file. It waits for no other file's. */
  consumersIn(path: string, token?: CancellationToken): Promise<ConsumerReport[]> {
    return unlessCancelled(token, async () => (await this.#projectAround(path)?.consumersIn(path)) ?? []);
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

  assistantFor(path: string): Assistant | undefined {
    return this.#projectAround(path)?.assistant();
  }

  /** The innermost. */
  #projectAround(path: string): Project | undefined {
    const [root] = [...this.#roots()].filter((each) => isWithin(each, path)).sort((a, b) => b.length - a.length);
    return root === undefined ? undefined : this.#projectAt(root);
  }

  #roots(): Set<string> {
    return new Set([...this.#folders, ...this.#loneRoots.values()]);
  }

  #projectAt(root: string): Project {
    const project = this.#projects.get(root) ?? new Project(root, this.context);
    this.#projects.set(root, project);
    return project;
  }

  #isSettled(): boolean {
    return !this.#isStale && this.#busySince === undefined;
  }

  /** One analysis runs at a time, and goes on until no change is left. */
  #latest(): Promise<Report> {
    if (this.#isStale && this.#busySince === undefined) {
      this.#busySince = performance.now();
      // Asked as the work goes on, since a folder may be added meanwhile.
      const isFirst = (): boolean => [...this.#roots()].some((root) => !this.#projectAt(root).hasReported);
      this.#report = paced(this.connection, { isFirst, edits: () => this.#edits }, (pause) => this.#analyse(pause));
    }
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

  async #analyse(pause: Pause): Promise<Report> {
    const reports = new Map<string, Report>();
    // What was sent along with an edit, such as a request for completion, goes first.
    await giveWay();
    while (this.#isStale) {
      this.#isStale = false;
      reports.clear();
      const roots = this.#roots();
      for (const root of this.#projects.keys()) if (!roots.has(root)) this.#projects.delete(root);
      for (const root of roots) reports.set(root, await this.#projectAt(root).report(pause));
    }
    this.#busySince = undefined;
    return merge(reports);
  }
}
