import { contains, type Mistake, type Source } from '../text/source';
import { type Ignore, readDirectives } from './directives';
import { formatOf, readConfig } from './entries';

export interface ConfigIgnores {
  ignores: Ignore[];
  mistakes: Mistake[];
}

/** Only YAML has comments that follow a value. */
const COMMENTS = { properties: /[#!](?<=^[ \t]*[#!]).*/gm, yaml: /(?<=^|\s)#.*/gm };

export const takesComments = (path: string): boolean => (formatOf(path) ?? '') in COMMENTS;

/** The `pollwise-ignore` comments of a .properties or YAML file. Each covers the entry that follows it. */
export function readIgnores(source: Source, ruleNames: readonly string[]): ConfigIgnores {
  const format = formatOf(source.path);
  if ((format !== 'properties' && format !== 'yaml') || !source.text.includes('pollwise-ignore'))
    return { ignores: [], mistakes: [] };
  const entries = readConfig(source).documents.flatMap((document) => document.entries);
  const comments = [...source.text.matchAll(COMMENTS[format])]
    .map(({ index, 0: text }) => ({ source, start: index, end: index + text.length }))
    .filter(({ start }) => !entries.some(({ site }) => site.start <= start && start < site.end));
  const { ignores, mistakes } = readDirectives(comments, ruleNames);
  return {
    ignores: ignores.map(({ rules, site, target }) => {
      const line = source.lineAt(target);
      const end = entries.findLast(({ keySite }) => contains(line, keySite))?.site.end ?? 0;
      return { rules, site, span: { ...line, end: Math.max(line.end, end) } };
    }),
    mistakes,
  };
}
