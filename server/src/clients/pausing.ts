import type { Expr, FunctionDecl, Stmt } from '../program/form';
import type { Run } from '../program/interpreter/run';
import { findInherited } from '../program/objects/types';
import { writtenCall } from '../program/values';
import { childrenOf, functionAround, isStatement, mentionsIn, nodesAround, nodesIn } from '../program/walk';
import { calledName, classOf, mentionsOf, receiverOf, unitOf, unitsWith } from '../program/written';
import { contains, type Site, textOf } from '../text/source';
import type { Pausing } from './facts/flow-facts';

/** What the clients' pauses and resumes have in common. */

export const RESUME_AFTER_SECONDS = 10;

/** The statement that holds a site, and those beside it in its block. */
export function blockAround(run: Run, site: Site): Stmt[] {
  const unit = unitOf(run, site);
  const fn = functionAround(unit, site);
  const holder = nodesAround(unit, site)
    .filter((node) => isStatement(node) && node.start >= fn.bodyStart)
    .at(-2);
  const blocks =
    holder?.kind === 'if'
      ? [holder.then, holder.otherwise]
      : holder?.kind === 'try'
        ? [holder.body, ...holder.catches.map(({ body }) => body), holder.finally]
        : [holder ? childrenOf(holder).filter((node): node is Stmt => !!node && isStatement(node)) : (fn.body ?? [])];
  return blocks.find((block) => block.some((statement) => contains(statement, site))) ?? [];
}

/** The statements after a site, in its block and those around it, as far out as its function or its loop. */
export function statementsAfter(run: Run, site: Site): Stmt[] {
  const unit = unitOf(run, site);
  const { bodyStart } = functionAround(unit, site);
  const around = nodesAround(unit, site).filter((node) => isStatement(node) && node.start >= bodyStart);
  return around
    .slice(around.findLastIndex(({ kind }) => kind === 'loop' || kind === 'each') + 1)
    .flatMap((statement) => blockAround(run, statement).filter(({ start }) => start >= statement.end));
}

const ENDS = /^(stop|close|disconnect|shut[dD]own|exit|halt|kill|destroy|terminate|unsubscribe|wakeup|drain)/;
const AT_THE_END = /shutdown|destroy|terminat|\bSIG[A-Z]+\b|ContextClosed|^(stop|close|dispose|disconnect)/i;

/** Whether a pause is part of stopping, so that it needs no resume. */
export function isPartOfStopping(run: Run, site: Site): boolean {
  const unit = unitOf(run, site);
  const around = nodesAround(unit, site);
  const heads: string[] = around.flatMap((node) => {
    if (node.kind === 'if')
      return textOf(node.test)
        .replace(/^\W*(this\.)?(is)?/, '')
        .replace(/shutting/i, 'shutdown');
    return node.kind === 'call' && node.args[0]?.kind === 'literal' ? textOf(node.args[0]) : [];
  });
  const ends = (node: Expr | Stmt): boolean =>
    ENDS.test(calledName(node)) ||
    /^(this\.)?\w*running(\.set\(|\s*=\s*)false/i.test(node.kind === 'evaluate' ? textOf(node) : '');
  let later = nodesIn(blockAround(run, site));
  for (let fn = functionAround(unit, site); fn !== unit.main; fn = functionAround(unit, fn)) {
    heads.push(fn.name, ...fn.annotations.map(textOf), ...fn.params.map(({ type }) => type?.name ?? ''));
    // `containers.forEach(c -> c.pause())` is one statement of the block around it.
    if (fn.owner ?? fn.body?.length !== 1) break;
    later = [...later, ...nodesIn(blockAround(run, fn))];
  }
  return heads.some((head) => AT_THE_END.test(head)) || later.some(ends);
}

/** Whether nothing can call a function: no code names it, and no framework or other program could. */
function isUnused(run: Run, fn: FunctionDecl): boolean {
  const { owner } = fn;
  if (!owner || fn.kind !== 'function' || fn.annotations.length > 0) return false;
  const isPlainBean =
    run.application.framework?.manages(run, owner) && owner.supertypes.length === 0 && owner.annotations.length < 3;
  const isExposed = owner.annotations.some(({ name }) => /Managed|Endpoint/.test(name));
  return (fn.private || (isPlainBean === true && !isExposed)) && mentionsOf(run, fn).length === 0;
}

/** A method of the project's own, whose body holds the real call if there is one. */
function isProjectsOwn(run: Run, mention: Expr, name: string): boolean {
  const type = classOf(run, receiverOf(mention));
  return !!type && !!findInherited(run, type, ({ methods }) => methods.find((fn) => fn.name === name && fn.body));
}

/** Each use of a library's method by one of these names that could ever run, in the files that pass a test. */
export function* usesNamed(
  run: Run,
  home: Site,
  [shortest, ...longer]: readonly [string, ...string[]],
  test: (text: string) => boolean,
): Generator<Expr> {
  const spelled = new RegExp(`\\b(${[shortest, ...longer].join('|')})\\b`);
  for (const unit of unitsWith(run, home, shortest, (text) => spelled.test(text) && test(text))) {
    for (const name of [shortest, ...longer]) {
      for (const mention of mentionsIn(unit, name)) {
        if (mention.kind === 'name' || isProjectsOwn(run, mention, name)) continue;
        if (!isUnused(run, functionAround(unit, mention))) yield mention;
      }
    }
  }
}

/** The statement that is nothing but the call at a site. */
export function statementOf(run: Run, site: Site): Stmt | undefined {
  const statement = nodesAround(unitOf(run, site), site).findLast(isStatement);
  if (statement?.kind !== 'evaluate') return undefined;
  return (statement.value.kind === 'await' ? statement.value.value : statement.value) === site ? statement : undefined;
}

/** Pauses that any `resume` in the application may undo. */
export const plainPausing = (run: Run): Pausing => ({
  pauseAt(site) {
    const pause = writtenCall(site);
    if (!pause || isPartOfStopping(run, pause)) return undefined;
    return { total: false, resumes: () => usesNamed(run, pause, ['resume'], () => true), addResume: () => [] };
  },
});
