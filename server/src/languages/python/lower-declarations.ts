import type { Annotation, Expr, FunctionDecl, Stmt, TypeDecl, Variable } from '../../program/form';
import { simpleName } from '../../text/names';
import { textOf } from '../../text/source';
import * as build from '../build';
import { childrenOf, fieldOf, inner, need, partsOf, salvage, type SyntaxNode } from '../node';
import { takeOptions } from './command-line';
import { type Context, inFunction } from './context';
import { lowerExpression } from './lower-expressions';
import { statementsIn } from './lower-statements';
import { lowerTypeRef } from './lower-types';
import { completeModel } from './models';

const isMarked = ({ annotations }: FunctionDecl, names: RegExp): boolean =>
  annotations.some(({ name }) => names.test(name));

/** Its one element, `value`, is the decorator itself. */
function lowerDecorator(node: SyntaxNode, context: Context): Annotation {
  const name = fieldOf(inner(node), 'function') ?? inner(node);
  const elements = new Map<string, Expr>([['value', lowerExpression(inner(node), context)]]);
  return { ...build.site(node), name: textOf(name), nameSite: build.site(name), elements };
}

function lowerParameter(node: SyntaxNode, context: Context): Variable | [] {
  if (node.type.endsWith('separator')) return [];
  const target = node.type.endsWith('parameter') ? inner(node) : node;
  const isSplat = target.type.endsWith('splat_pattern');
  const init = fieldOf(node, 'value');
  const type = isSplat ? undefined : lowerTypeRef(fieldOf(node, 'type'));
  const variable = build.variable(
    node,
    textOf(isSplat ? inner(target) : target),
    type,
    init && lowerExpression(init, context),
  );
  if (isSplat) variable.collects = target.type.startsWith('list') ? 'rest' : 'named';
  return variable;
}

const parametersOf = (node: SyntaxNode, context: Context): Variable[] =>
  partsOf(fieldOf(node, 'parameters')).flatMap((parameter) => lowerParameter(parameter, context));

export function lowerLambda(node: SyntaxNode, outer: Context): FunctionDecl {
  const [fn, body] = [build.functionDecl(node, '', node), need(node, 'body')];
  fn.params = parametersOf(node, outer);
  fn.body = [build.exit(body, 'return', lowerExpression(body, inFunction(outer, fn)))];
  fn.bodyStart = body.start;
  return fn;
}

const isPlaceholder = ([only, ...more]: Stmt[]): boolean =>
  more.length === 0 && only?.kind === 'exit' && textOf(only).startsWith('raise NotImplemented');

/** `whole` takes in its decorators. */
function lowerFunction(node: SyntaxNode, whole: SyntaxNode, outer: Context): FunctionDecl {
  const [name, body] = [need(node, 'name'), need(node, 'body')];
  const fn = build.functionDecl(whole, textOf(name), name);
  fn.annotations = childrenOf(whole, 'decorator').map((decorator) => lowerDecorator(decorator, outer));
  fn.params = parametersOf(node, outer);
  takeOptions(fn);
  fn.returns = lowerTypeRef(fieldOf(node, 'return_type'));
  fn.async = node.tokens.includes('async');
  fn.bodyStart = body.start;
  const context = inFunction(outer, fn);
  if (outer.inClassBody) {
    fn.static = isMarked(fn, /^(static|class)method$/);
    const first = isMarked(fn, /^staticmethod$/) || fn.params[0]?.collects ? undefined : fn.params.shift()?.name;
    [context.self, context.cls] = fn.static ? [undefined, first] : [first, undefined];
    if (fn.name === '__init__') fn.kind = 'constructor';
    if (isMarked(fn, /(^|[._])property$/)) fn.kind = 'getter';
  }
  const statements = context.variables.before(statementsIn(body, context));
  const isAbstract = isPlaceholder(statements) || (statements.length === 0 && isMarked(fn, /abstractmethod$/));
  if (!isAbstract) fn.body = statements;
  return fn;
}

function addMember(type: TypeDecl, whole: SyntaxNode, context: Context): void {
  const node = fieldOf(whole, 'definition') ?? whole;
  const assignment = inner(node);
  if (node.type === 'function_definition') {
    const fn = lowerFunction(node, whole, context);
    if (!isMarked(fn, /\.(setter|deleter)$|overload$/)) build.addMethod(type, fn);
  } else if (node.type === 'class_definition') {
    type.types.push(Object.assign(lowerClass(node, whole, context), { outer: type }));
  } else if (assignment.type === 'assignment') {
    const value = fieldOf(assignment, 'right');
    const hint = lowerTypeRef(fieldOf(assignment, 'type'));
    const variable = build.variable(
      node,
      textOf(need(assignment, 'left')),
      hint,
      value && lowerExpression(value, context),
    );
    type.fields = [...type.fields.filter(({ name }) => name !== variable.name), build.field(variable, false, false)];
  }
}

const MARKERS = /^(object|ABC|Generic|Protocol)$/;

function lowerClass(node: SyntaxNode, whole: SyntaxNode, outer: Context): TypeDecl {
  const name = need(node, 'name');
  const type = build.typeDecl(whole, 'class', textOf(name), name);
  const bases = partsOf(fieldOf(node, 'superclasses')).flatMap((base) => lowerTypeRef(base) ?? []);
  type.annotations = childrenOf(whole, 'decorator').map((decorator) => lowerDecorator(decorator, outer));
  type.supertypes = bases.filter((base) => !MARKERS.test(simpleName(base.name)));
  const context = { ...outer, type, inClassBody: true };
  for (const member of salvage(fieldOf(node, 'body'))) addMember(type, member, context);
  type.abstract = type.methods.some(({ body }) => !body) || bases.some((base) => simpleName(base.name) === 'Protocol');
  completeModel(type);
  return type;
}

export function lowerDefinition(whole: SyntaxNode, context: Context): Stmt[] {
  const node = fieldOf(whole, 'definition') ?? whole;
  if (!node.type.endsWith('s_definition') && node.type !== 'function_definition') return [];
  const value =
    node.type === 'class_definition'
      ? build.typeValue(lowerClass(node, whole, context))
      : build.closure(lowerFunction(node, whole, context));
  const name = need(node, 'name');
  return [context.variables.store(whole, name, textOf(name), value)];
}
