import type { Entry } from '../../config/entries';
import { deployedValue } from '../../program/builtins/intrinsics';
import { mapOf, open, setWritten } from '../../program/builtins/maps';
import type { TypeRef } from '../../program/form';
import type { Scope } from '../../program/interpreter/scope';
import { definite } from '../../program/marks';
import { readField, writeField } from '../../program/objects/fields';
import { instantiate } from '../../program/objects/instances';
import { ancestryOf, resolveType, typeScope } from '../../program/objects/types';
import {
  assume,
  type CallSite,
  constant,
  defer,
  force,
  type Instance,
  list,
  type MapValue,
  unknown,
  type Value,
} from '../../program/values';
import { type Edit, insert } from '../../text/edit';
import { type Site, siteKey } from '../../text/source';
import type { AppSettings } from './app-settings';
import { propertyFor, typedConfigs } from './config';

/** What the configuration binder makes of a section. A section that cannot be told is `undefined`. */

const MAX_DEPTH = 4;

/** What a deployment's pipeline fills in. */
const TOKEN = /^(#\{.*\}#?|\$[({].*[)}]|__.*__|<.*>|\{.*\})$/;

const variableFor = (key: string): string => key.replace(/[.:]/g, '__');

export const below = (section: string, key: string): string => (section ? `${section}.${key}` : key);

/** An empty value is there to be set by the environment. */
export function valueAt(settings: AppSettings, key: string, site: Site): Value {
  const entry = settings.get(key);
  if (entry?.value) return valueOf(entry);
  const local = settings.localGroup(key);
  if (local) return assume(valueOf(local), variableFor(key));
  return settings.sources.length > 0 ? { ...constant(null, site), assumed: variableFor(key) } : unknown();
}

const valueOf = (entry: Entry): Value => (TOKEN.test(entry.value) ? unknown() : deployedValue(entry));

export function converted(value: Value, type: TypeRef | undefined): Value {
  if (value.kind !== 'constant' || typeof value.value !== 'string') return value;
  const text = value.value.trim();
  if (type?.name === 'bool') return /^(true|false)$/i.test(text) ? { ...value, value: /^t/i.test(text) } : unknown();
  if (/^(u?int|u?long|double|float|decimal)$/.test(type?.name ?? ''))
    return Number.isFinite(Number(text)) ? { ...value, value: Number(text) } : unknown();
  if (type?.name !== 'TimeSpan') return value;
  const [hours = NaN, minutes = NaN, seconds = NaN] = /^\d+:\d+:[\d.]+$/.test(text) ? text.split(':').map(Number) : [];
  const ms = ((hours * 60 + minutes) * 60 + seconds) * 1000;
  return Number.isFinite(ms) ? { ...value, value: ms, duration: true, derived: true } : unknown();
}

/** Adds a property above one of its section's own. */
function addBeside({ keySite: { source, start } }: Entry, name: string, value: string): Edit[] {
  const quote = start - 1;
  const startsLine = source.lineAt(quote).start + source.indentAt(quote).length === quote;
  const json = /^(\d+|true|false)$/.test(value) ? value : JSON.stringify(value);
  return [insert(source, quote, `"${name}": ${json},${startsLine ? `\n${source.indentAt(quote)}` : ' '}`)];
}

function bindMap(settings: AppSettings, section: string, map: MapValue, { scope: { run }, site }: CallSite): void {
  const entries = settings.under(section);
  const isTyped = typedConfigs(run, map);
  // The binder passes over a name that is no property.
  const own = entries.filter(([key, { value }]) => value !== '' && (!isTyped || propertyFor(key) !== undefined));
  for (const [key, entry] of own)
    setWritten(run, map, (isTyped && propertyFor(key)) || key, valueOf(entry), entry.keySite);
  const groupKey = below(section, 'GroupId');
  const local = isTyped ? settings.localGroup(groupKey) : undefined;
  if (local) setWritten(run, map, 'GroupId', valueAt(settings, groupKey, site), local.keySite);
  const [, sibling] =
    own.findLast(([key, { keySite, deployed }]) => !deployed && keySite.end - keySite.start === key.length) ?? [];
  if (!sibling) open(run, map, site);
  else {
    map.holder = siteKey(sibling.keySite);
    map.configure = (key, value) =>
      addBeside(sibling, isTyped ? (propertyFor(key.replaceAll('.', '')) ?? key) : key, value);
  }
}

function bindFields(
  settings: AppSettings,
  section: string | undefined,
  object: Instance,
  at: CallSite,
  depth: number,
): void {
  const { run } = at.scope;
  const { types, libraries } = ancestryOf(run, object.type);
  const isConfig = libraries.some(({ use }) => use.ref.name === 'ConsumerConfig');
  for (const [key, entry] of isConfig && section !== undefined ? settings.under(section) : []) {
    const property = propertyFor(key);
    if (property && entry.value) writeField(at, object, property, valueOf(entry));
  }
  for (const type of types) {
    for (const { name, type: ref, static: isStatic } of type.fields) {
      if (isStatic || !/^[A-Z]/.test(name)) continue;
      const [key, before] = [section === undefined ? undefined : below(section, name), readField(run, object, name)];
      const isSet =
        key !== undefined &&
        (!!(settings.localGroup(key) ?? settings.get(key))?.value || settings.under(key).length > 0);
      const bound = (): Value => bind(settings, key, ref, { ...at, scope: typeScope(run, type) }, before, depth + 1);
      // Where the section is out of sight, so is what it sets.
      const isSeen = section !== undefined && settings.under(section).length > 0;
      if (isSet) writeField(at, object, name, defer(bound));
      else if (!isSeen)
        writeField(
          at,
          object,
          name,
          defer(() => unseen(force(before), key, at)),
        );
    }
  }
}

function unseen(before: Value, key: string | undefined, { scope, site }: CallSite): Value {
  if (before.kind === 'map') open(scope.run, before, site);
  return before.kind === 'instance'
    ? unknown()
    : assume(before, key === undefined ? 'configuration' : variableFor(key));
}

export function bindInto(
  settings: AppSettings,
  section: string | undefined,
  target: Value,
  at: CallSite,
  depth = 0,
): void {
  const object = definite(target);
  if (object.kind === 'instance') bindFields(settings, section, object, at, depth);
  else if (object.kind === 'map' && section !== undefined) bindMap(settings, section, object, at);
  else if (object.kind === 'map') open(at.scope.run, object, at.site);
}

/** A new object of a type, as its constructor leaves it. */
export function blankOf(ref: TypeRef | undefined, scope: Scope, site: Site): Value | undefined {
  if (ref?.name === 'Map') return mapOf(scope.run, site);
  const type = ref && /^[A-Z]/.test(ref.name) ? resolveType({ ref, scope }) : undefined;
  if (type?.kind === 'type') return type.type.kind === 'enum' ? undefined : instantiate(type, [], { scope, site });
  if (!/^(Consumer|Client)Config$/.test(ref?.name ?? '')) return undefined;
  const config = mapOf(scope.run, site);
  scope.run.table<MapValue, true>(typedConfigs).set(config, true);
  return config;
}

/** The value of a type that a key or a section gives. `before` is what the property held. */
export function bind(
  settings: AppSettings,
  key: string | undefined,
  ref: TypeRef | undefined,
  at: CallSite,
  before?: Value,
  depth = 0,
): Value {
  const entries = key === undefined ? [] : settings.under(key);
  if (entries.length > 0 && entries.every(([rest]) => /^\[\d+\]$/.test(rest)))
    return list(entries.map(([, entry]) => valueOf(entry)));
  const held = before && force(before);
  const isObject = held?.kind === 'map' || held?.kind === 'instance';
  const object = depth > MAX_DEPTH ? undefined : isObject ? held : blankOf(ref, at.scope, at.site);
  if (!object)
    return key === undefined || entries.length > 0 ? unknown() : converted(valueAt(settings, key, at.site), ref);
  bindInto(settings, key, object, at, depth);
  return object;
}
