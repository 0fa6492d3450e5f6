import type { Route } from '../catalog';
import { simpleName } from '../text/names';
import { perNode } from '../text/once';
import { contains, type Site } from '../text/source';
import type { CallExpr, Expr, FunctionDecl, TypeDecl, Unit, Variable } from './form';
import { scopeAt } from './interpreter/modules';
import type { Run } from './interpreter/run';
import { fieldOwner } from './objects/fields';
import { resolveType, typeScope } from './objects/types';
import type { Known } from './values';
import { functionAround, mentionsIn, nameOf, type Node, nodesAround, nodesIn, typeAround, typesOf } from './walk';
import { extensionsIn } from '../workspace/stacks';

/** What can be told of code from how it is written, without running it. */

export const unitOf = (run: Run, site: Site): Unit => scopeAt(run, site).unit;

export const isCall = (node: Node | undefined): node is CallExpr => node?.kind === 'call' || node?.kind === 'new';

/** What a method is called on, or referred to on. */
export function receiverOf(site: Site | Expr): Expr | undefined {
  if (!('kind' in site)) return undefined;
  if (site.kind === 'call') return receiverOf(site.callee);
  return site.kind === 'member' || site.kind === 'reference' ? site.object : undefined;
}

const localsOf = perNode((fn: FunctionDecl): Variable[] => [
  ...fn.params,
  ...nodesIn(fn.body ?? [], false).flatMap((node) => ('variable' in node ? [node.variable] : [])),
]);

/** The declaration of a variable, or of a field of `this`. */
export function variableAt(run: Run, expr: Expr | undefined): Variable | undefined {
  if (expr?.kind === 'cast') return variableAt(run, expr.value);
  if (expr?.kind !== 'name' && !(expr?.kind === 'member' && expr.object.kind === 'this')) return undefined;
  const unit = unitOf(run, expr);
  for (let fn = functionAround(unit, expr); expr.kind === 'name'; fn = functionAround(unit, fn)) {
    const isTop = fn === unit.main;
    const local = localsOf(fn).findLast(({ name, start }) => name === expr.name && (isTop || start < expr.start));
    if (local) return local;
    if (isTop) break;
  }
  const around = typesOf(unit).filter((type) => contains(type, expr));
  return around
    .sort((a, b) => b.start - a.start)
    .map((type) => fieldOwner(run, type, expr.name)?.field)
    .find((field) => field);
}

/** The variable that takes an expression's value. */
export function holderOf(run: Run, expr: Site): Variable | undefined {
  const unit = unitOf(run, expr);
  for (const node of nodesAround(unit, expr).reverse()) {
    if (node.kind === 'declare' && node.variable.init === expr) return node.variable;
    if (node.kind === 'assign' && node.value === expr) return variableAt(run, node.target);
  }
  return typeAround(unit, expr)?.fields.find(({ init }) => init === expr);
}

function typeNamed(run: Run, name: string, at: Site): Known {
  const around = typeAround(unitOf(run, at), at);
  return resolveType({ ref: { name, args: [] }, scope: around ? typeScope(run, around) : scopeAt(run, at) });
}

/** The type of a variable, a `new` or a class's name; of a chain of calls, the type at its head. */
function headTypeOf(run: Run, expr: Expr | undefined): Known | undefined {
  const variable = variableAt(run, expr);
  if (variable?.type && variable.type.name !== 'var') return typeNamed(run, variable.type.name, variable);
  if (variable)
    return isCall(variable.init) && !contains(variable, expr ?? variable) ? headTypeOf(run, variable.init) : undefined;
  if (expr?.kind === 'name') return typeNamed(run, expr.name, expr);
  return isCall(expr)
    ? headTypeOf(run, expr.callee)
    : expr?.kind === 'member'
      ? headTypeOf(run, expr.object)
      : undefined;
}

/** The library types from which an expression descends. */
export function routesOf(run: Run, expr: Expr | undefined): Route[] {
  const type = headTypeOf(run, expr);
  return type?.kind === 'library' ? type.routes : [];
}

/** The project's class of a variable, a `new`, a class's name or `this`. */
export function classOf(run: Run, expr: Expr | undefined): TypeDecl | undefined {
  if (expr?.kind === 'this') return typeAround(unitOf(run, expr), expr);
  const variable = variableAt(run, expr);
  const made = variable?.init?.kind === 'new' ? variable.init : expr;
  const isPlain = made?.kind === 'new' || made?.kind === 'name' || variable !== undefined;
  const type = isPlain ? headTypeOf(run, made) : undefined;
  return type?.kind === 'type' ? type.type : undefined;
}

/** The application's files, in the language of `home` and that one first, whose text has a word and passes a test. */
export function* unitsWith(
  run: Run,
  home: Site,
  word: string,
  test: (text: string) => boolean = () => true,
): Generator<Unit> {
  const { program, modules } = run.application;
  const { unit, language } = scopeAt(run, home);
  if (unit.source.text.includes(word)) yield unit;
  for (const path of program.workspace.mentioning(word, { extensions: extensionsIn(language.ecosystem), modules })) {
    const other = path !== unit.source.path && test(program.workspace.source(path)?.text ?? '') && program.unit(path);
    if (other) yield other;
  }
}

/** Each place outside a function that may mean it. */
export function mentionsOf(run: Run, fn: FunctionDecl): Expr[] {
  const { unit, language } = scopeAt(run, fn);
  const { owner } = fn;
  const types = owner && language.classScoped ? [owner, ...owner.supertypes].map(({ name }) => simpleName(name)) : [''];
  const units = fn.private ? [unit] : unitsWith(run, fn, fn.name, (text) => types.some((name) => text.includes(name)));
  return [...units].flatMap((each) => mentionsIn(each, fn.name)).filter((site) => !contains(fn, site));
}

/** The call of which this is the callee, or else itself. */
export const withCall = (run: Run, expr: Expr): Expr =>
  nodesAround(unitOf(run, expr), expr).findLast((node): node is CallExpr => isCall(node) && node.callee === expr) ??
  expr;

/** The name of what a node calls. */
export const calledName = (node: Node): string => (isCall(node) ? nameOf(node.callee) : undefined) ?? '';
