import type { CallExpr, Stmt, Unit } from '../../program/form';
import { makesConsumer } from '../../program/interpreter/quiet';
import { textOf } from '../../text/source';
import type { Language } from '../../program/language';
import { namedArgument } from '../../program/named-arguments';
import { calledName } from '../../program/written';
import { SOURCES } from '../../workspace/stacks';
import type { Grammars } from '../syntax';
import { applyAsDecorator, decorate } from './decorators';
import { managerOf } from './django';
import { keptIn } from './kept';
import { lowerPython } from './lower';
import { callBuiltin } from './methods';
import { resolveModule, resolveName, supertypesIn } from './names';
import { specialMember } from './objects';
import { PYTHON_INTRINSICS } from './standard-library';
import { pythonWriter } from './writer';
import { callsNamed, nameOf, nodesIn } from '../../program/walk';

/** A loop that tries until it has a consumer, and reads nothing from it. */
const connects = (loop: Stmt): boolean =>
  nodesIn([loop], false).some(makesConsumer) && !/\.(poll|consume)\(|\sfor /.test(textOf(loop));

/** A module's top level prepares its values, and may go on to run its program. */
function setsUp(stmt: Stmt): boolean {
  if (stmt.kind === 'evaluate')
    return /^(update|setdefault|subscribe|assign|pop|read|read_file|add_argument)$/.test(calledName(stmt.value));
  if (stmt.kind === 'loop' || stmt.kind === 'each') return connects(stmt);
  const nodes = stmt.kind === 'if' || stmt.kind === 'try' ? nodesIn([stmt], false) : [];
  return nodes.some(({ kind }) => kind === 'assign') && !nodes.some(({ kind }) => kind === 'loop' || kind === 'each');
}

const handOvers = (unit: Unit, name: string): CallExpr[] =>
  ['Thread', 'Process', 'submit', 'to_thread']
    .flatMap((starter) => callsNamed(unit, starter))
    .filter((call) => {
      const task = namedArgument(call, 'target')?.value ?? call.args[0];
      return task !== undefined && task.kind !== 'call' && nameOf(task) === name;
    });

export const python = (grammars: () => Grammars): Language => ({
  ...SOURCES.python,
  classScoped: false,
  eventLoop: false,
  constructsByCall: true,
  emptyIsFalse: true,
  catchName: 'except clause',
  lower: (source) => lowerPython(grammars().parse('python', source), source),
  resolveName,
  resolveModule,
  supertypesIn,
  setsUp,
  callBuiltin,
  readMember: (self, name, at) =>
    managerOf(self, name, at) ??
    keptIn(self, name, at) ??
    (self.kind === 'instance' ? specialMember(self, name, at) : undefined),
  decorate,
  applyAsDecorator,
  handOvers,
  aliasedCalls: () => [],
  intrinsics: PYTHON_INTRINSICS,
  writer: pythonWriter,
});
