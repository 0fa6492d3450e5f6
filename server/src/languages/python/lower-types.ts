import type { TypeRef } from '../../program/form';
import { textOf } from '../../text/source';
import * as build from '../build';
import type { SyntaxNode } from '../node';

export const dottedName = (node: SyntaxNode): string => textOf(node).replace(/[\s\\]/g, '');

const WRAPPED = /^(?:\w+\.)?(?:Optional|Union|Final|ClassVar|Annotated|Awaitable|Mapped)\[(.*)\]$/;
const LISTS = /^(list|set|frozenset|sequence|iterable|iterator|collection|deque)$/i;
const MAPS = /^(dict|mapping|mutablemapping|defaultdict)$/i;
const VAGUE = /^(Any|None|Callable|Type|Tuple|Literal|Coroutine|(Async)?(Generator|Iterator|Iterable))$/;

/** The parts of a type's text between commas or bars outside brackets. */
function split(text: string): string[] {
  const parts = [''];
  let depth = 0;
  for (const character of text) {
    depth += Number('[('.includes(character)) - Number('])'.includes(character));
    if (depth === 0 && ',|'.includes(character)) parts.push('');
    else parts.push((parts.pop() ?? '') + character);
  }
  return parts.filter((part) => part !== 'None' && !part.includes('('));
}

function typeIn(text: string): TypeRef | undefined {
  if (/^[\w.]+$/.test(text))
    return VAGUE.test(text) || LISTS.test(text) || MAPS.test(text) ? undefined : build.typeRef(text);
  const [only = '', ...others] = split(text);
  if (others.length > 0) return undefined;
  const wrapped = WRAPPED.exec(only)?.[1];
  if (wrapped !== undefined) return typeIn(wrapped);
  const [, name, inside] = /^(?:typing\.)?([\w.]+)(?:\[(.*)\])?$/.exec(only) ?? [];
  if (name === undefined || VAGUE.test(name)) return undefined;
  const args = split(inside ?? '').map((part) => typeIn(part) ?? build.typeRef('unknown'));
  return build.typeRef(LISTS.test(name) ? 'List' : MAPS.test(name) ? 'Map' : name, args);
}

/** A hint is read as text, since it may be written as a string. A true union gives no type. */
export const lowerTypeRef = (node: SyntaxNode | undefined): TypeRef | undefined =>
  node && node.end - node.start < 300 ? typeIn(textOf(node).replace(/[\s"']/g, '')) : undefined;
