import type { FunctionDecl, Import, TypeRef, Unit } from '../../program/form';
import type { CodeWriter } from '../../program/language';
import { type Edit, insert, replace } from '../../text/edit';
import { simpleName } from '../../text/names';
import { textOf } from '../../text/source';
import { appendItem, braceWriter, endCatch, lacksBraces, STRING_OR_COMMENT } from '../braces';

const qualified = ({ from, name }: Import): string => `${from}.${name}`;

const isImported = ({ imports }: Unit, name: string): boolean =>
  imports.some((each) => [name, name.replace(/\w+$/, '*')].includes(qualified(each)));

/** Whether the simple name means, or may mean, another type in this file. */
function isTaken({ source, imports }: Unit, name: string): boolean {
  const local = simpleName(name);
  const isUsed = new RegExp(`(?<![\\w.])${local}\\b`).test(source.text.replace(STRING_OR_COMMENT, ''));
  return isUsed || imports.some((each) => each.local === local);
}

/** Puts an import in order among those of the same top-level package. */
function importAmong(imports: readonly Import[], last: Import, name: string): Edit {
  const { source } = last;
  const plain = imports.filter((each) => !/^import\s+static/.test(textOf(each)));
  const kin = plain.filter(({ from }) => from.split('.')[0] === name.split('.')[0]);
  const peers = kin.length > 0 ? kin : plain;
  const next = peers.find((each) => qualified(each) > name);
  return next
    ? insert(source, next.start, `import ${name};\n`)
    : insert(source, source.lineAt((peers.at(-1) ?? last).end).end, `\nimport ${name};`);
}

const UNCHECKED = /^(Runtime|DataAccess|RestClient|Kafka|Feign|Persistence)Exception$/;

/** Whether a function declares that it throws any `Exception`, which a caught `Throwable` need not be. */
const throwsAnything = (fn: FunctionDecl, caught: readonly TypeRef[]): boolean =>
  fn.throws.some(
    ({ name }) => name === 'Throwable' || (name === 'Exception' && !caught.some((type) => type.name === 'Throwable')),
  );

export const javaWriter: CodeWriter = {
  ...braceWriter,
  string: (_, text) => JSON.stringify(text),

  rethrow(fn, clause, exit): Edit {
    const isUnchecked = clause.types.every(({ name }) => UNCHECKED.test(name));
    const failure =
      isUnchecked || throwsAnything(fn, clause.types) ? clause.name : `new IllegalStateException(${clause.name})`;
    return endCatch(clause, exit, `throw ${failure}`);
  },

  waitFor(unit, fn, statement, plain): Edit[] | undefined {
    const { source, value } = statement;
    if (!plain || throwsAnything(fn, [])) return [insert(source, value.end, plain ? '.get()' : '.join()')];
    const imports = javaWriter.addImports(unit, ['java.util.concurrent.ExecutionException']);
    if (!imports || lacksBraces(statement) || /\bfailure\b/.test(textOf(fn))) return undefined;
    const margin = source.indentAt(statement.start);
    const lines = braceWriter.indent(source, [
      'try {',
      ...`${textOf(value)}.get();`
        .split(/\r\n|\r|\n/)
        .map((line) => `\t${line.replace(margin, (found, at) => (at === 0 ? '' : found))}`),
      '} catch (InterruptedException failure) {',
      '\tThread.currentThread().interrupt();',
      '\tthrow new IllegalStateException(failure);',
      '} catch (ExecutionException failure) {',
      '\tthrow new IllegalStateException(failure);',
      '}',
    ]);
    return [...imports, replace(statement, lines.join(`\n${margin}`))];
  },

  addImports(unit, names): Edit[] | undefined {
    const { source, imports } = unit;
    const missing = names.filter((name) => !isImported(unit, name)).sort();
    if (missing.some((name) => isTaken(unit, name))) return undefined;
    const last = imports.at(-1);
    if (last) return missing.map((name) => importAmong(imports, last, name));
    if (missing.length === 0) return [];
    const lines = missing.map((name) => `import ${name};`).join('\n');
    const header = /^[ \t]*package\s[^;]*;/m.exec(source.text);
    return [
      header ? insert(source, header.index + header[0].length, `\n\n${lines}`) : insert(source, 0, `${lines}\n\n`),
    ];
  },

  addToAnnotation(annotation, element, item): Edit | undefined {
    const existing = annotation.elements.get(element);
    if (existing?.kind === 'list') return appendItem(existing, existing.items.at(-1), item);
    if (existing) return replace(existing, `{${textOf(existing).replace(/\r\n?/g, '\n')}, ${item}}`);
    const last = [...annotation.elements.values()].at(-1);
    if (!last || annotation.elements.has('value')) return undefined;
    const start = annotation.start + annotation.source.text.slice(annotation.start, last.start).search(/\w+\s*=\s*$/);
    return appendItem(annotation, { ...last, start }, `${element} = ${item}`);
  },
};
