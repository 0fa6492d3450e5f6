import { findEffect, findSignal, isOfType } from '../../catalog';
import { JAVA_CONSUMER_TYPES } from '../../catalog/kafka';
import { PRODUCER_THREAD } from '../../catalog/threads';
import type { Expr, FunctionDecl, StmtOf, Variable } from '../../program/form';
import type { Run } from '../../program/interpreter/run';
import { isSerial } from '../../program/threads/capacity';
import { type Origin, originsOf } from '../../program/threads/origins';
import { actsIn, callIn, hopsTo } from '../../program/threads/placed';
import { library, writtenCall } from '../../program/values';
import { functionAround, mentionsIn, nameOf, nodesAround, nodesIn } from '../../program/walk';
import { calledName, holderOf, receiverOf, unitOf, variableAt } from '../../program/written';
import { contains, type Site, textOf } from '../../text/source';
import type { Confinement, Intrusion } from '../facts/flow-facts';
import { closeUnderLock } from './close-under-lock';
import { isLocked, mayBeSerial, waitsFirst } from './locks';
import type { Loop } from './loop';
import { sharedBy } from './sharing';

/** Only one thread at a time may use a `KafkaConsumer`, but for `wakeup`. */

export const THROWS = 'it throws ConcurrentModificationException while the consumer is in use';

const CONSUMER = library(...JAVA_CONSUMER_TYPES).routes;

export const methodOf = (use: Expr): string => calledName(use) || (nameOf(use) ?? '');

/** The calls of methods that need the consumer's thread, and the references to them, on a variable. */
export function confinedUsesOf(run: Run, variable: Variable): Expr[] {
  const unit = unitOf(run, variable);
  return mentionsIn(unit, variable.name).flatMap((mention) => {
    const use = nodesAround(unit, mention).find((node): node is Expr => receiverOf(node) === mention);
    const method = use ? methodOf(use) : '';
    const isConfined = findSignal(CONSUMER, method) ?? findEffect(CONSUMER, method);
    return use && isConfined && variableAt(run, mention) === variable ? use : [];
  });
}

/** The variables that are seen to hold the consumer. */
function holdersOf({ run, call, client }: Loop): Variable[] {
  const uses = [call, ...client.uses.map(({ site }) => site)].map((site) => variableAt(run, receiverOf(site)));
  const made = client.madeBy && writtenCall(client.madeBy.site);
  return [...new Set([...uses, made && holderOf(run, made)])].filter((variable) => variable !== undefined);
}

const wayToPoll = ({ polling: { poll }, call }: Loop): Site[] => [
  ...poll.within.flatMap((step) => (step.kind === 'call' && writtenCall(step.site) ? step.site : [])),
  call,
];

const whileOf = ({ polling }: Loop): Site | undefined =>
  polling.poll.within.flatMap((step) => (step.kind === 'loop' && !step.times ? (step.site ?? []) : [])).at(-1);

const testOf = (loop: Site | StmtOf<'loop'>): string => ('test' in loop && loop.test ? textOf(loop.test) : '');

const isEnding = (method: string): boolean => method === 'close' || method === 'unsubscribe';

/** Whether a close is made only in some state, in which the loop may not be running. */
const isGuarded = (run: Run, use: Site): boolean =>
  nodesAround(unitOf(run, use), use).some((node) =>
    node.kind === 'if'
      ? !/^[\w.\s]+!=\s*null$|^null\s*!=[\w.\s]+$|compareAndSet|getAndSet/.test(textOf(node.test))
      : node.kind === 'try' && node.catches.some((handler) => contains(handler, use)),
  );

/** Whether a method tells the loop to end, by its flag, `wakeup` or an interrupt, before it comes to a site. */
function stopsLoop(fn: FunctionDecl, use: Site, loop: Site): boolean {
  const flags: string[] = testOf(loop).match(/\w+/g) ?? [];
  return nodesIn(fn.body ?? [], false).some((node) => {
    const set =
      node.kind === 'assign' ? node.target : /^(set|compareAndSet)$/.test(calledName(node)) && receiverOf(node);
    return (
      node.end <= use.start &&
      (/^(wakeup|interrupt)$/.test(calledName(node)) || (set && flags.includes(nameOf(set) ?? '')))
    );
  });
}

