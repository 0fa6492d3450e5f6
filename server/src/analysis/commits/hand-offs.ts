import { isOfType } from '../../catalog';
import type { Consumer } from '../../clients/consumer';
import { marksOf } from '../../program/marks';
import { actOf, handlesFailure, type Spawn } from '../../program/threads/placed';
import type { Run } from '../../program/interpreter/run';
import { functionAround } from '../../program/walk';
import { calledName, unitOf } from '../../program/written';
import { writtenCall } from '../../program/values';
import { perNode } from '../../text/once';
import { type Site, textOf } from '../../text/source';
import {
  around,
  encloses,
  excludes,
  isKind,
  leavesBefore,
  type Moment,
  promisedIn,
  runsBeside,
  timelineOf,
  workersOf,
} from '../timeline';
import { outlastsCycle } from './buffers';
import { endsInPlace } from './executors';
import { droppedAt, isInPromise } from './futures';
import { isSend, type Work, workOf } from './work';

/** A record's work that the poll thread or the handler passes on, and goes on without. */
export interface HandOff {
  moment: Moment;
  to: 'thread' | 'promise' | 'queue' | 'list' | 'subscription';
  /** The work, or the collection that the record waits in. */
  name: string;
  /** The call at which it is let go. */
  site: Site;
  endsAt: number;
}

/** A latch, a drained pool, or a loop that idles until something is done. */
function mayWait(moment: Moment, after: Moment): boolean {
  const { step } = moment;
  if (step.kind === 'work') return step.waits === true;
  const act = actOf(step);
  if (act !== 'sleep' && act !== 'poll' && act !== 'heartbeat')
    return act === 'drain' || (act === 'wait' && step.kind === 'effect' && !step.effect.entry.blocksLoop);
  return around(moment).some((outer) => outer.step.kind === 'loop' && !outer.step.times && !encloses(outer, after));
}

/** The order of the first later moment that waits for work, or may. */
export function endOf(timeline: Moment[], moment: Moment): number {
  const wait = timeline
    .slice(moment.end + 1)
    .find((later) => mayWait(later, moment) && workersOf(later).length === 0 && !excludes(later, moment));
  return Math.min(wait?.order ?? Infinity, moment.joinedAt?.order ?? Infinity);
}

const nameOfSpawn = ({ by }: Spawn): string => {
  const call = writtenCall(by.site);
  return call ? calledName(call) : '';
};

/** What follows a send, a failure, or work that is handed off already is no hand-off of its own. */
function onlyFollows({ step }: Moment<Spawn>, all: Work[]): boolean {
  if (!step.after) return false;
  const before = promisedIn([step.after]);
  const follows = all.some(({ moment }) => [moment, ...around(moment)].some((level) => before.has(level.step)));
  return follows || /^(catch|exceptionally)/.test(nameOfSpawn(step));
}

/** A project's own wrapper of a producer, which may gather what it sends. */
const isOwnSend = ({ by }: Spawn): boolean =>
  /producer\w*\s*\.(send|publish|produce)\w*$/i.test(textOf(writtenCall(by.site)?.callee ?? by.site));

const LOOKS_UP = /\.(find|get|load|query|select|exists|count)([A-Z]\w*)?$/;

/** A call with no arguments, in a top-level function that has none, only starts a job: it is not given the record. */
function onlyTriggers(run: Run, site: Site): boolean {
  const [unit, call] = [unitOf(run, site), writtenCall(site)];
  const fn = functionAround(unit, site);
  const isApart = fn.name !== '' && fn.params.length === 0 && !fn.owner && functionAround(unit, fn) === unit.main;
  return isApart && call?.callee.kind === 'name' && call.args.length === 0;
}

const writes = ({ effect }: Work): boolean => effect?.entry.write !== undefined;

/** Where the record is handled or stored on the spot, what is passed on is a by-product. A forgotten `await` is not. */
function isByProduct(moment: Moment, passed: Work[], inPlace: Work[], onPurpose: boolean): boolean {
  const own = inPlace.filter((work) => work.ofRecord && !isSend(work) && !excludes(work.moment, moment));
  if (passed.some(writes)) return onPurpose && own.some(writes);
  return own.some((work) => writes(work) || !work.effect);
}

