import type { Catch } from '../../program/form';
import type { CodeWriter } from '../../program/language';
import { type Edit, insert, replace } from '../../text/edit';
import { textOf } from '../../text/source';
import { braceWriter, endCatch } from '../braces';

const namesFailure = (clause: Catch): clause is Catch & { name: string } =>
  clause.name !== undefined && textOf(clause).includes(clause.name);

/** As the cause of a plain error, a TypeError is not taken for a bug that no retry can mend. */
function throwFor({ source, name }: Catch & { name: string }): string {
  const message = scriptWriter.string(source, 'Could not handle the message');
  // TypeScript refuses Error's second argument for a target below ES2022, and many services have one.
  return /\.[cm]?tsx?$/.test(source.path)
    ? `throw Object.assign(new Error(${message}), { cause: ${name} })`
    : `throw new Error(${message}, { cause: ${name} })`;
}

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
  rethrow: (_, clause, exit) => (namesFailure(clause) ? endCatch(clause, exit, throwFor(clause)) : undefined),
  rethrowUnlessUnparsed: (clause) =>
    namesFailure(clause)
      ? endCatch(clause, undefined, `if (!(${clause.name} instanceof SyntaxError)) ${throwFor(clause)}`)
      : undefined,
  makeAsync({ source, start, nameSite, bodyStart, owner, returns }): Edit[] | undefined {
    const voided = /:\s*void(?=\s*(=>\s*)?$)/.exec(source.text.slice(start, bodyStart));
    if (returns && !voided) return undefined;
    const at = voided && { source, start: start + voided.index, end: start + voided.index + voided[0].length };
    return [insert(source, owner ? nameSite.start : start, 'async '), ...(at ? [replace(at, ': Promise<void>')] : [])];
  },
  waitFor(_, fn, { value }): Edit[] | undefined {
    const { source, start } = value;
    const voided = /^void\s+/.exec(textOf(value))?.[0] ?? '';
    return fn.async ? [replace({ source, start, end: start + voided.length }, 'await ')] : undefined;
  },
};
