import { type Expr, type ObjectEntry, type Operator, YIELD } from '../../program/form';
import { type Site, textOf } from '../../text/source';
import * as build from '../build';
import { inner, need, partsOf, salvage, type SyntaxNode } from '../node';
import type { Context } from './context';
import { lowerCall, lowerComprehension } from './lower-calls';
import { lowerLambda } from './lower-declarations';
import { lowerString } from './lower-strings';

const SAME = ['+', '-', '*', '/', '%', '**', '<<', '==', '!=', '<', '<=', '>', '>='] as const;
const OPERATORS = new Map<string, Operator>([
  ...SAME.map((operator) => [operator, operator] as const),
  ...Object.entries({ and: '&&', or: '||', is: '==', 'is not': '!=' } as const),
]);

export function lowerExpression(node: SyntaxNode, context: Context): Expr {
  const lower = (part: SyntaxNode): Expr => lowerExpression(part, context);
  switch (node.type) {
    case 'identifier':
      return lowerName(node, context);
    case 'attribute': {
      if (context.dotted.size > 0 && context.dotted.has(textOf(node))) return build.name(node, textOf(node));
      const name = need(node, 'attribute');
      return build.member(node, lower(need(node, 'object')), textOf(name), name);
    }
    case 'call':
      return lowerCall(node, context);
    case 'string':
      return lowerString(node, context);
    case 'concatenated_string':
      return build.operator(node, 'concat', partsOf(node).map(lower));
    case 'integer':
    case 'float': {
      const value = Number(textOf(node).replaceAll('_', ''));
      return Number.isFinite(value) ? build.literal(node, value) : build.opaque(node);
    }
    case 'true':
    case 'false':
    case 'none':
      return build.literal(node, node.type === 'none' ? null : node.type === 'true');
    case 'parenthesized_expression':
      return lower(inner(node));
    case 'subscript': {
      const [object, index] = [lower(need(node, 'value')), need(node, 'subscript')];
      return index.type === 'slice' ? build.methodCall(node, object, 'slice') : build.index(node, object, lower(index));
    }
    case 'binary_operator':
    case 'boolean_operator':
    case 'comparison_operator':
      return binary(node, node.tokens.join(' '), partsOf(node).map(lower));
    case 'not_operator':
      return build.operator(node, '!', [lower(inner(node))]);
    case 'unary_operator':
      return node.tokens[0] === '-'
        ? build.operator(node, 'negate', [lower(inner(node))])
        : build.opaque(node, [lower(inner(node))]);
    case 'conditional_expression': {
      const [then, test, otherwise] = partsOf(node).map(lower);
      return then && test && otherwise
        ? { ...build.site(node), kind: 'conditional', test, then, otherwise }
        : build.opaque(node);
    }
    case 'named_expression': {
      const name = need(node, 'name');
      context.variables.move(textOf(name));
      return build.assign(node, build.name(name, textOf(name)), lower(need(node, 'value')));
    }
    case 'await':
      return { ...build.site(node), kind: 'await', value: lower(inner(node)) };
    case 'list_splat':
      return { ...build.site(node), kind: 'spread', value: lower(inner(node)) };
    case 'list':
    case 'set':
    case 'tuple':
    case 'expression_list':
      return build.list(node, partsOf(node).map(lower));
    case 'dictionary':
      return build.object(
        node,
        salvage(node).flatMap((entry) => lowerEntry(entry, context) ?? []),
      );
    case 'list_comprehension':
    case 'set_comprehension':
    case 'generator_expression':
    case 'dictionary_comprehension':
      return lowerComprehension(node, context);
    case 'pair':
      return build.list(node, partsOf(node).map(lower));
    case 'lambda':
      return build.closure(lowerLambda(node, context));
    case 'yield':
      return lowerYield(node, context);
    default:
      return build.opaque(node, node.children.map(lower));
  }
}

function lowerName(node: SyntaxNode, { self, cls, type, inClassBody, variables }: Context): Expr {
  const name = textOf(node);
  if (name === self) return build.self(node);
  if (name === cls && type) return build.name(node, type.name);
  if (inClassBody && type?.fields.some((field) => field.name === name))
    return build.member(node, build.self(node), name, node);
  variables.read(name, node.start);
  return build.name(node, name);
}

export function binary(at: Site, token: string, operands: Expr[]): Expr {
  const [left, right] = operands;
  if (!left || !right || operands.length > 2) return build.opaque(at, operands);
  if (token === 'in') return build.methodCall(at, right, 'has', left);
  if (token === 'not in') return build.operator(at, '!', [build.methodCall(at, right, 'has', left)]);
  if (token === '%' && left.kind === 'literal' && typeof left.value === 'string')
    return build.methodCall(at, left, '__mod__', ...(right.kind === 'list' ? right.items : [right]));
  // Only a path is divided by a string, and its last part names the file.
  if (token === '/' && right.kind === 'literal' && typeof right.value === 'string')
    return build.methodCall(at, left, 'joinpath', right);
  if (token === '|' && operands.some(({ kind }) => kind === 'object'))
    return build.object(
      at,
      operands.map((operand) => build.entry(operand, undefined, operand)),
    );
  const operator = OPERATORS.get(token);
  return operator ? build.operator(at, operator, operands) : build.opaque(at, operands);
}

/** An entry of a dict, or a named argument. */
export function lowerEntry(node: SyntaxNode, context: Context): ObjectEntry | undefined {
  if (node.type === 'dictionary_splat') return build.entry(node, undefined, lowerExpression(inner(node), context));
  if (node.type !== 'pair' && node.type !== 'keyword_argument') return undefined;
  const name = inner(node);
  const key = node.type === 'pair' ? lowerExpression(name, context) : build.literal(name, textOf(name));
  return build.entry(node, key, lowerExpression(need(node, 'value'), context));
}

function lowerYield(node: SyntaxNode, context: Context): Expr {
  context.fn.generator = true;
  const values = partsOf(node).map((part) => lowerExpression(part, context));
  const give = (value: Expr[]): Expr => build.call(node, build.name(node, YIELD), value, node);
  const [iterable] = values;
  if (!iterable || !node.tokens.includes('from')) return give(values);
  const body = [build.evaluate(node, give([build.name(node, '%item')]))];
  return build.statements(node, [
    { ...build.site(node), kind: 'each', variable: build.variable(node, '%item'), iterable, body },
  ]);
}
