import type { Consumer } from '../../clients/consumer';
import type { Expr, FunctionDecl } from '../../program/form';
import { callees } from '../../program/interpreter/callees';
import { findInherited } from '../../program/objects/types';
import type { Step } from '../../program/steps';
import { unboundedBy } from '../../program/threads/capacity';
import { actOf, hopsTo, type Placed } from '../../program/threads/placed';
import { functionAround, functionsOf, type Node, nodesAround, nodesIn } from '../../program/walk';
import { calledName, classOf, receiverOf, unitOf } from '../../program/written';
import { uncapitalised } from '../../text/names';
import { contains, type Site, textOf } from '../../text/source';
import { passOf, placedIn } from './threads';

/** What holds a consumer back while its work piles up. Doubt counts as a brake, since a false alarm costs more. */

export type Code = FunctionDecl | Node;

const WAITS =
  /^(a?wait(?!ing)|when(All|Any)|join$|invoke(All|Any)|drainTo|take$|block|isDone$|on(SizeLessThan|Empty|Idle)$)/;
const LIMITS = /acquire|pause|throttle|backpressure|full$|capacity|overload|saturat|busy|permit|limit/i;
const GAUGE =
  /flight|pending|active|outstanding|queue|backlog|running|buffer|submitted|progress|concurren|depth|worker|task|future|promise|job/i;
const READS_AMOUNT = /^(size|length|Count|get|sum|intValue|longValue|incrementAndGet|getAndIncrement|addAndGet)$/;
const OF_RECORD = /record|message|batch|value|payload|event|^msg/i;
const COMPARES = new Set(['<', '<=', '>', '>=', '==', '!=']);
/** A test of whether a context has ended, or the case of a `select` that polls. */
const STOPS_OR_POLLS = /\.(Done|Err|Messages)\(\)/;
const MAX_HELPER_DEPTH = 2;

/** The code that this thread runs on the way to a site: each function, or of the one that polls, its loop. */
export function codeBefore(consumer: Consumer, placed: Placed, site: Site): Code[] {
  const { run, ownsLoop, handler } = consumer;
  const sites = [...hopsTo(placed).map((hop) => hop.site), site].filter((each) => each !== consumer.site);
  const around = (ownsLoop ? [consumer.site, ...sites] : sites).map((each): Code => {
    const unit = unitOf(run, each);
    const fn = functionAround(unit, each);
    const polls = ownsLoop && (contains(fn, consumer.site) || each === sites[0]);
    const loop = nodesAround(unit, each).find(
      (node) =>
        (node.kind === 'loop' || (node.kind === 'each' && contains(node, consumer.site))) && node.start >= fn.bodyStart,
    );
    return (polls && loop) || fn;
  });
  if (!ownsLoop && 'params' in handler) around.push(handler as FunctionDecl);
  return [...new Set(around)];
}

/** The nodes of some code, less the call that hands work off and that work. */
export function nodesOf(code: Code, handOff: Site): Node[] {
  const nodes = nodesIn('params' in code ? (code.body ?? []) : [code]);
  const tasks = nodes.filter((node) => contains(handOff, node) && (node.kind === 'closure' || 'body' in node));
  return nodes.filter((node) => node !== handOff && !tasks.some((task) => contains(task, node)));
}

/** Whether an operand is how much work there is, as opposed to the size of the batch or of a record. */
const isGauge = (operand: Expr): boolean =>
  nodesIn([operand]).some((node) => {
    const name = 'name' in node ? node.name : '';
    return (
      GAUGE.test(name) || (READS_AMOUNT.test(name) && node.kind === 'member' && !OF_RECORD.test(textOf(node.object)))
    );
  });

function isBrake({ site: poll }: Consumer, node: Node): boolean {
  switch (node.kind) {
    case 'loop': {
      const names = nodesIn([node]).map(calledName);
      return (
        names.some((name) => /^(sleep|delay|setTimeout)$/i.test(name)) &&
        !contains(node, poll) &&
        !names.includes('poll')
      );
    }
    case 'if': {
      if (STOPS_OR_POLLS.test(textOf(node.test))) return false;
      const skipsRest = node.then.some((statement) => statement.kind === 'exit');
      return (
        (node.source === poll.source && skipsRest && node.end <= poll.start) ||
        node.then.some((each) => contains(each, poll))
      );
    }
    case 'operator': {
      const isOfAmounts = !node.operands.some((each) => each.kind === 'literal' && typeof each.value !== 'number');
      return COMPARES.has(node.operator) && isOfAmounts && node.operands.some(isGauge);
    }
    default: {
      const name = node.kind === 'reference' ? node.name : calledName(node);
      const sendsToChannel = name === 'put' && textOf(node).includes('<-');
      return WAITS.test(uncapitalised(name)) || LIMITS.test(name) || sendsToChannel;
    }
  }
}

/** The project's functions that a call may mean, by its name and its receiver's class. */
function calleesOf({ run, language }: Consumer, call: Node): FunctionDecl[] {
  if (language.structural) return [...(callees(run).get(call) ?? [])];
  const [name, receiver] = [calledName(call), receiverOf(call)];
  if (!receiver) return functionsOf(unitOf(run, call)).filter((fn) => fn.name === name);
  const type = classOf(run, receiver);
  return [(type && findInherited(run, type, ({ methods }) => methods.find((fn) => fn.name === name))) ?? []].flat();
}

function hasBrake(consumer: Consumer, code: Code[], handOff: Site): boolean {
  const seen = new Set(code);
  let level = code;
  for (let depth = 0; depth <= MAX_HELPER_DEPTH; depth++) {
    const nodes = level.flatMap((each) => nodesOf(each, handOff));
    const counters = new Set<Node | undefined>(
      nodes.map((node) => (node.kind === 'loop' && node.step.length > 0 ? node.test : undefined)),
    );
    // Only code that polls can skip the poll.
    const counts = (node: Node): boolean =>
      !counters.has(node) && (node.kind !== 'if' || (consumer.ownsLoop && depth === 0));
    if (nodes.some((node) => counts(node) && isBrake(consumer, node))) return true;
    const calls = nodes.filter((node) => node.kind === 'call' && calledName(node) !== '');

    level = calls.flatMap((call) => calleesOf(consumer, call)).filter((fn) => !seen.has(fn) && seen.add(fn));
  }
  return false;
}

function waitsForWork(step: Step): boolean {
  if (step.kind === 'signal') return step.signal === 'enqueue' && step.call.name === 'put' && !unboundedBy(step.call);
  return (
    (step.kind === 'join' && step.threads) || (step.kind === 'work' && step.waits === true) || actOf(step) === 'wait'
  );
}

export function isHeldBack(consumer: Consumer, code: Code[], handOff: Site): boolean {
  const { offsets, language, pausing, site } = consumer;
  const holdsForAcks = offsets.fillsGaps && (offsets.awaitsResult === true || offsets.advance?.on !== 'return');
  const holds = ({ step, beside }: Placed): boolean =>
    actOf(step) === 'pause' || (!beside && !language.eventLoop && waitsForWork(step));
  return (
    holdsForAcks === true ||
    site.source.text.includes('.pause(') ||
    placedIn(passOf(consumer)).some(holds) ||
    hasBrake(consumer, code, handOff) ||
    (pausing.pausedFromOutside?.() ?? []).some((each) => pausing.pauseAt(each))
  );
}
