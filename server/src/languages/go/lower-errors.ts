import type { Expr, Stmt } from '../../program/form';
import { nodesIn } from '../../program/walk';
import { type Site, textOf } from '../../text/source';
import * as build from '../build';
import { fieldOf, inner, need, partsOf, type SyntaxNode } from '../node';
import { type Context, define, leaves } from './context';
import { type Assignment, assignmentOf, errorOf, isErrorName, lowerResults } from './lower-assignments';
import { calleeOf, isReport, lowerCallStatement, withoutErrorField } from './lower-calls';
import { lowerExpression } from './lower-expressions';
import { lowerBlock, lowerIf } from './lower-statements';

/** Returning an error is a throw, and the `if err != nil` after a call is its catch. */

const MAKES_ERROR = /^(fmt\.Errorf|\w*errors\.\w+|errs\.\w+|status\.Errorf?|[\w.]*(?:ctx|Context)\.Err)$/;
/** These say that a look-up found nothing, which is an answer and no failure. */
const NOT_FOUND = /NoRows|NotFound|NoDocuments|NotExist|\.Nil\b/;

const tupleOf = (at: Site, values: Expr[]): Expr | undefined =>
  values.length < 2
    ? values[0]
    : build.object(
        at,
        values.map((value, i) => build.entry(value, build.literal(value, `%${i}`), value)),
      );

export function lowerReturn(node: SyntaxNode, { results, failure, caught }: Context): Stmt[] {
  const given = partsOf(inner(node));
  const last = failure !== undefined && given.length === results.length + 1 ? given.pop() : undefined;
  const error = last && withoutErrorField(last);
  const isBare = !error && given.length === 0;
  const values = isBare
    ? results.flatMap(({ name }) => (name ? build.name(node, name) : []))
    : given.map((value, i) =>
        build.cast(value, given.length > 1 ? results[i]?.type : undefined, lowerExpression(value)),
      );
  const [returns, throws] = [build.exit(node, 'return', tupleOf(node, values)), build.exit(node, 'throw')];
  if (isBare) return [failure && caught ? throws : returns];
  if (!error || error.type === 'nil') return [returns];
  const isHeld = isErrorName(textOf(error)) || textOf(error).endsWith('.Error');
  if (error.type !== 'call_expression') return [isHeld && !caught ? returns : throws];
  if (MAKES_ERROR.test(calleeOf(error))) return [throws];
  // In a catch, the call may only wrap the error.
  return [
    lowerCallStatement(node, error),
    ...(caught ? [build.ifThen(node, build.opaque(node), [throws])] : []),
    returns,
  ];
}

const conditionOf = (node: SyntaxNode): string =>
  textOf(need(node, 'condition'))
    .replace(/\s+/g, '')
    .replace(/^!errors\.Is\((\w+),nil\)$/, '$1!=nil');

/** Whether an `if` is entered only where there is an error. */
function testsFailure(node: SyntaxNode, error: string): boolean {
  const test = conditionOf(node);
  const asks = new RegExp(String.raw`^(${error}!=nil($|&&)|errors\.(Is|As)\(${error},|${error}==(?!nil))`);
  return !test.includes('||') && asks.test(test) && !NOT_FOUND.test(textOf(node));
}

/** What is done about an error, and what is done only where there is none. */
function armsOf(tests: SyntaxNode[], error: string, context: Context): [Stmt[], SyntaxNode | undefined] | undefined {
  const [first] = tests;
  const inCatch = { ...context, caught: error, tail: undefined, isConditional: true };
  const other = first && fieldOf(first, 'alternative');
  if (first && conditionOf(first) === `${error}==nil`)
    return other && !NOT_FOUND.test(textOf(first))
      ? [lowerBlock(other, inCatch), need(first, 'consequence')]
      : undefined;
  const isPlain = (test: SyntaxNode): boolean => conditionOf(test) === `${error}!=nil`;
  if (!first || tests.some((test) => fieldOf(test, 'alternative') && (tests.length > 1 || !isPlain(test))))
    return undefined;
  const body = tests.flatMap((test) =>
    isPlain(test) ? lowerBlock(need(test, 'consequence'), inCatch) : lowerIf(test, inCatch),
  );
  return [body, other];
}

