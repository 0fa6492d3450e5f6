import { clients } from '../clients';
import type { Client, Consumer, Project } from '../clients/consumer';
import type { Ignore } from '../config/directives';
import { type ProjectSettings, readProjectSettings } from '../config/project-settings';
import { languagesWith } from '../languages';
import { Grammars } from '../languages/syntax';
import type { Unit } from '../program/form';
import { Program } from '../program/program';
import { rules } from '../rules';
import { invalidDirective } from '../rules/invalid-directive';
import { perKey } from '../text/once';
import type { Mistake, Site, Source } from '../text/source';
import { hasWord } from '../text/word';
import type { Host } from '../workspace/host';
import { sameItems, tracked, trackedValue } from '../workspace/memo';
import type { Module } from '../workspace/modules';
import { NamedFiles } from '../workspace/named-files';
import { isGenerated, isMinified, Workspace } from '../workspace/workspace';
import { check, type Checked, Judge } from './check';
import { Environments } from './environments/environments';
import { inEnvironments } from './environments/variants';
import { failureOf, Failures, guarded, type OnFailure } from './failures';
import { isWanted } from './files';
import type { ConsumerReport, Delivery, Finding, SkippedFile } from './report';

export interface ServiceOptions {
  root: string;
  host: Host;
  /** The folder that holds the WebAssembly runtime and grammars. */
  grammarFolder: string;
  /** Overrides `profiles` in pollwise.yaml. */
  profiles?: string[];
  /** The name of the environment to check in. With none, or an unknown one, each is checked. */
  environment?: string;
  onFailure?: OnFailure;
}

export interface FileResult {
  checked: Checked[];
  variants: Consumer[];
  mistakes: Finding[];
  ignores?: Ignore[];
  failures: SkippedFile[];
}

const RULE_NAMES = rules.map(({ name }) => name);
const CODE = { extensions: [...new Set(clients.flatMap(({ extensions }) => extensions))] };

const clientsOfKind = perKey((extension) => clients.filter(({ extensions }) => extensions.includes(extension)));

const clientsFor = (path: string, text: string): Client[] =>
  clientsOfKind(path.slice(path.lastIndexOf('.'))).filter((client) => client.mayHold(text));

const namesPollwise = hasWord('pollwise');

/** The one pass over every source file, which finds the few that are worth parsing. */
function interestOf(text: string, path: string): string[] {
  const holdsConsumer = clientsFor(path, text).length > 0;
  const holdsNotes = namesPollwise(text) && /pollwise\s*[:：]|pollwise-ignore/.test(text);
  if (!(holdsConsumer || holdsNotes) || isGenerated(text) || isMinified(text, path)) return [];
  return holdsNotes ? ['parse', 'notes'] : ['parse'];
}

export function consumersIn(unit: Unit, project: Project): Consumer[][] {
  const { path, text } = unit.source;
  return clientsFor(path, text).flatMap((client) => client.find(unit, project));
}

const NO_VERDICT: Delivery = { verdict: 'unknown', reasons: ['Pollwise failed on part of its check'] };

/** One folder's files, and the consumers in each. An edit redoes only those whose look-ups now have other answers. */
export class Analysis {
  readonly workspace: Workspace;
  readonly program: Program;
  readonly named: NamedFiles;
  readonly environments: Environments;
  #grammars: Grammars | undefined;
  #isScanned = false;

