import { isOfType } from '../catalog';
import type { CodeRecipe } from '../catalog/model';
import type { CallExpr, Expr, Stmt, TypeRef, Unit } from '../program/form';
import type { Application } from '../program/interpreter/run';
import type { CodeWriter } from '../program/language';
import { setNamedArgument } from '../program/named-arguments';
import { definite } from '../program/marks';
import { type LibraryCall, writtenCall } from '../program/values';
import { functionAround, isStatement, nameOf, nodesAround, nodesIn, typeAround } from '../program/walk';
import { type Edit, insert, replace } from '../text/edit';
import { simpleName } from '../text/names';
import { contains, textOf } from '../text/source';
import { atLeast } from '../workspace/versions';

/** Turns the catalog's recipes into edits. */

interface Target {
  call: LibraryCall;
  expr: CallExpr;
  unit: Unit;
  writer: CodeWriter;
}

function handles({ unit, expr }: Target, exception: string): boolean {
  const fn = functionAround(unit, expr);
  const caught = nodesAround(unit, expr).flatMap((node) =>
    node.kind === 'try' && contains(fn, node) && node.body.some((stmt) => contains(stmt, expr))
      ? node.catches.flatMap(({ types }) => types)
      : [],
  );
  return [...caught, ...fn.throws].some(({ name }) => [exception, 'Exception', 'Throwable'].includes(simpleName(name)));
}

