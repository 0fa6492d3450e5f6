import { Source } from '../../text/source';
import { salvage, type SyntaxNode } from '../node';
import type { Grammars } from '../syntax';
import { disguise } from './disguise';

export interface WrittenAnnotation {
  /** Where its `@` is. */
  start: number;
  /** A call, or a name. */
  node: SyntaxNode;
  /** Where the code after it begins. */
  before: number;
}

export interface KotlinTree {
  root: SyntaxNode;
  annotations: WrittenAnnotation[];
}

const POSTFIX = new Set(['navigation_expression', 'call_expression', 'index_expression']);

const isPrefixed = ({ type, start, children: [operand] }: SyntaxNode): boolean =>
  type === 'unary_expression' && operand !== undefined && operand.start > start;

/** Gives a tree its real source, and reads `!a.b()` as `!(a.b())`, which the grammar does not. */
function straighten(node: SyntaxNode, source: Source): SyntaxNode {
  node.source = source;
  const { children } = node;
  for (const [i, child] of children.entries()) children[i] = straighten(child, source);
  const [head] = children;
  const operand = head?.children[0];
  const isPostfix = POSTFIX.has(node.type) || (node.type === 'unary_expression' && head?.start === node.start);
  if (!head || !operand || !isPostfix || !isPrefixed(head)) return node;
  const inner = straighten({ ...node, start: operand.start, children: [operand, ...children.slice(1)] }, source);
  return { ...head, end: node.end, field: node.field, children: [inner] };
}

/** The grammar lacks many of the letters that a name may have, such as Chinese ones. */
const inLatin = (text: string): string =>
  text.replace(/[\u0080-\uFFFF]+/g, (run) => run.replace(/\p{L}/gu, ({ length }) => 'X'.repeat(length)));

const GAP = /(?:\s+|\/\/.*|\/\*[^]*?\*\/)*/y;

export function parseKotlin(grammars: Grammars, source: Source): KotlinTree {
  const { code, annotations, starts } = disguise(inLatin(source.text));
  const parse = (text: string): SyntaxNode =>
    straighten(grammars.parse('kotlin', new Source(source.path, text)), source);
  const written = (annotations ? salvage(parse(annotations)) : []).flatMap((node) => {
    const start = starts.get(node.end);
    GAP.lastIndex = node.end;
    return start === undefined ? [] : { start, node, before: node.end + (GAP.exec(code)?.[0].length ?? 0) };
  });
  // The grammar wants a line end after the last declaration.
  return { root: parse(code.endsWith('\n') ? code : `${code}\n`), annotations: written };
}
