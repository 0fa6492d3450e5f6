import type { Expr, Stmt, Variable } from '../../program/form';
import { type Site, textOf } from '../../text/source';
import * as build from '../build';
import { inner, partsOf, type SyntaxNode } from '../node';
import type { Call } from './lower-calls';
import type { KotlinLowering } from './lower-context';
import { lowerBinding, parametersOf } from './lower-functions';
import { declaring } from './lower-statements';

/** `for`, and the functions that are loops: a `return` in their lambdas leaves the function around. */

function counting(at: Site, counter: Variable, from: Expr, test: '<' | '<=', to: Expr, body: Stmt[]): Stmt {
  const name = (): Expr => build.name(counter, counter.name);
  const step = build.assign(counter, name(), build.operator(counter, '+', [name(), build.literal(counter, 1)]));
  return build.block(at, [
    declaring(counter, from),
    build.loop(at, build.operator(to, test, [name(), to]), [step], body),
  ]);
}

function over(at: Site, items: SyntaxNode, variable: Variable, body: Stmt[], lower: KotlinLowering): Stmt {
  const range = items.type === 'parenthesized_expression' ? inner(items) : items;
  const [from, word, to = word] = range.children;
  const isRange =
    range.type === 'range_expression' || (range.type === 'infix_expression' && word && textOf(word) === 'until');
  if (isRange && from && to)
    return counting(
      at,
      variable,
      lower.expression(from),
      range.tokens[0] === '..' ? '<=' : '<',
      lower.expression(to),
      body,
    );
  const value = lower.expression(items);
  // What is taken apart may be a map's entries.
  const iterable =
    variable.name.startsWith('%') && variable.end > variable.start + 1
      ? build.call(items, build.member(items, value, 'asIterable', build.endOf(items)), [], build.endOf(items))
      : value;
  return { ...build.site(at), kind: 'each', variable, iterable, body };
}

export function lowerFor(node: SyntaxNode, lower: KotlinLowering): Stmt {
  const [declared, items, body] = partsOf(node).filter(({ type }) => type !== 'label');
  if (!declared || !items) return build.block(node, []);
  const { variable, parts } = lowerBinding(declared, lower);
  return over(node, items, variable, [...parts, ...lower.body(body)], lower);
}

export function lowerLoopingCall(
  { site, name, label, receiver, args, lambda }: Call,
  outside: KotlinLowering,
): Stmt | undefined {
  if (!lambda || !/^(forEach(Indexed)?|repeat)$/.test(name)) return undefined;
  const { params, parts } = parametersOf(lambda, outside);
  const [first, last] = [params[0], params.at(-1)];
  const body = (): Stmt[] => [...parts, ...outside.labelled(label, (at) => [build.exit(at, 'continue')]).body(lambda)];
  const [count] = partsOf(args);
  if (!first || !last) return undefined;
  if (name === 'repeat')
    return !receiver && count
      ? counting(site, first, build.literal(first, 0), '<', outside.expression(inner(count)), body())
      : undefined;
  if (!receiver || count || params.length !== (name === 'forEach' ? 1 : 2)) return undefined;
  const index = first === last ? [] : [declaring(first, build.opaque(first))];
  return over(site, receiver, last, [...index, ...body()], outside);
}
