import type { Change } from '../budget/plan';
import { clients } from '../clients';
import { clustersIn } from '../clients/addresses';
import type { Consumer, Project } from '../clients/consumer';
import { springIn } from '../clients/spring/files';
import { type ProjectSettings, readProjectSettings } from '../config/project-settings';
import { CannotChange, type TrialState } from '../fixes/trial';
import { languagesWith } from '../languages';
import { Grammars, TooDeep } from '../languages/syntax';
import type { Unit } from '../program/form';
import { Program } from '../program/program';
import { RESERVED_NAMES, rules } from '../rules';
import { invalidDirective } from '../rules/invalid-directive';
import { messageOf } from '../text/errors';
import { type Mistake, Source } from '../text/source';
import type { Host } from '../workspace/host';
import { sameItems, tracked, trackedValue } from '../workspace/memo';
import { isGenerated, Workspace } from '../workspace/workspace';
import { check, type Checked, othersOf } from './check';
import { isWanted } from './files';
import type { ConsumerReport, Finding, NamedCluster, Proposal, Report, SkippedFile } from './report';
import { tryChange } from './trial';

export interface ServiceOptions {
  root: string;
  host: Host;
  /** The folder that holds the WebAssembly runtime and grammars. */
  grammarFolder: string;
  /** Overrides `profiles` in pollwise.yaml. */
  profiles?: string[];
}

const RULE_NAMES = [...rules.map(({ name }) => name), ...RESERVED_NAMES];
const CODE = { extensions: [...new Set(clients.flatMap(({ extensions }) => extensions))] };

/** The one pass over every source file, which finds the few that are worth parsing. */
function interestOf(text: string): string[] {
  const holdsConsumer = clients.some((client) => client.mayHold(text));
  const holdsNotes = text.includes('pollwise') && /pollwise\s*[:：]|pollwise-ignore/.test(text);
  if (!(holdsConsumer || holdsNotes) || isGenerated(text)) return [];
  return holdsNotes ? ['parse', 'notes'] : ['parse'];
}

function consumersIn(unit: Unit, project: Project): Consumer[][] {
  const { path, text } = unit.source;
  return clients
    .filter((client) => client.extensions.some((extension) => path.endsWith(extension)) && client.mayHold(text))
    .flatMap((client) => client.find(unit, project));
}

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

interface FileResult {
  checked: Checked[];
  variants: Consumer[];
  mistakes: Finding[];
  failure?: SkippedFile;
}

const failureOf = (path: string, error: unknown): SkippedFile =>
  error instanceof TooDeep
    ? { path, reason: error.message }
    : error instanceof RangeError && error.message.includes('call stack')
      ? { path, reason: 'its code, or code that it calls, is nested too deeply to follow' }
      : {
          path,
          reason: `Pollwise failed on it: ${messageOf(error)}`,
          internal: true,
        };

const byPlace = (a: Finding, b: Finding): number =>
  a.site.source.path === b.site.source.path
    ? a.site.start - b.site.start
    : a.site.source.path < b.site.source.path
      ? -1
      : 1;

/** One folder's analysis, kept up to date. An edit redoes only the files whose look-ups now have other answers. */
export class Service {
  readonly #workspace: Workspace;
  readonly #program: Program;
  readonly #unsaved = new Map<string, string>();
  #grammars: Grammars | undefined;

