import { scopeAt } from '../../program/interpreter/modules';
import { type Constant, writtenCall } from '../../program/values';
import { functionAround, nodesAround } from '../../program/walk';
import { receiverOf } from '../../program/written';
import { type Edit, insert, removeStatement, replace } from '../../text/edit';
import { contains, type Site, textOf } from '../../text/source';
import type { PollLoop } from '../loops/poll-loop';
import { loopOf } from './loop';

/** Edits to a Go consumer's settings and loop. */

export function writeDuration(
  { run }: PollLoop,
  { site, derived, bare, assumed }: Constant,
  ms: number,
): Edit[] | undefined {
  // A named number may be used as something other than a duration.
  const isOwn = /(:|\(|\.\w+ *=) *$/.test(site.source.text.slice(site.source.lineAt(site.start).start, site.start));
  if (derived || bare || assumed || !isOwn || !run.program.unitAt(site)) return undefined;
  const { unit, language } = scopeAt(run, site);
  const imports = language.writer.addImports(unit, ['time']);
  return (
    imports && [...imports, replace(site, ms % 1000 === 0 ? `${ms / 1000} * time.Second` : `${ms} * time.Millisecond`)]
  );
}

/** Removes the entry or the option that begins at a site, if it has a line to itself. */
export function removeItem({ source, start }: Site): Edit[] | undefined {
  const line = source.lineAt(start);
  const isAlone = line.start + source.indentAt(start).length === start && /^[^,]*,\s*(\/\/.*)?$/.test(textOf(line));
  return isAlone ? [removeStatement(line)] : undefined;
}

/** Adds lines at the end of each pass of a loop. */
export function atEndOfPass(found: PollLoop, lines: readonly string[]): Edit[] | undefined {
  const { run, call, polling } = found;
  const [loop, { unit, language }] = [loopOf(found), scopeAt(run, call)];
  if (!loop || !contains(loop, call) || polling.fn !== functionAround(unit, call) || loop.body.at(-1)?.kind === 'exit')
    return undefined;
  const isNested = nodesAround(unit, call).some((node) => node.kind === 'if' && contains(loop, node));
  const { source } = loop;
  const last = source.lineAt(loop.end);
  if (isNested || textOf(last).trim() !== '}') return undefined;
  const indented = language.writer.indent(
    source,
    lines.map((line) => `\t${line}`),
  );
  return [insert(source, last.start, indented.map((line) => `${source.indentAt(loop.start)}${line}\n`).join(''))];
}

/** The variable that takes franz-go's fetches, or a poll's record where the `if` after it leaves on an error. */
export function checkedRecord({ call: { source, start, end } }: PollLoop): string | undefined {
  const fetches = /^\s*(\w+) := [\w.]+\.Poll(Fetches|Records)\(/.exec(textOf(source.lineAt(start)))?.[1];
  if (fetches) return fetches;
  const [, margin = '', name, error] = /^(\s*)(\w+), (\w+) := /.exec(textOf(source.lineAt(start))) ?? [];
  const check = String.raw`^\s*if ${error} != nil \{\n(?:(?:${margin}[ \t].*)?\n)*?${margin}(?:\t| {2,4})(?:return|continue|break|log\.Fatal|panic).*\n${margin}\}\n`;
  const after = source.text.slice(source.lineAt(end).end, end + 2000).replace(/\r\n?/g, '\n');
  return name !== '_' && new RegExp(check).test(after) ? name : undefined;
}

/** Adds a call on the client that can fail, once a record is handled. `write` is given the poll's first argument too. */
export function afterWork(
  found: PollLoop,
  write: (record: string, context: string) => string,
  results = 'err',
): Edit[] | undefined {
  const { run, call, polling } = found;
  const { unit, language } = scopeAt(run, call);
  const [record, client, first, loop] = [
    checkedRecord(found),
    receiverOf(call),
    writtenCall(call)?.args[0],
    loopOf(found),
  ];
  // A context that is made for one poll may have ended.
  if (!record || !client || !first || !loop || /\bcontext\.With/.test(textOf(loop))) return undefined;
  const returnsError = /\) error\s*$/.test(call.source.text.slice(polling.fn.start, polling.fn.bodyStart));
  const isLogFree =
    !/\blog\b/.test(call.source.text) ||
    (unit.imports.some(({ from }) => from === 'log') && !/\blog(,| :=| \*)/.test(call.source.text));
  const imports = returnsError ? [] : isLogFree ? language.writer.addImports(unit, ['log']) : undefined;
  const added = atEndOfPass(found, [
    `if ${results} := ${textOf(client)}.${write(record, textOf(first))}; err != nil {`,
    returnsError ? '\treturn err' : '\tlog.Printf("could not save the offset: %v", err)',
    '}',
  ]);
  return imports && added && [...imports, ...added];
}
