import type { Expr } from '../../program/form';
import { textOf } from '../../text/source';
import * as build from '../build';
import { decodeEscapes } from '../escapes';
import type { Lowering } from '../lowering';
import { childrenOf, inner, type SyntaxNode } from '../node';

export const numberValue = (text: string): number =>
  Number(text.replace(/^(?!0x)(.*)f$/i, '$1').replace(/_|u?l?$/gi, ''));

/** The grammar leaves `$name` as text. */
const NAME_IN_TEXT = /\\.|\$([\p{L}_][\p{L}\d_]*)/gu;
const NAME_IN_RAW_TEXT = /\$([\p{L}_][\p{L}\d_]*)/gu;

export function lowerString(node: SyntaxNode, lower: Lowering): Expr {
  const { source } = node;
  const isRaw = node.type === 'multiline_string_literal';
  const quotes = isRaw ? 3 : 1;
  const [start, end] = [node.start + quotes, Math.max(node.start + quotes, node.end - quotes)];
  const decoded = (from: number, to: number): string => {
    const text = source.text.slice(from, to);
    return isRaw ? text.replace(/\r\n?/g, '\n') : decodeEscapes(text, {});
  };
  // After `$$`, a single dollar sign is text.
  if (source.text.endsWith('$$', node.start))
    return /\$\$[\w{]/.test(textOf(node)) ? build.opaque(node) : build.literal(node, decoded(start, end));

  const parts: Expr[] = [];
  const addText = (from: number, to: number): void => {
    if (to > from) parts.push(build.literal({ source, start: from, end: to }, decoded(from, to)));
  };
  let at = start;
  const addUpTo = (limit: number): void => {
    const from = at;
    for (const { 1: name, index } of source.text.slice(from, limit).matchAll(isRaw ? NAME_IN_RAW_TEXT : NAME_IN_TEXT)) {
      if (name === undefined) continue;
      addText(at, from + index);
      at = from + index + 1 + name.length;
      parts.push(build.name({ source, start: at - name.length, end: at }, name));
    }
    addText(at, limit);
  };
  for (const hole of childrenOf(node, 'interpolation')) {
    addUpTo(hole.start);
    parts.push(lower.expression(inner(hole)));
    at = hole.end;
  }
  addUpTo(end);
  const texts = parts.flatMap((part) => (part.kind === 'literal' ? String(part.value) : []));
  return texts.length === parts.length ? build.literal(node, texts.join('')) : build.operator(node, 'concat', parts);
}
