// Edits to a P99 in pollwise.yaml, which is `1.85s`, or `{ p99: 1.85s, measured: 2027-01-04, window: 7d }`.
import { isMap, type ParsedNode } from 'yaml';
import { type Edit, replace } from '../text/edit';
import type { Site, Source } from '../text/source';
import { relaxed } from './keys';
import { nestedInsertion } from './yaml-edits';
import { YamlTree } from './yaml-tree';

export type LatencyKey = readonly [section: 'groups' | 'calls', name: string];

export interface LatencyEntry {
  p99: string;
  measured?: string;
  window?: string;
}

const FIELDS = ['p99', 'measured', 'window'] as const;

function memberOf(tree: YamlTree, node: unknown, isWanted: (name: string) => boolean): ParsedNode | undefined {
  const map = tree.resolve(node);
  const member = isMap(map) ? map.items.findLast(({ key }) => isWanted(tree.keyOf(key).name)) : undefined;
  return member?.value ?? undefined;
}

const spelt =
  (wanted: string) =>
  (name: string): boolean =>
    relaxed(name) === wanted;

/** An empty value has no space after its colon. */
function overwrite(source: Source, { range: [start, end] }: ParsedNode, text: string): Edit {
  const site: Site = { source, start, end };
  const [before, after] = [source.text[start - 1] === ':' ? ' ' : '', source.text[end] === '#' ? ' ' : ''];
  return replace(site, before + text + after);
}

/** Sets or adds an entry, and leaves every comment where it is. Undefined where the file's shape allows neither. */
export function latencyEdits(source: Source, [section, name]: LatencyKey, entry: LatencyEntry): Edit[] | undefined {
  const tree = new YamlTree(source);
  const latency = memberOf(tree, tree.documents[0]?.contents, spelt('latency'));
  const node = memberOf(tree, memberOf(tree, latency, spelt(section)), (each) => each === name);
  const given = FIELDS.flatMap((field) => (entry[field] === undefined ? [] : `${field}: ${entry[field]}`));
  const whole = given.length > 1 ? `{ ${given.join(', ')} }` : entry.p99;
  if (!node) return nestedInsertion(source, ['latency', section, name], whole);
  const isOneLine = !/[\r\n]/.test(source.text.slice(node.range[0], node.range[1]));
  if (!isMap(node) || (node.flow && isOneLine)) return [overwrite(source, node, whole)];

  const edits = FIELDS.map((field) => {
    const [old, text] = [memberOf(tree, node, spelt(field)), entry[field]];
    // A P99 that was typed must not keep the date of one that was measured.
    if (old) return [overwrite(source, old, text ?? '~')];
    return text === undefined ? [] : nestedInsertion(source, ['latency', section, name, field], text);
  });
  return edits.every((each) => each !== undefined) ? edits.flat() : undefined;
}
