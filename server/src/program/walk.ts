import { perNode } from '../text/once';
import { contains, type Site } from '../text/source';
import type { CallExpr, Expr, ExprOf, FunctionDecl, Stmt, TypeDecl, Unit } from './form';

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
  const stack = roots.toReversed();
  while (stack.length > 0) {
    const node = stack.pop();
    if (!node) continue;
    nodes.push(node);
    if (!deep && opensFunction(node)) continue;
    const children = childrenOf(node);
    for (let i = children.length - 1; i >= 0; i--) stack.push(children[i]);
  }
  return nodes;
}

const withNested = (type: TypeDecl): TypeDecl[] => [type, ...type.types.flatMap(withNested)];

const nodesOfUnit = perNode((unit: Unit): Node[] => {
  const declared = new Set(
    unit.main.body?.map(
      (stmt) => stmt.kind === 'declare' && stmt.variable.init?.kind === 'type' && stmt.variable.init.type,
    ),
  );
  return nodesIn([...(unit.main.body ?? []), ...unit.types.filter((type) => !declared.has(type)).flatMap(membersOf)]);
});

/** Every type of a file: nested, local and anonymous ones too. */
export const typesOf = perNode((unit: Unit): TypeDecl[] => {
  const inCode = nodesOfUnit(unit).flatMap((node) =>
    node.kind === 'type' ? node.type : node.kind === 'new' ? (node.body ?? []) : [],
  );
  return [...new Set([...unit.types, ...inCode].flatMap(withNested))];
});

export const functionsOf = perNode((unit: Unit): FunctionDecl[] => [
  ...typesOf(unit).flatMap((type) => type.methods.filter((method) => !method.synthetic)),
  ...nodesOfUnit(unit).flatMap((node) => (node.kind === 'closure' ? [node.fn] : [])),
]);

/** The innermost function around a site, other than the site itself. */
export function functionAround(unit: Unit, site: Site): FunctionDecl {
  let found = unit.main;
  for (const fn of functionsOf(unit)) {
    if (fn !== site && contains(fn, site) && (found === unit.main || contains(found, fn))) found = fn;
  }
  return found;
}

/** The nodes around a site, outermost first. */
export const nodesAround = (unit: Unit, site: Site): Node[] => nodesOfUnit(unit).filter((node) => contains(node, site));

export const nameOf = (expr: Expr): string | undefined =>
  expr.kind === 'name' || expr.kind === 'member' || expr.kind === 'reference' ? expr.name : undefined;

export const callsNamed = (unit: Unit, name: string): CallExpr[] =>
  nodesOfUnit(unit).filter(
    (node): node is CallExpr => (node.kind === 'call' || node.kind === 'new') && nameOf(node.callee) === name,
  );

export const referencesNamed = (unit: Unit, name: string): ExprOf<'reference'>[] =>
  nodesOfUnit(unit).filter((node): node is ExprOf<'reference'> => node.kind === 'reference' && node.name === name);

/** Each place that spells a name, as a variable, a member or a method reference. */
export const mentionsIn = (unit: Unit, name: string): Expr[] =>
  nodesOfUnit(unit).filter((node): node is Expr => !isStatement(node) && nameOf(node) === name);

export const statementsOf = (unit: Unit): Stmt[] => nodesOfUnit(unit).filter(isStatement);

const STATEMENTS = new Set(['declare', 'evaluate', 'block', 'if', 'switch', 'loop', 'each', 'try', 'exit']);

export const isStatement = (node: Node): node is Stmt => STATEMENTS.has(node.kind);

export const assignmentsIn = (roots: readonly (Node | undefined)[], deep = true): ExprOf<'assign'>[] =>
  nodesIn(roots, deep).filter((node) => node.kind === 'assign');

export const typeAround = (unit: Unit, site: Site): TypeDecl | undefined =>
  typesOf(unit).reduce<TypeDecl | undefined>(
    (best, type) => (contains(type, site) && (!best || contains(best, type)) ? type : best),
    undefined,
  );

/** Whether a function calls nothing, as an accessor does. */
export const isLeaf = perNode(
  (fn: FunctionDecl): boolean => !nodesIn(fn.body ?? []).some((node) => node.kind === 'call' || node.kind === 'new'),
);
