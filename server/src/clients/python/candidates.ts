import type { Expr, FunctionDecl, Unit } from '../../program/form';
import { functionAround, functionsOf, nameOf, type Node, nodesIn } from '../../program/walk';
import { calledName, isCall } from '../../program/written';
import { contains, textOf } from '../../text/source';

/** The places in a file that may poll, by names alone. A trace says which do. */

const POLLS = /^(poll|consume|getone|getmany)$/;
const NAMED = /consumer(?!s)|kafka|^_?(client|reader|stream)$/i;
const MOVES_TO_THREAD = /^(run_in_executor|to_thread|run_in_threadpool|run_sync)$/;
/** Calls that give back the consumer that they are given, or made on. */
const PASSES_ON = /^(__a?enter__|tqdm|enumerate|iter|islice|closing)$/;

export interface Candidate {
  poll: Expr;
  /** The call that runs it on a thread and waits for its records, if it stands in a function of its own. */
  giver?: Expr;
}

/** The names that are given a value at a node, each with that value. */
function bindingsAt(node: Node, functions: readonly FunctionDecl[]): [string | undefined, Expr | undefined][] {
  if (node.kind === 'declare') return [[node.variable.name, node.variable.init]];
  if (node.kind === 'assign') return [[nameOf(node.target), node.value]];
  if (!isCall(node)) return [];
  const named = node.args.flatMap((arg) => (arg.kind === 'object' && arg.named ? arg.entries : []));
  const option = (name: string): Expr | undefined => named.find(({ key }) => key && textOf(key) === name)?.value;
  const [target, tuple] = [option('target'), option('args')];
  const [name, args] = target && tuple?.kind === 'list' ? [nameOf(target), tuple.items] : [calledName(node), node.args];
  return functions
    .filter((fn) => fn.name === name)
    .flatMap(({ params }) => params.map(({ name }, i): [string, Expr | undefined] => [name, option(name) ?? args[i]]));
}

/** Whether an expression may be a consumer, by its own name or by what the file assigns to that. */
function consumerTest(unit: Unit, nodes: readonly Node[]): (expr: Expr) => boolean {
  const { text } = unit.source;
  const functions = functionsOf(unit);
  const holders = new Set([
    ...Array.from(text.matchAll(/\b(\w+): *(?:Optional\[)?["']?[\w.]*Consumer\b/g), ([, name]) => name),
    ...functions.filter((fn) => fn !== unit.main && textOf(fn).includes('KafkaConsumer(')).map(({ name }) => name),
  ]);
  const mayBeOne = (expr: Expr): boolean => {
    if (expr.kind === 'await' || expr.kind === 'cast') return mayBeOne(expr.value);
    if (expr.kind === 'index') return /consumer/i.test(textOf(expr));
    if (expr.kind === 'this') return /class \w+\(.*KafkaConsumer/.test(text);
    if (isCall(expr) && PASSES_ON.test(calledName(expr)))
      return expr.args.slice(0, 1).some(mayBeOne) || (expr.callee.kind === 'member' && mayBeOne(expr.callee.object));
    const name = nameOf(isCall(expr) ? expr.callee : expr) ?? '';
    const owner = isCall(expr) ? expr.callee : expr;
    const isPart = owner.kind === 'member' && (!isCall(expr) || name === 'get');
    return holders.has(name) || NAMED.test(name) || (isPart && /^_?consumers?$/.test(nameOf(owner.object) ?? ''));
  };
  const bindings = nodes.flatMap((node) => bindingsAt(node, functions));
  // Twice, since a function is often written above the code that calls it.
  for (const [name, value] of [...bindings, ...bindings]) if (name && value && mayBeOne(value)) holders.add(name);
  return mayBeOne;
}

function giverOf(unit: Unit, poll: Expr, moves: readonly Expr[]): Expr | undefined {
  const fn = functionAround(unit, poll);
  if (fn.body?.length !== 1 || fn.body[0]?.kind !== 'exit') return undefined;
  return moves.find((move) => contains(move, fn) || (isCall(move) && move.args.some((arg) => nameOf(arg) === fn.name)));
}

export function candidatesIn(unit: Unit): Candidate[] {
  const nodes = nodesIn(unit.main.body ?? []);
  const mayBeOne = consumerTest(unit, nodes);
  const moves = nodes.filter(isCall).filter((call) => MOVES_TO_THREAD.test(calledName(call)));
  const dropped = new Set(
    nodes.flatMap((node) =>
      node.kind === 'evaluate' ? (node.value.kind === 'await' ? node.value.value : node.value) : [],
    ),
  );
  const givesPoll = (node: Node): boolean =>
    isCall(node) && node.args.some((arg) => arg.kind === 'member' && POLLS.test(arg.name));
  const hasPartial = nodes.some((node) => calledName(node) === 'partial' && givesPoll(node));
  return nodes.flatMap((node): Candidate | [] => {
    if (node.kind === 'each') return mayBeOne(node.iterable) ? { poll: node.iterable } : [];
    if (node.kind !== 'call' || dropped.has(node)) return [];
    if (calledName(node) === 'next' && node.args.slice(0, 1).some(mayBeOne)) return { poll: node };
    if (givesPoll(node) || (hasPartial && moves.includes(node))) return { poll: node };
    const polls = POLLS.test(calledName(node)) && !/producer/i.test(textOf(node.callee));
    return polls ? { poll: node, giver: giverOf(unit, node, moves) } : [];
  });
}
