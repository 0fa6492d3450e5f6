import type { Site } from '../text/source';

/** A named node of a syntax tree, as plain data. */
export interface SyntaxNode extends Site {
  type: string;
  /** Its role in its parent, where the grammar names one. */
  field: string | undefined;
  /** Comments are not where they were written: they are the last children of the root, of type `comment`. */
  children: SyntaxNode[];
  /** The keywords and operators directly inside it. */
  tokens: string[];
  /** Of a block whose inside was passed over: the block in full, if the parser can make it out. */
  later?: () => SyntaxNode | undefined;
}

export const fieldOf = (node: SyntaxNode, field: string): SyntaxNode | undefined =>
  node.children.find((child) => child.field === field);

export const fieldsOf = (node: SyntaxNode, field: string): SyntaxNode[] =>
  node.children.filter((child) => child.field === field);

export const childOf = (node: SyntaxNode | undefined, type: string): SyntaxNode | undefined =>
  node?.children.find((child) => child.type === type);

export const childrenOf = (node: SyntaxNode | undefined, type: string): SyntaxNode[] =>
  node?.children.filter((child) => child.type === type) ?? [];

/** The children that the parser understood. */
export const partsOf = (node: SyntaxNode | undefined): SyntaxNode[] =>
  node?.children.filter((child) => child.type !== 'ERROR') ?? [];

/** The children, with the contents of each error in its place. */
export const salvage = (node: SyntaxNode | undefined): SyntaxNode[] =>
  node?.children.flatMap((child) => (child.type === 'ERROR' ? salvage(child) : child)) ?? [];

/** A field that the grammar requires. Where it is not typed yet, an empty node stands in. */
export const need = (node: SyntaxNode, field: string): SyntaxNode => fieldOf(node, field) ?? absent(node);

/** The first child, which the grammar requires. */
export const inner = (node: SyntaxNode): SyntaxNode =>
  node.children.find((child) => child.type !== 'ERROR') ?? absent(node);

function absent({ source, end }: Site): SyntaxNode {
  return { source, start: end, end, type: 'ERROR', field: undefined, children: [], tokens: [] };
}
