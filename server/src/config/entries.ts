import { conflictIn } from '../text/conflict';
import { perNode } from '../text/once';
import type { Source } from '../text/source';
import { type ConfigFile, Refusal } from './document';
import { readEnv } from './env';
import { readJson } from './json';
import { readProperties } from './properties';
import { readYaml } from './yaml';

export type { ConfigDocument, ConfigFile, Entry } from './document';

const READERS = { properties: readProperties, yaml: readYaml, json: readJson, env: readEnv };

export function formatOf(path: string): keyof typeof READERS | undefined {
  if (path.endsWith('.properties')) return 'properties';
  if (/\.ya?ml$/.test(path)) return 'yaml';
  if (path.endsWith('.json')) return 'json';
  return /\.env$|\/\.env\.[^/]+$/.test(path) ? 'env' : undefined;
}

/** A file's entries, in the order written. Of two with one key, the later wins. */
export const readConfig = perNode((source: Source): ConfigFile => {
  const format = formatOf(source.path);
  const conflict = format && conflictIn(source);
  if (conflict) return { documents: [], mistakes: [conflict] };
  try {
    return format ? READERS[format](source) : { documents: [], mistakes: [] };
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return { documents: [], mistakes: [{ site: error.site, message: error.message }] };
  }
});
