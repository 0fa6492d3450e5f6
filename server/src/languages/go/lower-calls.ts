import type { Expr, Stmt } from '../../program/form';
import { textOf } from '../../text/source';
import * as build from '../build';
import { fieldOf, inner, need, partsOf, type SyntaxNode } from '../node';
import { define, runtimeCall } from './context';
import { lowerFunction } from './lower-declarations';
import { lowerExpression } from './lower-expressions';
import { BASIC, holdsHandlers, lowerTypeRef, typeExpression } from './lower-types';

const LOGGER =
  /(^|\.)(l|lg|[gks]?log|\w*[lL]ogger|\w*Log|(Get)?Log(ger)?(From|With)\w*|log(s|r|x|rus|ging)|zap|zerolog|sugar|level|fmt)\./;
const LEVEL = /^([ZF]?(Trace|Debug|Info|Warn(ing)?|Error|Log|[pP]rint)(f|ln|w|S|Context|Ctx|Attrs)?|Msgf?|Send)$/;
const METRIC = /\.WithLabelValues\.\w+$|\.Observe$|^(?!.*(attempt|retr|tries)).*\.Inc$/i;
const FATAL = /(^|\.)(Fatal|Panic)(f|ln|w)?(\.|$)|^(os\.Exit|panic)$/;

/** The names along a chain of calls, without their arguments. */
function chainOf(node: SyntaxNode): string {
  if (node.type === 'call_expression') return chainOf(need(node, 'function'));
  if (node.type === 'selector_expression') return `${chainOf(need(node, 'operand'))}.${textOf(need(node, 'field'))}`;
  return node.type === 'identifier' ? textOf(node) : '';
}

export const argumentsOf = (call: SyntaxNode): SyntaxNode[] => partsOf(fieldOf(call, 'arguments'));

export const calleeOf = (node: SyntaxNode): string => (node.type === 'call_expression' ? chainOf(node) : '');

/** GORM's calls give their error as a field: `db.Save(row).Error` is that call. */
export function withoutErrorField(node: SyntaxNode): SyntaxNode {
  const call = node.type === 'selector_expression' && textOf(node).endsWith(').Error') ? need(node, 'operand') : node;
  return call.type === 'call_expression' ? call : node;
}

/** A log line or a metric, which is the same in every library. */
export function isReport(call: SyntaxNode): boolean {
  const chain = calleeOf(call);
  const method = chain.slice(chain.lastIndexOf('.') + 1);
  const logs = LOGGER.test(chain) && LEVEL.test(method) && (method !== 'Send' || argumentsOf(call).length === 0);
  // A viewer who has gone is no failure of the record's.
  const shows = /^Write(JSON|Message)$/.test(method) && call.source.text.includes('/websocket"');
  return !FATAL.test(chain) && (logs || shows || METRIC.test(chain));
}

/** A call whose result is dropped. A fatal log line ends the program. */
export function lowerCallStatement(at: SyntaxNode, call: SyntaxNode): Stmt {
  if (FATAL.test(calleeOf(call))) return build.exit(at, 'throw');
  return build.evaluate(
    at,
    isReport(call)
      ? build.methodCall(call, build.name(call, 'console'), 'log', ...argumentsOf(call).map(lowerExpression))
      : lowerExpression(call),
  );
}

function lowerBuiltin(node: SyntaxNode, name: string, [first, ...rest]: SyntaxNode[]): Expr | undefined {
  if (!first) return undefined;
  if (BASIC.test(name) || /^(time\.Duration|kafka\.Offset)$/.test(name)) return lowerExpression(first);
  const spread = (part: SyntaxNode): Expr => ({ ...build.site(part), kind: 'spread', value: lowerExpression(part) });
  switch (name) {
    case 'make':
      if (holdsHandlers(first)) return build.object(node, []);
      return first.type === 'slice_type'
        ? build.list(node, [])
        : build.cast(node, lowerTypeRef(first), build.opaque(node));
    case 'new': {
      const type = lowerTypeRef(first);
      const callee = type ? typeExpression(first, type) : lowerExpression(first);
      return build.construct(node, callee, [build.object(first, [])], node);
    }
    case 'append':
      return build.list(node, [
        spread(first),
        ...rest.map((part) => (part.type === 'variadic_argument' ? spread(part) : lowerExpression(part))),
      ]);
    case 'len':
      return runtimeCall(node, 'getLength', lowerExpression(first));
    case 'min':
    case 'max':
      return runtimeCall(node, name, ...[first, ...rest].map(lowerExpression));
    default:
      return undefined;
  }
}

/** A function that is called where it is written takes its arguments as variables, so that they are seen from inside. */
export function lowerInPlace(call: SyntaxNode): Expr {
  const callee = need(call, 'function');
  if (callee.type !== 'func_literal') {
    const fn = build.functionDecl(call, '', call);
    return build.closure(Object.assign(fn, { body: [lowerCallStatement(call, call)], bodyStart: call.start }));
  }
  const [fn, args] = [lowerFunction(callee), argumentsOf(call)];
  const given = fn.params.map((param, i) =>
    define(param, param.name, args[i] ? lowerExpression(args[i]) : build.opaque(param), param.type),
  );
  return build.closure(Object.assign(fn, { params: [], variadic: false, body: [...given, ...(fn.body ?? [])] }));
}

export function lowerCall(node: SyntaxNode): Expr {
  const [callee, list] = [need(node, 'function'), need(node, 'arguments')];
  if (callee.type === 'func_literal') return build.call(node, lowerInPlace(node), [], list);
  const args = partsOf(list);
  const builtin = callee.end - callee.start < 16 ? lowerBuiltin(node, textOf(callee), args) : undefined;
  // `Decode[Order](…)` may parse as an index.
  const isGeneric = callee.type === 'index_expression' && /^[A-Z]/.test(chainOf(inner(callee)).replace(/.*\./, ''));
  return (
    builtin ?? build.call(node, lowerExpression(isGeneric ? inner(callee) : callee), args.map(lowerExpression), list)
  );
}
