import { textOf } from '../../text/source';
import * as build from '../build';
import { childOf, fieldOf, fieldsOf, type SyntaxNode } from '../node';
import type { Context } from './context';
import { dottedName } from './lower-types';

/** An import counts for the whole file, wherever it stands. */
export function lowerImport(node: SyntaxNode, { unit, variables, dotted }: Context): void {
  const module = fieldOf(node, 'module_name');
  const add = (from: string, name: string, local?: string): void => {
    unit.imports.push({ ...build.site(node), from, name, local });
    if (local) variables.settle(local);
  };
  if (module && childOf(node, 'wildcard_import')) add(dottedName(module), '*');
  for (const item of fieldsOf(node, 'name')) {
    const [name, alias] = [dottedName(fieldOf(item, 'name') ?? item), fieldOf(item, 'alias')];
    const local = alias ? textOf(alias) : name;
    if (module) add(dottedName(module), name, local);
    else add(name, '*', local);
    const [head = ''] = local.split('.');
    if (head === local) continue;
    dotted.add(local);
    add(head, '*', head);
  }
}