function spawned(
  { run, language, cycle, eventLoop }: Consumer,
  moment: Moment<Spawn>,
  inPlace: Work[],
): Omit<HandOff, 'endsAt'>[] {
  const { step, joinedAt } = moment;
  const all = workOf(cycle);
  const passed = all.filter((work) => work.ofRecord && !isSend(work) && encloses(moment, work.moment));
  const [first] = passed;
  if (!first || step.timer || step.takers || isOwnSend(step) || onlyFollows(moment, all)) return [];
  const hasPool =
    'receiver' in step.by && first.effect?.call !== step.by && !isOfType(step.by.receiver.routes, ['global']);
  if (isByProduct(moment, passed, inPlace, hasPool || !language.eventLoop) || endsInPlace(step)) return [];
  const site = joinedAt ? step.by.site : droppedAt(run, moment, step.by.site);
  const chief = passed.find((work) => writes(work) || !work.effect) ?? passed.at(-1) ?? first;
  const callers = around(chief.moment)
    .filter(isKind('call'))
    .filter((outer) => encloses(moment, outer));
  // What a retry is given awaits its own calls.
  const retrier = [nameOfSpawn(step)].filter((each) => language.eventLoop && /retry|backoff/i.test(each));
  const named =
    [...retrier, ...callers.reverse().map((call) => call.step.name), chief.name].find(
      (each) => !/^(run|call|)$/.test(each),
    ) ?? '';
  // A look-up is not what would be lost.
  const onlyReads = !language.eventLoop && !chief.effect?.write && LOOKS_UP.test(named) && nameOfSpawn(step) !== '';
  const name = onlyReads ? `the task given to ${nameOfSpawn(step)}` : named;
  return site && !(language.eventLoop && onlyTriggers(run, site))
    ? [
        {
          moment,
          to: language.eventLoop || ((eventLoop ?? 'instant' in step) && !step.threaded) ? 'promise' : 'thread',
          name,
          site,
        },
      ]
    : [];
}

function handOffAt(consumer: Consumer, moment: Moment, inPlace: Work[]): Omit<HandOff, 'endsAt'>[] {
  if (runsBeside(moment)) return spawned(consumer, moment, inPlace);
  const { step } = moment;
  if (step.kind === 'signal' && step.signal === 'subscribe') {
    const { receiver, site } = step.call;
    const isWork = marksOf([receiver]).record && !isByProduct(moment, [], inPlace, true);
    return isWork ? [{ moment, to: 'subscription', name: 'subscribe', site }] : [];
  }
  if (!isKind('keep')(moment) || moment.step.into === 'slot') return [];
  const { into, name, site } = moment.step;
  const earlier = inPlace.filter((work) => work.moment.order < moment.order && !leavesBefore(work.moment, moment));
  const isPending =
    !isInPromise(moment) && !isByProduct(moment, [], earlier, true) && outlastsCycle(consumer.run, moment, inPlace);
  return isPending ? [{ moment, to: into, name, site }] : [];
}

const mayHandOff = (moment: Moment): boolean =>
  runsBeside(moment) || moment.step.kind === 'keep' || actOf(moment.step) === 'subscribe';

const isWaitedFor = (moment: Moment): boolean =>
  around(moment).every((outer) => outer.joinedAt !== undefined || !runsBeside(outer));

/** In order. Logs, metrics, sends to Kafka and what follows a failure are no part of a record's work. */
export const handOffsOf = perNode((consumer: Consumer): HandOff[] => {
  const timeline = timelineOf(consumer.cycle);
  const candidates = timeline.filter((moment) => mayHandOff(moment) && isWaitedFor(moment) && !handlesFailure(moment));
  if (candidates.length === 0) return [];
  const inPlace = workOf(consumer.cycle).filter(({ moment }) => isWaitedFor(moment));
  return candidates
    .flatMap((moment) =>
      handOffAt(
        consumer,
        moment,
        inPlace.filter((work) => !encloses(moment, work.moment)),
      ),
    )
    .map((handOff) => ({ ...handOff, endsAt: endOf(timeline, handOff.moment) }));
});

/** Those that are still going on at the next poll, or when the handler returns. */
export const unfinished = (consumer: Consumer): HandOff[] =>
  handOffsOf(consumer).filter(({ endsAt }) => endsAt === Infinity);
