import { type Site, Source } from './source';

export interface Edit {
  site: Site;
  /** In the file's own line ends. */
  text: string;
  /** A part of `text` that the user should type over. */
  placeholder?: string;
  /** The file does not exist yet. */
  creates?: true;
}

/** `text` is written with `\n`, and gets the file's own line ends. */
export const replace = (site: Site, text: string): Edit => ({
  site: { source: site.source, start: site.start, end: site.end },
  text: text.replaceAll('\n', site.source.lineEnd),
});

export const insert = (source: Source, offset: number, text: string): Edit =>
  replace({ source, start: offset, end: offset }, text);

export const createFile = (path: string, text: string): Edit => ({
  ...insert(new Source(path, ''), 0, text),
  creates: true,
});

/** Adds whole lines above the line of `site`, at its indentation. */
export function insertLinesAbove({ source, start }: Site, lines: string[]): Edit {
  const indent = source.indentAt(start);
  return insert(source, source.lineAt(start).start, lines.map((line) => `${line && indent + line}\n`).join(''));
}

export const appendLines = (source: Source, lines: string[]): Edit =>
  insert(source, source.text.length, `${/(^|[\r\n])$/.test(source.text) ? '' : '\n'}${lines.join('\n')}\n`);

/** The new text of each file that the edits touch. Edits must not overlap; those at one offset keep their order. */
export function applyEdits(edits: readonly Edit[]): Map<string, string> {
  const texts = new Map<string, string>();
  for (const { site, text } of edits.toSorted((a, b) => a.site.start - b.site.start).reverse()) {
    const before = texts.get(site.source.path) ?? site.source.text;
    texts.set(site.source.path, before.slice(0, site.start) + text + before.slice(site.end));
  }
  return texts;
}

/** Removes a statement, with its line if nothing else is on it. */
export function removeStatement({ source, start, end }: Site): Edit {
  const [first, last] = [source.lineAt(start), source.lineAt(end)];
  const isAlone = (source.text.slice(first.start, start) + source.text.slice(end, last.end)).trim() === '';
  const lineEnd = /^(\r\n|\r|\n)?/.exec(source.text.slice(last.end, last.end + 2))?.[0] ?? '';
  return replace(isAlone ? { source, start: first.start, end: last.end + lineEnd.length } : { source, start, end }, '');
}
