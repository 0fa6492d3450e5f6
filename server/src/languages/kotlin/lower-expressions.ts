import type { Expr } from '../../program/form';
import { isCapitalised } from '../../text/names';
import { textOf } from '../../text/source';
import * as build from '../build';
import { decodeEscapes, unquote } from '../escapes';
import { lowerAll, lowerCommonExpression } from '../lowering';
import { childOf, inner, need, partsOf, type SyntaxNode } from '../node';
import { PASSED_ON, PRESENT, RECEIVER } from './hidden';
import { valueOfIf, valueOfWhen } from './lower-branches';
import { callIn, callNamed, lowerCall } from './lower-calls';
import { lowerObjectLiteral } from './lower-classes';
import type { KotlinLowering } from './lower-context';
import { lowerFunction, lowerLambda } from './lower-functions';
import { lowerString, numberValue } from './lower-literals';
import { collecting, giving, lowerJump, lowerTry } from './lower-statements';
import { isType, nameIn, typeIn } from './lower-types';

const WORDS = new Map([
  ['true', true],
  ['false', false],
  ['null', null],
]);

function lowerWord(node: SyntaxNode): Expr {
  const word = nameIn(node);
  const value = WORDS.get(word);
  if (value !== undefined) return build.literal(node, value);
  // The parser was shown a name in place of `[]`.
  return word.startsWith('[') ? build.list(node, []) : build.name(node, word);
}

const method = (at: SyntaxNode, object: Expr, name: string, args: Expr[], nameSite = build.endOf(object)): Expr =>
  build.call(
    at,
    build.member(build.span(object, nameSite), object, name, nameSite),
    args,
    build.span(build.endOf(nameSite), at),
  );

function lowerNavigation(node: SyntaxNode, lower: KotlinLowering): Expr {
  const [target, nameSite = node] = [inner(node), node.children.at(-1)];
  const name = nameIn(nameSite);
  // A class's package is part of its name.
  if (isCapitalised(name) && /^[a-z]\w*(\.[a-z]\w*)+$/.test(textOf(target)) && !textOf(target).startsWith('this.'))
    return build.name(node, textOf(node));
  const object = lower.expression(target);
  if (name === 'java' && object.kind === 'member' && object.name === 'class') return { ...object, end: node.end };
  if (!node.tokens.includes('::') || name === 'class') return build.member(node, object, name, nameSite);
  return { ...build.site(node), kind: 'reference', object, name, nameSite: build.site(nameSite) };
}

/** `::name` is a lambda that calls it. */
function lowerReference(node: SyntaxNode): Expr {
  const [name, type] = [childOf(node, 'identifier'), typeIn(node)];
  if (type) {
    const object = build.name(inner(node), type.name);
    return name
      ? { ...build.site(node), kind: 'reference', object, name: nameIn(name), nameSite: build.site(name) }
      : build.member(node, object, 'class', build.endOf(node));
  }
  if (!name) return build.opaque(node);
  const fn = build.functionDecl(node, '', name);
  const [callee, args] = [
    lowerWord(name),
    [{ ...build.endOf(node), kind: 'spread' as const, value: build.name(build.endOf(node), PASSED_ON) }],
  ];
  const call = (isCapitalised(nameIn(name)) ? build.construct : build.call)(node, callee, args, build.endOf(node));
  const params = [{ ...build.variable(node, PASSED_ON), collects: 'rest' as const }];
  return build.closure({ ...fn, params, bodyStart: node.start, body: [build.exit(node, 'return', call)] });
}

function lowerInfix(node: SyntaxNode, lower: KotlinLowering): Expr {
  const [left, word, right] = partsOf(node);
  if (!left || !word || !right) return build.opaque(node);
  const [object, argument] = [lower.expression(left), lower.expression(right)];
  if (textOf(word) === 'to') return callNamed(node, 'to', [object, argument]);
  return textOf(word) === 'shl'
    ? build.operator(node, '<<', [object, argument])
    : method(node, object, nameIn(word), [argument], build.site(word));
}

