import type { Change } from '../budget/plan';
import type { Assistant } from '../service/assist/assistant';
import type { ProjectEnvironments } from '../service/environments/overview';
import type { ConsumerReport, NamedCluster, Proposal, Report } from '../service/report';
import { type Pause, Service, type ServiceOptions } from '../service/service';
import { diskHost } from '../workspace/disk';
import type { Host } from '../workspace/host';
import { folderOf } from '../workspace/paths';
import type { Documents } from './documents';
import { slices } from './pace';
import { isWithin } from './roots';

/** What the editor's settings choose to check with. */
export type Choices = Pick<ServiceOptions, 'profiles' | 'environment'>;

export interface ProjectContext {
  documents: Documents;
  grammarFolder: string;
  choices(root: string): Promise<Choices>;
  onFailure: (path: string, error: unknown) => void;
}

/** With no more source files than this, a whole analysis is soon over. */
const FEW_SOURCES = 500;

const noReport: Report = { consumers: [], findings: [], skipped: [] };

const hostOfOneFile = (file: string): Host => ({
  ...diskHost,
  list: () => [file],
  lists: (_root, path) => path === file,
});

/** The analysis of one folder, or of one file that has no project. It starts when first asked for a report. */
export class Project {
  hasReported = false;
  #service: Service | undefined;
  #choices: Choices = {};
  /** Settles once the editor has given its settings. */
  #chosen: Promise<void> | undefined;

  constructor(
    readonly root: string,
    private readonly context: ProjectContext,
  ) {}

  edited(path: string): void {
    if (isWithin(this.root, path)) this.#service?.setText(path, this.context.documents.text(path));
    else this.#service?.setTextOutside(path, this.context.documents.text(path));
  }

  changed(path: string): void {
    if (isWithin(this.root, path)) this.#service?.changed(path);
    else if (isWithin(path, this.root)) this.#service = undefined;
    else this.#service?.changedOutside(path);
  }

  reconfigure(): void {
    this.#chosen = undefined;
  }

  async report(pause: Pause): Promise<Report> {
    const report = await this.#ask((service) => service.report(pause), noReport);
    this.hasReported = true;
    return report;
  }

  consumersIn(path: string): Promise<ConsumerReport[]> {
    return this.#ask((service) => service.consumersIn(path, slices()), []);
  }

  isLarge(): boolean {
    return (this.#service ?? this.#start()).sourceCount() > FEW_SOURCES;
  }

  async #ask<T>(question: (service: Service) => Promise<T>, instead: T): Promise<T> {
    try {
      await (this.#chosen ??= this.#readChoices());
      return await question(this.#service ?? this.#start());
    } catch (error) {
      // Its state cannot be trusted now, so the next change starts afresh.
      this.#service = undefined;
      this.context.onFailure(this.root, error);
      return instead;
    }
  }

  assistant(): Assistant {
    return (this.#service ?? this.#start()).assistant;
  }

  /** After a report. */
  get environments(): ProjectEnvironments | undefined {
    return this.#service?.environments;
  }

  /** After a report. */
  clusters(): NamedCluster[] {
    return this.#service?.clusters() ?? [];
  }

  consumersAnew(): ReturnType<Service['consumersAnew']> {
    return this.#service?.consumersAnew() ?? [];
  }

  propose(consumer: ConsumerReport, change: Change, profile: string | undefined): Proposal | undefined {
    const isHere = isWithin(this.root, consumer.site.source.path);
    return isHere ? this.#service?.propose(consumer, change, profile) : undefined;
  }

  async #readChoices(): Promise<void> {
    const choices = await this.context.choices(this.root);
    if (JSON.stringify(choices) !== JSON.stringify(this.#choices)) this.#service = undefined;
    this.#choices = choices;
  }

  #start(): Service {
    const { documents, grammarFolder, onFailure } = this.context;
    const scope = documents.paths().includes(this.root)
      ? { root: folderOf(this.root), host: hostOfOneFile(this.root) }
      : { root: this.root, host: diskHost };
    this.#service = new Service({ ...scope, grammarFolder, onFailure, ...this.#choices });
    for (const path of documents.paths()) this.edited(path);
    return this.#service;
  }
}
