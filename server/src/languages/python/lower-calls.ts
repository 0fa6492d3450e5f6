import type { Expr, ObjectEntry } from '../../program/form';
import { nameOf } from '../../program/walk';
import { calledName } from '../../program/written';
import { type Site, textOf } from '../../text/source';
import * as build from '../build';
import { childrenOf, inner, need, partsOf, type SyntaxNode } from '../node';
import { type Context, inFunction } from './context';
import { lowerEntry, lowerExpression } from './lower-expressions';
import { bind } from './lower-assignments';

function lowerArguments(list: SyntaxNode, context: Context): Expr[] {
  if (list.type === 'generator_expression') return [lowerExpression(list, context)];
  const args: Expr[] = [];
  const named: ObjectEntry[] = [];
  for (const node of partsOf(list)) {
    const entry = lowerEntry(node, context);
    if (entry) named.push(entry);
    else args.push(lowerExpression(node, context));
  }
  return build.withNamed(args, named);
}

/** Only by convention can a class be told from a function. */
const CLASS_NAME = /^_*[A-Z]/;

export function lowerCall(node: SyntaxNode, context: Context): Expr {
  const [callee, list] = [lowerExpression(need(node, 'function'), context), need(node, 'arguments')];
  if (callee.kind === 'name' && callee.name === 'super') return build.self(node, 'super');
  const args = lowerArguments(list, context);
  if (callee.kind === 'member' && callee.name === '__init__')
    return build.call(node, build.self(callee, 'super'), args.slice(callee.object.kind === 'super' ? 0 : 1), list);
  const isRpc = callee.kind === 'member' && /stub$/i.test(nameOf(callee.object) ?? calledName(callee.object));
  return (CLASS_NAME.test(nameOf(callee) ?? '') && !isRpc ? build.construct : build.call)(node, callee, args, list);
}

/** `[f(x) for x in xs if p(x)]` is `xs.filter(x => p(x)).map(x => f(x))`. */
export function lowerComprehension(node: SyntaxNode, outer: Context): Expr {
  const loops = childrenOf(node, 'for_in_clause');
  const over = (depth: number, around: Context): Expr => {
    const loop = loops[depth];
    if (!loop) return lowerExpression(need(node, 'body'), around);
    const closure = (at: Site, result: (context: Context) => Expr): Expr => {
      const target = need(loop, 'left');
      const fn = build.functionDecl(at, '', at);
      const isName = target.type === 'identifier';
      fn.params = [build.variable(target, isName ? textOf(target) : '%item')];
      const context = inFunction(around, fn);
      // It is written after the result, but runs before.
      const prologue = isName
        ? []
        : bind({ ...build.site(at), end: at.start }, target, build.name(target, '%item'), context);
      fn.body = context.variables.before([...prologue, build.exit(at, 'return', result(context))]);
      fn.bodyStart = at.start;
      return build.closure(fn);
    };
    const next = loops[depth + 1];
    const filtered = childrenOf(node, 'if_clause')
      .filter(({ start }) => start > loop.start && start < (next?.start ?? Infinity))
      .reduce(
        (items, test) =>
          build.methodCall(
            node,
            items,
            'filter',
            closure(test, (context) => lowerExpression(inner(test), context)),
          ),
        lowerExpression(need(loop, 'right'), around),
      );
    return build.methodCall(
      node,
      filtered,
      next ? 'flatMap' : 'map',
      closure(need(node, 'body'), (context) => over(depth + 1, context)),
    );
  };
  return node.type === 'dictionary_comprehension'
    ? build.call(node, build.name(node, 'dict'), [over(0, outer)], node)
    : over(0, outer);
}
