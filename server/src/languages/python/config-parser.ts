import { py } from '../../catalog/python/model';
import { readIni } from '../../config/ini';
import { named } from '../../program/builtins/intrinsics';
import { mapOf, open, readEntry, setEntry, setWritten } from '../../program/builtins/maps';
import { fileOpened } from '../../program/builtins/resources';
import { argumentOf, positional } from '../../program/interpreter/arguments';
import { toNumber } from '../../program/interpreter/operators';
import { assume, type CallSite, force, type MapValue, stringOf, unknown, type Value } from '../../program/values';

/** A `ConfigParser` is a map of its sections. The file may be another where the code runs, so its values are assumed. */

const roles = new WeakMap<MapValue, 'parser' | 'section'>();

function made(role: 'parser' | 'section', { scope: { run }, site }: CallSite): MapValue {
  const map = mapOf(run, site);
  roles.set(map, role);
  open(run, map, site);
  return map;
}

function sectionOf(parser: MapValue, name: string | undefined): MapValue | undefined {
  const section = name === undefined ? undefined : parser.entries.get(name)?.value;
  return section?.kind === 'map' ? section : undefined;
}

function read(parser: MapValue, file: Value, at: CallSite): void {
  const { run } = at.scope;
  const found = fileOpened(run, file);
  // A file that cannot be seen may override all that was read before.
  if (!found) for (const name of parser.entries.keys()) setEntry(run, parser, name, unknown());
  for (const [name, options] of found ? readIni(found.source) : []) {
    const section = sectionOf(parser, name) ?? made('section', at);
    setEntry(run, parser, name, section);
    for (const { key, keySite, value, site, isPlain } of options) {
      const text: Value = { kind: 'constant', value, site, bare: true, assumed: found?.assumed };
      setWritten(run, section, key, isPlain ? text : unknown(), keySite);
    }
  }
}

function converted(getter: string, value: Value): Value {
  const known = force(value);
  if (getter === 'get' || known.kind !== 'constant') return known;
  if (getter !== 'getboolean') return toNumber(known);
  return { ...known, value: /^(1|yes|true|on)$/i.test(String(known.value)) };
}

export function onConfigParser(map: MapValue, name: string, args: Value[], at: CallSite): Value | undefined {
  const role = roles.get(map);
  if (!role) return undefined;
  const given = positional(args);
  if (role === 'parser' && /^read(_file|_string|_dict)?$/.test(name)) {
    read(map, given[0] ?? unknown(), at);
    return unknown();
  }
  const section = role === 'section' ? map : sectionOf(map, stringOf(given.shift()));
  if (role === 'parser' && name === 'items') return section ?? unknown();
  const key = stringOf(given[0])?.toLowerCase();
  if (role === 'parser' && name === 'set') {
    if (section && key !== undefined) setEntry(at.scope.run, section, key, given[1] ?? unknown());
    return unknown();
  }
  if (!/^get(int|float|boolean)?$/.test(name)) return undefined;
  if (!section || key === undefined) return unknown();
  if (section.entries.has(key)) return converted(name, readEntry(section, key, at.site));
  return assume(argumentOf(args, 'fallback') ?? given[1] ?? unknown(), 'the deployed settings file');
}

export const CONFIG_PARSER = named(py('configparser'), ['ConfigParser.new', 'RawConfigParser.new'], (_, at) =>
  made('parser', at),
);
