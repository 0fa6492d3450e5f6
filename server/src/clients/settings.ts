import { JAVA_LIMITS } from '../catalog/kafka';
import { UNSEEN } from '../program/builtins/maps';
import { scopeAt } from '../program/interpreter/modules';
import type { Run } from '../program/interpreter/run';
import {
  type Constant,
  constantOf,
  force,
  isNull,
  type MapValue,
  numberOf,
  stringOf,
  type Value,
} from '../program/values';
import { isStatement, nameOf, nodesAround } from '../program/walk';
import { type Edit, replace } from '../text/edit';
import { siteKey, textOf } from '../text/source';
import { atLeast } from '../workspace/versions';
import { versionsOf } from './config/versions';
import type { Consumer, Limit, Setting } from './consumer';
import type { CallExpr } from '../program/form';

/** Reading settings out of the maps that clients are given, and changing them there. */

export const textSetting = (name: string, value: Value | undefined): Setting<string> => {
  const known = constantOf(value);
  // An empty fallback stands for a value that the deployment must give.
  const isBlank = known?.value === '' && known.assumed !== undefined;
  return {
    name,
    value: known && !isBlank ? String(known.value).trim() : undefined,
    site: known?.site,
    assumed: known?.assumed,
  };
};

export const entryOf = (map: MapValue, key: string): Value | undefined => map.entries.get(key)?.value;

/** The known strings in a string or a list of them. */
export function stringsOf(value: Value | undefined): string[] {
  const known = value && force(value);
  return known?.kind === 'list' ? known.items.flatMap(stringsOf) : [stringOf(known) ?? []].flat();
}

/** The topics that names, partitions or lists of them stand for. */
export function topicsOf(sources: readonly Value[]): string[] {
  const namesIn = (source: Value | undefined): string[] => {
    const known = source && force(source);
    if (known?.kind === 'list') return known.items.flatMap(namesIn);
    if (known?.kind === 'map') return namesIn(entryOf(known, 'topic'));
    const isPartition = known?.kind === 'library' && known.madeBy?.name === 'new';
    return stringsOf(isPartition ? known.madeBy?.args[0] : known);
  };
  return [...new Set(sources.flatMap(namesIn))];
}

/** Whether a named constant does more than give this setting: its name stands somewhere beside its declaration and this use. */
function isReadElsewhere({ site, readAs, bare, assumed }: Constant): boolean {
  if (!readAs || (bare ?? assumed) || !/^[A-Z][A-Z\d_]*$/.test(readAs.name)) return false;
  const code = [...new Set([site.source, readAs.source])]
    .map(({ text }) => text.replace(/^import .*|\/\/.*|\/\*[^]*?\*\//gm, ''))
    .join('\n');
  return (code.match(new RegExp(`\\b${readAs.name}\\b`, 'g'))?.length ?? 0) > 2;
}

/** Writes a number over a constant, spelled as that one is. */
export function overwrite(known: Constant, value: number): Edit[] | undefined {
  const { site, bare, derived, readAs } = known;
  if (readAs && isReadElsewhere(known))
    return [replace(readAs, typeof known.value === 'string' ? JSON.stringify(String(value)) : String(value))];
  if (derived) return undefined;
  const text = textOf(site);
  const hasUnit = /^\s*(\d+\s*(s|m|h)|PT.*)$/i.test(text);
  if (bare) return [replace(site, hasUnit && value % 1000 === 0 ? `${value / 1000}s` : String(value))];
  const quote = /^(["'`])[^"'`]*\1$/.exec(text)?.[1] ?? '';
  return [replace(site, quote + String(value) + quote)];
}

interface LimitSource {
  name: string;
  fallback: number;
  library: string;
  /** Adds the entry, where the map has none. */
  add: (value: number) => Edit[] | undefined;
}

export function limitIn(map: MapValue, { name, fallback, library, add }: LimitSource): Limit {
  const entry = entryOf(map, name);
  const known = entry && force(entry);
  if (!known || (isNull(known) && known.kind === 'constant' && !known.assumed)) {
    const assumed = map.openedAt && UNSEEN;
    return {
      name,
      value: fallback,
      defaultOf: library,
      assumed,
      holder: `${map.holder ?? siteKey(map.lastPut ?? map.site)} ${name}`,
      change: add,
    };
  }
  const set = constantOf(known);
  const value = numberOf(set);
  return {
    name,
    value: value !== undefined && value > 0 ? value : undefined,
    site: set?.site,
    assumed: set?.assumed,
    holder: siteKey(set?.readAs && isReadElsewhere(set) ? set.readAs : (set?.site ?? map.site)),
    change: (next) => set && overwrite(set, next),
  };
}

const MAX_PAIRS = 10;

/** Another entry for the map that a call puts one in, written as that is: as a call, or as `map[key] = value`. */
export const putLike = ({ callee, argsSite }: CallExpr, pair: readonly string[]): string =>
  textOf(callee) + (textOf(argsSite).startsWith('[') ? `[${pair.join('] = ')}` : `(${pair.join(', ')})`);

/** Adds a key to a map of a JVM client's properties: in the file that feeds it, or after its last `put`. */
export function addProperty(run: Run, map: MapValue, key: string, value: number | string): Edit[] | undefined {
  const configured = map.configure?.(key, String(value));
  const call = map.lastPut;
  if (configured ?? !call) return configured;
  const {
    unit,
    language: { writer },
  } = scopeAt(run, call);
  const [sample] = call.args;
  const holder =
    sample?.kind === 'member' && /^ConsumerConfig\.\w+$/.test(textOf(sample)) ? 'ConsumerConfig' : undefined;
  const pair = [
    holder ? `${holder}.${key.toUpperCase().replaceAll('.', '_')}_CONFIG` : writer.string(unit.source, key),
    writer.string(unit.source, String(value)),
  ];
  const method = nameOf(call.callee);
  if (method === 'of') return call.args.length < 2 * MAX_PAIRS ? [writer.addArguments(call, pair)] : undefined;
  if (/[mM]apOf$/.test(method ?? '')) return [writer.addArguments(call, [pair.join(' to ')])];
  const statement = nodesAround(unit, call).findLast(isStatement);
  if (statement?.kind !== 'evaluate' || statement.value !== call || (method !== 'put' && method !== 'setProperty'))
    return undefined;
  return [writer.statementAfter(statement, putLike(call, pair))];
}

/** The limits of a consumer built on kafka-clients, from its properties. */
export function javaLimits(run: Run, properties: MapValue): Pick<Consumer, 'batch' | 'deadline'> {
  const { clients: version, library } = versionsOf(run.program.workspace.modules, run.application.modules[0]);
  const limits = JAVA_LIMITS.find(({ since }) => atLeast(version, since));
  const read = (limit: { key: string; default: number } | undefined): Limit | undefined =>
    limit &&
    limitIn(properties, {
      name: limit.key,
      fallback: limit.default,
      library,
      add: (value) => addProperty(run, properties, limit.key, value),
    });
  return { batch: read(limits?.batch), deadline: read(limits?.deadline) };
}