const JAVA_VERSION =
  /(?:<(?:java\.version|maven\.compiler\.(?:source|release)|source|release)>|sourceCompatibility\W+(?:JavaVersion\.VERSION_)?|JavaLanguageVersion\.of\()(?:1[._])?(\d+)/;

/** A library's version; for `java`, the language's, as the nearest build file states it. */
function versionOf({ program, modules: [module] }: Application, library: string): string | undefined {
  if (!module) return undefined;
  const { workspace } = program;
  if (library !== 'java') return workspace.modules.library(module, library)?.version;
  return [module.folder, workspace.root]
    .flatMap((folder) => ['pom.xml', 'build.gradle', 'build.gradle.kts'].map((name) => `${folder}/${name}`))
    .map((path) => JAVA_VERSION.exec(workspace.source(path)?.text ?? '')?.[1])
    .find((version) => version);
}

function applies(recipe: CodeRecipe, target: Target): boolean {
  const { call, expr } = target;
  const reached = ([library, version]: readonly [string, string]): boolean =>
    atLeast(versionOf(call.scope.run.application, library), version);
  return (
    (recipe.arguments === undefined || expr.args.length === recipe.arguments) &&
    (!recipe.types || isOfType(call.receiver.routes, recipe.types)) &&
    (!recipe.since || reached(recipe.since)) &&
    (!recipe.before || !reached(recipe.before)) &&
    (!recipe.throws || handles(target, recipe.throws))
  );
}

function addOption({ call, expr, writer }: Target, option: string, position: number): Edit[] | undefined {
  const [given, value] = [expr.args[position], call.args[position]];
  if (expr.args.some(({ kind }) => kind === 'spread' || kind === 'closure')) return undefined;
  if (!given) {
    const skipped = Array<string>(position - expr.args.length).fill('undefined');
    return [writer.addArguments(expr, [...skipped, `{ ${option} }`])];
  }
  if (given.kind === 'object') {
    const old = given.entries.find(({ key }) => key?.kind === 'literal' && option.startsWith(`${String(key.value)}:`));
    return [old ? replace(old, option) : writer.addEntry(given, option)];
  }
  // Only options can be spread: the same position may hold a URL, or a program's arguments.
  return value && definite(value).kind === 'map'
    ? [insert(given.source, given.start, '{ ...'), insert(given.source, given.end, `, ${option} }`)]
    : undefined;
}

const uncast = (expr: Expr | undefined): Expr | undefined => (expr?.kind === 'cast' ? uncast(expr.value) : expr);

/** The variable in which a statement keeps a call's result. One declared as a supertype may lack the class's setters. */
function variableOf(statement: Stmt, { expr, unit }: Target): string | undefined {
  const keepsClass = (type: TypeRef | undefined): boolean =>
    expr.kind === 'call' || !type || ['var', nameOf(expr.callee)].includes(simpleName(type.name));
  if (statement.kind === 'declare') {
    const { name, init, type } = statement.variable;
    return uncast(init) === expr && keepsClass(type) ? name : undefined;
  }
  const assignment = statement.kind === 'evaluate' ? statement.value : undefined;
  if (assignment?.kind !== 'assign' || uncast(assignment.value) !== expr) return undefined;
  const locals = nodesIn(functionAround(unit, expr).body ?? []).flatMap((node) =>
    node.kind === 'declare' ? node.variable : [],
  );
  const declared = [...locals, ...(typeAround(unit, expr)?.fields ?? [])].find(
    ({ name }) => name === nameOf(assignment.target),
  );
  return declared && keepsClass(declared.type) ? textOf(assignment.target) : undefined;
}

function addStatement(target: Target, text: string): Edit[] | undefined {
  const statement = nodesAround(target.unit, target.expr).findLast(isStatement);
  // A resource of a `try` has no semicolon, and nothing can follow it.
  const standsAlone = statement && (textOf(statement).endsWith(';') || target.writer.fromJava !== undefined);
  const variable = standsAlone ? variableOf(statement, target) : undefined;
  if (!statement || variable === undefined) return undefined;
  return [target.writer.statementAfter(statement, text.replaceAll('{variable}', variable))];
}

/** Changes a new object's property where it is set, if that is one place, or else sets it in the initialiser. */
function setProperty({ call, expr, writer }: Target, name: string, value: string): Edit[] | undefined {
  if (expr.kind !== 'new') return undefined;
  const [set, ...more] = call.result?.uses.filter((use) => use.name === name) ?? [];
  const entries = expr.fields?.kind === 'object' ? expr.fields.entries : [];
  if (set) {
    const assignment = nodesAround(set.scope.unit, set.site).findLast((node) => node.kind === 'assign');
    const old = entries.find((entry) => contains(entry, set.site)) ?? assignment;
    return old && more.length === 0 ? [replace(old.value, value)] : undefined;
  }
  const entry = `${name} = ${value}`;
  return [
    expr.fields?.kind === 'object'
      ? writer.addEntry(expr.fields, entry)
      : insert(expr.source, expr.end, ` { ${entry} }`),
  ];
}

/** The line break and indentation, if any, with which a chain puts this call on a line of its own. */
const breakBefore = ({ callee }: CallExpr): string =>
  callee.kind === 'member' && /[\r\n]/.test(callee.source.text.slice(callee.object.end, callee.nameSite.start))
    ? `\n${callee.source.indentAt(callee.nameSite.start)}`
    : '';

function editFor({ edit }: CodeRecipe, target: Target, fill: (text: string) => string): Edit[] | undefined {
  const { call, expr, unit, writer } = target;
  const { source, callee } = expr;
  if ('receiver' in edit)
    return callee.kind === 'member' && edit.of.includes(textOf(callee.object))
      ? [replace(callee.object, fill(edit.receiver))]
      : undefined;
  if ('argument' in edit) return [writer.addArguments(expr, [fill(edit.argument)])];
  if ('option' in edit) return addOption(target, fill(edit.option), edit.position);
  if ('named' in edit) return setNamedArgument(writer, expr, edit.named, fill(edit.value));
  if ('property' in edit) return setProperty(target, edit.property, fill(edit.value));
  if ('chainBefore' in edit)
    return callee.kind === 'member'
      ? [insert(source, callee.nameSite.start, `${fill(edit.chainBefore)}${breakBefore(expr)}.`)]
      : undefined;
  if ('chainAfter' in edit) {
    const next = nodesAround(unit, expr).findLast(
      (node): node is CallExpr => node.kind === 'call' && node.callee.kind === 'member' && node.callee.object === expr,
    );
    return [insert(source, expr.end, `${next ? breakBefore(next) : ''}.${fill(edit.chainAfter)}`)];
  }
  if ('setting' in edit) return call.scope.run.application.framework?.addSetting(edit.setting, fill(edit.value));
  return addStatement(target, fill(edit.statementAfter));
}

function supportFor(
  { imports = [], member }: CodeRecipe,
  { unit, expr, writer }: Target,
  fill: (text: string) => string,
): Edit[] | undefined {
  const edits = writer.addImports(unit, imports);
  if (!member || !edits) return edits;
  const name = /(\w+)\(/.exec(member[0] ?? '')?.[1];
  const type = typeAround(unit, expr);
  if (type?.kind !== 'class' || type.name === '') return undefined;
  return type.methods.some((method) => method.name === name)
    ? edits
    : [...edits, writer.addMember(type, member.map(fill))];
}

/** The edits of the first recipe that applies to a call, or to one of those that `built` its client. */
export function followRecipes(
  recipes: readonly CodeRecipe[],
  own: LibraryCall,
  built: readonly LibraryCall[],
  values: Record<string, string>,
): Edit[] | undefined {
  const fill = (text: string): string => text.replace(/\{(\w+)\}/g, (whole, name: string) => values[name] ?? whole);
  for (const recipe of recipes) {
    for (const call of recipe.at === undefined ? [own] : built.filter(({ name }) => name === recipe.at)) {
      const expr = writtenCall(call.site);
      const target = expr && { call, expr, unit: call.scope.unit, writer: call.scope.language.writer };
      if (!target || !applies(recipe, target)) continue;
      const [edits, support] = [editFor(recipe, target, fill), supportFor(recipe, target, fill)];
      if (edits && support) return [...edits, ...support];
    }
  }
  return undefined;
}
