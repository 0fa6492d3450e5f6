import { posix } from 'node:path';
import { perNode } from '../../text/once';
import type { Source } from '../../text/source';
import type { Entry } from '../document';
import { readEnv } from '../env';
import type { Deployment } from './deployment';
import { sliceOf } from './embedded';
import { expanded } from './references';

const REFERENCE = /\$\$|\$(\w+)|\$\{(\w+)(?:(:?[-?+])((?:[^{}]|\{[^{}]*\})*))?\}/g;

/** Fills in `${NAME:-fallback}` and its like, as Compose does. What only the shell could give is unknown. */
export function interpolated(entry: Entry, variables: ReadonlyMap<string, Entry>): Entry {
  return expanded(entry, REFERENCE, (match) => {
    const [whole, bare, name = bare ?? '', operator = '', fallback = ''] = match;
    const found = variables.get(name);
    if (operator.endsWith('+')) return undefined;
    if (found && (found.unknown ?? (found.value !== '' || !operator.startsWith(':')))) return found;
    if (!operator.endsWith('-')) return undefined;
    const end = match.index + whole.length - 1;
    return { ...interpolated(sliceOf(entry, name, end - fallback.length, end), variables), assumed: name };
  });
}

export const dotEnvOf = perNode(readEnv);

/** The variables of some `.env` files, of which the last wins. */
export function variablesIn(sources: readonly Source[]): Map<string, Entry> {
  const variables = new Map<string, Entry>();
  for (const entry of sources.flatMap((source) => dotEnvOf(source).documents[0]?.entries ?? [])) {
    const isLiteral = entry.site.source.text[entry.site.start - 1] === "'";
    variables.set(entry.key, isLiteral ? entry : interpolated(entry, variables));
  }
  return variables;
}

export function dotEnvDeployment(sources: readonly Source[]): Deployment | undefined {
  const source = sources.at(-1);
  return (
    source && {
      name: posix.basename(source.path),
      platform: 'env',
      site: { source, start: 0, end: 0 },
      variables: variablesIn(sources),
      command: [],
      mounted: [],
    }
  );
}