  constructor(private readonly options: ServiceOptions) {
    this.#workspace = new Workspace(options.root, options.host, {
      wanted: isWanted,
      excluded: () => this.#settings().exclude,
    });
    const grammars = (): Grammars => {
      if (!this.#grammars) throw new Error('The parser has not been started.');
      return this.#grammars;
    };
    this.#program = new Program(this.#workspace, languagesWith(grammars), RULE_NAMES);
  }

  /** Lays unsaved text over a file, or with `undefined` takes it off again. */
  setText(path: string, text: string | undefined): void {
    if (text === undefined) this.#unsaved.delete(path);
    else this.#unsaved.set(path, text);
    this.#workspace.setText(path, text);
  }

  /** A file or folder was created, changed or deleted on disk. */
  changed(path: string): void {
    this.#workspace.changed(path);
  }

  async report(): Promise<Report> {
    if (this.#candidates().length > 0) this.#grammars ??= await Grammars.start(this.options.grammarFolder);
    return this.#report();
  }

  /** The profiles that the consumers' config files name. */
  knownProfiles(): readonly string[] {
    const hosts = new Set(
      this.#consumers().flatMap(({ run: { application } }) => (application.framework && application.modules[0]) ?? []),
    );
    return [
      ...new Set([...hosts].flatMap((host) => springIn(this.#workspace).configOf(host, undefined).profiles)),
    ].sort();
  }

  /**
   * After a report, the clusters that its consumers read from, under the chosen profiles and under every other.
   * It finds the consumers again, since a report passes over the profiles that differ only in their addresses.
   */
  clusters(): NamedCluster[] {
    const project = { ...this.#project(), wantsAddresses: true };
    const projects = project.profiles ? [project, { ...project, profiles: undefined }] : [project];
    const units = this.#candidates().flatMap(
      (path) => (this.#file(path).checked.length > 0 && this.#program.unit(path)) || [],
    );
    return projects.flatMap((each) => units.flatMap((unit) => consumersIn(unit, each).flatMap(clustersOf)));
  }

  /**
   * The edits that give a consumer of the latest report these figures; undefined for any other consumer.
   * It writes nothing, but the next report is a new one.
   */
  propose(consumer: ConsumerReport, change: Change, profile?: string): Proposal | undefined {
    const { path } = consumer.site.source;
    const { checked: first } = this.#file(path);
    const index = first.findIndex(({ report }) => report === consumer);
    const now = (): TrialState => {
      const { checked } = this.#file(path);
      const found = checked.length === first.length ? checked[index] : undefined;
      if (!found) throw new CannotChange('Pollwise cannot tell this consumer from the others after such an edit.');
      const assessment = found.under(profile);
      return {
        assessment,
        variants: found.variants.filter((each) => each !== assessment.consumer),
        others: othersOf(assessment.consumer, found.variants, this.#consumers()),
        settings: this.#settings(),
        settingsFile: this.#settingsFile() ?? new Source(`${this.#workspace.root}/pollwise.yaml`, ''),
      };
    };
    return index < 0 ? undefined : tryChange(this.#workspace, this.#unsaved, now, change);
  }

  #settingsFile(): Source | undefined {
    return ['yaml', 'yml'].flatMap((end) => this.#workspace.source(`${this.#workspace.root}/pollwise.${end}`) ?? [])[0];
  }

  readonly #settings: () => ProjectSettings = trackedValue(() => readProjectSettings(this.#settingsFile(), RULE_NAMES));

  readonly #project = trackedValue((): Project => {
    const settings = this.#settings();
    const profiles = [this.options.profiles, settings.profiles].find((chosen) => chosen && chosen.length > 0);
    return { program: this.#program, settings, profiles, hasNotes: this.#hasNotes() };
  });

  readonly #hasNotes = trackedValue(() => this.#workspace.index(CODE, interestOf)('notes').length > 0);

  readonly #candidates = trackedValue(() => this.#workspace.index(CODE, interestOf)('parse'), sameItems);

  readonly #consumers = (): Consumer[] => this.#candidates().flatMap((path) => this.#file(path).variants);

  #mistakes(mistakes: readonly Mistake[]): Finding[] {
    const level = this.#settings().rules.get(invalidDirective.name) ?? 'warning';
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

  readonly #file: (path: string) => FileResult = tracked((path: string): FileResult => {
    const project = this.#project();
    const unit = this.#program.unit(path);
    if (!unit) return { checked: [], variants: [], mistakes: [] };
    const mistakes = this.#mistakes(this.#program.notes(unit).mistakes);
    try {
      const found = consumersIn(unit, project);
      const checked = found.flatMap((variants) => check(variants, project, this.#consumers));
      return {
        checked: checked.toSorted((a, b) => a.consumer.site.start - b.consumer.site.start),
        variants: found.flat(),
        mistakes,
      };
    } catch (error) {
      return { checked: [], variants: [], mistakes, failure: failureOf(path, error) };
    }
  });

  readonly #settingsMistakes = trackedValue(() => this.#mistakes(this.#settings().mistakes));

  readonly #report = trackedValue((): Report => {
    const files = this.#candidates().map(this.#file);
    const checked = files.flatMap((file) => file.checked);
    // A helper that several consumers reach has one finding.
    const findings = new Map<string, Finding>();
    for (const finding of checked.flatMap((each) => each.findings)) {
      const known = findings.get(finding.key);
      findings.set(finding.key, known ? { ...known, consumers: [...known.consumers, ...finding.consumers] } : finding);
    }
    const broken = new Map(
      checked
        .flatMap(({ consumer }) => consumer.run.application.framework?.mistakes ?? [])
        .toReversed()
        .map((mistake) => [mistake.site.source.path, mistake]),
    );
    return {
      consumers: checked.map(({ report }) => report),
      findings: [...findings.values(), ...files.flatMap((file) => file.mistakes), ...this.#settingsMistakes()].sort(
        byPlace,
      ),
      skipped: [
        ...files.flatMap((file) => file.failure ?? []),
        ...[...broken].map(([path, { site, message }]) => ({
          path,
          reason: `line ${site.source.position(site.start).line + 1}: ${message}`,
          partly: true as const,
        })),
        ...this.#program.refusals().map(({ path, error }) => failureOf(path, error)),
        ...this.#workspace.skipped(),
      ],
    };
  });
}
