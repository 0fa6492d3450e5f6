import type { Expr, ExprOf, FunctionDecl, Stmt, StmtOf, Unit } from '../../../program/form';
import { scopeAt } from '../../../program/interpreter/modules';
import type { CodeWriter } from '../../../program/language';
import { stepsIn } from '../../../program/steps';
import { numberOf } from '../../../program/values';
import { assignmentsIn, childrenOf, functionAround, type Node, nodesAround, nodesIn } from '../../../program/walk';
import { contains, type Site, textOf } from '../../../text/source';
import type { Loop } from '../loop';

/** A poll loop as it is written: a `while` with braces, in no other loop, on a consumer held in a variable or field. */
export interface Shape extends Loop {
  unit: Unit;
  writer: CodeWriter;
  fn: FunctionDecl;
  loop: StmtOf<'loop'>;
  /** The consumer, as the call of `poll` names it. */
  consumer: Expr;
  /** The `try` statements around the loop, outermost first. */
  tries: StmtOf<'try'>[];
  /** How long a poll waits, if that is known. */
  timeoutMs: number | undefined;
}

export type Call = ExprOf<'call'>;

/** The name of a variable, or of a field that is read through `this`. */
export const variableOf = (node: Node | undefined): string | undefined =>
  node?.kind === 'name' || (node?.kind === 'member' && node.object.kind === 'this') ? node.name : undefined;

/** Whether a node calls one of these methods on a variable. */
const isCallOn = (node: Node | undefined, variable: string | undefined, ...methods: string[]): node is Call =>
  node?.kind === 'call' &&
  node.callee.kind === 'member' &&
  variableOf(node.callee.object) === variable &&
  methods.includes(node.callee.name);

export const calls = ({ consumer }: Shape, statement: Stmt | undefined, ...methods: string[]): Call | undefined =>
  statement?.kind === 'evaluate' && isCallOn(statement.value, variableOf(consumer), ...methods)
    ? statement.value
    : undefined;

/** The uses of the consumer among some nodes, other than calls of these methods. */
export function otherUses({ consumer }: Shape, nodes: Node[], ...methods: string[]): Node[] {
  const name = variableOf(consumer);
  const allowed = nodes.filter((node) => isCallOn(node, name, ...methods));
  return nodes.filter((node) => variableOf(node) === name && !allowed.some(({ callee }) => contains(callee, node)));
}

/** Whether a statement begins its line, in a block, so that another can go above it. */
export function standsAlone({ comments }: Unit, { source, start }: Site): boolean {
  let end = source.text.slice(0, start).trimEnd().length;
  for (const comment of comments.toReversed()) {
    if (comment.start < end && end <= comment.end) end = source.text.slice(0, comment.start).trimEnd().length;
  }
  return (
    /[;{}]/.test(source.text.charAt(end - 1)) && source.lineAt(start).start + source.indentAt(start).length === start
  );
}

/** The exits by which statements are left, other than by throwing. A labelled one may leave anything. */
export function exitsFrom(nodes: readonly (Node | undefined)[]): StmtOf<'exit'>[] {
  return nodes.flatMap((node) => {
    if (!node || node.kind === 'closure' || node.kind === 'new') return [];
    if (node.kind === 'exit') return node.how === 'throw' ? [] : [node];
    const ends = node.kind === 'loop' || node.kind === 'each' ? /^(break|continue)\s*;/ : /^(break\s*;|yield\b|$)/;
    const exits = exitsFrom(childrenOf(node));
    return ['loop', 'each', 'switch'].includes(node.kind) ? exits.filter((exit) => !ends.test(textOf(exit))) : exits;
  });
}

/** Whether a lambda in this function could not use a name, as it is a local variable that changes. */
export function isReassignedLocal({ fn }: Shape, name: string): boolean {
  const locals = [...fn.params, ...nodesIn(fn.body ?? []).flatMap((node) => ('variable' in node ? node.variable : []))];
  const isAssigned = assignmentsIn(fn.body ?? []).some(({ target }) => target.kind === 'name' && target.name === name);
  return isAssigned && locals.some((local) => local.name === name);
}

/** Whether work may still be under way when the loop's pass ends. */
export const handsOff = ({ cycle }: Shape): boolean => stepsIn(cycle).some(({ kind }) => kind === 'spawn');

export function shapeOf(polled: Loop): Shape | undefined {
  const { run, call, polling } = polled;
  const { unit, language } = scopeAt(run, call);
  // The patterns are in Java.
  if (language.writer.fromJava) return undefined;
  const fn = functionAround(unit, call);
  const around = nodesAround(unit, call).filter(({ start }) => start >= fn.bodyStart);
  const [loop, inner] = around.filter(({ kind }) => kind === 'loop' || kind === 'each');
  const consumer = call.callee.kind === 'member' ? call.callee.object : undefined;
  if (loop?.kind !== 'loop' || inner || !consumer || !variableOf(consumer)) return undefined;
  // Indenting a text block may change its value.
  const isMovable = /^while\b[^]*\}$/.test(textOf(loop)) && !textOf(loop).includes('"""');
  if (!isMovable || ![loop, loop.body[0]].every((each) => each && standsAlone(unit, each))) return undefined;
  const tries = around.filter((node): node is StmtOf<'try'> => node.kind === 'try' && node.start < loop.start);
  const timeoutMs = numberOf(polling.poll.effect.call.args[0]);
  return { ...polled, unit, writer: language.writer, fn, loop, consumer, tries, timeoutMs };
}
