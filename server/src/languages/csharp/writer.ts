import type { CodeWriter } from '../../program/language';
import { type Edit, insert, replace } from '../../text/edit';
import { textOf } from '../../text/source';
import { braceWriter, endCatch } from '../braces';

export const csharpWriter: CodeWriter = {
  ...braceWriter,
  string: (_, text) => JSON.stringify(text),
  namedArgument: (name, value) => `${name}: ${value}`,
  addToAnnotation: () => undefined,
  addImports: ({ imports }, names) =>
    names.every((name) => imports.some((each) => each.from === name && each.name === '*' && each.end > each.start))
      ? []
      : undefined,

  rethrow: (_, clause, exit) => endCatch(clause, exit, 'throw'),

  waitFor(_, fn, statement): Edit[] | undefined {
    const { source, value } = statement;
    // Nothing can be awaited under a lock.
    if (value.kind !== 'call' || /\block\s*\(/.test(textOf(fn))) return undefined;
    const { callee, args } = value;
    // `Produce` gives nothing to wait for, and its twin takes no handler.
    const sends = callee.kind === 'member' && callee.name === 'Produce';
    if (sends && args.length !== 2) return undefined;
    const twin = sends ? [insert(source, callee.end, 'Async')] : [];
    const discard = { source, start: statement.start, end: value.start };
    const isTopLevel = fn.start === 0 && fn.end === source.text.length;
    return fn.async || isTopLevel
      ? [replace(discard, 'await '), ...twin]
      : [replace(discard, ''), ...twin, insert(source, value.end, '.GetAwaiter().GetResult()')];
  },
};
