import { isMap, isScalar } from 'yaml';
import { parseLatency } from '../text/duration';
import { faultOfGlob } from '../text/glob';
import type { Mistake, Site, Source } from '../text/source';
import { badLatency, quote, unknownName } from './advice';
import { Refusal } from './document';
import { isLabelName, parseWindow, WINDOW_ADVICE } from '../text/promql';
import { relaxed } from './keys';
import { commaSeparated } from './spring-properties';
import { type Field, FieldReader, textIn } from './yaml-fields';
import { YamlTree } from './yaml-tree';

export interface Latency {
  ms: number;
  site: Site;
}

/** A path, folder or glob of an environment. */
export interface EnvironmentFile {
  path: string;
  site: Site;
  /** The folder of the service that it is for, if not for any. */
  folder?: string;
}

export type RuleLevel = 'off' | 'error' | 'warning' | 'information';

type Labels = Record<string, string>;

/** What to ask Prometheus. Its address is never here. Maps go by a handler's name or a group id. */
interface PrometheusQueries {
  window: string;
  labels: Labels;
  exporterLabels: Labels;
  selectors: Map<string, Labels>;
  queries: Map<string, string>;
}

export interface ProjectSettings {
  safetyFactor: number;
  profiles?: string[];
  groupLatency: Map<string, Latency>;
  callLatency: Map<string, Latency>;
  rules: Map<string, RuleLevel>;
  exclude: string[];
  environments: Map<string, EnvironmentFile[]>;
  prometheus: PrometheusQueries;
  mistakes: Mistake[];
}

export const LEVELS: readonly RuleLevel[] = ['off', 'error', 'warning', 'information'];
export const LEVEL_ALIASES = new Map([
  ['false', 'off'],
  ['warn', 'warning'],
  ['info', 'information'],
]);

/** Reads pollwise.yaml. What is wrong in it becomes a mistake, and the rest still applies. */
export function readProjectSettings(source: Source | undefined, rules: readonly string[]): ProjectSettings {
  const settings: ProjectSettings = {
    safetyFactor: 2,
    groupLatency: new Map(),
    callLatency: new Map(),
    rules: new Map(),
    exclude: [],
    environments: new Map(),
    prometheus: { window: '1d', labels: {}, exporterLabels: {}, selectors: new Map(), queries: new Map() },
    mistakes: [],
  };
  try {
    if (source) new SettingsReader(new YamlTree(source), settings, rules).read();
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    settings.mistakes.push({ site: error.site, message: error.message });
  }
  return settings;
}

class SettingsReader extends FieldReader {
  constructor(
    tree: YamlTree,
    private readonly settings: ProjectSettings,
    private readonly rules: readonly string[],
  ) {
    super(tree, settings.mistakes);
  }

  read(): void {
    const { tree, settings } = this;
    for (const { site, message } of tree.mistakes) this.report(site, message);
    for (const { contents, range } of tree.documents) {
      const file = this.field('pollwise.yaml', { source: tree.source, start: range[0], end: range[0] }, contents);
      this.section(file, 'safetyFactor: 2', {
        safetyFactor: (field) => this.#safetyFactor(field),
        profiles: (field) => {
          const profiles = this.list(field, '[prod]').flatMap((item) => commaSeparated(item));
          if (profiles.length > 0) settings.profiles = profiles;
        },
        latency: (field) =>
          this.section(field, 'groups: { billing: 1.85s }', {
            groups: (groups) => this.#latencies(groups, 'billing: 1.85s', settings.groupLatency),
            calls: (calls) => this.#latencies(calls, 'LedgerClient.post: 1.8s', settings.callLatency),
          }),
        prometheus: (field) => this.#prometheus(field),
        rules: (field) => this.map(field, 'blocking-call: off').forEach((rule) => this.#rule(rule)),
        exclude: (field) => (settings.exclude = this.#globs(field)),
        environments: (field) => this.map(field, 'prod: [k8s/prod.yaml]').forEach((each) => this.#environment(each)),
      });
    }
  }

  #globs(field: Field): string[] {
    return this.items(field, '["legacy/**"]').flatMap((item) => {
      const fault = faultOfGlob(textIn(item));
      if (fault) this.report(item.site, `This glob is not used: ${fault}.`);
      return fault ? [] : textIn(item);
    });
  }

  #safetyFactor(field: Field): void {
    const factor = Number(textIn(field));
    if (factor >= 1 && Number.isFinite(factor)) this.settings.safetyFactor = factor;
    else this.report(field.site, `${field.name} must be a number of at least 1, such as 2.`);
  }

  #latencies(parent: Field, example: string, latencies: Map<string, Latency>): void {
    for (const entry of this.map(parent, example)) {
      const field = this.#p99Of(entry);
      const ms = parseLatency(textIn(field));
      if (ms !== undefined) latencies.set(entry.name, { ms, site: field.site });
      else if (field.node && !isScalar(field.node))
        this.report(field.site, `Write one latency for each name, as in "${example}".`);
      else this.report(field.site, badLatency(textIn(field)));
    }
  }

