import type { CodeWriter } from '../../program/language';
import { type Edit, replace } from '../../text/edit';
import { textOf } from '../../text/source';
import { braceWriter, endCatch } from '../braces';

export const scriptWriter: CodeWriter = {
  ...braceWriter,
  string(source, text): string {
    const quoted = JSON.stringify(text);
    return /(?:from |require\()"/.test(source.text)
      ? quoted
      : `'${quoted.slice(1, -1).replaceAll('\\"', '"').replaceAll("'", "\\'")}'`;
  },
  // What its fixes use is global.
  addImports: (_, names) => (names.length === 0 ? [] : undefined),
  addToAnnotation: () => undefined,
  // As the cause of a plain error, a TypeError is not taken for a bug that no retry can mend.
  rethrow: (_, clause, exit) =>
    clause.name !== undefined && textOf(clause).includes(clause.name)
      ? endCatch(
          clause,
          exit,
          `throw new Error(${scriptWriter.string(clause.source, 'Could not handle the message')}, { cause: ${clause.name} })`,
        )
      : undefined,
  waitFor(_, fn, { value }): Edit[] | undefined {
    const { source, start } = value;
    const voided = /^void\s+/.exec(textOf(value))?.[0] ?? '';
    return fn.async ? [replace({ source, start, end: start + voided.length }, 'await ')] : undefined;
  },
};
