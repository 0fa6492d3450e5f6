import type { Expr, ExprOf, ObjectEntry, TypeRef } from '../../program/form';
import { textOf } from '../../text/source';
import * as build from '../build';
import { lowerAll } from '../lowering';
import { childOf, fieldOf, inner, need, partsOf, type SyntaxNode } from '../node';
import type { CSharpLowering } from './context';
import { dottedName, lowerTypeRef, namedType, typeArguments } from './lower-types';

const lastOf = (node: SyntaxNode): SyntaxNode => partsOf(node).at(-1) ?? inner(node);

/** An expression in a place where a method's name stands for the method. */
export function lowerDelegate(node: SyntaxNode, lower: CSharpLowering): Expr {
  const value = lower.expression(node);
  return value.kind === 'name' && lower.methods.has(value.name)
    ? { ...build.site(node), kind: 'reference', object: build.self(node), name: value.name, nameSite: build.site(node) }
    : value;
}

function lowerArgument(argument: SyntaxNode, lower: CSharpLowering): Expr {
  const node = lastOf(argument);
  const value = lowerDelegate(node, lower);
  const isOut = value.kind === 'name' && argument.tokens.length > 0 && !argument.tokens.includes('in');
  return isOut ? build.assign(node, value, build.opaque(node)) : value;
}

export function lowerArguments(list: SyntaxNode | undefined, lower: CSharpLowering): Expr[] {
  const [args, named]: [Expr[], ObjectEntry[]] = [[], []];
  for (const argument of partsOf(list)) {
    const [name, value] = [fieldOf(argument, 'name'), lowerArgument(argument, lower)];
    if (name) named.push(build.entry(argument, build.literal(name, textOf(name)), value));
    else args.push(value);
  }
  return build.withNamed(args, named);
}

const isCallOf = (expr: Expr | undefined, name: string): expr is ExprOf<'call'> & { callee: ExprOf<'member'> } =>
  expr?.kind === 'call' && expr.callee.kind === 'member' && expr.callee.name === name;

/** Calls that only say how to wait for a task. */
function asWait(call: ExprOf<'call'>): Expr | undefined {
  const { callee, args } = call;
  if (callee.kind !== 'member') return undefined;
  const { name, object } = callee;
  if (name === 'ConfigureAwait' || name === 'AsTask' || name === 'WithCancellation') return object;
  if (name === 'GetResult' && isCallOf(object, 'GetAwaiter'))
    return { ...build.site(call), kind: 'await', value: object.callee.object };
  // A poll that is moved to the thread pool is still its loop's own.
  const [only] = name === 'Run' && args[0]?.kind === 'closure' ? (args[0].fn.body ?? []) : [];
  return only?.kind === 'exit' && isCallOf(only.value, 'Consume') && only.value.args.length < 2
    ? only.value
    : undefined;
}

/** The grammar reads `await a?.B()` as `(await a)?.B()`. */
function misplacedAwait(call: ExprOf<'call'>): Expr | undefined {
  const { callee } = call;
  if (callee.kind !== 'member' || callee.object.kind !== 'await' || callee.object.start !== call.start)
    return undefined;
  const { value: object } = callee.object;
  const value = { ...call, start: object.start, callee: { ...callee, start: object.start, object } };
  return { ...build.site(call), kind: 'await', value: asWait(value) ?? value };
}

const isRead = (expr: Expr): boolean => expr.kind === 'name' || (expr.kind === 'member' && isRead(expr.object));

/** What `TryParse` puts out comes from its text. */
const parsedFrom = (text: Expr | undefined, arg: Expr): Expr =>
  arg.kind === 'assign' && text && isRead(text) ? { ...arg, value: build.opaque(arg.value, [text]) } : arg;

/** What `TryGetValue` puts out, as the type that its variable is declared with. */
function foundIn(map: Expr, key: Expr, out: Expr): Expr {
  const found = build.index(out, map, isRead(key) || key.kind === 'literal' ? key : build.opaque(key));
  return out.kind === 'cast' ? { ...out, value: found } : found;
}

