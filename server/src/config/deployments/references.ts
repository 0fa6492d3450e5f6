import type { Entry } from '../document';
import { unknownEntry } from './part';

const MAX_LENGTH = 100_000;

/**
 * Replaces each match of `reference` in a value by the entry that it stands for. A value that is one reference takes
 * that entry's site, so that a fix edits it there.
 */
export function expanded(
  entry: Entry,
  reference: RegExp,
  resolve: (match: RegExpExecArray) => Entry | undefined,
): Entry {
  const { key, keySite, value: text } = entry;
  let [value, done, assumed] = ['', 0, entry.assumed];
  for (const match of text.matchAll(reference)) {
    const found = match[0] === '$$' ? { ...entry, value: '$', derived: true as const } : resolve(match);
    if (!found || found.unknown || value.length > MAX_LENGTH) return unknownEntry(key, keySite);
    if (match[0] === text) return { ...found, key, keySite, assumed: found.assumed ?? assumed };
    value += text.slice(done, match.index) + found.value;
    done = match.index + match[0].length;
    assumed ??= found.assumed;
  }
  return done === 0 ? entry : { ...entry, value: value + text.slice(done), derived: true, assumed };
}
