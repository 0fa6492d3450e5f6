import type { Stmt } from '../../program/form';
import type { Language } from '../../program/language';
import { calledName } from '../../program/written';
import { SOURCES } from '../../workspace/stacks';
import type { Grammars } from '../syntax';
import { decorate } from './decorators';
import { lowerPython } from './lower';
import { callBuiltin } from './methods';
import { resolveModule, resolveName, supertypesIn } from './names';
import { PYTHON_INTRINSICS } from './standard-library';
import { pythonWriter } from './writer';
import { nodesIn } from '../../program/walk';

/** A module's top level prepares its values, and may go on to run its program. */
function setsUp(stmt: Stmt): boolean {
  if (stmt.kind === 'evaluate') return /^(update|setdefault|subscribe|assign)$/.test(calledName(stmt.value));
  const nodes = stmt.kind === 'if' || stmt.kind === 'try' ? nodesIn([stmt], false) : [];
  return nodes.some(({ kind }) => kind === 'assign') && !nodes.some(({ kind }) => kind === 'loop' || kind === 'each');
}

export const python = (grammars: () => Grammars): Language => ({
  ...SOURCES.python,
  classScoped: false,
  eventLoop: false,
  constructsByCall: true,
  emptyIsFalse: true,
  lower: (source) => lowerPython(grammars().parse('python', source), source),
  resolveName,
  resolveModule,
  supertypesIn,
  setsUp,
  callBuiltin,
  decorate,
  intrinsics: PYTHON_INTRINSICS,
  writer: pythonWriter,
});
