import type { Change } from '../budget/plan';
import { clustersIn } from '../clients/addresses';
import type { Consumer, Project } from '../clients/consumer';
import { springIn } from '../clients/spring/files';
import { CannotChange, type TrialState } from '../fixes/trial';
import { type Mistake, Source } from '../text/source';
import { SOURCE_EXTENSIONS } from '../workspace/stacks';
import { Analysis, consumersIn, type ServiceOptions } from './analysis';
import { Assistant } from './assist/assistant';
import { othersOf } from './check';
import { ProjectEnvironments } from './environments/overview';
import type { ConsumerReport, NamedCluster, Proposal, Report } from './report';
import { reporting } from './reporting';
import { tryChange } from './trial';

export type { ServiceOptions };

/** Awaited between two pieces of work, with the share of the consumers' files that is done, once those are known. */
export type Pause = (share?: number) => Promise<void>;

function clustersOf(variants: Consumer[]): NamedCluster[] {
  const named = variants.flatMap(({ addresses, group, profile }) =>
    clustersIn(addresses).map((bootstrapServers) => ({
      bootstrapServers,
      groupId: group.value ?? null,
      profile: profile ?? null,
    })),
  );
  const usual = named.filter(({ profile }) => profile === null).map(({ bootstrapServers }) => String(bootstrapServers));
  return named.filter(({ bootstrapServers, profile }) => profile === null || !usual.includes(String(bootstrapServers)));
}

/** One folder's report, kept up to date, and the questions that adapters ask about it. */
export class Service {
  readonly assistant: Assistant;
  readonly environments: ProjectEnvironments;
  readonly #analysis: Analysis;
  readonly #report: () => Report;
  readonly #unsaved = new Map<string, string>();
  #changes = 0;

  constructor(options: ServiceOptions) {
    this.#analysis = new Analysis(options);
    this.assistant = new Assistant(this.#analysis);
    this.environments = new ProjectEnvironments(this.#analysis);
    this.#report = reporting(this.#analysis);
  }

  /** Lays unsaved text over a file, or with `undefined` takes it off again. */
  setText(path: string, text: string | undefined): void {
    this.#analysis.workspace.setText(path, text);
    this.setTextOutside(path, text);
  }

  /** The same for a file that is no part of the project, but that an environment may name. */
  setTextOutside(path: string, text: string | undefined): void {
    if (text === undefined) this.#unsaved.delete(path);
    else this.#unsaved.set(path, text);
    this.#analysis.named.setText(path, text);
    this.#changes++;
  }

  /** A file or folder was created, changed or deleted on disk. */
  changed(path: string): void {
    this.#analysis.workspace.changed(path);
    this.changedOutside(path);
  }

  changedOutside(path: string): void {
    this.#analysis.named.changed(path);
    this.#changes++;
  }

  sourceCount(): number {
    return this.#analysis.workspace.count({ extensions: SOURCE_EXTENSIONS });
  }

  /** Starts the parser ahead of the first report, if there is code to parse. */
  prepare(): Promise<void> {
    return this.#analysis.prepare();
  }

  /** With a `pause`, it works a file at a time, and takes in the changes that arrive meanwhile. */
  async report(pause?: Pause): Promise<Report> {
    for (let seen = -1; pause && seen !== this.#changes;) {
      seen = this.#changes;
      await this.#analysis.scan(pause);
      const paths = this.#analysis.candidates();
      await this.prepare();
      for (const [done, path] of paths.entries()) {
        this.#analysis.file(path);
        await pause((done + 1) / paths.length);
      }
    }
    await this.prepare();
    return this.#report();
  }

  /** Those of the next report that are in one file, found without analysing any other's. */
  async consumersIn(path: string, pause: Pause): Promise<ConsumerReport[]> {
    if (!this.#analysis.mayHoldConsumer(path)) return [];
    await this.#analysis.scan(pause);
    await this.prepare();
    const isChecked = this.#analysis.candidates().includes(path);
    return isChecked ? this.#analysis.file(path).checked.map(({ report }) => report) : [];
  }

  /** pollwise.yaml, which is empty where there is none, and what is wrong in it. */
  settingsFile(): { source: Source; exists: boolean; mistakes: readonly Mistake[] } {
    const found = this.#analysis.settingsFile();
    const source = found ?? new Source(`${this.#analysis.workspace.root}/pollwise.yaml`, '');
    return { source, exists: found !== undefined, mistakes: this.#analysis.settings().mistakes };
  }

  /** The profiles that the consumers' config files name. */
  knownProfiles(): readonly string[] {
    const hosts = new Set(
      this.#analysis
        .consumers()
        .flatMap(({ run: { application } }) => (application.framework && application.modules[0]) ?? []),
    );
    return [
      ...new Set([...hosts].flatMap((host) => springIn(this.#analysis.workspace).configOf(host, undefined).profiles)),
    ].sort();
  }

  /**
   * After a report, the clusters that its consumers read from, under the chosen profiles and under every other.
   * It finds the consumers again, since a report passes over the profiles that differ only in their addresses.
   */
  clusters(): NamedCluster[] {
    const project = { ...this.#analysis.project(), wantsAddresses: true };
    const projects = project.profiles ? [project, { ...project, profiles: undefined }] : [project];
    return projects.flatMap((each) => this.#findAgain(each).flatMap(clustersOf));
  }

  /** After a report, every consumer under each profile. A report keeps up to date only the settings that it reads. */
  consumersAnew(): Consumer[] {
    return this.#findAgain(this.#analysis.project()).flat();
  }

  #findAgain(project: Project): Consumer[][] {
    return this.#analysis
      .candidates()
      .flatMap((path) => (this.#analysis.file(path).checked.length > 0 && this.#analysis.program.unit(path)) || [])
      .flatMap((unit) => consumersIn(unit, project));
  }

  /**
   * The edits that give a consumer of the latest report these figures; undefined for any other consumer.
   * It writes nothing, but the next report is a new one.
   */
  propose(consumer: ConsumerReport, change: Change, profile?: string): Proposal | undefined {
    const { path } = consumer.site.source;
    const { checked: first } = this.#analysis.file(path);
    const index = first.findIndex(({ report }) => report === consumer);
    const now = (): TrialState => {
      const { checked } = this.#analysis.file(path);
      const found = checked.length === first.length ? checked[index] : undefined;
      if (!found) throw new CannotChange('Pollwise cannot tell this consumer from the others after such an edit.');
      const assessment = found.under(profile);
      return {
        assessment,
        variants: found.variants.filter((each) => each !== assessment.consumer),
        others: othersOf(assessment.consumer, found.variants, this.#analysis.consumers()),
        settings: this.#analysis.settings(),
        settingsFile: this.settingsFile().source,
      };
    };
    return index < 0 ? undefined : tryChange(this.#analysis, this.#unsaved, now, change);
  }
}
