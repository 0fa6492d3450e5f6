import { applyEdits, type Edit, replace } from '../text/edit';
import { type Site, Source, textOf } from '../text/source';
import { addEntry } from './config-edits';
import { type ConfigDocument, type Entry, formatOf, readConfig } from './entries';
import { relaxed, relaxedWords } from './keys';

/** The entry whose key is spelled at a site, if that lies in a config file. */
export function entryAt({ source, start }: Site): { entry: Entry; document: ConfigDocument } | undefined {
  for (const document of readConfig(source).documents) {
    const entry = document.entries.find(({ keySite }) => keySite.start === start);
    if (entry) return { entry, document };
  }
  return undefined;
}

const edited = (source: Source, edits: Edit[]): Source =>
  new Source(source.path, applyEdits(edits).get(source.path) ?? source.text);

/** One edit that turns a text into another. */
function difference(source: Source, after: string): Edit {
  const { text } = source;
  let start = 0;
  while (start < text.length && text[start] === after[start]) start++;
  start = source.lineAt(start).start;
  let same = 0;
  while (same < Math.min(text.length, after.length) - start && text.at(-1 - same) === after.at(-1 - same)) same++;
  // An editor cannot put an edit between the two characters of a line end.
  if (same > 0 && text.at(-same) === '\n') same--;
  return { site: { source, start, end: text.length - same }, text: after.slice(start, after.length - same) };
}

/** Respells the key where it stands, if the new one has the same parents. */
function renamed({ key, keySite, site, value: old }: Entry, path: string[], value: string): Edit[] | undefined {
  const words = path.join('.').split('.');
  const parents = relaxedWords(key).slice(0, -relaxedWords(textOf(keySite)).length);
  const rest = words.slice(parents.length).join('.');
  if (relaxed([...parents, rest].join('.')) !== relaxed(path.join('.'))) return undefined;
  if (formatOf(keySite.source.path) === 'yaml' && rest.length > (path.at(-1)?.length ?? 0) && path.length > 1)
    return undefined;
  const spelled =
    textOf(keySite).startsWith('[') && keySite.source.text[keySite.start - 1] !== ' ' ? `[${rest}]` : rest;
  return [replace(keySite, spelled), ...(value === old ? [] : [replace(site, value)])];
}

/** Takes out an entry's lines, and the parents that this leaves empty. */
function withoutEntry({ keySite, site }: Entry): { source: Source; remark: string } {
  const { source } = keySite;
  const [first, last] = [source.lineAt(keySite.start), source.lineAt(site.end)];
  const remark = /\s+#.*/.exec(source.text.slice(site.end, last.end))?.[0] ?? '';
  const after = source.text.slice(last.end).replace(/^(\r\n|\r|\n)/, '');
  const nextDepth = /^([ \t]*)[^\s#]/m.exec(after)?.[1]?.length ?? 0;
  let start = first.start;
  while (start > 0) {
    const above = source.lineAt(start - source.lineEnd.length);
    const depth = source.indentAt(above.start).length;
    if (!/:\s*$/.test(textOf(above)) || depth >= source.indentAt(start).length || depth < nextDepth) break;
    start = above.start;
  }
  return { source: new Source(source.path, source.text.slice(0, start) + after), remark };
}

function reinserted(entry: Entry, nth: number, path: string[], value: string): Edit[] | undefined {
  const { source, remark } = withoutEntry(entry);
  const document = readConfig(source).documents[nth];
  const added = document && addEntry(document, path, value);
  const withRemark = added?.map((edit) => ({ ...edit, text: edit.text.replace(/(?=\s*$)/, () => remark) }));
  return withRemark && [difference(entry.site.source, edited(source, withRemark).text)];
}

const listing = (source: Source, change: (entry: Entry) => Pick<Entry, 'key' | 'value'> = (entry) => entry): string =>
  JSON.stringify(
    readConfig(source).documents.map(({ entries }) =>
      entries
        .map(change)
        .map(({ key, value }) => `${relaxed(key)}=${value}`)
        .sort(),
    ),
  );

/**
 * Gives an entry of a .properties or YAML file another key, and perhaps another value. A segment of `path` with dots is
 * one map key. Gives nothing where the document has that key already, or no edit changes just this entry.
 */
export function moveEntry(document: ConfigDocument, entry: Entry, path: string[], value: string): Edit[] | undefined {
  const { source } = document;
  const key = path.join('.');
  const isMoved = (each: Entry): boolean => each.keySite === entry.keySite;
  if (document.entries.some((each) => !isMoved(each) && relaxed(each.key) === relaxed(key))) return undefined;
  const wanted = listing(source, (each) => (isMoved(each) ? { key, value } : each));
  const isRight = (edits: Edit[] | undefined): boolean => {
    const after = edits && edited(source, edits);
    return !!after && listing(after) === wanted && readConfig(after).mistakes.length === 0;
  };
  const nth = readConfig(source).documents.indexOf(document);
  return [renamed(entry, path, value), reinserted(entry, nth, path, value)].find(isRight);
}

/** Takes out the entry whose key is at a site, if it has its lines to itself in a config file. */
export function removeEntry(keySite: Site): Edit | undefined {
  const { source } = keySite;
  const entry = entryAt(keySite)?.entry;
  if (!entry) return undefined;
  const [{ start }, { end }] = [source.lineAt(keySite.start), source.lineAt(entry.site.end)];
  const edit = replace({ source, start, end: Math.min(end + source.lineEnd.length, source.text.length) }, '');
  const count = (each: Source): number => readConfig(each).documents.flatMap(({ entries }) => entries).length;
  return count(edited(source, [edit])) === count(source) - 1 ? edit : undefined;
}