/** The threads, other than the loop's own, that come to a use of its consumer. */
function otherThreadsAt(loop: Loop, use: Expr, own: Origin[], whileLoop: Site): Origin[] {
  const { run, polling } = loop;
  const functionAt = (site: Site): FunctionDecl => functionAround(unitOf(run, site), site);
  const fn = functionAt(use);
  const polls = new Set([polling.fn, ...[...wayToPoll(loop), ...own.flatMap(({ way }) => way)].map(functionAt)]);
  const starts = own.flatMap(({ start, task }) => (task ? start : []));
  const leadOn = new Set([...polls, ...starts.map(functionAt)].flatMap(({ name }) => name || []));
  const leadsToPoll = (each: FunctionDecl): boolean =>
    polls.has(each) || nodesIn(each.body ?? [], false).some((node) => leadOn.has(calledName(node)));
  // A method reference runs wherever it is given to, not where it stands.
  const runsInPlace = (site: Site | Expr): boolean => !('kind' in site) || site.kind !== 'reference';
  const start = starts.find((each) => runsInPlace(use) && functionAt(each) === fn);
  if (start) return start.end <= use.start ? [{ thread: 'the thread that started the loop', start, way: [use] }] : [];
  if (runsInPlace(use) && leadsToPoll(fn)) return [];
  const origins = originsOf(run, use);
  const takeTurns = (a: Site, b: Site): boolean =>
    mayBeSerial(run, a) && variableAt(run, receiverOf(a)) === variableAt(run, receiverOf(b));
  const isOwn = ({ way, start }: Origin): boolean =>
    own.some((each) => each.start === start || takeTurns(each.start, start)) ||
    way.filter(runsInPlace).map(functionAt).some(leadsToPoll);
  if (origins.length > 0) return origins.filter((origin) => !isOwn(origin));
  const runsApart = own.length > 0 || (polling.fn.name === 'run' && (polling.fn.owner?.supertypes.length ?? 0) > 0);
  const isCalledAtHome = mentionsIn(unitOf(run, fn), fn.name).some(
    (mention) =>
      contains(fn.owner ?? fn, mention) && !contains(fn, mention) && (receiverOf(mention)?.kind ?? 'this') === 'this',
  );
  const stops = fn.owner && !fn.private && runsApart && stopsLoop(fn, use, whileLoop);
  return stops && !isCalledAtHome ? [{ thread: 'the thread that stops the loop', start: fn, way: [use] }] : [];
}

function intrusionsOn(loop: Loop): Intrusion[] {
  const { run, call, polling, cycle } = loop;
  const whileLoop = whileOf(loop);
  // One that counts, or watches the clock, ends by itself.
  if (!whileLoop || /[<>]/.test(testOf(whileLoop))) return [];
  // A trace does not run a send's callback, which is safe only while this thread waits for the producer.
  const acts = actsIn(cycle);
  const sendsUnwatched =
    !acts.has('flush') &&
    !acts.has('wait') &&
    !/\.get\(/.test(textOf(whileLoop)) &&
    textOf(whileLoop).includes('.send(');
  const uses = holdersOf(loop)
    .flatMap((variable) => confinedUsesOf(run, variable))
    .filter((use) => {
      const fn = functionAround(unitOf(run, use), use);
      const isApart = use.kind === 'reference' || (fn !== polling.fn && fn.kind === 'function');
      return isApart && use !== call && (sendsUnwatched || !contains(whileLoop, use));
    });
  const holder = variableAt(run, receiverOf(call));
  const isOwnLocal = holder?.init !== undefined && contains(polling.fn, holder);
  if (uses.length === 0 && isOwnLocal) return [];
  const own = originsOf(run, call);
  const pollIsLocked = isLocked(run, wayToPoll(loop));
  // A loop with no way out does not end, however long another thread sleeps.
  const canEnd = !['true', ''].includes(testOf(whileLoop)) || call.source.text.includes('wakeup');
  const calls = uses.flatMap((use): Intrusion[] => {
    const method = methodOf(use);
    const closes = isEnding(method);
    const origin = otherThreadsAt(loop, use, own, whileLoop).find(
      ({ way, thread }) =>
        (thread === PRODUCER_THREAD ? sendsUnwatched : !contains(whileLoop, use)) &&
        !(pollIsLocked && isLocked(run, way)) &&
        !waitsFirst(run, way, canEnd),
    );
    if (!origin || (closes && origin.way.some((site) => isGuarded(run, site)))) return [];
    const { thread, start, way } = origin;
    return [
      {
        kind: closes ? 'closes' : 'calls',
        site: use,
        method,
        thread,
        harm: closes ? `${THROWS}, and the consumer neither commits nor leaves its group` : THROWS,
        way: ['nameSite' in start ? start.nameSite : start, ...way.slice(0, -1)],
        remedies: () => (method === 'close' && uses.length === 1 ? closeUnderLock(loop, use) : []),
      },
    ];
  });
  return [...(pollIsLocked ? [] : sharedBy(loop, own)), ...calls];
}

export function confinementOf(loop: Loop): Confinement {
  const { run, call, client } = loop;
  return {
    harmOf(placed, beside) {
      const made = callIn(placed.step);
      if (!made || beside === 'nothing' || !isOfType(made.receiver.routes, JAVA_CONSUMER_TYPES)) return undefined;
      const holder = variableAt(run, receiverOf(made.site));
      const isSame = made.receiver === client || (holder !== undefined && holder === variableAt(run, receiverOf(call)));
      // A poll that is not looped may be one more task of the executor that runs this one.
      const by = placed.beside?.by;
      const takesTurns =
        !whileOf(loop) && (made.name === 'poll' || !by || !('receiver' in by) || isSerial(by.receiver));
      const way = [...hopsTo(placed).map(({ site }) => site), made.site];
      const endsWhenIdle =
        isEnding(made.name) && (way.some((site) => isGuarded(run, site)) || waitsFirst(run, way.slice(-1), false));
      const isSafe =
        takesTurns || endsWhenIdle || ((beside === 'workers' || isLocked(run, wayToPoll(loop))) && isLocked(run, way));
      return isSame && !isSafe ? THROWS : undefined;
    },
    intrusions: () => intrusionsOn(loop),
  };
}
