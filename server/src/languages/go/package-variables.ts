import type { FunctionDecl } from '../../program/form';
import type { Scope } from '../../program/interpreter/scope';
import { functionsOf } from '../../program/walk';
import { unitsWith } from '../../program/written';
import { folderOf } from '../../workspace/paths';

/** The functions of a package that may add to one of its lists or maps, in whichever of its files. */
export function functionsFilling({ run, unit }: Scope, name: string): FunctionDecl[] {
  const adds = new RegExp(String.raw`\b${name}(\[.*\] = | = append\()`);
  const clause = `package ${unit.namespace}`;
  return [...unitsWith(run, unit.main, name, (text) => text.includes(clause) && adds.test(text))]
    .filter(({ source }) => folderOf(source.path) === folderOf(unit.source.path))
    .flatMap(functionsOf);
}
