import type { Mistake, Source } from './source';

/** Where a merge has left both sides' text. To read them as one would give figures that neither side has. */
export function conflictIn(source: Source): Mistake | undefined {
  const start = source.text.search(/^<{7} /m);
  if (start < 0 || !/^>{7} /m.test(source.text.slice(start))) return undefined;
  return { site: source.lineAt(start), message: 'A merge conflict begins here. Resolve it.' };
}
