import { JAVA_SETTINGS } from '../../catalog/settings/java';
import type { Consumer } from '../../clients/consumer';
import type { InForce } from '../../clients/facts/setting-facts';
import { formatOf, readConfig } from '../../config/entries';
import { groupBy } from '../../text/group';
import { contains, type Site, type Source, textOf } from '../../text/source';
import { tracked, trackedValue } from '../../workspace/memo';
import { type Analysis, consumersIn, type FileResult } from '../analysis';
import { failureOf } from '../failures';
import { literalIn } from './code-text';
import type { Written } from './dialect';

/** A setting that a consumer is given. */
export interface Use {
  consumer: Consumer;
  setting: InForce;
}

/** The clients whose settings have meanings. Others spell some keys alike, with other defaults. */
const READERS: Record<string, Written['reader']> = {
  java: 'client',
  'spring-kafka': 'client',
  'spring-cloud-stream': 'client',
  quarkus: 'client',
  kafkajs: 'kafkajs',
};

export const overlaps = (a: Site | undefined, b: Site | undefined): boolean =>
  a !== undefined && b !== undefined && (contains(a, b) || contains(b, a));

/** Whether a setting's key or value, as it is written somewhere, is at this key or value. */
export const isAt = (
  mention: { keySite?: Site; site?: Site },
  { keySite, value }: Pick<Written, 'keySite' | 'value'>,
): boolean =>
  overlaps(mention.keySite, keySite) || (mention.site !== undefined && contains(value ?? keySite, mention.site));

/** Every consumer's settings, kept up to date. */
export class Uses {
  readonly #read = new WeakSet<FileResult>();

  constructor(private readonly analysis: Analysis) {}

  /** Those of a file's consumers. */
  readonly ofConsumersIn = tracked((path: string): Use[] => {
    const result = this.analysis.file(path);
    // A check works out only the values that it needs, so an edit to another leaves its consumers standing, and stale.
    const unit = this.#read.has(result) && this.analysis.program.unit(path);
    this.#read.add(result);
    try {
      const consumers = unit ? consumersIn(unit, this.analysis.project()).flat() : result.variants;
      return consumers.flatMap((consumer) => consumer.settings().given.map((setting) => ({ consumer, setting })));
    } catch (error) {
      // One file that cannot be followed must not end the help with all others.
      if (result.failures.length > 0 || !failureOf(path, error).internal) return [];
      throw error;
    }
  });

  /** Those in which a file has a say. */
  writtenIn(path: string): Use[] {
    return (this.#byPath().get(path) ?? []).map(({ use }) => use);
  }

  readonly #byPath = trackedValue(() => {
    const placed = this.analysis
      .candidates()
      .flatMap(this.ofConsumersIn)
      .flatMap((use) => {
        const sites = [use.setting, ...use.setting.overridden].flatMap(({ keySite, site }) => [keySite, site]);
        return [...new Set(sites.flatMap((site) => site?.source.path ?? []))].map((path) => ({ path, use }));
      });
    return groupBy(placed, ({ path }) => path);
  });
}

/** What only the analysis knows to be a setting: a constant, an option spread in, a key of the project's own. */
export function withTraced(source: Source, spelled: readonly Written[], uses: readonly Use[]): Written[] {
  const all = [...spelled];
  const entries = formatOf(source.path) ? readConfig(source).documents.flatMap((document) => document.entries) : [];
  for (const { consumer, setting } of uses) {
    const reader = READERS[consumer.client];
    const spec = reader === 'client' ? JAVA_SETTINGS.get(setting.name) : setting.spec;
    if (!reader || !spec) continue;
    for (const { keySite, site, value } of [setting, ...setting.overridden]) {
      if (site?.source !== source || all.some((each) => isAt({ site }, each))) continue;
      const entry = entries.find((each) => contains(each.site, site));
      const isSpelled = value !== undefined && literalIn(textOf(site)) === value;
      if (!entry && !isSpelled) continue;
      const isBeside =
        keySite?.source === source && source.lineAt(keySite.start).start === source.lineAt(site.start).start;
      const place = { keySite: entry?.keySite ?? (isBeside ? keySite : site), value: entry?.site ?? site };
      all.push({ reader, spec, isIndirect: !isSpelled, ...place });
    }
  }
  return all;
}
