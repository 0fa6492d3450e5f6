import type { Expr, Import, Stmt, Unit } from '../../program/form';
import { namesRegistry } from '../../program/objects/registries';
import { nodesIn } from '../../program/walk';
import { type Source, textOf } from '../../text/source';
import * as build from '../build';
import { unquote } from '../escapes';
import { unitOf } from '../lowering';
import { childOf, fieldOf, inner, need, partsOf, salvage, type SyntaxNode } from '../node';
import { define } from './context';
import { lowerVariables } from './lower-assignments';
import { lowerFunction, lowerTypeSpec } from './lower-declarations';
import { startAsFlags } from './lower-flags';
import { bareName } from './lower-types';

/** An import path without its major version. */
export const unversioned = (path: string): string => path.replace(/[/.]v\d+(?=\/|$)/, '');

function lowerImports(node: SyntaxNode): Import[] {
  if (node.type !== 'import_spec') return partsOf(node).flatMap(lowerImports);
  const [from, alias] = [unquote(textOf(need(node, 'path'))), fieldOf(node, 'name')];
  const usual = unversioned(from).replace(/^.*\/(go-)?|[-.]go$/g, '');
  return [
    { ...build.site(node), from, name: '*', local: alias?.type === 'dot' ? undefined : alias ? textOf(alias) : usual },
  ];
}

/** Other files may assign a package's variable, and flags or decoders may be given its address. */
function shared(stmt: Stmt): Stmt {
  if (stmt.kind !== 'declare') return stmt;
  const { variable } = stmt;
  const has = (pattern: string): boolean => new RegExp(pattern).test(stmt.source.text);
  const isZero = !variable.init || variable.init.start === variable.start;
  const isAssignedHere = !variable.init && has(String.raw`\b${variable.name}(, *\w+)? *= `);
  const isRegistry = variable.init?.kind === 'list' && namesRegistry(variable.name);
  if ((isZero && !isAssignedHere && !isRegistry) || has(String.raw`&${variable.name}\b`))
    variable.init = build.opaque(variable);
  return stmt;
}

/** A method is declared under the name `Type.Method`. */
function lowerDeclaration(node: SyntaxNode): Stmt[] {
  switch (node.type) {
    case 'function_declaration':
    case 'method_declaration': {
      const fn = lowerFunction(node);
      const receiver = node.type === 'method_declaration' ? fn.params[0]?.type : undefined;
      return [define(node, receiver ? `${bareName(receiver)}.${fn.name}` : fn.name, build.closure(fn))];
    }
    case 'type_declaration':
      return partsOf(node).map(lowerTypeSpec);
    case 'var_declaration':
      return lowerVariables(node).map(shared);
    case 'const_declaration':
      return lowerVariables(node);
    default:
      return [];
  }
}

/**
 * In `db, err := db.Open()` the name is a package's until it is declared. Values are worked out late, so those
 * mentions are spelled `*db`, which no variable hides.
 */
function unshadow({ main, imports, source }: Unit): void {
  const declared = new Set(Array.from(source.text.matchAll(/\b(\w+)(?:, \w+)? :=/g), ([, name]) => name));
  const hidden = imports.flatMap(({ local }) => (local && declared.has(local) ? local : []));
  for (const declaration of hidden.length > 0 ? (main.body ?? []) : []) {
    const nodes = nodesIn([declaration]);
    for (const name of hidden) {
      const isName = (expr: Expr): boolean => expr.kind === 'name' && expr.name === name;
      const write = nodes.find((node) =>
        node.kind === 'declare'
          ? node.variable.name === name && node.variable.init
          : node.kind === 'assign' && isName(node.target),
      );
      if (
        !write ||
        nodes.some((node) => node.kind === 'closure' && node.fn.params.some((param) => param.name === name))
      )
        continue;
      for (const node of nodes)
        if (node.kind === 'member' && node.start < write.end && isName(node.object))
          Object.assign(node.object, { name: `*${name}` });
    }
  }
}

export function lowerGo(root: SyntaxNode, source: Source): Unit {
  const nodes = salvage(root);
  const unit = unitOf(root, source, nodes.flatMap(lowerDeclaration));
  const variables = (unit.main.body ?? []).flatMap((stmt) => (stmt.kind === 'declare' ? stmt.variable : []));
  if (/\.(String|Int|Bool|Duration)Var/.test(source.text)) startAsFlags(unit, variables);
  const clause = childOf(root, 'package_clause');
  unit.namespace = clause && textOf(inner(clause));
  unit.imports = nodes.filter(({ type }) => type === 'import_declaration').flatMap(lowerImports);
  unit.types = variables.flatMap(({ init }) => (init?.kind === 'type' ? init.type : []));
  unit.exports = variables.map(({ name }) => ({ name, local: name }));
  unshadow(unit);
  return unit;
}
