import { lazily, perKey, perNode } from '../text/once';
import { contains, type Site } from '../text/source';
import type { CallExpr, Deferred, Expr, ExprOf, FunctionDecl, Stmt, TypeDecl, Unit } from './form';

export type Node = Expr | Stmt;

const membersOf = (type: TypeDecl): Node[] => [
  ...type.fields.flatMap((field) => field.init ?? []),
  ...type.methods.flatMap((method) => method.body ?? []),
  ...type.types.flatMap(membersOf),
];

export function childrenOf(node: Node): (Node | undefined)[] {
  switch (node.kind) {
    case 'member':
    case 'reference':
      return [node.object];
    case 'index':
      return [node.object, node.index];
    case 'call':
      return [node.callee, ...node.args];
    case 'new':
      return [node.callee, ...node.args, node.fields, ...(node.body ? membersOf(node.body) : [])];
    case 'closure':
      return node.fn.body ?? [];
    case 'type':
      return membersOf(node.type);
    case 'operator':
      return node.operands;
    case 'conditional':
      return [node.test, node.then, node.otherwise];
    case 'assign':
      return [node.target, node.value];
    case 'await':
    case 'cast':
    case 'spread':
    case 'evaluate':
    case 'exit':
      return [node.value];
    case 'list':
      return node.items;
    case 'object':
      return node.entries.flatMap((entry) => [entry.key, entry.value]);
    case 'opaque':
      return node.parts;
    case 'statements':
      return [...node.body, node.result];
    case 'block':
      return node.body;
    case 'declare':
      return [node.variable.init];
    case 'if':
      return [node.test, ...node.then, ...node.otherwise];
    case 'switch':
      return [node.subject, ...node.cases.flatMap((arm) => arm.body)];
    case 'loop':
      return [node.test, ...node.body, ...node.step];
    case 'each':
      return [node.iterable, ...node.body];
    case 'try':
      return [...node.body, ...node.catches.flatMap((handler) => handler.body), ...node.finally];
    default:
      return [];
  }
}

const opensFunction = (node: Node): boolean => node.kind === 'closure' || node.kind === 'type';

/** The nodes under `roots`, in source order; those inside nested functions only if `deep`. */
export function nodesIn(roots: readonly (Node | undefined)[], deep = true): Node[] {
  const nodes: Node[] = [];
  someIn(roots, (node) => nodes.push(node) === 0, deep);
  return nodes;
}

/** Whether any of `nodesIn` passes a test. It goes no further than the first that does. */
export function someIn(roots: readonly (Node | undefined)[], test: (node: Node) => boolean, deep = true): boolean {
  const stack = roots.toReversed();
  while (stack.length > 0) {
    const node = stack.pop();
    if (!node) continue;
    if (test(node)) return true;
    if (!deep && opensFunction(node)) continue;
    const children = childrenOf(node);
    for (let i = children.length - 1; i >= 0; i--) stack.push(children[i]);
  }
  return false;
}

const withNested = (type: TypeDecl): TypeDecl[] => [type, ...type.types.flatMap(withNested)];

/** A top-level statement, a field's initialiser or a method's body. A search passes over most of a file's. */
interface Piece {
  start: number;
  end: number;
  deferred: Deferred | undefined;
  nodes: () => Node[];
}

function pieceOf(roots: readonly (Node | undefined)[]): Piece {
  const nodes = nodesIn(roots);
  const piece = { start: Infinity, end: 0, deferred: undefined, nodes: () => nodes };
  const cover = ({ start, end }: Site): void => {
    piece.start = Math.min(piece.start, start);
    piece.end = Math.max(piece.end, end);
  };
  for (const node of nodes) {
    cover(node);
    if (node.kind === 'closure') cover(node.fn);
  }
  return piece;
}

const bodyOf = (fn: FunctionDecl): Piece =>
  fn.deferred
    ? { start: fn.bodyStart, end: fn.end, deferred: fn.deferred, nodes: lazily(() => nodesIn(fn.body ?? [])) }
    : pieceOf(fn.body ?? []);

const piecesOfType = (type: TypeDecl): Piece[] => [
  pieceOf(type.fields.map(({ init }) => init)),
  ...type.methods.map(bodyOf),
  ...type.types.flatMap(piecesOfType),
];

const piecesOf = perNode(({ main: { body = [] }, types }: Unit): Piece[] => {
  const declared = new Set(
    body.map((stmt) => stmt.kind === 'declare' && stmt.variable.init?.kind === 'type' && stmt.variable.init.type),
  );
  return [...body.map((stmt) => pieceOf([stmt])), ...types.filter((type) => !declared.has(type)).flatMap(piecesOfType)];
});

