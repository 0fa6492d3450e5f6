import { keyOf, open, setWritten } from '../../program/builtins/maps';
import type { Annotation } from '../../program/form';
import { evaluate } from '../../program/interpreter/expressions';
import { scopeAt } from '../../program/interpreter/modules';
import { concatenate } from '../../program/interpreter/operators';
import type { Run } from '../../program/interpreter/run';
import { annotationValues } from '../../program/objects/proxies';
import { typeScope } from '../../program/objects/types';
import { type Constant, constantOf, force, type Known, type MapValue, unknown, type Value } from '../../program/values';
import { typeAround } from '../../program/walk';
import type { Edit } from '../../text/edit';
import { type Site, textOf } from '../../text/source';
import type { Limit } from '../consumer';

/** The `properties` of a `@KafkaListener`, which win over its factory's. */

const ENTRY = /^\s*([\w.-]+)\s*[=: ]\s*(.*)$/;

/** A value in a text, sited on its own characters where the source ends with them. */
function valueIn(text: Constant, value: string): Constant {
  const { site } = text;
  if (!textOf(site).endsWith(`${value}"`)) return { ...text, value, bare: true, derived: true };
  const end = site.end - 1;
  return { ...text, value, bare: true, derived: undefined, site: { ...site, start: end - value.length, end } };
}

/** The entries of one item, of which each line is one; nothing if a key cannot be read. */
function entriesIn(item: Known, annotation: Annotation): [string, Value][] | undefined {
  const parts = item.kind === 'text' ? item.parts : [item];
  // A key is often a library's constant, joined to its value.
  const key = constantOf(parts[0]) ? '' : keyOf(parts[0]);
  if (key === undefined) return undefined;
  const rest = key === '' ? parts : parts.slice(1);
  const whole = constantOf(concatenate(rest, annotation));
  const lines = (key + String((whole ?? constantOf(rest[0]))?.value ?? '')).split('\n').filter((line) => line.trim());
  const entries: [string, Value][] = [];
  for (const line of lines) {
    const [, name, value] = ENTRY.exec(line) ?? [];
    if (name === undefined || value === undefined) return undefined;
    entries.push([name, whole ? valueIn(whole, value) : unknown()]);
  }
  return entries;
}

const itemsOf = (value: Value | undefined): Known[] => {
  const known = value && force(value);
  return known?.kind === 'list' ? known.items.map(force) : [known ?? []].flat();
};

/** Where the items spell a key; all of them, if a constant stands for it. */
export function keySiteIn(items: Site, key: string): Site {
  const at = textOf(items).search(new RegExp(`(?<=["\\s])${key.replaceAll('.', '\\.')}[=: ]`));
  return at < 0 ? items : { source: items.source, start: items.start + at, end: items.start + at + key.length };
}

export function applyOverrides(run: Run, annotation: Annotation, properties: MapValue): void {
  const expr = annotation.elements.get('properties');
  const type = typeAround(scopeAt(run, annotation).unit, annotation);
  if (!expr || !type) return;
  const filled = itemsOf(annotationValues(run, annotation).get('properties'));
  // Placeholders are filled in after the split where that can be done, so that each value keeps its own source.
  itemsOf(evaluate(typeScope(run, type), expr)).forEach((item, i) => {
    const entries = entriesIn(item, annotation) ?? entriesIn(filled[i] ?? unknown(), annotation);
    if (!entries) open(run, properties, annotation);
    for (const [key, value] of entries ?? [])
      if (key !== 'group.id')
        setWritten(
          run,
          properties,
          key,
          run.application.framework?.interpolate(run, value) ?? value,
          keySiteIn(expr, key),
        );
  });
}

/** Lets a limit be set for this listener alone. */
export function overridable(run: Run, annotation: Annotation, limit: Limit): Limit {
  const { writer } = scopeAt(run, annotation).language;
  const override = (value: number): Edit[] | undefined => {
    if (textOf(annotation).includes(limit.name)) return undefined;
    const entry = writer.string(annotation.source, `${limit.name}=${value}`);
    const edit = writer.addToAnnotation(annotation, 'properties', entry);
    return edit && [edit];
  };
  return { ...limit, override };
}
