import type { Ignore } from '../config/directives';
import { replace } from '../text/edit';
import { type Site, textOf } from '../text/source';
import { type Fix, fixOf } from './fix';

/** The directive with its comment marks, and its line if nothing else is on that. */
function extentOf(site: Site): Site {
  const { source } = site;
  const line = source.lineAt(site.start);
  const [before, after] = [source.text.slice(line.start, site.start), source.text.slice(site.end, line.end)];
  const closes = /^\s*\*\/[ \t]*/.exec(after)?.[0] ?? '';
  const opens = (closes ? /[ \t]*\/\*[*\s]*$/ : /[ \t]*(\/\/+|[#!]+|(?<!\/\**)\*)\s*$/).exec(before)?.[0];
  if (opens === undefined) return site;
  if (opens !== before || closes.trim() !== after.trim())
    return { source, start: site.start - opens.length, end: site.end + closes.trimEnd().length };
  const lineEnd = /^\r?\n?/.exec(source.text.slice(line.end, line.end + 2))?.[0] ?? '';
  return { ...line, end: line.end + lineEnd.length };
}

export function dropIgnore({ site, rules }: Ignore, idle: readonly string[]): Fix[] {
  const kept = rules.filter((rule) => !idle.includes(rule));
  if (kept.length === 0) return fixOf('Remove the comment', [replace(extentOf(site), '')]);
  const text = textOf(site).replace(/^(\S{15}[\s:：]*)[^:：]*/, `$1${kept.join(', ')}`);
  return fixOf(`Stop ignoring ${idle.join(' and ')}`, [replace(site, text)]);
}
