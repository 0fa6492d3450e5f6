import type { Import, Unit } from '../../program/form';
import { type Source, textOf } from '../../text/source';
import * as build from '../build';
import { facadeName } from '../kotlin-files';
import { unitOf } from '../lowering';
import { childOf, partsOf, salvage, type SyntaxNode } from '../node';
import { addMembers, isTypeDeclaration, lowerType } from './lower-classes';
import { KotlinLowering } from './lower-context';
import { nameIn } from './lower-types';
import type { KotlinTree } from './parse';

const segmentsIn = (node: SyntaxNode): string[] => partsOf(childOf(node, 'qualified_identifier')).map(nameIn);

function lowerImport(node: SyntaxNode): Import {
  const segments = segmentsIn(node);
  if (node.tokens.includes('*')) return { ...build.site(node), from: segments.join('.'), name: '*' };
  const name = segments.pop() ?? '';
  const alias = childOf(node, 'identifier');
  return { ...build.site(node), from: segments.join('.'), name, local: alias ? textOf(alias) : name };
}

/** A file's own functions and properties are the static members of a class named after it, as they are to Java. */
export function lowerKotlin({ root, annotations }: KotlinTree, source: Source): Unit {
  const unit = unitOf(root, source, []);
  const lower = new KotlinLowering(annotations);
  const loose: SyntaxNode[] = [];
  for (const node of salvage(root)) {
    if (node.type === 'package_header') unit.namespace = segmentsIn(node).join('.');
    else if (node.type === 'import') unit.imports.push(lowerImport(node));
    else if (isTypeDeclaration(node)) unit.types.push(lowerType(node, lower));
    else if (node.type === 'function_declaration' || node.type === 'property_declaration') loose.push(node);
  }
  if (loose.length === 0) return unit;
  const facade = build.typeDecl(unit.main, 'class', facadeName(source.path), unit.main.nameSite);
  facade.standsForFile = true;
  addMembers(facade, loose, true, lower);
  unit.types.push(facade);
  return unit;
}
