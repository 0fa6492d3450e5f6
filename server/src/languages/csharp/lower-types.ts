import type { TypeRef } from '../../program/form';
import { type Site, textOf } from '../../text/source';
import * as build from '../build';
import { childOf, inner, need, partsOf, type SyntaxNode } from '../node';
import type { CSharpLowering } from './context';

/** The namespaces of libraries that code often spells out. */
export const LIBRARY_NAMESPACE =
  /^(System(\.(Threading(\.Tasks)?|Net(\.Http)?|Text(\.Json)?|Collections\.Generic))?|Confluent\.Kafka|Newtonsoft\.Json)$/;

/** The common form's names for what wraps or holds other values. */
const KINDS: [RegExp, string][] = [
  [/^I(Async|Ordered)?Enumerable$/, 'Iterable'],
  [/^(I|IReadOnly|Concurrent|Sorted|Immutable|Frozen)?Dictionary$/, 'Map'],
];

/** A name without its type arguments. */
export function dottedName(node: SyntaxNode): string {
  if (node.type === 'qualified_name') return `${dottedName(need(node, 'qualifier'))}.${dottedName(need(node, 'name'))}`;
  if (node.type === 'alias_qualified_name') return dottedName(need(node, 'name'));
  return textOf(node.type === 'generic_name' ? inner(node) : node);
}

export const typeArguments = (name: SyntaxNode, lower: CSharpLowering): TypeRef[] =>
  partsOf(childOf(name, 'type_argument_list')).map((arg) => lowerTypeRef(arg, lower) ?? build.typeRef('object'));

/** A type that is spelled with its namespace is read as though that were imported. */
export function importNamespace({ source, start }: Site, from: string, { imports }: CSharpLowering): void {
  if (!imports.some((each) => each.from === from)) imports.push({ source, start, end: start, from, name: '*' });
}

export function namedType(node: SyntaxNode, lower: CSharpLowering): TypeRef {
  if (node.type !== 'qualified_name') return build.typeRef(dottedName(node), typeArguments(node, lower));
  importNamespace(node, dottedName(need(node, 'qualifier')), lower);
  return namedType(need(node, 'name'), lower);
}

/** The interface that a handler's type parameter must implement. */
function constraintOf({ source }: Site, parameter: string): TypeRef | undefined {
  if (!/(Handler|Processor|Service)$/.test(parameter)) return undefined;
  const name = new RegExp(String.raw`\bwhere ${parameter}\s*:\s*(?:(?:class|notnull)\s*,\s*)?([A-Z]\w+)`).exec(
    source.text,
  )?.[1];
  return name === undefined ? undefined : build.typeRef(name);
}

/** A task is typed as its result. `var` and most type parameters say nothing. */
export function lowerTypeRef(node: SyntaxNode | undefined, lower: CSharpLowering): TypeRef | undefined {
  switch (node?.type) {
    case 'nullable_type':
    case 'ref_type':
      return lowerTypeRef(need(node, 'type'), lower);
    case 'array_type':
      return build.typeRef('[]', [lowerTypeRef(need(node, 'type'), lower) ?? build.typeRef('object')]);
    case 'predefined_type':
      return build.typeRef(textOf(node) === 'string' ? 'String' : textOf(node));
    case 'identifier':
    case 'generic_name':
    case 'qualified_name': {
      const { name, args } = namedType(node, lower);
      if (name === 'Task' || name === 'ValueTask') return args[0];
      if (/^T([A-Z][a-z]\w*)?$/.test(name)) return constraintOf(node, name);
      return build.typeRef(KINDS.find(([pattern]) => pattern.test(name))?.[1] ?? name, args);
    }
    default:
      return undefined;
  }
}
