import type { Catch, Expr, Stmt } from '../../program/form';
import { textOf } from '../../text/source';
import * as build from '../build';
import { inner, partsOf, type SyntaxNode } from '../node';
import { HAND_OVER, RECEIVER } from './hidden';
import { type Call, callIn, callNamed } from './lower-calls';
import type { KotlinLowering } from './lower-context';
import { passing, statementsOfLambda, valueOfLambda } from './lower-inline';
import { collecting, declaring } from './lower-statements';

/** `runCatching { … }`, with what is called on its result, is a `try`. */

const ON_FAILURE = /^(onFailure|getOrElse|recover|recoverCatching)$/;
const ON_SUCCESS = /^(onSuccess|map|mapCatching)$/;
/** These give a plain value, so that no one can ask for the failure afterwards. */
const ENDS = /^(getOrElse|getOrNull|getOrDefault|getOrThrow|fold)$/;

const isLink = (name: string): boolean => ON_FAILURE.test(name) || ON_SUCCESS.test(name) || ENDS.test(name);

/** From `runCatching` on. `fold` is two links. */
function chainTo(call: Call | undefined): Call[] | undefined {
  if (call?.name === 'runCatching') return call.lambda && [call];
  const before = call?.receiver && isLink(call.name) ? chainTo(callIn(call.receiver)) : undefined;
  if (!call || !before || ENDS.test(before.at(-1)?.name ?? '')) return undefined;
  if (call.name !== 'fold') return [...before, call];
  const given = partsOf(call.args).toSorted(
    (a, b) => Number(textOf(a).startsWith('onFailure')) - Number(textOf(b).startsWith('onFailure')),
  );
  const [success, failure] = [...given.map(({ children }) => children.at(-1)), call.lambda];
  const lambdaIn = (node: SyntaxNode | undefined): SyntaxNode | undefined =>
    node?.type === 'lambda_literal' ? node : undefined;
  return [
    ...before,
    { ...call, name: 'map', lambda: lambdaIn(success) },
    { ...call, name: 'getOrElse', lambda: lambdaIn(failure) },
  ];
}

function lowerChain(head: Call, links: Call[], lower: KotlinLowering, take?: (value: Expr) => Stmt): Stmt[] {
  const { site, receiver, lambda: attempt = site } = head;
  const end = build.endOf(links.at(-1)?.site ?? site);
  const [failure, result] = [`%failure${site.start}`, `%result${site.start}`];
  /** A function that is passed by name is called out of sight. */
  const run = (link: Call, given: string, taking?: typeof take): Stmt => {
    const { lambda } = link;
    if (!lambda) return build.evaluate(end, callNamed(end, HAND_OVER, [build.name(end, given)]));
    return build.block(lambda, [
      ...passing(lambda, build.name(end, given), lower),
      ...statementsOfLambda(link, lambda, lower, taking),
    ]);
  };
  const successes = links.filter(({ name }) => ON_SUCCESS.test(name));
  const failures = links.filter(({ name }) => ON_FAILURE.test(name));
  const inside = receiver ? lower.with({ mayHaveReceiver: true }) : lower;
  const body = receiver ? [declaring(build.variable(receiver, RECEIVER), lower.expression(receiver))] : [];
  if (successes.length === 0) body.push(...statementsOfLambda(head, attempt, inside, take));
  else {
    body.push(declaring(build.variable(attempt, result), valueOfLambda(head, attempt, inside)));
    if (take) body.push(take(build.name(end, result)));
    body.push(...successes.map((link) => run(link, result, link.name === 'onSuccess' ? undefined : take)));
  }
  const last = links.at(-1);
  const handler = failures.map((link) => run(link, failure, link.name === 'onFailure' ? undefined : take));
  const [fallback] = last?.name === 'getOrDefault' ? partsOf(last.args) : [];
  const isRecovered = failures.some(({ name }) => name !== 'onFailure');
  if (take && fallback) handler.push(take(lower.expression(inner(fallback))));
  else if (last?.name === 'getOrThrow' && !isRecovered)
    handler.push(build.exit(end, 'throw', build.name(end, failure)));
  // Whoever gets the result gets the failure.
  else if (take && !isRecovered && !ENDS.test(last?.name ?? ''))
    handler.push(build.evaluate(end, callNamed(end, HAND_OVER, [build.name(end, failure)])));
  const [first] = failures;
  const clause: Catch = {
    ...(first ? build.span(first.nameSite, end) : build.site(head.nameSite)),
    types: [],
    name: failure,
    body: handler,
  };
  return [{ ...build.span(site, end), kind: 'try', body, catches: [clause], finally: [] }];
}

export function lowerCatching(call: Call, lower: KotlinLowering, isUsed: boolean): Expr | undefined {
  const [head, ...links] = chainTo(call) ?? [];
  if (!head) return undefined;
  return isUsed
    ? collecting(call.site, (take) => lowerChain(head, links, lower, take))
    : build.statements(call.site, lowerChain(head, links, lower));
}
