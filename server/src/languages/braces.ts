import type { Catch } from '../program/form';
import type { CodeWriter } from '../program/language';
import { type Edit, insert, replace } from '../text/edit';
import { type Site, type Source, textOf } from '../text/source';

/** Edits as the languages of braces and commas all write them. */

/** One level of a file's indentation. */
const indentUnit = (source: Source): string =>
  /\{[ \t]*\r?\n(?:[ \t]*\r?\n)*([ \t]+)[^\s*]/.exec(source.text)?.[1] ??
  (source.path.endsWith('.java') ? '    ' : '  ');

const semicolonIn = (source: Source): string =>
  /\.(cs|java)$/.test(source.path) || /;[ \t]*(\/\/.*)?$/m.test(source.text) ? ';' : '';

/** Gives lines the file's indentation, and its habit with semicolons. */
function indent(source: Source, lines: readonly string[]): string[] {
  const [unit, semicolon] = [indentUnit(source), semicolonIn(source)];
  return lines.map((line) => line.replace(/^\t+/, (tabs) => unit.repeat(tabs.length)).replace(/;$/, semicolon));
}

const linesOf = (site: Site): string[] => textOf(site).split(/\r\n|\r|\n/);

export const STRING_OR_COMMENT = /"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|\/\/.*|\/\*[^]*?\*\//g;

const withoutComments = (code: string): string =>
  code.replace(STRING_OR_COMMENT, (text) => (text.startsWith('/') ? ' '.repeat(text.length) : text));

/** Whether a statement is all the body of an `if`, a loop or a case, so that it cannot become two, or an `if`. */
export function lacksBraces({ source, start }: Site): boolean {
  const code = source.text.slice(0, start).replace(STRING_OR_COMMENT, '').trimEnd();
  let head = code.length;
  if (code.endsWith(')')) {
    let depth = 0;
    do {
      head--;
      depth += Number(code[head] === ')') - Number(code[head] === '(');
    } while (depth > 0 && head > 0);
  }
  return /(\b(if|else|for|await|while|do)|->)$/.test(code.slice(0, head).trimEnd().slice(-8));
}

/** Turns a body that has no braces into a block of it and one more statement. */
function inBraces(body: Site, next: string): Edit {
  const { source } = body;
  const toElse = /^\s*(?=else\b)/.exec(source.text.slice(body.end))?.[0];
  const end = body.end + (toElse?.length ?? 0);
  const before = source.text.slice(0, body.start).trimEnd().length;
  const outer = source.indentAt(before - 1);
  const inner = outer + indentUnit(source);
  // The brace would be part of a comment at the end of the line above.
  const start = source.text.slice(source.lineAt(before - 1).start, before).includes('//') ? body.start : before;
  const block = `{\n${inner}${linesOf(body).join('\n')}\n${inner}${next}\n${outer}}${toElse === undefined ? '' : ' '}`;
  return replace({ source, start, end }, start === before ? ` ${block}` : block);
}

/** Adds an item after the last of a bracketed list, on a line of its own if that one has one. */
export function appendItem(
  brackets: Site,
  last: Site | undefined,
  item: string,
  padding = '',
  lineComment = '//',
): Edit {
  const { source } = brackets;
  const isTight = textOf(brackets).length === 2;
  if (!last) return insert(source, brackets.start + 1, padding + item + (isTight ? padding : ''));
  // A parenthesis or a type may follow the item's own site.
  const after = source.text.slice(last.end, brackets.end - 1);
  const rest = withoutComments(lineComment === '#' ? after.replace(/#./g, '//') : after);
  const end = last.end + rest.trimEnd().replace(/,$/, '').length;
  const line = source.lineAt(last.start);
  if (last.start > line.start + source.indentAt(last.start).length) return insert(source, end, `, ${item}`);
  // A comment at the end of the line stays with the item that it is about.
  const [remark = '', comma = ''] =
    new RegExp(`^(,?)[ \\t]*${lineComment}.*`).exec(source.text.slice(end, brackets.end)) ?? [];
  return replace(
    { source, start: end, end: end + remark.length },
    `,${remark.slice(comma.length)}\n${source.indentAt(last.start)}${item}${comma}`,
  );
}

/** Makes a statement the last of a catch, in place of `exit` if it has one. */
export function endCatch(clause: Catch, exit: Site | undefined, statement: string): Edit {
  const { source } = clause;
  const line = statement + semicolonIn(source);
  if (exit) return replace(exit, line);
  const outer = source.indentAt(clause.start);
  const before = textOf(clause).slice(0, -1).trimEnd();
  const gap = { source, start: clause.start + before.length, end: clause.end - 1 };
  if (clause.body.length > 0 && !/[\r\n]/.test(textOf(clause)))
    return replace(gap, `${/[;}]$/.test(before) ? '' : ';'} ${line} `);
  const inner = clause.body[0] ? source.indentAt(clause.body[0].start) : outer + indentUnit(source);
  return replace(gap, `\n${inner}${line}\n${outer}`);
}

export const braceWriter: Omit<CodeWriter, 'string' | 'addImports' | 'addToAnnotation' | 'rethrow' | 'waitFor'> = {
  comment: (text) => `// ${text}`,
  indent,
  addEntry: (object, entry) => appendItem(object, object.entries.at(-1), entry, ' '),
  addArguments: (call, args) => appendItem(call.argsSite, call.args.at(-1), args.join(', ')),
  addMember(type, lines): Edit {
    const { source } = type;
    const outer = source.indentAt(type.nameSite.start);
    const before = textOf(type).slice(0, -1).trimEnd();
    const closesOnOwnLine = /[\r\n]/.test(textOf(type).slice(before.length));
    const member = indent(source, lines).map((line) => line && outer + indentUnit(source) + line);
    const gap = before.endsWith('{') ? '\n' : '\n\n';
    return insert(source, type.start + before.length, gap + member.join('\n') + (closesOnOwnLine ? '' : `\n${outer}`));
  },
  statementAfter(statement, expression): Edit {
    const { source } = statement;
    const text = textOf(statement);
    const joined = `${/[;}]$/.test(text) ? '' : ';'} ${expression};`;
    if (lacksBraces(statement)) return inBraces(statement, expression + semicolonIn(source));
    const line = source.lineAt(statement.end);
    const endsLine = /^\s*(\/\/.*)?$/.test(source.text.slice(statement.end, line.end));
    return endsLine
      ? insert(source, line.end, `\n${source.indentAt(statement.start)}${expression}${semicolonIn(source)}`)
      : insert(source, statement.end, joined);
  },
  guard(statement, test): Edit {
    const { source } = statement;
    const [outer, unit] = [source.indentAt(statement.start), indentUnit(source)];
    // Indenting the lines of a template string would change its value; a text block's margin moves with it.
    const body = linesOf(statement).join(textOf(statement).includes('`') ? '\n' : `\n${unit}`);
    const guarded = `if (${test}) {\n${outer}${unit}${body}\n${outer}}`;
    return replace(statement, lacksBraces(statement) ? `{ ${guarded} }` : guarded);
  },
};
