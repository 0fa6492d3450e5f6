import { meaningOf } from '../../catalog/settings/meanings';
import { readerOf } from '../../clients/config/files';
import { type Versions, versionsOf } from '../../clients/config/versions';
import type { Consumer } from '../../clients/consumer';
import { formatOf } from '../../config/entries';
import { type Site, siteKey, Source, textOf } from '../../text/source';
import type { Analysis } from '../analysis';
import { literalIn } from './code-text';
import { configDialect } from './config-dialects';
import { contestsFor } from './contests';
import { type Dialect, touches, type Written } from './dialect';
import { withFrameworks } from './framework-dialects';
import type { Explanation, Hint, Suggestions } from './help';
import { hintFor } from './hints';
import { javaDialect, mayHoldJavaSettings } from './java-dialect';
import { kafkaJsDialect, mayHoldKafkaJsSettings } from './kafkajs-dialect';
import { type Standing, standingsOf, tabulate } from './standing';
import { Uses, withTraced } from './uses';
import { exists, factsOf, nameOf, suggestionsFor } from './wording';

const distinct = (sites: Site[]): Site[] => [...new Map(sites.map((site) => [siteKey(site), site])).values()];

/**
 * Helps with the settings in a file. All but `suggest` and `explainEarly` follow a report.
 * `leavesBoots` is set where Spring's own tools complete and describe the keys that Boot binds.
 */
export class Assistant {
  readonly #uses: Uses;

  constructor(private readonly analysis: Analysis) {
    this.#uses = new Uses(analysis);
  }

  /** `text` is for a file that the analysis leaves out, as it does what git ignores. */
  open(path: string, text: string | undefined): Source | undefined {
    return this.analysis.workspace.source(path) ?? (text === undefined ? undefined : new Source(path, text));
  }

  suggest(source: Source, offset: number, leavesBoots: boolean): Suggestions | undefined {
    const opening = this.#dialectOf(source)?.openingAt(source, offset);
    return opening && { site: opening.word, items: suggestionsFor(opening, this.#versions(source), leavesBoots) };
  }

  explain(source: Source, offset: number, leavesBoots: boolean): Explanation | undefined {
    const all = this.#writtenIn(source);
    const found = settingAt(all, offset);
    return (
      found && {
        ...this.#describe(found, leavesBoots),
        ...tabulate(found.written, this.#standings(found.written, all)),
      }
    );
  }

  /** What the file's own text tells. */
  explainEarly(source: Source, offset: number, leavesBoots: boolean): Explanation | undefined {
    const found = settingAt(this.#dialectOf(source)?.written(source) ?? [], offset);
    return found && { ...this.#describe(found, leavesBoots), inForce: [], overrides: [], isEarly: true };
  }

  #describe({ written, site }: Found, leavesBoots: boolean): Omit<Explanation, 'inForce' | 'overrides'> {
    return {
      site,
      name: nameOf(written),
      meaning: leavesBoots && written.reader === 'boot' ? undefined : meaningOf(written.spec),
      facts: factsOf(written, this.#versions(site.source)),
    };
  }

  hints(source: Source): Hint[] {
    const all = this.#writtenIn(source);
    const numeric = all.filter((written) => written.spec.unit && exists(written, this.#versions(source)));
    return numeric.flatMap((written) => hintFor(written, () => this.#standings(written, all)) ?? []);
  }

  /** From a setting, its consumers; from a consumer, the settings that it is given. */
  counterparts(source: Source, offset: number): Site[] {
    const all = this.#writtenIn(source);
    const written = settingAt(all, offset)?.written;
    if (written) return distinct(this.#consumersOf(written, all).map(({ site }) => site));
    const uses = this.analysis.candidates().includes(source.path) ? this.#uses.ofConsumersIn(source.path) : [];
    const sites = uses
      .filter(({ consumer }) => touches(consumer.site, offset))
      .flatMap(({ setting: { keySite, site } }) => {
        if (!keySite) return [];
        return site && site.source !== keySite.source ? [keySite, site] : [keySite];
      });
    return distinct(sites);
  }

  #consumersOf(written: Written, all: Written[]): Consumer[] {
    const { keySite, reader, spec, givenTo } = written;
    const consumers = this.analysis.consumers();
    if (givenTo !== undefined)
      return consumers.filter(({ site }) => site.source === keySite.source && site.start === givenTo);
    if (reader !== 'boot' || spec.clientKey)
      return this.#standings(written, all).flatMap(({ consumer }) => consumer ?? []);
    // A container's key is none of a client's settings.
    const host = readerOf(this.analysis.workspace, keySite.source.path);
    return consumers.filter(({ run: { application } }) => application.framework && application.modules.includes(host));
  }

  #standings(written: Written, all: Written[]): Standing[] {
    const contests = contestsFor(this.analysis, written, all, this.#versions(written.keySite.source));
    return standingsOf(written, contests, this.#uses);
  }

  #writtenIn(source: Source): Written[] {
    return withTraced(source, this.#dialectOf(source)?.written(source) ?? [], this.#uses.writtenIn(source.path));
  }

  #versions({ path }: Source): Versions {
    const { workspace } = this.analysis;
    return versionsOf(workspace.modules, readerOf(workspace, path));
  }

  #dialectOf(source: Source): Dialect | undefined {
    const { modules } = this.analysis.workspace;
    const libraries = (ecosystem: 'jvm' | 'npm'): readonly string[] =>
      modules.libraries(modules.of(source.path, ecosystem));
    if (formatOf(source.path))
      return withFrameworks(
        source,
        configDialect(source, () => libraries('jvm').some((name) => name.includes('kafka'))),
      );
    if (mayHoldJavaSettings(source)) return javaDialect;
    return mayHoldKafkaJsSettings(source, () => libraries('npm').includes('kafkajs')) ? kafkaJsDialect : undefined;
  }
}

interface Found {
  written: Written;
  site: Site;
}

/** In code, a value that is more than a literal has hovers and references of its own. */
function settingAt(all: readonly Written[], offset: number): Found | undefined {
  for (const written of all) {
    const { keySite, value } = written;
    if (touches(keySite, offset)) return { written, site: keySite };
    if (value && touches(value, offset) && (formatOf(value.source.path) ?? literalIn(textOf(value)) !== undefined))
      return { written, site: value };
  }
  return undefined;
}
