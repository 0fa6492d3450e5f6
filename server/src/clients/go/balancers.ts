import { force, type Value } from '../../program/values';
import { replace } from '../../text/edit';
import type { Site } from '../../text/source';
import type { EagerChoice } from '../facts/setting-facts';
import { remedyOf } from '../remedy';

/** Sarama's strategies and franz-go's balancers, which code names by the library's functions or variables. */

/** Their names, if all are the library's own. */
export function balancersIn(given: Value | undefined): string[] | undefined {
  const known = given && force(given);
  if (known?.kind === 'list' && known.extent !== 'exact') return undefined;
  const items = known?.kind === 'list' ? known.items.map(force) : [known];
  const names = items.flatMap((item) => (item?.kind === 'library' ? (item.routes[0]?.path.at(-1) ?? []) : []));
  return names.length === items.length && names.every((name) => /Balance/.test(name)) ? names : undefined;
}

export const isCooperative = (name: string): boolean => name.includes('Cooperative');

/** `site` is the setting, on whose line they are named. Without `canChange`, other settings would have to change too. */
export function eagerAmong(
  names: string[] | undefined,
  site: Site | undefined,
  cooperative: string,
  canChange = true,
): EagerChoice | undefined {
  if (
    !site ||
    !names?.length ||
    !names.every((name) => /Range|RoundRobin|Sticky/.test(name)) ||
    names.some(isCooperative)
  )
    return undefined;
  const { source, start } = site;
  const [only = '', ...others] = names;
  const named = new RegExp(String.raw`\b${only}\b(\(\))?`).exec(source.text.slice(start, source.lineAt(start).end));
  const at = start + (named?.index ?? 0);
  const edit =
    named && canChange && others.length === 0
      ? [replace({ source, start: at, end: at + named[0].length }, `${cooperative}()`)]
      : undefined;
  return {
    site,
    eager: names,
    cooperative,
    isMixed: false,
    remedies: () => remedyOf(`Use only ${cooperative} (stop the whole group to deploy this)`, edit),
  };
}
