import { isMap, isScalar, type Pair, type ParsedNode, stringify, type YAMLMap } from 'yaml';
import { appendLines, type Edit, insert, replace } from '../text/edit';
import type { Source } from '../text/source';
import { appendTo, type ConfigDocument } from './document';
import { closestRelative, joinKey, relaxed, relaxedWords, sharedLength } from './keys';
import { YamlTree } from './yaml-tree';

type Member = Pair<ParsedNode, ParsedNode | null>;

/** A map or an empty value on the way to the new key. */
interface Ancestor {
  node: ParsedNode | null;
  /** The key that leads to it; none at the top. */
  key?: ParsedNode;
  /** How many of the new key's dotted words lead to it. */
  depth: number;
  inFlow: boolean;
}

const nameOf = ({ key }: Member): string => (isScalar(key) ? String(key.value) : '');

const columnOf = (source: Source, offset: number): number => source.position(offset).character;

/** The ways to add an entry, the most natural first. Some may change other entries too. */
export function* yamlInsertions(document: ConfigDocument, path: string[], value: string): Generator<Edit> {
  const { source } = document;
  const tree = new YamlTree(source);
  const root = tree.documents.find(({ range }) => range[0] === document.start)?.contents ?? null;
  const words = relaxedWords(path.join('.'));
  const ancestors = ancestorsOf({ node: root, depth: 0, inFlow: false }, words);
  const step = indentStep(source, root);
  // The value is text: quote what YAML 1.1 would read as something else, but for numbers and booleans.
  const scalar = /^(-?[1-9]\d*|0|true|false)$/.test(value) ? value : quoted(value);

  for (const { node, key, depth, inFlow } of ancestors.sort((a, b) => b.depth - a.depth)) {
    const members = isMap(node) ? node.items : [];
    const { item: relative, shared } = closestRelative(members, nameOf, words.slice(depth));
    const names = namesBelow(path, depth, relative && nameOf(relative));
    const dotted = [names.reduce(joinKey)];
    // A relative that shares words is a dotted key itself, or a map that could not be added to.
    for (const keys of shared > 0 ? [dotted, names] : [names, dotted]) {
      const spelled = keys.map(quoted);
      const flow = spelled.reduceRight(
        (inner, name, at) => `${name}: ${at === keys.length - 1 ? inner : `{ ${inner} }`}`,
        scalar,
      );
      const block = (column: number): string =>
        `${spelled.map((name, at) => `${' '.repeat(column + at * step)}${name}:`).join('\n')} ${scalar}`;

      if (isMap(node) && node.flow) yield intoFlowMap(tree, node, flow);
      else if (relative) {
        const end = source.lineAt(endOf(tree, relative)).end;
        yield insert(source, end, `\n${block(source.indentAt(relative.key.range[0]).length)}`);
      } else if (node && inFlow)
        yield replace(tree.siteOf(node), `${node.range[0] === node.range[1] ? ' ' : ''}{ ${flow} }`);
      else if (key) {
        const [start] = key.range;
        yield insert(source, source.lineAt(start).end, `\n${block(columnOf(source, start) + step)}`);
      } else yield appendTo(document, block(0));
    }
  }
}

/** Adds a value under nested keys, each taken whole, to a file that is not Spring's. Its last key must be new. */
export function nestedInsertion(source: Source, path: string[], value: string): Edit[] | undefined {
  const tree = new YamlTree(source);
  if (tree.mistakes.length > 0) return undefined;
  const root = tree.documents[0]?.contents ?? null;
  let { node, key, depth, inFlow }: Ancestor = { node: root, depth: 0, inFlow: false };
  while (isMap(node) && depth < path.length - 1) {
    const wanted = relaxed(path[depth] ?? '');
    const member: Member | undefined = node.items.findLast((each) => relaxed(nameOf(each)) === wanted);
    if (!member) break;
    [inFlow, node, key, depth] = [!!node.flow, member.value, member.key, depth + 1];
  }
  const step = indentStep(source, root);
  const names = path.slice(depth).map(quoted);
  const flow = `${names.join(': { ')}: ${value}${' }'.repeat(names.length - 1)}`;
  const block = (column: number): string =>
    `${names.map((name, at) => `${' '.repeat(column + at * step)}${name}:`).join('\n')} ${value}`;

  if (isMap(node)) {
    const last = node.items.at(-1);
    if (node.flow || !last) return [intoFlowMap(tree, node, flow)];
    return [insert(source, source.lineAt(endOf(tree, last)).end, `\n${block(columnOf(source, last.key.range[0]))}`)];
  }
  const isBlank = !node || node.range[0] === node.range[1];
  if (node && (inFlow || !isBlank)) {
    const isNull = isBlank || (isScalar(node) && /^(~|null)$/.test(node.source));
    return isNull ? [replace(tree.siteOf(node), `${isBlank ? ' ' : ''}{ ${flow} }`)] : undefined;
  }
  if (!key) return [appendLines(source, [block(0)])];
  return [insert(source, source.lineAt(key.range[0]).end, `\n${block(columnOf(source, key.range[0]) + step)}`)];
}

function ancestorsOf(ancestor: Ancestor, words: string[]): Ancestor[] {
  const { node, depth } = ancestor;
  if (!isMap(node)) return !node || (isScalar(node) && node.range[0] === node.range[1]) ? [ancestor] : [];
  const below = node.items.flatMap((member) => {
    const own = relaxedWords(nameOf(member));
    const leadsOn = depth + own.length < words.length && sharedLength(own, words.slice(depth)) === own.length;
    const child = { node: member.value, key: member.key, depth: depth + own.length, inFlow: !!node.flow };
    return leadsOn ? ancestorsOf(child, words) : [];
  });
  return [ancestor, ...below];
}

/** The keys left of `path` after `depth` words. A dotted key is bracketed where its sibling is. */
function namesBelow(path: string[], depth: number, sibling = ''): string[] {
  let skip = depth;
  return path.flatMap((segment) => {
    const words = segment.split('.');
    const rest = words.slice(Math.max(skip, 0)).join('.');
    skip -= words.length;
    return rest.includes('.') && sibling.startsWith('[') ? `[${rest}]` : rest || [];
  });
}

const quoted = (text: string): string =>
  /^[\w.-]+$/.test(text) ? stringify(text, { version: '1.1' }).trimEnd() : JSON.stringify(text);

/** Where a member's own text ends, before the comments that may belong to the next. */
function endOf(tree: YamlTree, { key, value }: Member): number {
  const last = isMap(value) && !value.flow ? value.items.at(-1) : undefined;
  return last ? endOf(tree, last) : tree.siteOf(value && value.range[0] < value.range[1] ? value : key).end;
}

function intoFlowMap({ source }: YamlTree, map: YAMLMap.Parsed, text: string): Edit {
  const last = map.items.at(-1);
  if (!last) return insert(source, map.range[0] + 1, ` ${text} `);
  const [keyStart] = last.key.range;
  const indent = source.indentAt(keyStart);
  const space = indent.length === columnOf(source, keyStart) ? `\n${indent}` : ' ';
  return insert(source, (last.value ?? last.key).range[1], `,${space}${text}`);
}

function indentStep(source: Source, root: ParsedNode | null): number {
  const parent = isMap(root) ? root.items.find(({ value }) => isMap(value) && !value.flow) : undefined;
  const step = parent?.value ? columnOf(source, parent.value.range[0]) - columnOf(source, parent.key.range[0]) : 0;
  return step > 0 ? step : 2;
}