  constructor(private readonly options: ServiceOptions) {
    this.workspace = new Workspace(options.root, options.host, {
      wanted: isWanted,
      excluded: () => this.settings().exclude,
    });
    const grammars = (): Grammars => {
      if (!this.#grammars) throw new Error('The parser has not been started.');
      return this.#grammars;
    };
    this.program = new Program(this.workspace, languagesWith(grammars), RULE_NAMES);
    this.named = new NamedFiles(this.workspace, options.host);
    const modules = (): Module[] => [...new Set(this.candidates().map((path) => this.program.moduleOf(path)))];
    const { workspace, named, settings } = this;
    this.environments = new Environments({ workspace, named, settings, modules }, options.environment);
  }

  /** Lays unsaved text over a file, or with `undefined` takes it off again. */
  setText(path: string, text: string | undefined): void {
    this.workspace.setText(path, text);
    this.named.setText(path, text);
  }

  /** Starts the parser, if there is code to parse. */
  async prepare(): Promise<void> {
    if (this.candidates().length > 0) this.#grammars ??= await Grammars.start(this.options.grammarFolder);
  }

  settingsFile(): Source | undefined {
    return ['yaml', 'yml'].flatMap((end) => this.workspace.source(`${this.workspace.root}/pollwise.${end}`) ?? [])[0];
  }

  readonly settings: () => ProjectSettings = trackedValue(() => readProjectSettings(this.settingsFile(), RULE_NAMES));

  readonly project = trackedValue((): Project => {
    const settings = this.settings();
    const profiles = [this.options.profiles, settings.profiles].find((chosen) => chosen && chosen.length > 0);
    return { program: this.program, settings, profiles, hasNotes: this.#hasNotes() };
  });

  readonly #hasNotes = trackedValue(() => this.workspace.index(CODE, interestOf)('notes').length > 0);

  /** The source files that may hold a consumer or a `pollwise` comment. */
  readonly candidates = trackedValue(() => this.workspace.index(CODE, interestOf)('parse'), sameItems);

  /** Reads what `candidates` needs, a file at a time. */
  async scan(pause: () => Promise<void>): Promise<void> {
    if (!this.#isScanned) await this.workspace.scan(CODE, interestOf, pause);
    this.#isScanned = true;
  }

  /** By its own text alone. */
  mayHoldConsumer(path: string): boolean {
    return clientsFor(path, this.workspace.source(path)?.text ?? '').length > 0;
  }

  readonly checked = (): Checked[] => this.candidates().flatMap((path) => this.file(path).checked);

  /** Every consumer, under each of its profiles. */
  readonly consumers = (): Consumer[] => this.candidates().flatMap((path) => this.file(path).variants);

  asFindings(mistakes: readonly Mistake[]): Finding[] {
    const level = this.settings().rules.get(invalidDirective.name) ?? 'warning';
    if (level === 'off') return [];
    return mistakes.map(({ site, message }) => ({
      rule: invalidDirective.name,
      severity: level,
      message,
      site,
      consumers: [],
      related: [],
      alsoAt: [],
      fixes: () => [],
    }));
  }

  readonly file: (path: string) => FileResult = tracked((path: string): FileResult => {
    const project = this.project();
    const unit = this.program.unit(path);
    if (!unit) return { checked: [], variants: [], mistakes: [], failures: [] };
    let mistakes: Finding[] = [];
    try {
      const notes = this.program.notes(unit);
      mistakes = this.asFindings(notes.mistakes);
      const failures = new Failures();
      const judge = new Judge(project, failures);
      const found = inEnvironments({
        project,
        environments: this.environments,
        find: (each) => consumersIn(unit, each),
        rehearse: (copy, original) =>
          void failures.about(original, () => {
            judge.rehearse(copy, original);
            return [];
          }),
      });
      const checked = found.flatMap((variants) =>
        variants[0] ? failures.about(variants[0], () => check(variants, project, this.consumers, judge)) : [],
      );
      for (const { report } of checked) this.#guard(report, failures.all.length > 0);
      return {
        checked: checked.toSorted((a, b) => a.consumer.site.start - b.consumer.site.start),
        variants: found.flat(),
        mistakes,
        ignores: notes.ignores,
        failures: failures.all,
      };
    } catch (error) {
      return { checked: [], variants: [], mistakes, failures: [failureOf(path, error)] };
    }
  });

  guarded<T>({ source }: Site, work: () => T, instead: T): () => T {
    return guarded(source.path, work, instead, this.options.onFailure);
  }

  /** A rule that failed may have missed a hazard, so no verdict is given. */
  #guard(report: ConsumerReport, hasFailed: boolean): void {
    report.delivery = hasFailed
      ? (): Delivery => NO_VERDICT
      : this.guarded(report.site, report.delivery.bind(report), NO_VERDICT);
    report.unknowns = this.guarded(report.site, report.unknowns.bind(report), []);
  }
}