function lowerAssignment(node: SyntaxNode, lower: KotlinLowering): Expr {
  const target = need(node, 'left');
  if (target.type !== 'index_expression' || node.tokens[0] !== '=')
    return lowerCommonExpression({ ...node, type: 'assignment_expression' }, lower);
  const [object = build.opaque(target), ...keys] = lowerAll(partsOf(target), lower);
  return method(node, object, 'put', [...keys, lower.expression(need(node, 'right'))]);
}

/** Where a value is insisted on, a variable that is unset here is set where the code runs. */
const present = (at: SyntaxNode, value: Expr): Expr =>
  value.kind === 'name' || value.kind === 'member' ? value : callNamed(at, PRESENT, [value]);

function lowerElvis(node: SyntaxNode, lower: KotlinLowering): Expr {
  const [left, right] = [lower.expression(need(node, 'left')), lower.expression(need(node, 'right'))];
  const either = build.operator(node, '??', [left, right]);
  return right.kind === 'statements' && right.body.at(-1)?.kind === 'exit' ? present(node, either) : either;
}

export function lowerExpression(node: SyntaxNode, lower: KotlinLowering): Expr {
  const jump = lowerJump(node, lower);
  if (jump) return giving(node, jump, build.literal(build.endOf(node), null));
  const call = callIn(node);
  if (call) return lowerCall(call, lower);
  switch (node.type) {
    case 'identifier':
      return lowerWord(node);
    case 'navigation_expression':
      return lowerNavigation(node, lower);
    case 'string_literal':
    case 'multiline_string_literal':
      return lowerString(node, lower);
    case 'character_literal':
      return build.literal(node, decodeEscapes(unquote(textOf(node)), {}));
    case 'number_literal':
    case 'float_literal':
      return build.literal(node, numberValue(textOf(node)));
    case 'this_expression': {
      const label = childOf(node, 'identifier');
      return (label ? !isCapitalised(textOf(label)) : lower.place.mayHaveReceiver)
        ? build.name(node, RECEIVER)
        : build.self(node);
    }
    case 'super_expression':
      return build.self(node, 'super');
    case 'lambda_literal':
      return build.closure(lowerLambda(node, lower));
    case 'anonymous_function':
      return build.closure(lowerFunction(node, lower));
    case 'callable_reference':
      return lowerReference(node);
    case 'object_literal':
      return lowerObjectLiteral(node, lower);
    case 'if_expression':
      return valueOfIf(node, lower);
    case 'when_expression':
      return valueOfWhen(node, lower);
    case 'try_expression':
      return collecting(node, (take) => [lowerTry(node, lower, take)]);
    case 'assignment':
      return lowerAssignment(node, lower);
    case 'infix_expression':
      return lowerInfix(node, lower);
    case 'index_expression':
      return method(node, lower.expression(inner(node)), 'get', lowerAll(partsOf(node).slice(1), lower));
    case 'in_expression': {
      const test = method(node, lower.expression(need(node, 'right')), 'contains', [
        lower.expression(need(node, 'left')),
      ]);
      return node.tokens.includes('!in') ? build.operator(node, '!', [test]) : test;
    }
    case 'as_expression':
      return build.cast(node, typeIn(node), lower.expression(need(node, 'left')));
    case 'spread_expression':
      return { ...build.site(node), kind: 'spread', value: lower.expression(inner(node)) };
    case 'labeled_expression':
    case 'annotated_expression':
      return lower.expression(node.children.at(-1) ?? inner(node));
    case 'binary_expression':
      return node.tokens[0] === '?:' ? lowerElvis(node, lower) : lowerCommonExpression(node, lower);
    case 'unary_expression':
      if (node.tokens[0] === '!!') return present(node, lower.expression(inner(node)));
      return lowerCommonExpression(
        /\+\+|--/.test(node.tokens[0] ?? '') ? { ...node, type: 'update_expression' } : node,
        lower,
      );
    default:
      return isType(node) ? build.opaque(node) : lowerCommonExpression(node, lower);
  }
}