export function lowerCall(node: SyntaxNode, lower: CSharpLowering): Expr {
  const [target, list] = [need(node, 'function'), need(node, 'arguments')];
  if (target.type === 'identifier' && textOf(target) === 'nameof')
    return build.literal(node, /(\w+)\s*\)$/.exec(textOf(list))?.[1] ?? '');
  const call = build.call(node, lower.expression(target), lowerArguments(list, lower), list) as ExprOf<'call'>;
  const [text, result] = call.args;
  if (/^(int|long)\.TryParse$/.test(textOf(target)) && text && result?.kind === 'assign') {
    // It succeeds where the text is there.
    const parsed = build.call(node, build.member(target, build.name(target, 'Int32'), 'Parse', target), [text], list);
    return build.operator(node, '!=', [{ ...result, value: parsed }, build.literal(node, null)]);
  }
  if (textOf(target).endsWith('.TryParse')) call.args = call.args.map((arg) => parsedFrom(call.args[0], arg));
  const name = fieldOf(target.type === 'conditional_access_expression' ? lastOf(target) : target, 'name') ?? target;
  if (name.type === 'generic_name') call.typeArgs = typeArguments(name, lower);
  const [key, out] = call.args;
  if (
    call.callee.kind === 'member' &&
    call.callee.name === 'TryGetValue' &&
    key &&
    out?.kind === 'assign' &&
    isRead(call.callee.object)
  )
    call.args[1] = { ...out, value: foundIn(call.callee.object, key, out.value) };
  const decoded = /^Deserialize(Object)?$/.test(dottedName(name)) ? call.typeArgs?.[0] : undefined;
  return misplacedAwait(call) ?? asWait(call) ?? build.cast(node, decoded, call);
}

/** `Name = value`, `[key] = value` or `{ key, value }`. */
function lowerEntry(node: SyntaxNode, lower: CSharpLowering): ObjectEntry | undefined {
  if (node.type === 'initializer_expression')
    return build.entry(node, lower.expression(inner(node)), lowerDelegate(lastOf(node), lower));
  if (node.type !== 'assignment_expression') return undefined;
  const left = need(node, 'left');
  const key = left.type === 'identifier' ? build.literal(left, textOf(left)) : lower.expression(lastOf(inner(left)));
  return build.entry(node, key, lowerDelegate(need(node, 'right'), lower));
}

/** An object, or else the list of a collection's items. */
export function lowerInitialiser(node: SyntaxNode, lower: CSharpLowering): Expr {
  const parts = partsOf(node);
  const isObject = parts.every(({ type }) => type === 'assignment_expression' || type === 'initializer_expression');
  if (!isObject) return build.list(node, lowerAll(parts, lower));
  return build.object(
    node,
    parts.flatMap((part) => lowerEntry(part, lower) ?? []),
  );
}

export function lowerNew(node: SyntaxNode, lower: CSharpLowering, target: TypeRef | undefined): Expr {
  const [written, list] = [fieldOf(node, 'type'), childOf(node, 'argument_list')];
  const initialiser = childOf(node, 'initializer_expression');
  const fields = initialiser && lowerInitialiser(initialiser, lower);
  const args = lowerArguments(list, lower);
  if (fields?.kind === 'list' && args.length === 0) return fields;
  const name = written ? namedType(written, lower).name : target?.name === 'Map' ? 'Dictionary' : target?.name;
  if (!name) return build.opaque(node, fields ? [...args, fields] : args);
  const at = written ?? { ...build.site(node), end: node.start + 'new'.length };
  return { ...build.construct(node, build.name(at, name), args, list ?? build.endOf(at)), fields };
}

/** `new { Name = value, other.Member }` */
export function lowerAnonymousObject(node: SyntaxNode, lower: CSharpLowering): Expr {
  const parts = partsOf(node);
  const isKey = (part: SyntaxNode): boolean =>
    part.type === 'identifier' && /^\s*=/.test(node.source.text.slice(part.end, part.end + 40));
  const entries = parts.flatMap((part, i) => {
    if (isKey(part)) return [];
    const before = parts[i - 1];
    const key = before && isKey(before) ? before : (fieldOf(part, 'name') ?? part);
    return build.entry(part, build.literal(key, dottedName(key)), lower.expression(part));
  });
  return build.object(node, entries);
}

/** `out var name` */
export const lowerOutVariable = (node: SyntaxNode, lower: CSharpLowering): Expr =>
  lower.bind(need(node, 'name'), lowerTypeRef(fieldOf(node, 'type'), lower), build.opaque(node));
