import type { ExprOf } from '../../program/form';
import type { Run } from '../../program/interpreter/run';
import { constantOf, type MapValue } from '../../program/values';
import { nodesAround } from '../../program/walk';
import { type Edit, replace } from '../../text/edit';
import { contains, type Site, textOf } from '../../text/source';

/** Edits to the object literals that KafkaJS takes. */

const literalsAround = ({ program }: Run, site: Site): ExprOf<'object'>[] => {
  const unit = program.unitAt(site);
  return unit ? nodesAround(unit, site).filter((node) => node.kind === 'object') : [];
};

/** `value` is code. A map that is written nowhere may know where it belongs. */
export function addOption(
  run: Run,
  { site, configure }: MapValue,
  key: string,
  value: string | number | boolean,
): Edit[] | undefined {
  const literal = literalsAround(run, site).find((node) => node === site);
  const writer = run.program.languageOf(site.source.path)?.writer;
  if (!literal || !writer) return configure?.(key, String(value));
  return [writer.addEntry(literal, `${key.includes('.') ? writer.string(site.source, key) : key}: ${value}`)];
}

/** Changes an option that is written in its object, or adds it. */
export function setOption(
  run: Run,
  options: MapValue,
  key: string,
  value: string | number | boolean,
): Edit[] | undefined {
  const { value: entry, writings } = options.entries.get(key) ?? {};
  if (!entry) return addOption(run, options, key, value);
  const [set, keySite] = [constantOf(entry), writings?.at(-1)?.keySite];
  const literal = keySite && literalsAround(run, keySite).at(-1);
  return set && literal && !set.derived && !set.assumed && contains(literal, set.site)
    ? [replace(set.site, String(value))]
    : undefined;
}

/** An option of an object literal. */
export interface WrittenOption {
  /** Its value's text, if that means the same anywhere. */
  literalValue?: string;
  rename(name: string): Edit;
  remove(): Edit;
}

export function optionAt(run: Run, keySite: Site): WrittenOption | undefined {
  const { entries = [] } = literalsAround(run, keySite).at(-1) ?? {};
  const entry = entries.find(({ key }) => key && contains(key, keySite));
  if (!entry?.key) return undefined;
  const { key, value, source } = entry;
  return {
    literalValue: value.kind === 'literal' ? textOf(value) : undefined,
    rename: (name) => replace(key, textOf(entry) === textOf(key) ? `${name}: ${textOf(key)}` : name),
    remove(): Edit {
      const line = source.lineAt(entry.start);
      const rest = source.text.slice(entry.end, line.end);
      if (line.start + source.indentAt(entry.start).length === entry.start && /^,?\s*(\/\/.*)?$/.test(rest))
        return replace({ ...line, end: line.end + source.lineEnd.length }, '');
      const after = /^\s*,[ \t]*/.exec(rest)?.[0].length ?? 0;
      const before = after > 0 ? 0 : (/,[ \t]*$/.exec(source.text.slice(line.start, entry.start))?.[0].length ?? 0);
      return replace({ source, start: entry.start - before, end: entry.end + after }, '');
    },
  };
}
