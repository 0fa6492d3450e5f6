import type { Expr } from '../../program/form';
import { type Site, textOf } from '../../text/source';
import * as build from '../build';
import { decodeEscapes } from '../escapes';
import { childrenOf, inner, type SyntaxNode } from '../node';
import type { Context } from './context';
import { lowerExpression } from './lower-expressions';

const OPENING = /([a-zA-Z]*)("""|'''|"|')/y;
const LETTERS = { a: '\x07', v: '\v' };

export function lowerString(node: SyntaxNode, context: Context): Expr {
  const { source } = node;
  OPENING.lastIndex = node.start;
  const [opening = '', prefix = '', quote = ''] = OPENING.exec(source.text) ?? [];
  const valueOf = (site: Site): string => {
    const text = textOf(site).replace(/\r\n?/g, '\n');
    const decoded = /r/i.test(prefix) ? text : decodeEscapes(text, LETTERS);
    return /f/i.test(prefix) ? decoded.replace(/([{}])\1/g, '$1') : decoded;
  };
  const end = node.end - (source.text.endsWith(quote, node.end) ? quote.length : 0);
  let start = node.start + opening.length;
  const holes = childrenOf(node, 'interpolation');
  if (holes.length === 0) return build.literal(node, valueOf({ source, start, end }));
  const operands: Expr[] = [];
  for (const hole of [...holes, undefined]) {
    const text = { source, start, end: hole?.start ?? end };
    if (text.end > start) operands.push(build.literal(text, valueOf(text)));
    if (hole) operands.push(lowerExpression(inner(hole), context));
    start = hole?.end ?? end;
  }
  return build.operator(node, 'concat', operands);
}
