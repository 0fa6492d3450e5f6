import { posix } from 'node:path';
import type { CallExpr, Expr, FunctionDecl, Unit } from '../../program/form';
import type { Language } from '../../program/language';
import { callsNamed, nameOf, nodesIn, statementsOf } from '../../program/walk';
import { isCall } from '../../program/written';
import { textOf } from '../../text/source';

/** Calls of a function that a search for its name misses. */

const WHOLE = 'default';

/** The names under which a file exports a function. */
function exportedAs(unit: Unit, fn: FunctionDecl): string[] {
  const isIt = (expr: Expr): boolean => (expr.kind === 'closure' ? expr.fn === fn : nameOf(expr) === fn.name);
  const inObject = (expr: Expr): string[] =>
    expr.kind === 'object'
      ? expr.entries.flatMap(({ key, value }) => (key?.kind === 'literal' && isIt(value) ? String(key.value) : []))
      : [];
  const assigned = (unit.main.body ?? []).flatMap((stmt) => {
    const init = stmt.kind === 'declare' && stmt.variable.name === '%default' ? stmt.variable.init : undefined;
    if (init) return isIt(init) ? WHOLE : inObject(init);
    if (stmt.kind !== 'evaluate' || stmt.value.kind !== 'assign') return [];
    const { target, value } = stmt.value;
    if (!/\bexports\b/.test(textOf(target))) return [];
    return isIt(value) ? (nameOf(target)?.replace(/^exports$/, WHOLE) ?? []) : inObject(value);
  });
  return [...assigned, ...unit.exports.filter(({ local }) => local === fn.name).map(({ name }) => name)];
}

/** The calls in a file of what it imports, under these names, from a module that passes the test. */
function callsOfImported(unit: Unit, names: string[], isHome: (from: string) => boolean): CallExpr[] {
  const loads = (expr: Expr | undefined): boolean =>
    names.includes(WHOLE) && expr?.kind === 'module' && isHome(expr.from);
  const locals = [
    ...unit.imports.flatMap(({ name, local, from }) => (names.includes(name) && isHome(from) ? (local ?? []) : [])),
    ...statementsOf(unit).flatMap((stmt) =>
      stmt.kind === 'declare' && loads(stmt.variable.init) ? stmt.variable.name : [],
    ),
  ];
  const direct = nodesIn(unit.main.body ?? [])
    .filter(isCall)
    .filter(({ callee }) => loads(callee));
  return [...locals.flatMap((local) => callsNamed(unit, local)), ...direct];
}

/** Such as `Store.register(options)` among a module's imports. */
const callsInDecorators = (unit: Unit, name: string): CallExpr[] =>
  nodesIn(unit.types.flatMap(({ annotations }) => annotations.flatMap(({ elements }) => [...elements.values()])))
    .filter(isCall)
    .filter(({ callee }) => nameOf(callee) === name);

export const aliasedCalls: Language['aliasedCalls'] = (home, fn, unitsSaying) => {
  if (fn.owner)
    return fn.static
      ? unitsSaying(`${fn.owner.name}.${fn.name}(`).flatMap((unit) => callsInDecorators(unit, fn.name))
      : [];
  const names = exportedAs(home, fn);
  const { name, dir } = posix.parse(home.source.path);
  const stem = name === 'index' ? posix.basename(dir) : name;
  const isHome = (from: string): boolean => from.replace(/(\/index)?(\.[cm]?[jt]s)?$/, '').endsWith(`/${stem}`);
  const importers = names.flatMap((each) => unitsSaying(each === WHOLE ? `/${stem}` : `${each} as `));
  return [
    ...names
      .filter((each) => each !== WHOLE && each !== fn.name)
      .flatMap((each) => unitsSaying(each).flatMap((unit) => callsNamed(unit, each))),
    ...[...new Set(importers)].flatMap((unit) => callsOfImported(unit, names, isHome)),
  ];
};
