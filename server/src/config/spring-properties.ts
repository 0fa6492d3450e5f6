import { groupBy } from '../text/group';
import { perNode } from '../text/once';
import type { Site } from '../text/source';
import type { ConfigDocument, Entry } from './document';
import { relaxed, segmentsOf } from './keys';
import { Expansion, type Interpolated } from './placeholders';
import { variableFor, variablesUnder } from './variables';

export interface Resolved extends Interpolated {
  /** The entry asked for; of a list, the first item. */
  entry: Entry;
}

/** A document's entries by relaxed key. */
const indexOf = perNode((document: ConfigDocument) => groupBy(document.entries, ({ key }) => relaxed(key)));

function variablesAt(document: ConfigDocument, key: string): Entry[] {
  const whole = variableFor(document, key);
  if (whole) return [whole];
  const items: Entry[] = [];
  for (let item; (item = variableFor(document, `${key}[${items.length}]`));) items.push(item);
  return items;
}

/** The entry, or the list's items, that a document has under a key. */
export function entriesAt(
  document: ConfigDocument,
  key: string,
  accepts: (entry: Entry) => boolean = () => true,
): Entry[] {
  if (document.ofVariables) return variablesAt(document, key);
  const index = indexOf(document);
  const name = relaxed(key);
  const entry = index.get(name)?.findLast(accepts);
  if (entry) return [entry];
  const items: Entry[] = [];
  for (let item; (item = index.get(`${name}.${items.length}`)?.findLast(accepts));) items.push(item);
  return items;
}

export const commaSeparated = (text = ''): string[] => text.split(',').flatMap((item) => item.trim() || []);

/** Look-ups by Spring's relaxed names through documents, of which the last wins. */
export class SpringProperties {
  readonly #resolved = new Map<string, Resolved | undefined>();

  constructor(private readonly documents: readonly ConfigDocument[]) {}

  get(key: string): Resolved | undefined {
    if (!this.#resolved.has(key)) this.#resolved.set(key, this.resolve(this.#find(key)));
    return this.#resolved.get(key);
  }

  under(prefix: string): Map<string, Resolved> {
    const start = `${relaxed(prefix)}.`;
    const depth = start.split('.').length - 1;
    const found = new Map<string, Resolved>();
    for (const document of this.documents) {
      if (document.ofVariables) {
        for (const [rest, entry] of variablesUnder(document, prefix, found.keys()))
          found.set(rest, { entry, ...this.#expansion().ofEntries(entry, [entry]) });
        continue;
      }
      for (const [key, entries] of indexOf(document)) {
        if (!key.startsWith(start)) continue;
        for (const entry of entries) {
          const rest = segmentsOf(entry.key).join('.').split('.').slice(depth).join('.');
          found.set(rest, { entry, ...this.#expansion().ofEntries(entry, [entry]) });
        }
      }
    }
    return found;
  }

  interpolate(text: string, site: Site): Interpolated {
    return this.#expansion().ofText(text, site);
  }

  resolve(entries: readonly Entry[]): Resolved | undefined {
    const [entry] = entries;
    return entry && { entry, ...this.#expansion().ofEntries(entry, entries) };
  }

  /** A placeholder is relaxed only if it is in lower-case kebab form: `${MAX_POLL}` does not find `max-poll`. */
  #expansion(): Expansion {
    return new Expansion((name) =>
      /[A-Z_]/.test(name)
        ? this.#find(name, ({ key }) => key === name || key.startsWith(`${name}[`))
        : this.#find(name),
    );
  }

  #find(key: string, accepts?: (entry: Entry) => boolean): Entry[] {
    for (const document of this.documents.toReversed()) {
      const entries = entriesAt(document, key, accepts);
      if (entries.length > 0) return entries;
    }
    return [];
  }
}
