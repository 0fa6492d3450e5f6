import type { TypeRef } from '../../program/form';
import { type Site, textOf } from '../../text/source';
import * as build from '../build';
import { childOf, partsOf, type SyntaxNode } from '../node';
import { endOfTypeArguments } from './disguise';

/** Types are read from the text, since the parser was not shown all of their arguments. They get Java's names. */

const JAVA_NAMES = new Map(
  Object.entries({
    Any: 'Object',
    Unit: 'void',
    Int: 'Integer',
    Float: 'float',
    Short: 'short',
    Byte: 'byte',
    Array: '[]',
  }),
);

export const isType = ({ type }: SyntaxNode): boolean => type.endsWith('_type');

export function nameIn(site: Site): string {
  const text = textOf(site);
  return text.startsWith('`') ? text.slice(1, -1) : text;
}

function named(name: string, args: TypeRef[]): TypeRef {
  if (name === 'ByteArray') return build.typeRef('[]', [build.typeRef('byte')]);
  return build.typeRef(JAVA_NAMES.get(name) ?? name.replace(/^Mutable(?=(List|Set|Map|Collection)$)/, ''), args);
}

/** The type arguments that follow a name. */
export function typeArgumentsAfter({ source: { text }, end }: Site): TypeRef[] {
  const last = text[end] === '<' ? endOfTypeArguments(text, end) : undefined;
  const open: TypeRef[][] = [[]];
  if (last === undefined || text.slice(end, last).includes('->')) return [];
  for (const [token] of text.slice(end + 1, last - 1).matchAll(/[\p{L}\w.]+|[*<>]/gu)) {
    const siblings = open.at(-1) ?? [];
    if (token === '<') open.push(siblings.at(-1)?.args ?? []);
    else if (token === '>') open.pop();
    else if (token !== 'in' && token !== 'out') siblings.push(named(token === '*' ? 'Any' : token, []));
  }
  return open[0] ?? [];
}

/** None for the type of a function. */
export function lowerTypeRef(node: SyntaxNode | undefined): TypeRef | undefined {
  if (!node || node.type === 'function_type') return undefined;
  if (node.type !== 'user_type') return lowerTypeRef(node.children.find(isType));
  const segments = node.children.filter(({ type }) => type === 'identifier');
  const last = segments.at(-1);
  return last && named(segments.map(nameIn).join('.'), typeArgumentsAfter(last));
}

/** A function's type, as the interface of Java's that a framework would take it for. */
export function asInterface(node: SyntaxNode | undefined): TypeRef | undefined {
  if (node?.type !== 'function_type') return undefined;
  const given = partsOf(childOf(node, 'function_type_parameters')).map(
    (each) => lowerTypeRef(each) ?? named('Any', []),
  );
  const result = lowerTypeRef(node.children.at(-1)) ?? named('Any', []);
  const name =
    given.length === 0
      ? 'Supplier'
      : `${given.length > 1 ? 'Bi' : ''}${result.name === 'void' ? 'Consumer' : 'Function'}`;
  return build.typeRef(`java.util.function.${name}`, result.name === 'void' ? given : [...given, result]);
}

/** The type that a declaration states. Of functions, only a factory of clients has one, by which its bean is found. */
export function typeIn(node: SyntaxNode): TypeRef | undefined {
  const stated = node.children.find(isType);
  const supplier = asInterface(stated);
  const makesClient = supplier?.name.endsWith('Supplier') && /(Consumer|Producer)$/.test(supplier.args[0]?.name ?? '');
  return makesClient ? supplier : lowerTypeRef(stated);
}
