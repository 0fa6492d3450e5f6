import { groupBy } from '../text/group';
import { perNode } from '../text/once';
import type { ConfigDocument, Entry } from './document';
import { segmentsOf } from './keys';

/** How the JVM's frameworks find a dotted key among variables. */

const underscored = (name: string): string => name.toUpperCase().replace(/[^A-Z\d]/g, '_');

/** Spring drops a key's dashes, and also takes them as underscores, as Quarkus does. */
function variableNamesOf(key: string): string[] {
  const dotted = segmentsOf(key).join('.');
  return [...new Set([underscored(dotted.replaceAll('-', '')), underscored(dotted)])];
}

const indexOf = perNode(({ entries }: ConfigDocument) =>
  groupBy(entries, ({ key }) => underscored(key).replace(/(?<=\d)_$/, '')),
);

/** The variable that sets a key. */
export function variableFor(document: ConfigDocument, key: string): Entry | undefined {
  const named = variableNamesOf(key).flatMap((name) => indexOf(document).get(name) ?? []);
  // `${BATCH}` does not find `batch`.
  return named.find((entry) => entry.key === key) ?? (/[a-z]/.test(key) ? named[0] : undefined);
}

/** The variables below a prefix, each by the rest of its key: one of `known` where it sets that, or else with dots. */
export function variablesUnder(document: ConfigDocument, prefix: string, known: Iterable<string>): [string, Entry][] {
  const starts = variableNamesOf(prefix).map((name) => `${name}_`);
  const spellings = new Map([...known].flatMap((rest) => variableNamesOf(rest).map((name) => [name, rest] as const)));
  return document.entries.flatMap((entry): [string, Entry][] => {
    const start = starts.find((each) => underscored(entry.key).startsWith(each));
    if (start === undefined) return [];
    const rest = entry.key.slice(start.length);
    return [[spellings.get(underscored(rest)) ?? rest.toLowerCase().replaceAll('_', '.'), entry]];
  });
}
