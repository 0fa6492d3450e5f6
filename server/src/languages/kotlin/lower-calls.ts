import type { Expr, ObjectEntry, TypeRef } from '../../program/form';
import { nameOf } from '../../program/walk';
import { isCapitalised, simpleName } from '../../text/names';
import { type Site, textOf } from '../../text/source';
import * as build from '../build';
import { childOf, inner, partsOf, type SyntaxNode } from '../node';
import { RECEIVER } from './hidden';
import type { KotlinLowering } from './lower-context';
import { lowerLambda } from './lower-functions';
import { inlined } from './lower-inline';
import { lowerLoopingCall } from './lower-loops';
import { nameIn, typeArgumentsAfter } from './lower-types';

/** A call as it is written. The grammar makes a second call of a lambda after the brackets. */
export interface Call {
  site: SyntaxNode;
  callee: SyntaxNode;
  /** Empty where what is called has none. */
  name: string;
  nameSite: Site;
  receiver?: SyntaxNode;
  /** It is made with `?.`. */
  isSafe: boolean;
  args?: SyntaxNode;
  lambda?: SyntaxNode;
  /** By which a `return` leaves the lambda. */
  label: string;
}

export function callIn(site: SyntaxNode): Call | undefined {
  if (site.type !== 'call_expression') return undefined;
  const trailing = childOf(site, 'annotated_lambda');
  const head = inner(site);
  const isSplit =
    trailing &&
    !childOf(site, 'value_arguments') &&
    head.type === 'call_expression' &&
    !childOf(head, 'annotated_lambda');
  const [callee, args] = [isSplit ? inner(head) : head, childOf(isSplit ? head : site, 'value_arguments')];
  const isMember = callee.type === 'navigation_expression';
  const nameSite = (isMember ? callee.children.at(-1) : undefined) ?? callee;
  const name = nameSite.type === 'identifier' ? nameIn(nameSite) : '';
  const label = childOf(trailing, 'label');
  return {
    site,
    callee,
    name,
    nameSite,
    receiver: isMember ? inner(callee) : undefined,
    isSafe: callee.tokens.includes('?.'),
    args,
    lambda: childOf(trailing, 'lambda_literal'),
    label: label ? textOf(label).slice(0, -1) : name,
  };
}

export const callNamed = (at: Site, name: string, args: Expr[]): Expr =>
  build.call(at, build.name({ ...build.site(at), end: at.start }, name), args, build.endOf(at));

export function lowerArguments(list: SyntaxNode | undefined, lower: KotlinLowering, trailing: Expr[] = []): Expr[] {
  const args: Expr[] = [];
  const named: ObjectEntry[] = [];
  for (const argument of partsOf(list)) {
    const written = argument.children.at(-1) ?? argument;
    const value = lower.expression(written);
    const key = inner(argument);
    if (argument.tokens.includes('=')) named.push(build.entry(argument, build.literal(key, nameIn(key)), value));
    else args.push(argument.tokens.includes('*') ? { ...build.site(argument), kind: 'spread', value } : value);
  }
  return build.withNamed([...args, ...trailing], named);
}

/** Interfaces of one method, whose name before a lambda only gives it a type. */
const FUNCTIONAL =
  /(Runnable|Callable|Supplier|Consumer|Function|Predicate|Listener|Callback|Customizer|Strategy|Recoverer|Interceptor|(?<!DefaultError)Handler)$/;

/** Libraries' functions whose lambda has no parameter. */
const RUNS_TASK =
  /^([tT]hread|Runnable|Callable|Supplier|submit|execute(Supplier|Runnable|Callable)?|(run|supply)Async|startVirtualThread|record(Callable)?|observe)$/;

/** Functions whose one type argument is the type of their result. */
const GIVES_ITS_TYPE = /^(readValue|decodeFrom\w+|fromJson|convertValue|treeToValue|getBean|inject|get)$/;

/** `headers.get(key, Type::class.java)` */
function typeAskedFor(name: string, [, last]: Expr[]): TypeRef | undefined {
  const isClass = name === 'get' && last?.kind === 'member' && last.name === 'class';
  return isClass && last.object.kind === 'name' ? build.typeRef(last.object.name, []) : undefined;
}

export function lowerCall(call: Call, lower: KotlinLowering): Expr {
  const { site, name, nameSite, args, lambda } = call;
  const loop = lowerLoopingCall(call, lower);
  const special = loop ? build.statements(site, [loop]) : inlined(call, lower, true);
  if (special) return special;
  const trailing = lambda
    ? [build.closure({ ...lowerLambda(lambda, lower, RUNS_TASK.test(name)), trailing: true })]
    : [];
  const types = typeArgumentsAfter(nameSite);
  if (trailing[0] && !args && isCapitalised(name) && FUNCTIONAL.test(name))
    return build.cast(site, build.typeRef(name, types), trailing[0]);
  const written = lower.expression(call.callee);
  const callee = written.kind === 'this' ? build.name(written, RECEIVER) : written;
  const given = lowerArguments(args, lower, trailing);
  const argsSite = args ?? build.endOf(nameSite);
  if (name === 'Pair') return callNamed(site, 'to', given);
  if (isCapitalised(simpleName(nameOf(callee) ?? ''))) return build.construct(site, callee, given, argsSite);
  const made = build.call(site, callee, given, argsSite);
  if (call.isSafe && made.kind === 'call') made.safe = true;
  const type = GIVES_ITS_TYPE.test(name) && types.length === 1 ? types[0] : typeAskedFor(name, given);
  return type ? build.cast(site, type, made) : made;
}
