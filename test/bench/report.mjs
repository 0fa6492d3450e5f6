export function printTable(title, heads, rows) {
  const widths = heads.map((head, column) => Math.max(head.length, ...rows.map((row) => String(row[column]).length)));
  const line = (cells) =>
    `| ${cells.map((cell, column) => String(cell)[column === 0 ? 'padEnd' : 'padStart'](widths[column])).join(' | ')} |`;
  console.log(['', title, '', ...[heads, widths.map((width) => '-'.repeat(width)), ...rows].map(line)].join('\n'));
}

export const ms = (time) => `${time.toFixed(time < 10 ? 1 : 0)} ms`;
export const mb = (size) => (size === undefined ? 'unknown' : `${size.toFixed(0)} MB`);
export const ratio = (ours, theirs) => `${(ours / theirs).toFixed(2)}x`;
