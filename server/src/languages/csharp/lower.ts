import type { Import, Stmt, Unit } from '../../program/form';
import { type Source, textOf } from '../../text/source';
import * as build from '../build';
import { unitOf } from '../lowering';
import { fieldOf, need, partsOf, salvage, type SyntaxNode } from '../node';
import { activeIn, CSharpLowering } from './context';
import { isTypeDeclaration, lowerType } from './lower-declarations';
import { dottedName } from './lower-types';

export function lowerCSharp(root: SyntaxNode, source: Source): Unit {
  const main: Stmt[] = [];
  const unit = unitOf(root, source, main);
  const lower = new CSharpLowering(unit.imports);
  const statements: SyntaxNode[] = [];
  function visit(holder: SyntaxNode, namespace: string): void {
    for (const node of activeIn(salvage(holder))) {
      if (node.type === 'using_directive') unit.imports.push(lowerUsing(node));
      else if (node.type === 'global_statement') statements.push(...node.children);
      else if (isTypeDeclaration(node)) unit.types.push(lowerType(node, lower));
      else if (node.type.endsWith('namespace_declaration')) {
        const name = namespace + dottedName(need(node, 'name'));
        if (!unit.namespace || name.startsWith(unit.namespace)) unit.namespace = name;
        visit(need(node, 'body'), `${name}.`);
      }
    }
  }
  visit(root, '');
  // Top-level variables are the program's own, not the file's.
  if (statements.length > 0) main.push(build.block(unit.main, lower.block(statements)));
  return unit;
}

function lowerUsing(node: SyntaxNode): Import {
  const alias = fieldOf(node, 'name');
  const path = dottedName(partsOf(node).at(-1) ?? node);
  if (!alias) return { ...build.site(node), from: path, name: node.tokens.includes('static') ? 'static' : '*' };
  const dot = path.lastIndexOf('.');
  return {
    ...build.site(node),
    from: path.slice(0, Math.max(dot, 0)),
    name: path.slice(dot + 1),
    local: textOf(alias),
  };
}