/** Whether code looks at an error again, before it is given another. */
function isReadLater(error: string, later: SyntaxNode[]): boolean {
  const next = later.map(textOf).find((text) => new RegExp(String.raw`\b${error}\b`).test(text));
  return next !== undefined && !new RegExp(String.raw`^(?:(?!\b${error}\b)[^])*\b${error}\s*:?=(?!=)`).test(next);
}

/** A `try` has a scope of its own, so the variables that outlast it are declared before. */
function hoisted(body: Stmt[]): [Stmt[], Stmt[]] {
  const before: Stmt[] = [];
  const inside = body.map((stmt) => {
    if (stmt.kind !== 'declare' || stmt.variable.name.startsWith('%') || !stmt.variable.init) return stmt;
    before.push(define({ ...build.site(stmt), end: stmt.start }, stmt.variable.name, undefined));
    return build.evaluate(stmt, build.assign(stmt, build.name(stmt, stmt.variable.name), stmt.variable.init));
  });
  return [before, inside];
}

const onlyPassesOn = (handler: Stmt[]): boolean =>
  handler.length === 1 && nodesIn(handler).every((node) => node.kind === 'exit' && node.how === 'throw');

/** A call with the tests of its error. Nothing, where they are not a catch's. `later` is the rest of their block. */
function lowerAttempt(
  assignment: Assignment,
  error: string,
  tests: SyntaxNode[],
  later: SyntaxNode[],
  context: Context,
): Stmt[] | undefined {
  const [first, last, arms] = [tests[0], tests.at(-1), armsOf(tests, error, context)];
  if (!arms || !first || !last) return undefined;
  const [handler, success] = arms;
  const outlives = !assignment.declares && context.failure === error;
  if (!leaves(handler) && (outlives || isReadLater(error, later))) return undefined;
  const tail = later.length === 0 ? context.tail : undefined;
  const end = build.endOf(last);
  const [tried, next] = [lowerResults(assignment, false), success ? lowerBlock(success, { ...context, tail }) : []];
  const site = build.span(assignment.node.start < first.start ? assignment.node : first, last);
  const start = { ...site, end: site.start };
  const kept =
    assignment.declares && later.length > 0 && errorOf(assignment) ? [define(start, error, build.opaque(start))] : [];
  if (onlyPassesOn(handler)) {
    // A fix that moves the call, or adds a line after it, must take its test along.
    if (!success && tried[0]?.kind === 'evaluate' && kept.length > 0) return [...kept, build.block(site, tried)];
    if (!success && tried[0]) Object.assign(tried[0], site);
    return [...kept, ...tried, ...(success ? [build.block(success, next)] : [])];
  }
  if (success && tail && !leaves(handler)) handler.push(build.exit(end, tail));
  const [before, body] = hoisted(tried);
  before.push(...kept);
  const clause = { ...build.span(need(first, 'condition'), last), types: [], name: error, body: handler };
  const attempt: Stmt = { ...site, kind: 'try', body, catches: [clause], finally: [] };
  if (!success || leaves(handler)) return [...before, attempt, ...(success ? [build.block(success, next)] : [])];
  const flag = `%ok${first.start}`;
  body.push(build.evaluate(end, build.assign(end, build.name(end, flag), build.literal(end, true))));
  return [
    ...before,
    define(start, flag, build.literal(start, false)),
    attempt,
    build.ifThen(success, build.name(end, flag), next),
  ];
}

const assignmentIn = (node: SyntaxNode | undefined): Assignment | undefined =>
  node?.type === 'short_var_declaration' || node?.type === 'assignment_statement' ? assignmentOf(node) : undefined;

/** In an endless loop, what follows `if err == nil { break }` is that test's `else`. */
function withRestAsElse(test: SyntaxNode, rest: SyntaxNode[], context: Context): SyntaxNode | undefined {
  const endsLoop = /\b(break|return\b.*)\s*\}$/.test(textOf(test)) && !fieldOf(test, 'alternative');
  if (!context.isEndless || context.tail !== 'continue' || !endsLoop) return undefined;
  // After another way out, the error may be read.
  if (rest.some((node) => /\b(break|goto)\b/.test(textOf(node)))) return undefined;
  const end = rest.at(-1)?.end ?? test.end;
  const other = { ...need(test, 'consequence'), field: 'alternative', start: test.end, end, children: rest };
  return { ...test, end, children: [...test.children, other] };
}

