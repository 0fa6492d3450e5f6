import type { Expr, Stmt } from '../../program/form';
import { type Site, textOf } from '../../text/source';
import * as build from '../build';
import { lowerCommonExpression, nameValue } from '../lowering';
import { fieldOf, fieldsOf, inner, need, partsOf, type SyntaxNode } from '../node';
import { type Context, define, runtimeCall } from './context';
import { argumentsOf, calleeOf, lowerCallStatement, withoutErrorField } from './lower-calls';
import { lowerExpression } from './lower-expressions';
import { lowerFlag } from './lower-flags';
import { lowerTypeRef, zeroOf } from './lower-types';

/** Only by convention can an error be told from another result. */
export const isErrorName = (name: string): boolean => /^(e|er|\w?err(or)?\d*|err[A-Z]\w*|\w+Err(or)?)$/.test(name);

export interface Assignment {
  node: SyntaxNode;
  targets: SyntaxNode[];
  values: SyntaxNode[];
  declares: boolean;
}

export const assignmentOf = (node: SyntaxNode): Assignment => {
  const right = need(node, 'right');
  return {
    node,
    targets: partsOf(fieldOf(node, 'left')),
    values: right.type === 'expression_list' ? partsOf(right) : [right],
    declares: node.tokens.includes(':='),
  };
};

/** The variable that takes the error of a call. */
export function errorOf({ targets, values }: Assignment): string | undefined {
  const last = targets.at(-1);
  const isOfCall =
    values.length === 1 && values[0] !== undefined && withoutErrorField(values[0]).type === 'call_expression';
  // A lone `e` is as often an event.
  const isError = last && isErrorName(textOf(last)) && (targets.length > 1 || textOf(last) !== 'e');
  return isOfCall && isError ? textOf(last) : undefined;
}

export function store(at: Site, target: SyntaxNode, value: Expr, declares: boolean): Stmt {
  if (textOf(target) === '_') return build.evaluate(at, value);
  if (target.type === 'identifier') nameValue(value, textOf(target), target);
  // The cast has `handler := &handler{}` worked out before the variable hides the type.
  const hides = value.kind === 'new' && value.callee.kind === 'name' && value.callee.name === textOf(target);
  return declares
    ? define(at, textOf(target), hides ? build.cast(value, build.typeRef(`*${textOf(target)}`), value) : value)
    : build.evaluate(at, build.assign(at, lowerExpression(target), value));
}

const FILLS =
  /(Unmarshal|Decode|Deserial|Scan|Parse|Bind|Read|Load|Process)\w*$|\.(Get|Select)(Context)?$|\.(First|Last|Take|Find|Count|One|All)$|Var$/;

/** The variables that a call fills in: those whose address a decoder or a query is given. */
function filledBy(call: SyntaxNode): SyntaxNode[] {
  const [name, args] = [calleeOf(call), argumentsOf(call)];
  if (!FILLS.test(name) || (/Process\w*$/.test(name) && !/env/i.test(name))) return [];
  return args.flatMap((arg, i) => {
    if (arg.type === 'unary_expression' && arg.tokens[0] === '&') return inner(arg);
    return i === 1 && arg.type === 'identifier' && name.endsWith('.Unmarshal') ? arg : [];
  });
}

const isPath = ({ type }: SyntaxNode): boolean => type === 'identifier' || type === 'selector_expression';

/** One value for several targets. With `bindsError` unset, a last target that takes an error is left to a catch. */
export function lowerResults(assignment: Assignment, bindsError: boolean): Stmt[] {
  const { node, targets, values, declares } = assignment;
  const source = withoutErrorField(values[0] ?? node);
  const error = errorOf(assignment) === undefined ? undefined : targets.at(-1);
  const others = error ? targets.slice(0, -1) : targets;
  const [first, second] = others;
  const flag = lowerFlag(source);
  if (flag) return [build.evaluate(node, flag)];
  const filled = filledBy(source);
  if (filled.length === 0 && !(error && bindsError) && !second)
    return [first ? store(node, first, lowerExpression(source), declares) : lowerCallStatement(node, source)];
  if (first && second && source.type === 'index_expression') {
    const [map, key] = [need(source, 'operand'), need(source, 'index')].map(lowerExpression) as [Expr, Expr];
    return [
      store(node, second, build.methodCall(source, map, 'has', key), declares),
      store(node, first, build.index(source, map, key), declares),
    ];
  }
  const held = `%${source.start}`;
  const [results, after] = [build.name(source, held), build.endOf(node)];
  const inputs = argumentsOf(source).filter(isPath).map(lowerExpression);
  return [
    define(node, held, lowerExpression(source)),
    ...others.map((target, i) =>
      store(
        after,
        target,
        second ? runtimeCall(after, 'getResult', results, build.literal(after, i)) : results,
        declares,
      ),
    ),
    ...filled.map((target) =>
      store(after, target, runtimeCall(after, 'getFilled', lowerExpression(target), results, ...inputs), false),
    ),
    ...(error && bindsError ? [store(after, error, runtimeCall(after, 'getError', results), declares)] : []),
  ];
}

/** `xs = append(xs, x)` adds to the list. An option that is added on some ways only may be nil. */
function lowerAppend({ node, targets: [target], values: [call] }: Assignment, context: Context): Stmt[] | undefined {
  const [list, ...items] = call && calleeOf(call) === 'append' ? argumentsOf(call) : [];
  if (!target || !list || textOf(list) !== textOf(target)) return undefined;
  return items.map((item) => {
    const then = lowerExpression(item);
    const value: Expr =
      context.isConditional && item.type === 'call_expression'
        ? {
            ...build.site(item),
            kind: 'conditional',
            test: build.opaque(item),
            then,
            otherwise: build.literal(item, null),
          }
        : then;
    const adds = item.type === 'variadic_argument' ? 'addAll' : 'push';
    return build.evaluate(node, build.methodCall(node, lowerExpression(list), adds, value));
  });
}

export function lowerAssignment(node: SyntaxNode, context: Context): Stmt[] {
  const assignment = assignmentOf(node);
  const { targets, values, declares } = assignment;
  const [target, value] = [targets[0], values[0]];
  if (!target || !value) return [];
  if (!declares && node.tokens[0] !== '=') {
    const children = [
      { ...target, field: 'left' },
      { ...value, field: 'right' },
    ];
    const lower = { expression: lowerExpression, statement: (): Stmt[] => [], body: (): Stmt[] => [] };
    return [build.evaluate(node, lowerCommonExpression({ ...node, type: 'assignment_expression', children }, lower))];
  }
  if (values.length === 1)
    return (declares ? undefined : lowerAppend(assignment, context)) ?? lowerResults(assignment, true);
  return targets.flatMap((each, i) => (values[i] ? store(node, each, lowerExpression(values[i]), declares) : []));
}

/** `var` and `const`. A constant that repeats the one before it is unknown. */
export function lowerVariables(node: SyntaxNode): Stmt[] {
  if (!node.type.endsWith('_spec')) return partsOf(node).flatMap(lowerVariables);
  const [targets, type, values] = [fieldsOf(node, 'name'), fieldOf(node, 'type'), partsOf(fieldOf(node, 'value'))];
  if (values.length === 1 && targets.length > 1) return lowerResults({ node, targets, values, declares: true }, true);
  return targets.map((name, i) => {
    const value = values[i] ? lowerExpression(values[i]) : type ? zeroOf(name, type) : build.opaque(name);
    nameValue(value, textOf(name), name);
    return define(node, textOf(name), value, lowerTypeRef(type));
  });
}
