import type { Expr } from '../../program/form';
import { textOf } from '../../text/source';
import * as build from '../build';
import { decodeEscapes, unquote } from '../escapes';
import { partsOf, type SyntaxNode } from '../node';
import type { CSharpLowering } from './context';

const LETTERS = { a: '\x07', e: '\x1b', v: '\v' };

export function numberValue(text: string): number {
  const digits = text.replaceAll('_', '');
  return Number(digits.replace(/^0x/i.test(digits) ? /[ul]+$/i : /[ulfdm]+$/i, ''));
}

function rawValue(text: string): string {
  const quotes = /^"+/.exec(text)?.[0].length ?? 0;
  const lines = text.slice(quotes, -quotes).split(/\r\n|\r|\n/);
  const margin = lines.at(-1)?.length;
  const inner = lines.length > 1 ? lines.slice(1, -1).map((line) => line.slice(margin)) : lines;
  return inner.join('\n');
}

export function stringValue(written: string): string {
  const text = written.replace(/u8$/i, '');
  if (text.startsWith('@')) return unquote(text.slice(1)).replaceAll('""', '"');
  return text.startsWith('"""') ? rawValue(text) : decodeEscapes(unquote(text), LETTERS);
}

export function lowerInterpolated(node: SyntaxNode, lower: CSharpLowering): Expr {
  const head = /^[$@]*"{0,3}/.exec(textOf(node))?.[0] ?? '';
  const decode = (text: string): string => {
    if (head.endsWith('"""')) return text;
    const plain = head.includes('@') ? text.replaceAll('""', '"') : decodeEscapes(text, LETTERS);
    return plain.replace(/([{}])\1/g, '$1');
  };
  const parts = node.children.flatMap((part) => {
    if (part.type === 'string_content' || part.type === 'escape_sequence')
      return build.literal(part, decode(textOf(part)));
    const value = part.type === 'interpolation' && partsOf(part).find(({ type }) => type !== 'interpolation_brace');
    return value ? lower.expression(value) : [];
  });
  return build.operator(node, 'concat', parts);
}