/** The `result.Error` that is tested after `result := db.Create(row)`. */
function errorFieldOf({ targets, values }: Assignment, next: SyntaxNode | undefined): string | undefined {
  const holder = next?.type === 'if_statement' ? /^(\w+)\.Error!=nil$/.exec(conditionOf(next))?.[1] : undefined;
  const isOfCall = values.length === 1 && values[0]?.type === 'call_expression';
  return holder && isOfCall && targets.some((target) => textOf(target) === holder) ? `${holder}.Error` : undefined;
}

/** Lines that end a span, free a resource or note a time, and so may stand between a call and its test. */
const isInert = (node: SyntaxNode): boolean =>
  /^\w+ :?= time\.(Since|Now)\(.*$/.test(textOf(node)) ||
  (node.type === 'expression_statement' &&
    (isReport(inner(node)) || /(^|\.)(\w*[cC]ancel\w*|End|Finish|R?Unlock)$/.test(calleeOf(inner(node)))));

/** A call whose error is tested further on. Where that test acts on it, the failure ends at the call. */
function lowerPutOff(
  assignment: Assignment,
  error: string,
  later: SyntaxNode[],
  context: Context,
): [Stmt[], number] | undefined {
  const at = later.findIndex((node) => new RegExp(String.raw`\b${error}\b`).test(textOf(node)) && !isInert(node));
  const test = later[at];
  if (test?.type !== 'if_statement' || fieldOf(test, 'initializer') || !testsFailure(test, error)) return undefined;
  const isNear = at > 0 && later.slice(0, at).every(isInert);
  const attempt = isNear ? lowerAttempt(assignment, error, [test], later.slice(at + 1), context) : undefined;
  if (attempt) return [attempt, at + 2];
  const handler = need(test, 'consequence');
  const onlyReports = partsOf(inner(handler)).every((node) => isInert(node) || node.type === 'return_statement');
  if (!errorOf(assignment) || onlyReports) return undefined;
  const [{ node }, end] = [assignment, build.endOf(assignment.node)];
  const [before, body] = hoisted(lowerResults(assignment, true));
  const kept = build.evaluate(end, build.assign(end, build.name(end, error), build.opaque(end)));
  const clause = { ...end, types: [], name: '%failure', body: [kept] };
  return [[...before, { ...build.site(node), kind: 'try', body, catches: [clause], finally: [] }], 1];
}

/** The statements that stand for the one at `index` and the tests of its error, with how many those are in all. */
export function lowerChecked(nodes: SyntaxNode[], index: number, context: Context): [Stmt[], number] | undefined {
  const node = nodes[index];
  const isOwn = node?.type === 'if_statement';
  const assignment = assignmentIn(isOwn ? fieldOf(node, 'initializer') : node);
  const error = assignment && (errorOf(assignment) ?? errorFieldOf(assignment, isOwn ? node : nodes[index + 1]));
  if (!node || !assignment || error === undefined) return undefined;
  const tests: SyntaxNode[] = [];
  for (const next of isOwn ? [node] : nodes.slice(index + 1)) {
    if (next.type !== 'if_statement' || (!isOwn && fieldOf(next, 'initializer'))) break;
    const isInverse = tests.length === 0 && conditionOf(next) === `${error}==nil`;
    if (isInverse || testsFailure(next, error)) tests.push(next);
    if (isInverse || tests.at(-1) !== next) break;
  }
  const count = isOwn ? 1 : tests.length + 1;
  const later = nodes.slice(index + count);
  const [test] = tests;
  const whole = test && conditionOf(test) === `${error}==nil` && withRestAsElse(test, later, context);
  const retry = whole && lowerAttempt(assignment, error, [whole], [], context);
  if (retry) return [retry, nodes.length - index];
  const isScoped = isOwn && assignment.declares;
  const within = isScoped && later.length > 0 ? { ...context, tail: undefined } : context;
  const lowered = lowerAttempt(assignment, error, tests, isScoped ? [] : later, within);
  if (!lowered) return isOwn ? undefined : lowerPutOff(assignment, error, nodes.slice(index + 1), context);
  return [isScoped && lowered.length > 1 ? [build.block(node, lowered)] : lowered, count];
}
