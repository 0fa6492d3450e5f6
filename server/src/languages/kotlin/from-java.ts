import type { Edit } from '../../text/edit';

/** The JVM's fixes are written in Java. What they use of it differs from Kotlin in a few spellings. */

const SPELLINGS: [RegExp, string][] = [
  [/\bnew (?=[A-Z])|<>/g, ''],
  [/(?<=\b[A-Z]\w*)\.class\b/g, '::class.java'],
  [/\bcatch \((\w+) (\w+)\)/g, 'catch ($2: $1)'],
  [/^, ([A-Z]\w*) (\w+)$/g, ', $2: $1'],
  [/^([ \t]*)private (?:static )?([A-Z]\w*) (\w+\(\)) \{/gm, '$1private fun $3: $2 {'],
  [/^([ \t]+)[A-Z]\w* (?=\w+ = )/gm, '$1val '],
];

/** Wildcards, casts, nested annotations and declarations, which have no such simple counterpart. */
const STILL_JAVA = /<\?|\((int|long)\) |= @|^[ \t]*(public |private )?(static|final|void|boolean) /m;

/** A variable that only the lowering has, such as the subject of an `apply`. */
const UNNAMED = /%(this|given|\d+)\./;

const STRING = /("(?:\\.|[^"\\\n])*")/;

export function fromJava(edit: Edit): Edit | undefined {
  const { source, start } = edit.site;
  const parts = edit.text.split(STRING);
  const respelled = parts.map((part, i) =>
    i % 2 === 1 ? part : SPELLINGS.reduce((code, [java, kotlin]) => code.replace(java, kotlin), part),
  );
  if (respelled.some((part, i) => i % 2 === 0 && (STILL_JAVA.test(part) || UNNAMED.test(part)))) return undefined;
  const text = respelled.join('');
  // A link that is put into a chain of safe calls is one too.
  return { ...edit, text: source.text.endsWith('?.', start) ? text.replace(/\.$/, '?.') : text };
}
