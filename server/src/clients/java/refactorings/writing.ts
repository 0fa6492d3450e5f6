import { functionsOf, nodesIn } from '../../../program/walk';
import { applyEdits, createFile, type Edit, replace } from '../../../text/edit';
import { contains, type Site, textOf } from '../../../text/source';
import { folderOf } from '../../../workspace/paths';
import type { Shape } from './shape';

/** Code is put together as lines that a tab a level indents, and then takes on the file's style. */

export const indented = (lines: readonly string[]): string[] => lines.map((line) => line && `\t${line}`);

/** The lines of some code, after edits inside it, without the indentation of its first. */
export function linesAt({ source, start, end }: Site, edits: Edit[] = []): string[] {
  const text = applyEdits(edits).get(source.path) ?? source.text;
  const margin = source.indentAt(start);
  return text
    .slice(start, end + text.length - source.text.length)
    .split(/\r\n|\r|\n/)
    .map((line) => (line.startsWith(margin) ? line.slice(margin.length) : line.trimStart()));
}

export function rewrite({ writer }: Shape, site: Site, lines: readonly string[]): Edit {
  const margin = site.source.indentAt(site.start);
  const styled = writer.indent(site.source, lines).map((line, i) => (i > 0 && line ? margin + line : line));
  return replace(site, styled.join('\n'));
}

/** The lines of a file under server/patterns. */
export const patternLines = (text: string): string[] =>
  text.split(/\r?\n/).map((line) => line.replace(/^( {4})+/, (spaces) => '\t'.repeat(spaces.length / 4)));

/** Adds a pattern's class beside the consumer's, unless it is there. Nothing, if its name stands for another. */
export function withClass({ run, unit, writer }: Shape, name: string, text: string): Edit[] | undefined {
  const path = unit.source.path.replace(/[^/]*$/, `${name}.java`);
  const existing = run.program.workspace.source(path);
  const squeezed = (code: string): string => code.slice(code.indexOf(`class ${name}`)).replace(/\s/g, '');
  if (existing) return squeezed(existing.text) === squeezed(text) ? [] : undefined;
  const mentions = run.program.workspace.mentioning(name, { extensions: ['.java'], modules: run.application.modules });
  if (mentions.some((each) => folderOf(each) === folderOf(path))) return undefined;
  const lines = [...(unit.namespace ? [`package ${unit.namespace};`, ''] : []), ...patternLines(text)];
  return [{ ...createFile(path, ''), text: writer.indent(unit.source, lines).join(unit.source.lineEnd) }];
}

/** A name for a local variable, numbered if the method has a use for it already. */
export function freeName({ unit, loop }: Shape, name: string): string {
  const method = functionsOf(unit).find((fn) => contains(fn, loop)) ?? unit.main;
  const taken = new Set([
    ...method.params.map((param) => param.name),
    ...nodesIn(method.body ?? []).flatMap((node) => {
      if (node.kind === 'closure') return node.fn.params.map((param) => param.name);
      if (node.kind === 'try') return node.catches.map((handler) => handler.name);
      return 'variable' in node ? node.variable.name : node.kind === 'name' ? textOf(node) : [];
    }),
  ]);
  let free = name;
  for (let n = 2; taken.has(free); n++) free = name + String(n);
  return free;
}

/** A statement with the comments on the lines directly above it. */
export function withComments({ unit }: Shape, { source, start, end }: Site): Site {
  for (const comment of unit.comments.toReversed()) {
    const startsLine = source.text.slice(source.lineAt(comment.start).start, comment.start).trim() === '';
    if (comment.end <= start && startsLine && source.text.slice(comment.end, start).trim() === '')
      start = comment.start;
  }
  return { source, start, end };
}

/** Removes code that begins its line, with the line if that is all of it, and leaves no two blank lines together. */
export function remove({ source, start, end }: Site): Edit {
  const line = source.lineAt(start);
  const followsBlank = textOf(source.lineAt(line.start - 1)).trim() === '';
  const lineEnds = followsBlank ? /^([ \t]*(\r\n|\r|\n))+/ : /^[ \t]*(\r\n|\r|\n)/;
  const rest = lineEnds.exec(source.text.slice(end))?.[0];
  return replace(rest ? { source, start: line.start, end: end + rest.length } : { source, start, end }, '');
}
