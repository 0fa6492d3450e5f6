import ignore from 'ignore';

/** Whether a file's rules leave out a path below it: undefined where none of them speaks of it. */
export type IgnoreRules = (relative: string) => boolean | undefined;

/** The longest run of plain characters in a pattern, short of any class or escape. What it matches has that run. */
function wordOf(pattern: string): string {
  const plain = `/${pattern.replace(/^!/, '').trimEnd()}/`.replace(/[[\\].*/s, '');
  return (plain.match(/[\w./~-]+/g) ?? []).reduce((a, b) => (b.length > a.length ? b : a), '').replace(/\/+/g, '/');
}

export function ignoreRulesOf(text: string): IgnoreRules {
  const rules = ignore({ ignorecase: false, allowRelativePaths: true }).add(text);
  // The library tries each pattern on each path, and one search rules out most paths.
  const patterns = text.split(/\r?\n/).filter((line) => line.trim() !== '' && !line.startsWith('#'));
  const mayMatch = new RegExp(patterns.map((pattern) => wordOf(pattern).replaceAll('.', '\\.')).join('|'));
  return (relative) => {
    if (!mayMatch.test(`/${relative}/`)) return undefined;
    const { ignored, unignored } = rules.test(relative);
    return ignored || unignored ? ignored : undefined;
  };
}
