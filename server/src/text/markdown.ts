/** Markup, bare addresses that would become links, and what would start a list or a rule. */
const special = /[\\`*_[\]<>&|~#$@]|:(?=\/\/)|(?<=www)\.|^[-+=]|(?<=^\d{1,9})[.)](?= |$)/gi;

/** Plain text as one line of Markdown that shows just that text, in a paragraph, a table's cell or a link. */
export const escapeMarkdown = (text: string): string => text.replace(/\s+/g, ' ').trim().replace(special, '\\$&');

export const link = (text: string, target: string): string => `[${escapeMarkdown(text)}](<${target}>)`;

/** The cells are Markdown already. A table with no rows is left out. VS Code leaves no `gap` between columns. */
export function table(headings: string[], rows: string[][], gap = '&emsp;'): string {
  if (rows.length === 0) return '';
  const line = (cells: string[]): string => `| ${cells.join(`${gap} | `)} |`;
  return [line(headings), `|${':--|'.repeat(headings.length)}`, ...rows.map(line)].join('\n');
}
