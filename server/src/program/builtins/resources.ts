import { addEntry } from '../../config/config-edits';
import { type Entry, formatOf, readConfig } from '../../config/entries';
import type { Edit } from '../../text/edit';
import type { Site, Source } from '../../text/source';
import type { Literal } from '../form';
import type { Run } from '../interpreter/run';
import type { Scope } from '../interpreter/scope';
import { definite } from '../marks';
import {
  assume,
  type CallSite,
  type Constant,
  constantOf,
  type LibraryCall,
  type MapValue,
  stringOf,
  type Value,
} from '../values';
import { mapOf, open, setEntry, setWritten } from './maps';

/** Config files that code loads itself. */

const CLASSPATH = /Resource/;

const entryValue = (entry: Entry): Constant => ({ kind: 'constant', value: entry.value, site: entry.site, bare: true });

/** The file name from which a stream or reader was opened, with the call that took it. */
function openedFrom(value: Value, depth = 0): { name: Constant; call?: LibraryCall } | undefined {
  const name = constantOf(value);
  if (name) return /\.\w+$/.test(String(name.value)) ? { name } : undefined;
  const stream = definite(value);
  if (stream.kind !== 'library' || depth > 8) return undefined;
  const call = stream.madeBy;
  const found = [...(call?.args ?? []), ...(stream.parent ? [stream.parent] : [])]
    .map((part) => openedFrom(part, depth + 1))
    .find((each) => each);
  return found && { name: found.name, call: found.call ?? call };
}

function findResource({ program: { workspace }, application: { modules } }: Run, name: string): Source | undefined {
  const relative = name.replace(/^(classpath\*?:|file:)?\.?\/?/, '');
  const places = modules.flatMap(({ folder }) =>
    ['/src/main/resources/', '/resources/', '/src/', '/'].map((under) => folder + under + relative),
  );
  const path = places.find((place) => workspace.exists(place));
  return path === undefined ? undefined : workspace.source(path);
}

export function loadResource({ run }: Scope, map: MapValue, stream: Value, site: Site): void {
  const { name, call } = openedFrom(stream) ?? {};
  const source = name && findResource(run, String(name.value));
  if (!source) {
    open(run, map, site);
    return;
  }
  const bundled =
    !call || CLASSPATH.test(call.name) || call.receiver.routes.some((route) => CLASSPATH.test(route.type));
  // A file that is not packed with the code may be another where it runs.
  const assumed = name.assumed ?? (bundled ? undefined : `the deployed ${String(name.value)}`);
  if (assumed) open(run, map, site);
  loadEntries(run, map, source, assumed);
}

export const BYTE_ORDER_MARK = '\uFEFF';

/** Puts a file's entries into a map as `Properties.load` does, which takes a byte-order mark for part of the first key. */
export function loadEntries(run: Run, map: MapValue, source: Source, assumed?: string): void {
  const keyOf = ({ key, keySite }: Entry): string =>
    formatOf(source.path) === 'properties' && keySite.start === 0 && run.program.workspace.hasMark(source.path)
      ? BYTE_ORDER_MARK + key
      : key;
  for (const document of readConfig(source).documents) {
    for (const entry of document.entries)
      setWritten(run, map, keyOf(entry), assume(entryValue(entry), assumed), entry.keySite);
    map.holder = source.path;
    map.configure = (key, value): Edit[] | undefined => addEntry(document, [key], value);
  }
}

/** The properties in a file, given its name or something opened from it. */
export function propertiesIn(file: Value, { scope, site }: CallSite): MapValue {
  const map = mapOf(scope.run, site);
  loadResource(scope, map, file, site);
  return map;
}

/** A JSON or YAML value that is not an object or an array. */
function scalarOf({ value, site }: Entry): Literal {
  if (/["']/.test(site.source.text[site.start - 1] ?? '')) return value;
  if (value === 'true' || value === 'false') return value === 'true';
  if (value === '' || value === 'null') return null;
  return Number.isNaN(Number(value)) ? value : Number(value);
}

/** A JSON file as the nested objects that importing it gives. */
export function dataOf(run: Run, source: Source, assumed?: string): Value {
  const site = { source, start: 0, end: 0 };
  const root = mapOf(run, site);
  if (readConfig(source).mistakes.length > 0) open(run, root, site);
  for (const entry of readConfig(source).documents.flatMap((document) => document.entries)) {
    const path = entry.key.replace(/\[(\d+)\]/g, '.$1').split('.');
    const holder = path.slice(0, -1).reduce((map, key) => {
      const inner = map.entries.get(key)?.value;
      if (inner?.kind === 'map') return inner;
      const made = mapOf(run, site);
      setEntry(run, map, key, made);
      return made;
    }, root);
    setWritten(
      run,
      holder,
      path.at(-1) ?? '',
      { ...entryValue(entry), value: scalarOf(entry), assumed },
      entry.keySite,
    );
  }
  return root;
}

/** A file that code opens by a known name, and that may be another where it runs. */
export function fileOpened(run: Run, file: Value): { source: Source; assumed: string } | undefined {
  const name = stringOf(openedFrom(file)?.name);
  const source = name === undefined ? undefined : findResource(run, name);
  return source && { source, assumed: `the deployed ${name ?? ''}` };
}

/** The nested objects in such a file, if it is JSON or YAML. */
export function dataIn(file: Value, { scope: { run } }: CallSite): Value | undefined {
  const found = fileOpened(run, file);
  return found && /\.(json|ya?ml)$/.test(found.source.path) ? dataOf(run, found.source, found.assumed) : undefined;
}
