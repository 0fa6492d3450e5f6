import type { EarlyCommit } from '../../analysis/commits/early';
import { callsTo } from '../../analysis/commits/futures';
import { unfinished } from '../../analysis/commits/hand-offs';
import type { Consumer } from '../../clients/consumer';
import type { Stmt, StmtOf, Unit } from '../../program/form';
import { effectsIn } from '../../program/steps';
import { functionAround, isStatement, type Node, nodesAround, nodesIn } from '../../program/walk';
import { calledName } from '../../program/written';
import { type Edit, removeStatement, replace } from '../../text/edit';
import { contains, type Site, textOf } from '../../text/source';
import { type Fix, fixOf } from '../fix';
import { soleStatement } from '../statements';
import { waitForWork } from './waits';

/** Moves a commit to where the work that it covers is done. */

function blocksOf(node: Node): Stmt[][] {
  if (node.kind === 'if') return [node.then, node.otherwise];
  if (node.kind === 'try') return [node.body, node.finally];
  return node.kind === 'block' || node.kind === 'loop' || node.kind === 'each' ? [node.body] : [];
}

const blockOf = (unit: Unit, statement: Stmt): Stmt[] | undefined =>
  [functionAround(unit, statement).body ?? [], ...nodesAround(unit, statement).flatMap(blocksOf)].find((block) =>
    block.includes(statement),
  );

/** Whether any way through these statements would miss a commit put after them, or come to it after a failure. */
const hasDetours = (body: Stmt[]): boolean =>
  nodesIn(body, false).some(
    (node) => (node.kind === 'exit' && node.how !== 'throw') || (node.kind === 'try' && node.catches.length > 0),
  );

function endOfBlock(unit: Unit, statement: Stmt, work: Site[]): Stmt | undefined {
  const rest = blockOf(unit, statement)?.filter(({ start }) => start >= statement.end) ?? [];
  const last = rest.at(-1);
  const holdsWork = rest.some((each) => work.some((site) => contains(each, site)));
  return holdsWork && last?.kind !== 'exit' && !hasDetours(rest) ? last : undefined;
}

/** The outermost loop over the records, where the commit is the last of several statements directly in one. */
function loopAround(unit: Unit, statement: Stmt, loop: Site | undefined): Stmt | undefined {
  const fn = functionAround(unit, statement);
  const enclosing = nodesAround(unit, statement)
    .filter(isStatement)
    .filter((each) => each !== statement);
  const outer = loop
    ? enclosing.find((each) => each === loop && contains(fn, each))
    : enclosing.findLast((each) => each.kind === 'evaluate' && calledName(each.value) === 'forEach');
  const between = enclosing.filter((each) => outer && contains(outer, each));
  const isDirect = between.every(({ kind }) => ['each', 'loop', 'block', 'evaluate'].includes(kind));
  const isNested = !loop && between.filter(({ kind }) => kind === 'evaluate').length > 1;
  return outer && isDirect && !isNested && (blockOf(unit, statement)?.length ?? 0) > 1 && !hasDetours([outer])
    ? outer
    : undefined;
}

/** Takes a commit out of a `finally`, and drops the `try` if that leaves nothing of it. */
function outOfFinally(
  { language: { writer } }: Consumer,
  unit: Unit,
  statement: Stmt,
  call: string,
): Edit[] | undefined {
  const attempt = nodesAround(unit, statement).findLast((node): node is StmtOf<'try'> => node.kind === 'try');
  const [first, last] = [attempt?.body[0], attempt?.body.at(-1)];
  if (
    !attempt?.finally.includes(statement) ||
    !first ||
    !last ||
    attempt.catches.length > 0 ||
    hasDetours(attempt.body)
  )
    return undefined;
  if (attempt.finally.length > 1) return [writer.statementAfter(last, call), removeStatement(statement)];
  const { source } = attempt;
  const inner = /^try\s*\{\s*([^]*?)\s*\}\s*finally\s*\{\s*$/.exec(
    source.text.slice(attempt.start, statement.start),
  )?.[1];
  // Its variables would come into the scope of what follows.
  const declares = attempt.body.some(({ kind }) => kind === 'declare') && blockOf(unit, attempt)?.at(-1) !== attempt;
  if (inner === undefined || declares || /"""|`/.test(inner) || !blockOf(unit, attempt)) return undefined;
  const [outer, margin] = [source.indentAt(attempt.start), source.indentAt(first.start)];
  const lines = inner
    .split(/\r\n|\r|\n/)
    .map((line) => (line.startsWith(margin) ? outer + line.slice(margin.length) : line));
  return [replace(attempt, [...lines, outer + textOf(statement)].join('\n').trimStart())];
}

/** Without braces a loop ends with its last statement, so the new line takes the place of the old one. */
function moved({ language: { writer } }: Consumer, statement: Stmt, target: Stmt, text: string): Edit[] {
  const [removal, insertion] = [removeStatement(statement), writer.statementAfter(target, text)];
  const { source, start, end } = removal.site;
  if (insertion.site.start <= start || insertion.site.start >= end) return [removal, insertion];
  return [{ site: { source, start, end: insertion.site.start }, text: insertion.text.slice(source.lineEnd.length) }];
}

export function commitLater(consumer: Consumer, early: EarlyCommit): Fix[] {
  if (early.why === 'handed-off') return waitForWork(consumer, early.handOff);
  const { call } = early.commit;
  const { unit } = call.scope;
  const statement = soleStatement(call);
  // A later commit lets a record come again, and these writes would then be made twice.
  const repeats =
    early.why !== 'in-finally' && effectsIn(consumer.cycle).some(({ effect }) => effect.write?.repeat === 'repeats');
  if (statement?.kind !== 'evaluate' || repeats || unfinished(consumer).length > 0) return [];
  // The statement may hold the test of the call's error as well.
  const text = textOf(statement).replace(/\s*;$/, '').replace(/\r\n?/g, '\n');
  if (early.why === 'in-finally')
    return fixOf('Commit only if the work succeeds', outOfFinally(consumer, unit, statement, text));
  const target =
    early.why === 'first'
      ? endOfBlock(unit, statement, [early.work.site, ...callsTo(early.work.moment)])
      : loopAround(unit, statement, early.loop.step.kind === 'loop' ? early.loop.step.site : undefined);
  const isSimple =
    early.why === 'first' || early.commit.offsets.length > 0 || call.args.every(({ kind }) => kind === 'constant');
  // A whole poll's commit would be no better at the end of a pass over its records.
  const staysInLoop = early.why === 'first' && early.inLoop;
  const edits = target && isSimple && !staysInLoop ? moved(consumer, statement, target, text) : undefined;
  return fixOf(early.why === 'first' ? 'Commit after the work' : 'Commit after the loop', edits);
}
