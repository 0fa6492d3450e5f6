import { type Site, Source, textOf } from '../../text/source';
import type { ConfigFile, Entry } from '../document';
import { readConfig } from '../entries';

/** Text that stands inside another file, as a file does in a ConfigMap or JSON in a variable. */
export interface Embedded {
  value: string;
  site: Site;
}

const trimmedLines = (text: string): string =>
  text
    .trim()
    .split(/\r\n|\r|\n/)
    .map((line) => line.trim())
    .join('\n');

/** Finds the text's lines in the outer file, where they are indented. Undefined where escapes or folding changed them. */
function placer(inner: Source, outer: Site): (site: Site) => Site | undefined {
  const { source } = outer;
  const skipped = inner.position(Math.max(0, inner.text.search(/\S/))).line;
  const firstLine = source.position(outer.start).line - skipped;
  const isVerbatim = textOf(outer) === inner.text;
  const areLinesKept = trimmedLines(textOf(outer)) === trimmedLines(inner.text);
  const offsetOf = (offset: number): number => {
    if (isVerbatim) return outer.start + offset;
    const line = source.lineAt(source.offset({ line: firstLine + inner.position(offset).line, character: 0 }));
    return line.end - (inner.lineAt(offset).end - offset);
  };
  return (site) => {
    const placed = { source, start: offsetOf(site.start), end: offsetOf(site.end) };
    const isInside = outer.start <= placed.start && placed.end <= outer.end;
    return areLinesKept && isInside && textOf(placed) === textOf(site) ? placed : undefined;
  };
}

/** Reads text in the format of a file called `name`. All its sites lie in the outer file. */
export function readEmbedded(name: string, { value, site: outer }: Embedded): ConfigFile {
  const inner = new Source(`/${name}`, value);
  const place = placer(inner, outer);
  const moved = (entry: Entry): Entry => {
    const site = place(entry.site);
    return { ...entry, site: site ?? outer, keySite: place(entry.keySite) ?? outer, ...(!site && { derived: true }) };
  };
  const { documents, mistakes } = readConfig(inner);
  return {
    documents: documents.map(({ entries }) => ({ ...outer, entries: entries.map(moved) })),
    mistakes: mistakes.map(({ site, message }) => ({ site: place(site) ?? outer, message })),
  };
}

/** A part of an entry's value, as an entry of its own. */
export function sliceOf(entry: Entry, key: string, start: number, end: number): Entry {
  const inner = new Source('', entry.value);
  const site = entry.unknown ? undefined : placer(inner, entry.site)({ source: inner, start, end });
  const { assumed, keySite } = entry;
  const isExact = site && (!entry.derived || textOf(entry.site).includes('\n'));
  return {
    key,
    value: entry.value.slice(start, end),
    site: site ?? entry.site,
    keySite,
    assumed,
    ...(!isExact && { derived: true }),
  };
}
