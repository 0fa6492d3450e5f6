import type { Import, Unit } from '../../program/form';
import type { CodeWriter } from '../../program/language';
import { appendLines, type Edit, insert, replace } from '../../text/edit';
import { simpleName } from '../../text/names';
import { contains, type Source, textOf } from '../../text/source';
import { appendItem, braceWriter, endCatch, lacksBraces, STRING_OR_COMMENT } from '../braces';
import { fromJava } from './from-java';

const qualified = ({ from, name }: Import): string => `${from}.${name}`;

const isImported = ({ imports }: Unit, name: string): boolean =>
  imports.some(
    (each) => [name, name.replace(/\w+$/, '*')].includes(qualified(each)) && (each.local ?? each.name) === each.name,
  );

/** Whether the simple name means, or may mean, something else in this file. */
const isTaken = ({ source }: Unit, name: string): boolean =>
  new RegExp(`(?<![\\w.])${simpleName(name)}\\b|^import .*\\.${simpleName(name)}\\s*$`, 'm').test(
    source.text.replace(STRING_OR_COMMENT, ''),
  );

const indent = (source: Source, lines: readonly string[]): string[] =>
  braceWriter.indent(source, lines).map((line) => line.replace(/;$/, ''));

export const kotlinWriter: CodeWriter = {
  ...braceWriter,
  indent,
  string: (_, text) => JSON.stringify(text).replaceAll('$', '\\$'),
  namedArgument: (name, value) => `${name} = ${value}`,
  fromJava,

  addArguments({ argsSite, args, source }, added): Edit {
    if (argsSite.end === argsSite.start) return insert(source, argsSite.start, `(${added.join(', ')})`);
    return appendItem(
      argsSite,
      args.findLast((arg) => contains(argsSite, arg)),
      added.join(', '),
    );
  },

  /** At the top level, where a companion and a parameter's default can call it too. */
  addMember({ source }, lines): Edit {
    const name = /\w+\(/.exec(lines[0] ?? '')?.[0];
    return source.text.includes(`fun ${name}`)
      ? insert(source, source.text.length, '')
      : appendLines(source, ['', ...indent(source, lines)]);
  },

  statementAfter(statement, expression): Edit {
    const { source } = statement;
    const line = source.lineAt(statement.end);
    const object = /^\w+(?=\.)/.exec(expression)?.[0];
    const mayBeNull = object !== undefined && new RegExp(`\\b${object}\\s*:\\s*[\\w.]+(<.*?>)?\\?`).test(source.text);
    const code = mayBeNull ? expression.replace('.', '?.') : expression;
    if (
      lacksBraces(statement) &&
      !/\{\s*([\w, ()]+->\s*)?$/.test(source.text.slice(Math.max(0, statement.start - 200), statement.start))
    )
      return replace(statement, `{ ${textOf(statement).replace(/\r\n?/g, '\n')}; ${code} }`);
    return /^\s*;?\s*(\/\/.*)?$/.test(source.text.slice(statement.end, line.end))
      ? insert(source, line.end, `\n${source.indentAt(statement.start)}${code}`)
      : insert(source, statement.end, `; ${code}`);
  },

  rethrow(_, clause, exit): Edit | undefined {
    const text = textOf(clause);
    if (/^catch\b/.test(text)) return clause.name === '_' ? undefined : endCatch(clause, exit, `throw ${clause.name}`);
    // The chain of a `runCatching` must still hold the failure at its end.
    const holdsFailure = /^onFailure\b/.test(text) && !/\b(getOr\w+|fold|recover\w*)\b/.test(text);
    return holdsFailure && !exit ? insert(clause.source, clause.end, '.getOrThrow()') : undefined;
  },

  waitFor: (_unit, _fn, { source, value }) => [insert(source, value.end, '.get()')],

  addImports(unit, names): Edit[] | undefined {
    const { source, imports } = unit;
    const missing = names.filter((name) => !isImported(unit, name)).sort();
    if (missing.some((name) => isTaken(unit, name))) return undefined;
    const last = imports.at(-1);
    const header = /^[ \t]*(package\s|@file:).*/gm;
    const top = [...source.text.matchAll(header)].at(-1);
    return missing.map((name, i) => {
      const next = imports.find((each) => qualified(each) > name);
      if (next) return insert(source, next.start, `import ${name}\n`);
      if (last) return insert(source, source.lineAt(last.start).end, `\nimport ${name}`);
      return top
        ? insert(source, top.index + top[0].length, `${i === 0 ? '\n' : ''}\nimport ${name}`)
        : insert(source, 0, `import ${name}\n`);
    });
  },

  addToAnnotation(annotation, element, item): Edit | undefined {
    const existing = annotation.elements.get(element);
    if (existing) return existing.kind === 'list' ? appendItem(existing, existing.items.at(-1), item) : undefined;
    const last = [...annotation.elements.values()].at(-1);
    if (!last || annotation.elements.has('value')) return undefined;
    const start =
      annotation.start + annotation.source.text.slice(annotation.start, last.start).search(/\w+\s*=\s*\$*$/);
    return appendItem(annotation, { ...last, start }, `${element} = ${element === 'properties' ? `[${item}]` : item}`);
  },
};
