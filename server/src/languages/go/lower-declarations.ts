import type { Field, FunctionDecl, Stmt, TypeDecl, Variable } from '../../program/form';
import { textOf } from '../../text/source';
import * as build from '../build';
import { childrenOf, fieldOf, fieldsOf, inner, need, partsOf, type SyntaxNode } from '../node';
import { type Context, define, FIELDS, RUNTIME, runtimeCall } from './context';
import { lowerBlock } from './lower-statements';
import { bareName, lowerTypeRef, zeroOf } from './lower-types';

/** Each name of a list of parameters or results with its type, or each type that has no name. */
const declaredIn = (list: SyntaxNode | undefined): { name?: SyntaxNode; type: SyntaxNode }[] =>
  list && list.type !== 'parameter_list'
    ? [{ type: list }]
    : partsOf(list).flatMap((node) => {
        const [names, type] = [fieldsOf(node, 'name'), need(node, 'type')];
        return names.length > 0 ? names.map((name) => ({ name, type })) : [{ type }];
      });

const parametersIn = (list: SyntaxNode | undefined): Variable[] =>
  declaredIn(list).map(({ name, type }) => build.variable(name ?? type, name ? textOf(name) : '_', lowerTypeRef(type)));

/** A method takes its receiver as its first parameter, since it may stand in any file of its type's package. */
export function lowerFunction(node: SyntaxNode): FunctionDecl {
  const [name, body, list] = [fieldOf(node, 'name'), fieldOf(node, 'body'), fieldOf(node, 'parameters')];
  const fn = build.functionDecl(node, name ? textOf(name) : '', name ?? node);
  const receivers = parametersIn(fieldOf(node, 'receiver'));
  fn.params = [...receivers, ...parametersIn(list)];
  if (receivers[0]?.type) fn.receiver = bareName(receivers[0].type);
  fn.variadic = partsOf(list).at(-1)?.type === 'variadic_parameter_declaration';
  const results = declaredIn(fieldOf(node, 'result'));
  const error = results.length > 0 && textOf(results.at(-1)?.type ?? node) === 'error' ? results.at(-1) : undefined;
  const context: Context = {
    results: results
      .filter((each) => each !== error)
      .map((each) => ({ name: each.name && textOf(each.name), type: lowerTypeRef(each.type) })),
    failure: error && (error.name ? textOf(error.name) : ''),
    tail: results.length === 0 ? 'return' : undefined,
  };
  if (context.results.length === 1) fn.returns = context.results[0]?.type;
  if (!body) return fn;
  const named = results.flatMap((each) =>
    each.name ? define(each.name, textOf(each.name), zeroOf(each.name, each.type)) : [],
  );
  fn.body = [...named, ...lowerBlock(body, context)];
  fn.bodyStart = body.start;
  return fn;
}

const VARIABLE_TAG = /\b(?:env|envconfig):"(\w+)/;
const DEFAULT_TAG = /\b(?:envDefault|env-default|default):"([^"]*)"/;

/** An embedded field is `final`. One that a tag fills from the environment has that as its value. */
function lowerField(node: SyntaxNode): Field[] {
  const [names, type, tag] = [fieldsOf(node, 'name'), lowerTypeRef(fieldOf(node, 'type')), textOf(need(node, 'tag'))];
  if (names.length === 0) return type ? [build.field(build.variable(node, bareName(type), type), false, true)] : [];
  const [variable, fallback] = [VARIABLE_TAG.exec(tag)?.[1], DEFAULT_TAG.exec(tag)?.[1]];
  const texts = [variable ?? '', textOf(need(node, 'type')), fallback ?? ''].map((text) => build.literal(node, text));
  const init = variable === undefined ? undefined : runtimeCall(node, 'getSetting', ...texts);
  return names.map((name) => build.field(build.variable(node, textOf(name), type, init), false, false));
}

/** A struct without a name is a nested type, named after its field. */
function lowerType(spec: SyntaxNode, shape: SyntaxNode): TypeDecl {
  const name = need(spec, 'name');
  const type = build.typeDecl(spec, shape.type === 'struct_type' ? 'class' : 'interface', textOf(name), name);
  for (const method of childrenOf(shape, 'method_elem')) build.addMethod(type, lowerFunction(method));
  if (type.kind === 'interface') return type;
  type.fields = partsOf(inner(shape)).flatMap(lowerField);
  type.types = partsOf(inner(shape))
    .filter((field) => fieldOf(field, 'type')?.type === 'struct_type')
    .map((field) => lowerType(field, need(field, 'type')));
  // An assignment, since a constructor that calls nothing counts against no limit.
  const given = build.list(name, [build.self(name), build.name(name, 'fields')]);
  const fill = build.evaluate(
    name,
    build.assign(name, build.member(name, build.name(name, RUNTIME), FIELDS, name), given),
  );
  build.addSynthetic(type, name, 'new', [build.variable(name, 'fields')], [fill]).kind = 'constructor';
  return type;
}

/** Any type but a struct or an interface is a conversion that changes nothing. */
export function lowerTypeSpec(spec: SyntaxNode): Stmt {
  const [name, shape] = [need(spec, 'name'), need(spec, 'type')];
  if (shape.type === 'struct_type' || shape.type === 'interface_type')
    return define(spec, textOf(name), build.typeValue(lowerType(spec, shape)));
  const same = build.functionDecl(name, '', name);
  same.params = [build.variable(name, 'value')];
  same.body = [build.exit(name, 'return', build.name(name, 'value'))];
  return define(spec, textOf(name), build.closure(same));
}
