import { stringify } from 'dot-properties';
import { applyEdits, type Edit, insert } from '../text/edit';
import { Source, textOf } from '../text/source';
import { appendTo } from './document';
import { type ConfigDocument, type Entry, formatOf, readConfig } from './entries';
import { closestRelative, joinKey, relaxed, relaxedWords, segmentsOf } from './keys';
import { yamlInsertions } from './yaml-edits';

/**
 * Adds an entry to a .properties or YAML document, in the file's style. A segment of `path` with dots is one map key.
 * Gives nothing where the document has the key already, or no edit adds just this entry.
 */
export function addEntry(
  document: ConfigDocument,
  path: string[],
  value: string,
  asSpelled = false,
): Edit[] | undefined {
  const key = relaxed(path.join('.'));
  if (document.entries.some((entry) => relaxed(entry.key) === key)) return undefined;
  const spelled = asSpelled ? path : spellLike(document.entries, path);
  const format = formatOf(document.source.path);
  const candidates =
    format === 'yaml'
      ? yamlInsertions(document, spelled, value)
      : format === 'properties'
        ? [propertiesInsertion(document, spelled, value)]
        : [];
  for (const edit of candidates) if (addsOnly(edit, document, key, value)) return [edit];
  return undefined;
}

/** Respells kebab-case segments as the nearest keys of several words are spelled. */
function spellLike(entries: readonly Entry[], path: string[]): string[] {
  const words = relaxedWords(path.join('.'));
  const ownName = ({ key }: Entry): string => segmentsOf(key).at(-1) ?? '';
  const telling = entries.filter((entry) => /[a-z][-_A-Z]/.test(ownName(entry)));
  const { item, shared } = closestRelative(telling, ({ key }) => key, words);
  const model = item && shared > 0 ? ownName(item) : '-';
  const wordBreak = (_: string, letter: string): string => (model.includes('_') ? `_${letter}` : letter.toUpperCase());
  // The keys of these maps are taken as they are.
  const isBound = (segment: string, index: number): boolean =>
    !segment.includes('.') && !/^(properties|bindings|binders)$/.test(path[index - 1] ?? '');
  return path.map((segment, index) =>
    model.includes('-') || !isBound(segment, index) ? segment : segment.replace(/-([a-z])/g, wordBreak),
  );
}

function propertiesInsertion(document: ConfigDocument, path: string[], value: string): Edit {
  const { source, entries } = document;
  const { item: relative } = closestRelative(entries, ({ key }) => key, relaxedWords(path.join('.')));
  const bracketed = !!relative && /\[[^[\].]*\./.test(relative.key);
  const key = path.map((segment) => (bracketed && segment.includes('.') ? `[${segment}]` : segment)).reduce(joinKey);
  const separator = relative?.value ? textOf({ source, start: relative.keySite.end, end: relative.site.start }) : '=';
  const line = stringify([[key, value]], { keySep: separator.includes('\\') ? '=' : separator, lineWidth: null });
  if (relative) return insert(source, relative.site.end, `\n${source.indentAt(relative.keySite.start)}${line}`);
  return appendTo(document, line);
}

/** Reads the edited file, since anchors, merges and half-typed text can make an insertion mean more than it says. */
function addsOnly(edit: Edit, document: ConfigDocument, key: string, value: string): boolean {
  const { path } = document.source;
  const before = readConfig(document.source);
  const after = readConfig(new Source(path, applyEdits([edit]).get(path) ?? ''));
  const isAdded = (entry: Entry): boolean => relaxed(entry.key) === key && entry.value === value;
  const isEmptyAncestor = (entry: Entry): boolean => entry.value === '' && key.startsWith(`${relaxed(entry.key)}.`);
  const listing = (entries: Entry[]): string =>
    JSON.stringify(entries.filter((entry) => !isEmptyAncestor(entry)).map(({ key, value }) => [key, value]));
  return (
    after.mistakes.length === before.mistakes.length &&
    after.documents.length === before.documents.length &&
    before.documents.every((old, index) => {
      const entries = after.documents[index]?.entries ?? [];
      const kept = old === document ? entries.filter((entry) => !isAdded(entry)) : entries;
      return entries.length - kept.length === Number(old === document) && listing(kept) === listing(old.entries);
    })
  );
}