  /** A measured one has its date and window beside it, for people to read. */
  #p99Of(entry: Field): Field {
    let p99 = entry;
    const isMeasured =
      isMap(entry.node) && entry.node.items.some(({ key }) => relaxed(this.tree.keyOf(key).name) === 'p99');
    const ignore = (): void => undefined;
    if (isMeasured)
      this.section(entry, 'p99: 1.85s', { p99: (field) => (p99 = field), measured: ignore, window: ignore });
    return p99;
  }

  #prometheus(parent: Field): void {
    const { prometheus } = this.settings;
    this.section(parent, 'window: 7d', {
      window: (field) => {
        if (parseWindow(textIn(field))) prometheus.window = textIn(field);
        else this.report(field.site, WINDOW_ADVICE);
      },
      labels: (field) => (prometheus.labels = this.#labels(field)),
      exporterLabels: (field) => (prometheus.exporterLabels = this.#labels(field)),
      selectors: (field) =>
        this.map(field, 'billing: { job: billing }').forEach((each) =>
          prometheus.selectors.set(each.name, this.#labels(each)),
        ),
      queries: (field) =>
        this.map(field, 'billing: QUERY').forEach((each) => {
          if (textIn(each)) prometheus.queries.set(each.name, textIn(each));
          else this.report(each.site, `${quote(each.name)} needs a query, as text. Put it in quotes.`);
        }),
    });
  }

  #labels(parent: Field): Labels {
    const fields = this.map(parent, 'namespace: prod').filter((field) => {
      const isLabel = isLabelName(field.name) && isScalar(field.node);
      if (!isLabel) this.report(field.keySite, 'Write a label and its value, such as "namespace: prod".');
      return isLabel;
    });
    return Object.fromEntries(fields.map((field) => [field.name, textIn(field)]));
  }

  #environment(field: Field): void {
    const filesOf = (files: Field, folder?: string): EnvironmentFile[] =>
      this.items(files, '[k8s/prod.yaml]').map((item) => ({ path: textIn(item), site: item.site, folder }));
    const services = isMap(field.node) ? this.map(field, 'services/billing: [k8s/prod.yaml]') : undefined;
    this.settings.environments.set(field.name, services?.flatMap((each) => filesOf(each, each.name)) ?? filesOf(field));
  }

  #rule(field: Field): void {
    const rule = this.known('rule', field, this.rules);
    const written = textIn(field).toLowerCase();
    const level = LEVELS.find((level) => level === (LEVEL_ALIASES.get(written) ?? written));
    if (!level) {
      const missing = `${quote(field.name)} needs a level: ${LEVELS.join(', ')}.`;
      this.report(field.site, written ? unknownName('level', written, LEVELS) : missing);
    } else if (rule) this.settings.rules.set(rule, level);
  }
}
