import type { Expr, Stmt } from '../../program/form';
import { type Site, textOf } from '../../text/source';
import * as build from '../build';
import { inner, partsOf, type SyntaxNode } from '../node';
import { CHILDREN, NEW_SCOPE, RECEIVER } from './hidden';
import { conditional } from './lower-branches';
import { type Call, callNamed, lowerArguments } from './lower-calls';
import { lowerCatching } from './lower-catching';
import type { KotlinLowering } from './lower-context';
import { parametersOf } from './lower-functions';
import { collecting, comparedToNull, declaring, giving, handingOn, valueOfBlock } from './lower-statements';

/** Functions that run their lambda once, at once. It is put in line, so that it is part of the function around. */

/** How each hands its subject to the lambda, and whether it gives the subject back. */
const SCOPE_FUNCTIONS = new Map<string, { as: 'this' | 'it'; givesSubject?: true }>([
  ['apply', { as: 'this', givesSubject: true }],
  ['also', { as: 'it', givesSubject: true }],
  ['run', { as: 'this' }],
  ['with', { as: 'this' }],
  ['let', { as: 'it' }],
  ['use', { as: 'it' }],
]);

/** Each waits for the coroutines that are launched in it. */
const COROUTINE_SCOPES = /^(runBlocking|withContext|runInterruptible|coroutineScope|supervisorScope)$/;

/** A lambda's statements, in which `return@label` ends them. */
export function statementsOfLambda(
  { label }: Call,
  lambda: SyntaxNode,
  outside: KotlinLowering,
  take?: (value: Expr) => Stmt,
): Stmt[] {
  if (!textOf(lambda).includes(`return@${label}`)) return handingOn(lambda, outside, take);
  const lower = outside.labelled(label, (at, value) => [
    ...(value ? [take?.(value) ?? build.evaluate(value, value)] : []),
    build.exit(at, 'break'),
  ]);
  const subject = build.literal({ ...build.site(lambda), end: lambda.start }, true);
  return [
    { ...build.site(lambda), kind: 'switch', subject, cases: [{ labels: [], body: handingOn(lambda, lower, take) }] },
  ];
}

export const valueOfLambda = (call: Call, lambda: SyntaxNode, lower: KotlinLowering): Expr =>
  textOf(lambda).includes(`return@${call.label}`)
    ? collecting(lambda, (take) => statementsOfLambda(call, lambda, lower, take))
    : valueOfBlock(lambda, lower);

/** Runs a lambda after the statements that give it its variables. */
function running(call: Call, lambda: SyntaxNode, before: Stmt[], lower: KotlinLowering, isUsed: boolean): Expr {
  if (isUsed) return giving(lambda, before, valueOfLambda(call, lambda, lower));
  return giving(lambda, [...before, ...statementsOfLambda(call, lambda, lower)], build.opaque(build.endOf(lambda)));
}

/** The statements that give a lambda's parameter its value. */
export function passing(lambda: SyntaxNode, value: Expr, lower: KotlinLowering): Stmt[] {
  const { params, parts } = parametersOf(lambda, lower);
  return [...params.slice(0, 1).map((param) => declaring(param, value)), ...parts];
}

const opening = ({ source, start }: Site): Site => ({ source, start, end: start + 1 });

function lowerScopeFunction(call: Call, lambda: SyntaxNode, lower: KotlinLowering, isUsed: boolean): Expr | undefined {
  const { site, name, receiver, isSafe } = call;
  const { as, givesSubject } = SCOPE_FUNCTIONS.get(name) ?? {};
  const args = partsOf(call.args).map(inner);
  if (!as || args.length !== Number(name === 'with') || (name === 'with' && receiver)) return undefined;
  const subject = receiver ?? args[0];
  if (!subject && name === 'run') return running(call, lambda, [], lower, isUsed);
  const held = `%${lambda.start}`;
  const read = (): Expr => build.name(opening(lambda), held);
  const value = subject ? lower.expression(subject) : build.name(opening(site), RECEIVER);
  const given =
    as === 'it' ? passing(lambda, read(), lower) : [declaring(build.variable(opening(lambda), RECEIVER), read())];
  const ran = running(
    call,
    lambda,
    given,
    as === 'it' ? lower : lower.with({ mayHaveReceiver: true }),
    isUsed && !givesSubject,
  );
  const outcome = isSafe ? conditional(lambda, comparedToNull('!=', read()), ran, read()) : ran;
  const holding = declaring(build.variable(value, held), value);
  return givesSubject
    ? giving(site, [holding, build.evaluate(lambda, outcome)], read())
    : giving(site, [holding], outcome);
}

function lowerCoroutineScope(call: Call, lambda: SyntaxNode, outside: KotlinLowering, isUsed: boolean): Expr {
  const [start, end] = [opening(lambda), build.endOf(lambda)];
  const context = lowerArguments(call.args, outside);
  const scope = declaring(build.variable(start, RECEIVER), callNamed(start, NEW_SCOPE, context));
  const ran = running(call, lambda, [], outside.with({ mayHaveReceiver: true }), isUsed);
  const held = `%${lambda.start}`;
  const joined = build.evaluate(end, { ...end, kind: 'await', value: callNamed(end, CHILDREN, []) });
  const body = isUsed ? declaring(build.variable(lambda, held), ran) : build.evaluate(lambda, ran);
  return giving(call.site, [scope, body, joined], isUsed ? build.name(end, held) : build.opaque(end));
}

/** The call as its lambda's statements, if it is one of these. */
export function inlined(call: Call, lower: KotlinLowering, isUsed: boolean): Expr | undefined {
  const { name, receiver, lambda } = call;
  const caught = lowerCatching(call, lower, isUsed);
  if (caught ?? !lambda) return caught;
  if (!receiver && COROUTINE_SCOPES.test(name)) return lowerCoroutineScope(call, lambda, lower, isUsed);
  return lowerScopeFunction(call, lambda, lower, isUsed);
}
