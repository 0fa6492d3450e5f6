import type { Export, Unit } from '../../program/form';
import type { Source } from '../../text/source';
import { unitOf } from '../lowering';
import { salvage, type SyntaxNode } from '../node';
import type { Context } from './context';
import { lowerStatement } from './lower-statements';
import { Variables } from './variables';

export function lowerPython(root: SyntaxNode, source: Source): Unit {
  const unit = unitOf(root, source, []);
  const context: Context = { unit, fn: unit.main, variables: new Variables([]), dotted: new Set() };
  const body = context.variables.before(salvage(root).flatMap((node) => lowerStatement(node, context)));
  const variables = body.flatMap((stmt) => (stmt.kind === 'declare' ? stmt.variable : []));
  unit.main.body = body;
  unit.types = variables.flatMap(({ init }) => (init?.kind === 'type' ? init.type : []));
  // Every name of a module can be imported from it, those that it imports too.
  unit.exports = [
    ...['__name__', ...variables.map(({ name }) => name)].map((name) => ({ name, local: name })),
    ...unit.imports.map(({ local, from }): Export =>
      local ? { name: local, local } : { name: '*', local: '*', from },
    ),
  ];
  return unit;
}
