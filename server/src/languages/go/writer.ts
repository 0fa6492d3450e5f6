import type { FunctionDecl, Unit } from '../../program/form';
import type { CodeWriter } from '../../program/language';
import { type Edit, insert, insertLinesAbove, replace } from '../../text/edit';
import { type Site, textOf } from '../../text/source';
import { appendItem, braceWriter } from '../braces';

/** Each goes into the first group, in order, as gofmt would have it. */
function addImports({ imports, source }: Unit, paths: readonly string[]): Edit[] | undefined {
  const missing = paths.filter(
    (path) => !imports.some(({ from, local }) => from === path && local === path.split('/').at(-1)),
  );
  const [first] = imports;
  if (!first) return missing.length === 0 ? [] : undefined;
  const isGrouped = !textOf(source.lineAt(first.start)).startsWith('import');
  const standard = imports.filter(({ from }) => !from.includes('.'));
  return missing.toSorted().map((path) => {
    if (!isGrouped) return insertLinesAbove(first, [`import "${path}"`]);
    const before = standard.findLast(({ from }) => from < path);
    return before
      ? insert(source, source.lineAt(before.start).end, `\n${source.indentAt(before.start)}"${path}"`)
      : insertLinesAbove(first, [`"${path}"`]);
  });
}

/** Puts whole statements into a block with this head. */
function enclose(statement: Site, head: string): Edit {
  const { source, start } = statement;
  const [outer, [unit = '\t']] = [source.indentAt(start), braceWriter.indent(source, ['\t'])];
  // Indenting the lines of a raw string would change its value.
  const text = textOf(statement).replace(/\r\n?/g, '\n');
  const body = text.includes('`') ? text : text.replace(/\n(?=.)/g, `\n${unit}`);
  return replace(statement, `${head} {\n${outer}${unit}${body}\n${outer}}`);
}

/** Makes a send in place, and returns its error. Only in a function whose one result is an error. */
function waitFor(fn: FunctionDecl, statement: Site): Edit[] | undefined {
  const { source, start } = statement;
  const text = textOf(statement).replace(/\r\n?/g, '\n');
  const [, client, args] = /^([\w.]+)\.Produce\((\w+, [^]*), nil\)$/.exec(text) ?? [];
  const [, call, method] = /^go ([\w.]+\.(WriteMessages|SendMessages?)\([^]*\))$/.exec(text) ?? [];
  const send = client && args ? `${client}.ProduceSync(${args}).FirstErr()` : call;
  if (!send || !/\) error\s*$/.test(source.text.slice(fn.start, fn.bodyStart))) return undefined;
  const [margin, [leave = '']] = [source.indentAt(start), braceWriter.indent(source, ['\treturn err'])];
  return [
    replace(
      statement,
      `if ${method === 'SendMessage' ? '_, _, ' : ''}err := ${send}; err != nil {\n${margin}${leave}\n${margin}}`,
    ),
  ];
}

export const goWriter: CodeWriter = {
  ...braceWriter,
  addImports,
  string: (_, text) => JSON.stringify(text),
  addEntry: (object, entry) => appendItem(object, object.entries.at(-1), entry),
  guard: (statement, test) => enclose(statement, `if ${test}`),
  addToAnnotation: () => undefined,
  rethrow: () => undefined,
  waitFor: (_, fn, statement) => waitFor(fn, statement),
};
