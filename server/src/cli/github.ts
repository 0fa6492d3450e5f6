import type { Report, Severity } from '../service/report';
import { placeOf } from './place';
import { printable, shownPath } from './terminal';

const COMMANDS: Record<Severity, string> = { error: 'error', warning: 'warning', information: 'notice' };

/** No text from the project can end the line, and so none can begin a command of its own. */
function command(name: string, properties: Record<string, string | number>, lines: string[]): string {
  const escaped = (text: string, special: RegExp): string => printable(text).replace(special, encodeURIComponent);
  const list = Object.entries(properties).map(([key, value]) => `${key}=${escaped(String(value), /[%:,]/g)}`);
  return `::${name} ${list.join(',')}::${lines.map((line) => escaped(line, /%/g)).join('%0A')}\n`;
}

/** Workflow commands, which GitHub Actions shows as annotations. */
export function formatGithub({ findings, skipped }: Report): string {
  const annotations = findings.map(({ rule, severity, message, site, related }) => {
    const { file, line, column: col, endLine, endColumn } = placeOf(site);
    const trail = related.map((each) => `${placeOf(each.site).file}:${placeOf(each.site).line}: ${each.message}`);
    // GitHub takes columns only within one line.
    const range = { line, endLine, ...(endLine === line && { col, endColumn }) };
    return command(COMMANDS[severity], { title: `Pollwise (${rule})`, file, ...range }, [message, ...trail]);
  });
  const notices = skipped.map(({ path, reason, internal }) =>
    command(internal ? 'error' : 'warning', { title: 'Pollwise skipped a file', file: shownPath(path) }, [reason]),
  );
  return [...annotations, ...notices].join('');
}
