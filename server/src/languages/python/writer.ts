import type { Unit } from '../../program/form';
import type { CodeWriter } from '../../program/language';
import { type Edit, insert, insertLinesAbove, replace } from '../../text/edit';
import { type Source, textOf } from '../../text/source';
import { appendItem } from '../braces';

const indentUnit = ({ text }: Source): string => /^\S.*:[ \t]*(?:#.*)?[\r\n]+([ \t]+)\S/m.exec(text)?.[1] ?? '    ';

const indent = (source: Source, lines: readonly string[]): string[] =>
  lines.map((line) => line.replace(/^\t+/, (tabs) => indentUnit(source).repeat(tabs.length)));

/** `json` is a module, and `uuid.uuid4` a name from one. */
function addImports({ imports, source }: Unit, names: readonly string[]): Edit[] | undefined {
  const lines = names
    .map((name) => name.split(/\.(?=\w+$)/))
    .filter((parts) => !imports.some(({ local }) => local === parts.at(-1)))
    .map(([from = '', name]) => (name ? `from ${from} import ${name}` : `import ${from}`));
  if (lines.length === 0) return [];
  const first = imports.find(({ start }) => source.indentAt(start) === '');
  return first && [insertLinesAbove(first, lines)];
}

export const pythonWriter: CodeWriter = {
  comment: (text) => `# ${text}`,
  indent,
  addImports,

  string(source, text): string {
    const count = (pattern: RegExp): number => source.text.match(pattern)?.length ?? 0;
    const quoted = JSON.stringify(text);
    return count(/'/g) > count(/"(?<!"")(?!")/g) && !/["']/.test(text) ? `'${quoted.slice(1, -1)}'` : quoted;
  },

  namedArgument: (name, value) => `${name}=${value}`,

  addEntry(object, entry): Edit {
    const last = object.entries.at(-1);
    // A file may mix its quotes, but a dict seldom does.
    const quote = last && /^["']/.exec(textOf(last))?.[0];
    const written = quote ? entry.replace(/(["'])([^"'\\]*)\1/g, `${quote}$2${quote}`) : entry;
    return appendItem(object, last, written, '', '#');
  },

  addArguments({ argsSite, args }, more): Edit {
    const last = args.at(-1);
    return appendItem(
      argsSite,
      last?.kind === 'object' && last.named ? last.entries.at(-1) : last,
      more.join(', '),
      '',
      '#',
    );
  },

  addMember({ source, start, end }, lines): Edit {
    const margin = source.indentAt(start) + indentUnit(source);
    return insert(
      source,
      source.lineAt(end).end,
      `\n\n${indent(source, lines)
        .map((line) => line && margin + line)
        .join('\n')}`,
    );
  },

  addToAnnotation: () => undefined,

  statementAfter({ source, start, end }, expression): Edit {
    const margin = source.indentAt(start);
    // The body of a one-line `if` or loop.
    if (source.lineAt(start).start + margin.length < start) return insert(source, end, `; ${expression}`);
    return insert(source, source.lineAt(end).end, `\n${margin}${expression}`);
  },

  guard(statement, test): Edit {
    const { source, start } = statement;
    return insert(source, start, `if ${test}:\n${source.indentAt(start)}${indentUnit(source)}`);
  },

  rethrow(_, { body }, exit): Edit | undefined {
    const last = body.at(-1);
    return exit ? replace(exit, 'raise') : last && pythonWriter.statementAfter(last, 'raise');
  },

  waitFor(_, fn, { value }): Edit[] | undefined {
    const callee = value.kind === 'await' && value.value.kind === 'call' ? value.value.callee : undefined;
    if (callee?.kind === 'member' && callee.name === 'send') return [replace(callee.nameSite, 'send_and_wait')];
    // Only kafka-python's `send` gives a future to wait for at once.
    return !fn.async && /\.send\(/.test(textOf(value))
      ? [insert(value.source, value.end, '.get(timeout=10)')]
      : undefined;
  },
};
