import type { FunctionDecl, Stmt, Variable } from '../../program/form';
import { type Site, textOf } from '../../text/source';
import * as build from '../build';
import { nameValue } from '../lowering';
import { childOf, childrenOf, fieldOf, inner, partsOf, salvage, type SyntaxNode } from '../node';
import type { CSharpLowering } from './context';
import { lowerTypeRef } from './lower-types';

export const hasModifier = (node: SyntaxNode, modifier: string): boolean =>
  node.children.some((child) => child.type === 'modifier' && textOf(child) === modifier);

/** What follows the `=` of a variable or a parameter. */
const valueOf = (node: SyntaxNode): SyntaxNode | undefined =>
  node.tokens.includes('=') && node.children.length > 1 ? partsOf(node).at(-1) : undefined;

/** A method, a constructor, a local function or a lambda. */
export function lowerFunction(node: SyntaxNode, lower: CSharpLowering): FunctionDecl {
  const name = fieldOf(node, 'name');
  const parameters = fieldOf(node, 'parameters');
  const body = fieldOf(node, 'body') ?? childOf(node, 'block');
  const fn = build.functionDecl(node, name ? textOf(name) : '', name ?? parameters ?? node);
  const returned = fieldOf(node, 'returns') ?? fieldOf(node, 'type');
  fn.returns = lowerTypeRef(returned, lower);
  fn.async = hasModifier(node, 'async');
  if (parameters) lowerParameters(fn, parameters, lower);
  if (fn.params[0] && /^this\s/.test(textOf(fn.params[0]))) fn.extension = true;
  if (!body) return fn;
  const outer = { returns: lower.returns, yields: lower.yields, declared: lower.declared };
  Object.assign(lower, { returns: fn.returns, yields: false, declared: [] });
  const lowered = body.type === 'block' ? lower.body(body) : [lowerResult(body, fn.returns?.name === 'void', lower)];
  fn.body = lower.declared.concat(lowered);
  fn.bodyStart = body.start;
  if (lower.yields) fn.generator = true;
  Object.assign(lower, outer);
  return fn;
}

function lowerResult(body: SyntaxNode, isDropped: boolean, lower: CSharpLowering): Stmt {
  const node = body.type === 'arrow_expression_clause' ? inner(body) : body;
  if (node.type === 'throw_expression') return build.exit(node, 'throw', lower.expression(inner(node)));
  const value = lower.expression(node, lower.returns);
  return isDropped ? build.evaluate(node, value) : build.exit(node, 'return', value);
}

export function lowerParameters(fn: FunctionDecl, list: SyntaxNode, lower: CSharpLowering): FunctionDecl {
  if (list.type === 'implicit_parameter') fn.params.push(build.variable(list, textOf(list)));
  fn.variadic = list.tokens.includes('params');
  // The parts of a `params` parameter lie in the list itself.
  for (const node of [...salvage(list).filter(({ type }) => type === 'parameter'), ...(fn.variadic ? [list] : [])]) {
    const [name, value] = [fieldOf(node, 'name'), valueOf(node)];
    const type = lowerTypeRef(fieldOf(node, 'type'), lower);
    if (name) fn.params.push(build.variable(node, textOf(name), type, value && lower.expression(value, type)));
  }
  return fn;
}

/** `var (a, b) = whole` gives the whole a name of its own first. */
export function unpack(pattern: SyntaxNode, whole: string): Variable[] {
  return partsOf(pattern).map((part, i) =>
    build.variable(part, textOf(part), undefined, build.index(part, build.name(part, whole), build.literal(part, i))),
  );
}

/** A lone variable has its whole statement as its site; one of several has only its own part. */
export function lowerVariables(declaration: SyntaxNode, statement: Site, lower: CSharpLowering): Variable[] {
  const type = lowerTypeRef(fieldOf(declaration, 'type'), lower);
  const declarators = childrenOf(declaration, 'variable_declarator');
  return declarators.flatMap((declarator) => {
    const [name, value] = [inner(declarator), valueOf(declarator)];
    const init = value && lower.expression(value, type);
    if (name.type === 'tuple_pattern')
      return [build.variable(statement, `%${name.start}`, undefined, init), ...unpack(name, `%${name.start}`)];
    nameValue(init, textOf(name), name);
    return build.variable(declarators[1] ? declarator : statement, textOf(name), type, init);
  });
}
