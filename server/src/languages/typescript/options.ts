import { named } from '../../program/builtins/intrinsics';
import { copyOf, entriesOf, mapOf, mergeInto, setEntry, writeEntry } from '../../program/builtins/maps';
import { orElse } from '../../program/interpreter/operators';
import type { Intrinsic } from '../../program/language';
import { definite } from '../../program/marks';
import { itemOf, memberOf } from '../../program/objects/members';
import {
  assume,
  type CallSite,
  constant,
  force,
  isCallable,
  type Known,
  type Library,
  type LibraryCall,
  type MapValue,
  stringOf,
  unknown,
  type Value,
} from '../../program/values';

/** Settings that are merged, copied or picked by a library, or given as flags. */

const copy: Intrinsic = ([value], { scope }) =>
  value?.kind === 'map' ? copyOf(scope.run, value, value.site) : undefined;

function mergeDeep(target: MapValue, source: Value, at: CallSite): void {
  const { run } = at.scope;
  const other = definite(source);
  const nested = (other.kind === 'map' ? entriesOf(other) : []).flatMap(([key, value]): [string, Value][] => {
    const held = target.entries.get(key)?.value;
    const old = held && force(held);
    if (old?.kind !== 'map') return [];
    const both = copyOf(run, old, old.site);
    mergeDeep(both, value, at);
    return [[key, both]];
  });
  mergeInto(run, target, source, at.site);
  for (const [key, value] of nested) setEntry(run, target, key, value);
}

const merge: Intrinsic = ([target, ...sources], at) => {
  if (target?.kind !== 'map' || at.scope.run.steps) return undefined;
  for (const source of sources) mergeDeep(target, source, at);
  return target;
};

/** The first to have a key wins. */
const defaults: Intrinsic = ([target, ...sources], { scope: { run }, site }) => {
  if (target?.kind !== 'map' || run.steps) return undefined;
  const own = copyOf(run, target, target.site);
  for (const source of [...sources.toReversed(), own]) mergeInto(run, target, source, site);
  return target;
};

const get: Intrinsic = ([object, path, fallback], at) => {
  const keys = stringOf(path)?.split('.');
  if (object?.kind !== 'map' || !keys || keys.some((key) => key.includes('['))) return undefined;
  const found = keys.reduce((holder: Value, key) => memberOf(holder, key, at), object);
  return fallback ? orElse(at.scope, found, at.site, () => fallback) : found;
};

const fromEntries: Intrinsic = ([pairs], at) => {
  if (pairs?.kind !== 'list' || pairs.extent !== 'exact') return undefined;
  const map = mapOf(at.scope.run, at.site);
  const part = (pair: Value, index: number): Value => itemOf(pair, constant(index, at.site), at);
  for (const pair of pairs.items) writeEntry(at.scope.run, map, part(pair, 0), part(pair, 1));
  return map;
};

export const OPTION_INTRINSICS: [string, Intrinsic][] = [
  ['global.structuredClone', copy],
  ['global.Object.fromEntries', fromEntries],
  ...named('lodash', ['clone', 'cloneDeep'], copy),
  ['lodash.merge', merge],
  ['lodash.defaults', defaults],
  ['lodash.get', get],
];

/** Every call made on a parser, whether chained or one by one. */
function callsOn(parser: Library): LibraryCall[] {
  const chain: Library[] = [];
  for (let link: Library | undefined = parser; link; link = link.parent) chain.push(link);
  const calls = new Set(chain.flatMap(({ uses }) => uses));
  for (const { result } of calls) for (const next of result?.uses ?? []) calls.add(next);
  return [...calls];
}

const camelCase = (flag: string): string => flag.replace(/-(\w)/g, (_, letter: string) => letter.toUpperCase());

function defaultIn({ name, args }: LibraryCall, wanted: string, at: CallSite): Known | undefined {
  const flag = /^(?:.*--)?([\w-]+)/.exec(stringOf(args[0]) ?? '')?.[1];
  if (!/^(option|requiredOption)$/.test(name) || flag === undefined || camelCase(flag) !== camelCase(wanted))
    return undefined;
  const [, settings, ...rest] = args;
  return settings?.kind === 'map' ? force(memberOf(settings, 'default', at)) : rest.findLast((arg) => !isCallable(arg));
}

/** The default of a flag of commander's or yargs's. */
export function flagIn(parsed: Library, name: string, at: CallSite): Value | undefined {
  const isParsed = parsed.routes.some(
    ({ type, path }) =>
      /^(commander|yargs(\/yargs)?)$/.test(type) && /^(opts|argv|parse(Sync)?)$/.test(path.at(-1) ?? ''),
  );
  const given = isParsed ? callsOn(parsed).flatMap((call) => defaultIn(call, name, at) ?? []) : [];
  const [only] = given;
  if (!only) return undefined;
  return given.length === 1 && only.kind === 'constant' && only.value !== null
    ? assume(only, `the flag ${name}`)
    : unknown();
}