/** The nodes that pass a test, in those pieces of a file that may hold any. */
function find<T extends Node>(unit: Unit, mayHold: (piece: Piece) => boolean, test: (node: Node) => node is T): T[];
function find(unit: Unit, mayHold: (piece: Piece) => boolean, test: (node: Node) => boolean): Node[];
function find(unit: Unit, mayHold: (piece: Piece) => boolean, test: (node: Node) => boolean): Node[] {
  const found: Node[] = [];
  for (const piece of piecesOf(unit))
    if (mayHold(piece)) for (const node of piece.nodes()) if (test(node)) found.push(node);
  return found;
}

const anyPiece = (): boolean => true;

const around =
  (site: Site) =>
  ({ start, end }: Piece): boolean =>
    start <= site.start && site.end <= end;

const spelling =
  (name: string) =>
  ({ deferred }: Piece): boolean =>
    !deferred || deferred.spells(name);

/** Every type of a file: nested, local and anonymous ones too. */
export const typesOf = perNode((unit: Unit): TypeDecl[] => {
  const inCode = find(
    unit,
    ({ deferred }) => !deferred,
    (node) => node.kind === 'type' || node.kind === 'new',
  ).flatMap((node) => (node.kind === 'type' ? node.type : (node.body ?? [])));
  return [...new Set([...unit.types, ...inCode].flatMap(withNested))];
});

export const methodsOf = perNode((unit: Unit): FunctionDecl[] =>
  typesOf(unit).flatMap((type) => type.methods.filter((method) => !method.synthetic)),
);

const functionsIn = (unit: Unit, mayHold: (piece: Piece) => boolean): FunctionDecl[] =>
  methodsOf(unit).concat(find(unit, mayHold, (node) => node.kind === 'closure').map(({ fn }) => fn));

/** It parses every body of the file, which the searches by name and by place do not. */
export const functionsOf = perNode((unit: Unit): FunctionDecl[] => functionsIn(unit, anyPiece));

export const functionsNamed = perNode((unit: Unit) =>
  perKey((name): readonly FunctionDecl[] => functionsIn(unit, spelling(name)).filter((fn) => fn.name === name)),
);

const functionsAround = perNode((unit: Unit) => perNode((site: Site) => findFunctionAround(unit, site)));

/** The innermost function around a site, other than the site itself. */
export const functionAround = (unit: Unit, site: Site): FunctionDecl => functionsAround(unit)(site);

function findFunctionAround(unit: Unit, site: Site): FunctionDecl {
  let found = unit.main;
  for (const fn of functionsIn(unit, around(site))) {
    if (fn !== site && contains(fn, site) && (found === unit.main || contains(found, fn))) found = fn;
  }
  return found;
}

/** The nodes around a site, outermost first. */
export const nodesAround = (unit: Unit, site: Site): Node[] => find(unit, around(site), (node) => contains(node, site));

export const nameOf = (expr: Expr): string | undefined =>
  expr.kind === 'name' || expr.kind === 'member' || expr.kind === 'reference' ? expr.name : undefined;

export const callsNamed = (unit: Unit, name: string): CallExpr[] =>
  find(
    unit,
    spelling(name),
    (node): node is CallExpr => (node.kind === 'call' || node.kind === 'new') && nameOf(node.callee) === name,
  );

export const referencesNamed = (unit: Unit, name: string): ExprOf<'reference'>[] =>
  find(unit, spelling(name), (node): node is ExprOf<'reference'> => node.kind === 'reference' && node.name === name);

/** Each place that spells a name, as a variable, a member or a method reference. */
export const mentionsIn = (unit: Unit, name: string): Expr[] =>
  find(unit, spelling(name), (node): node is Expr => !isStatement(node) && nameOf(node) === name);

export const statementsOf = (unit: Unit): Stmt[] => find(unit, anyPiece, isStatement);

const STATEMENTS = new Set(['declare', 'evaluate', 'block', 'if', 'switch', 'loop', 'each', 'try', 'exit']);

export const isStatement = (node: Node): node is Stmt => STATEMENTS.has(node.kind);

export const assignmentsIn = (roots: readonly (Node | undefined)[], deep = true): ExprOf<'assign'>[] =>
  nodesIn(roots, deep).filter((node) => node.kind === 'assign');

export const typeAround = (unit: Unit, site: Site): TypeDecl | undefined =>
  typesOf(unit).reduce<TypeDecl | undefined>(
    (best, type) => (contains(type, site) && (!best || contains(best, type)) ? type : best),
    undefined,
  );

export const hasBody = (fn: FunctionDecl): boolean => fn.deferred !== undefined || fn.body !== undefined;

/** Whether a function calls nothing, as an accessor does. */
export const isLeaf = perNode(
  (fn: FunctionDecl): boolean => !someIn(fn.body ?? [], ({ kind }) => kind === 'call' || kind === 'new'),
);
