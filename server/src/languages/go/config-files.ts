import { posix } from 'node:path';
import { readConfig } from '../../config/entries';
import { readIni } from '../../config/ini';
import type { Expr } from '../../program/form';
import { perRun, type Run } from '../../program/interpreter/run';
import { type Constant, constant, list, stringOf, unknown, type Value } from '../../program/values';
import { callsNamed } from '../../program/walk';
import { unitsWith } from '../../program/written';
import { groupBy } from '../../text/group';
import { perNode } from '../../text/once';
import type { Site, Source } from '../../text/source';
import { valueInFile } from './decoders';

/** Which file a Go service reads its settings from is said at run time, so the likeliest one is assumed. */

const FORMATS = /\.(ya?ml|toml|json|env)$/;
const USUAL = /^(conf(ig(uration)?)?|app(lication)?|settings|default)$/;
const LOCAL = /(^|[-_.])(local|dev(elopment)?)$/;
const FOR_DEPLOYING = /\/(\.\w+|k8s|kubernetes|helm|charts?|deploy\w*|tests?|testdata)\//;

const stemOf = (path: string): string => posix.basename(path).replace(FORMATS, '');

/** The arguments of each call of one of Viper's functions. */
const viperCalls = (run: Run, site: Site, name: string): Expr[][] =>
  [...unitsWith(run, site, `.${name}(`, (text) => text.includes('spf13/viper'))]
    .flatMap((unit) => callsNamed(unit, name))
    .map(({ args }) => args);

/** What each `Set` or `SetDefault` gives a key, which is in lower case. */
export const givenToViper = (run: Run, site: Site, name: string, key: string): Value[] =>
  viperCalls(run, site, name)
    .filter(([first]) => stringOf(valueInFile(run, first))?.toLowerCase() === key)
    .map(([, value]) => valueInFile(run, value));

/** Of TOML, only strings, numbers and booleans on one line are read. */
const tomlEntries = (source: Source): { key: string; value: string; site: Site }[] =>
  [...readIni(source)].flatMap(([title, options]) =>
    options.flatMap(({ key, value: text, site }) => {
      const [, quote = '', value] = /^(["']?)([^"'\\[{#]*?)\1\s*(?:#.*)?$/.exec(text) ?? [];
      const start = site.start + quote.length;
      return value === undefined
        ? []
        : { key: title ? `${title}.${key}` : key, value, site: { source, start, end: start + value.length } };
    }),
  );

/** By their keys in lower case. The items of a list stand under its key. */
const entriesIn = perNode((source: Source) =>
  groupBy(
    source.path.endsWith('.toml') ? tomlEntries(source) : (readConfig(source).documents[0]?.entries ?? []),
    ({ key }) => key.toLowerCase().replace(/\[\d+\]$/, ''),
  ),
);

function sharedFolders(path: string, other: string): number {
  const [these, those] = [posix.dirname(path).split('/'), other.split('/')];
  const apart = these.findIndex((name, i) => name !== those[i]);
  return apart < 0 ? these.length : apart;
}

/** The files that code may read, in ranks of equal likelihood, the likeliest first. */
const ranksFor = perRun((run, reader: Source): (readonly string[])[] => {
  const { program, modules } = run.application;
  const home = { source: reader, start: 0, end: 0 };
  const named = ['SetConfigName', 'SetConfigFile']
    .flatMap((name) => viperCalls(run, home, name))
    .flatMap(([name]) => stringOf(valueInFile(run, name)) ?? [])
    .concat(reader.text.match(/(?<![\w.-])[\w.-]*\.(ya?ml|toml|env)(?=")/g) ?? [])
    .map(stemOf);
  const owners = [modules[0], program.moduleOf(reader.path)];
  const likelihood = (path: string): number => {
    const [stem, folder] = [stemOf(path), posix.dirname(path)];
    const isInPlace = /\/(conf(igs?)?|etc)$/.test(folder);
    if (FOR_DEPLOYING.test(path.slice(program.workspace.root.length))) return 0;
    if (named.includes(stem)) return 4;
    if (USUAL.test(stem)) return 3;
    if (LOCAL.test(stem) && (isInPlace || stem.startsWith('config'))) return 2;
    return isInPlace && !/prod|stag|test|docker|example|sample/.test(stem) ? 1 : 0;
  };
  const files = program.workspace
    .matching(FORMATS)
    .filter((path) => likelihood(path) > 0 && owners.includes(program.moduleOf(`${posix.dirname(path)}/.go`)));
  // A service's own file is meant before its neighbour's.
  const ranks = groupBy(files, (path) => likelihood(path) * 100 + sharedFolders(path, reader.path));
  return [...ranks].sort(([a], [b]) => b - a).map(([, paths]) => paths);
});

/** A value on which all of these agree. */
export function agreed(values: readonly Value[]): Value | undefined {
  const spelled = (value: Value): string | undefined =>
    value.kind === 'list' ? value.items.map(spelled).join() : stringOf(value);
  return new Set(values.map(spelled)).size > 1 ? unknown() : values[0];
}

/** What the likeliest files that have a key give it. A file may hold all its keys under a profile's name. */
export function inConfigFiles(run: Run, reader: Source, key: string): Value | undefined {
  const { workspace } = run.program;
  const valuesIn = (source: Source): Value[] => {
    const entries = entriesIn(source);
    const isUnderProfile = (each: string): boolean =>
      key.includes('.') && /^(?:common|default|local|dev\w*)\.(.*)/.exec(each)?.[1] === key;
    return (entries.has(key) ? [key] : [...entries.keys()].filter(isUnderProfile)).flatMap((each): Value | Value[] => {
      const found = entries.get(each) ?? [];
      if (found.some(({ value }) => /\$\{|\{\{/.test(value))) return unknown();
      const items = found.map(({ value, site }): Constant => ({ ...constant(value, site), bare: true }));
      return found[0]?.key.endsWith(']') ? list(items) : items.slice(-1);
    });
  };
  for (const paths of ranksFor(run, reader)) {
    const value = agreed(paths.flatMap((path) => workspace.source(path) ?? []).flatMap(valuesIn));
    if (value) return value;
  }
  return undefined;
}
