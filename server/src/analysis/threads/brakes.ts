import type { Consumer } from '../../clients/consumer';
import type { Expr, FunctionDecl } from '../../program/form';
import type { Step } from '../../program/steps';
import { actOf, hopsTo, type Placed } from '../../program/threads/placed';
import { childrenOf, functionAround, functionsOf, nameOf, type Node, nodesAround, nodesIn } from '../../program/walk';
import { calledName, receiverOf, unitOf } from '../../program/written';
import { contains, type Site, textOf } from '../../text/source';
import { passOf, placedIn } from './threads';

/** What holds a consumer back while its work piles up. Doubt counts as a brake, since a false alarm costs more. */

const HOLDS_BACK =
  /^(a?wait(?!ing)|join$|invoke(All|Any)|drainTo|take$|block)|[aA]cquire|^pause|Pause|[tT]hrottle|[bB]ack[pP]ressure|Full$|Capacity|Overload|Saturat|Busy|^on(SizeLessThan|Empty|Idle)$|[pP]ermit|[lL]imit/;
const GAUGE =
  /flight|pending|active|outstanding|queue|backlog|running|buffer|submitted|progress|concurren|depth|load|lag|worker|task|future|promise|job/i;
const READS_AMOUNT = /^(size|length|get|sum|intValue|longValue|incrementAndGet|getAndIncrement|addAndGet)$/;
const COMPARES = new Set(['<', '<=', '>', '>=', '==', '!=']);

/** The code that this thread runs on the way to a site: each function, or of the one that polls, its loop. */
export function codeBefore(consumer: Consumer, placed: Placed, site: Site): (FunctionDecl | Node)[] {
  const sites = [...hopsTo(placed).map((hop) => hop.site), site].filter((each) => each !== consumer.site);
  const around = (consumer.ownsLoop ? [consumer.site, ...sites] : sites).map((each) => {
    const unit = unitOf(consumer.run, each);
    const fn = functionAround(unit, each);
    const polls = consumer.ownsLoop && (contains(fn, consumer.site) || each === sites[0]);
    const loop = nodesAround(unit, each).find((node) => node.kind === 'loop' && node.start >= fn.bodyStart);
    return (polls && loop) || fn;
  });
  return [
    ...new Set([
      ...around,
      ...('params' in consumer.handler && !consumer.ownsLoop ? [consumer.handler as FunctionDecl] : []),
    ]),
  ];
}

/** The nodes of some code, less those of the work that it hands off. */
function nodesOf(code: FunctionDecl | Node, handOff: Site): Node[] {
  const nodes = nodesIn('params' in code ? (code.body ?? []) : [code]);
  const handedOver = nodes.filter(
    (node) => node !== handOff && contains(handOff, node) && (node.kind === 'closure' || 'body' in node),
  );
  return nodes.filter((node) => !handedOver.some((task) => contains(task, node)));
}

/** Whether an operand is how much work there is, as opposed to the size of the batch or of a record. */
function isGauge(operand: Expr): boolean {
  return nodesIn([operand]).some((node) => {
    const name = 'name' in node ? node.name : '';
    const holder = node.kind === 'member' ? textOf(node.object) : '';
    return (
      GAUGE.test(name) || (READS_AMOUNT.test(name) && !/record|message|batch|value|payload|event|^msg/i.test(holder))
    );
  });
}

function brakes(nodes: Node[]): boolean {
  const counters = new Set(
    nodes.flatMap((node) => (node.kind === 'loop' && node.step.length > 0 ? (node.test ?? []) : [])),
  );
  return nodes.some((node) => {
    if (node.kind === 'loop')
      return (
        childrenOf(node).some((child) =>
          nodesIn([child]).some((inner) => /^(sleep|delay|setTimeout)$/.test(calledName(inner))),
        ) && !nodesIn([node]).some((inner) => calledName(inner) === 'poll')
      );
    if (node.kind !== 'operator')
      return HOLDS_BACK.test(calledName(node) || (node.kind === 'reference' ? node.name : ''));
    const asksForNothing = node.operands.some(
      (operand) => operand.kind === 'literal' && typeof operand.value !== 'number',
    );
    return COMPARES.has(node.operator) && !counters.has(node) && !asksForNothing && node.operands.some(isGauge);
  });
}

/** The functions of its own file that some code calls, which may hold its checks. */
function helpersOf({ run }: Consumer, nodes: Node[], handOff: Site): FunctionDecl[] {
  const [first] = nodes;
  const names = nodes.flatMap((node) =>
    node.kind === 'call' && !contains(node, handOff) && (receiverOf(node)?.kind ?? 'this') === 'this'
      ? nameOf(node.callee)
      : [],
  );
  return first ? functionsOf(unitOf(run, first)).filter(({ name }) => names.includes(name)) : [];
}

const waitsForWork = (step: Step): boolean =>
  (step.kind === 'join' && step.threads) || (step.kind === 'work' && step.waits === true) || actOf(step) === 'wait';

export function isHeldBack(consumer: Consumer, code: (FunctionDecl | Node)[], handOff: Site): boolean {
  const { offsets, language, pausing } = consumer;
  if (offsets.fillsGaps && (offsets.awaitsResult || offsets.advance?.on !== 'return')) return true;
  const steps = placedIn(passOf(consumer));
  if (
    steps.some(({ step, beside }) => actOf(step) === 'pause' || (!beside && !language.eventLoop && waitsForWork(step)))
  )
    return true;
  const isBraked = code.some((each) => {
    const nodes = nodesOf(each, handOff);
    return brakes(nodes) || helpersOf(consumer, nodes, handOff).some((fn) => brakes(nodesOf(fn, handOff)));
  });
  return (
    isBraked ||
    /\.pause\(/.test(consumer.site.source.text) ||
    (pausing.pausedFromOutside?.() ?? []).some(pausing.pauseAt)
  );
}
