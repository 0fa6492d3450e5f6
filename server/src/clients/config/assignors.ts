import { ASSIGNOR_PACKAGE, COOPERATIVE_ASSIGNOR, EAGER_ASSIGNORS } from '../../catalog/settings/java';
import { commaSeparated } from '../../config/spring-properties';
import type { Program } from '../../program/program';
import { constantOf, type Value } from '../../program/values';
import { type Edit, replace } from '../../text/edit';
import { simpleName } from '../../text/names';
import { type Site, textOf } from '../../text/source';
import { atLeast } from '../../workspace/versions';
import type { EagerChoice, InForce } from '../facts/setting-facts';
import { remedyOf, rewrite } from './value-faults';

const COOPERATIVE = `${ASSIGNOR_PACKAGE}.${COOPERATIVE_ASSIGNOR.name}`;

/** Writes another class of the same package in place of the one that `X.class` names, and mends the imports. */
export function replaceClass(program: Program, site: Site, from: string, to: string): Edit[] | undefined {
  const unit = program.unitAt(site);
  const [old, next] = [simpleName(from), simpleName(to)];
  const at = textOf(site).search(new RegExp(`\\b${old}\\.class\\b`));
  if (!unit || at < 0) return undefined;
  const edit = replace({ ...site, start: site.start + at, end: site.start + at + old.length }, next);
  if (textOf(site).includes(from)) return [edit];
  const added = program.languageOf(site.source.path)?.writer.addImports(unit, [to]);
  const imported = unit.imports.find(({ local }) => local === old);
  const isLastUse = site.source.text.split(new RegExp(`\\b${old}\\b`)).length === 3;
  if (!added?.length || !imported || !isLastUse) return added && [edit, ...added];
  return [edit, replace(imported, textOf(imported).replace(old, next))];
}

export function eagerChoice(
  program: Program,
  { value: text, site, spec }: InForce,
  value: Value | undefined,
  version: string | undefined,
): EagerChoice | undefined {
  const names = commaSeparated(text);
  const eager = names.filter((name) => EAGER_ASSIGNORS.some((each) => name === `${ASSIGNOR_PACKAGE}.${each}`));
  const isMixed = names.includes(COOPERATIVE);
  // An assignor of the project's own may be the reason for the rest.
  const isAllKafkas = eager.length + Number(isMixed) === names.length;
  if (!site || !isAllKafkas || eager.length === 0 || !atLeast(version, COOPERATIVE_ASSIGNOR.since)) return undefined;
  if (isMixed && names.join() === spec?.default) return undefined;
  const known = constantOf(value);
  const [only = ''] = names;
  const write = (list: string[]): Edit[] | undefined =>
    known
      ? rewrite(known, list.join(','))
      : list.length === 1 && names.length === 1
        ? replaceClass(program, site, only, COOPERATIVE)
        : undefined;
  const { name } = COOPERATIVE_ASSIGNOR;
  const when = isMixed ? 'once every member lists it' : 'stop the whole group to deploy this';
  return {
    site,
    eager: eager.map(simpleName),
    cooperative: name,
    isMixed,
    remedies: () => [
      ...remedyOf(`Use only ${name} (${when})`, write([COOPERATIVE])),
      ...(isMixed
        ? []
        : remedyOf(`List ${name} first (the first of two rolling restarts)`, write([COOPERATIVE, ...names]))),
    ],
  };
}
