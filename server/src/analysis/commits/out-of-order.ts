import type { Consumer } from '../../clients/consumer';
import { actOf, type Spawn } from '../../program/threads/placed';
import { functionAround, nodesIn } from '../../program/walk';
import { unitOf } from '../../program/written';
import { type Site, textOf } from '../../text/source';
import {
  around,
  encloses,
  goesOverPoll,
  goesWith,
  type Moment,
  promisedIn,
  runsBeside,
  timelineOf,
  workersOf,
} from '../timeline';
import { asksFirst, commitsOf, type PlacedCommit } from './commits';
import { escapes } from './escaping';
import { endsInPlace, overtakes } from './executors';
import { callsTo, droppedAt } from './futures';
import { endOf, handOffsOf } from './hand-offs';
import { isSend, workOf } from './work';

/** A commit of whatever offset a worker has just finished, while others may be at lower ones. */
export interface Overtaking {
  commit: PlacedCommit;
  worker: Moment<Spawn>;
}

/** The spawn that began the work, where this one is only its callback. */
function originOf(timeline: Moment[], worker: Moment<Spawn>): Moment<Spawn> | undefined {
  if (!worker.step.after) return worker;
  const before = promisedIn([worker.step.after]);
  return timeline.filter(runsBeside).find(({ step: { body, after } }) => !after && body[0] && before.has(body[0]));
}

/** Whether a moment is in work on records that runs beside other such work. */
function concurrentWorker(consumer: Consumer, moment: Moment): Moment<Spawn> | undefined {
  const timeline = timelineOf(consumer.cycle);
  const [own] = workersOf(moment);
  const worker = own && originOf(timeline, own);
  if (!worker || worker.step.timer) return undefined;
  const works = workOf(consumer.cycle).some((work) => work.ofRecord && !isSend(work) && encloses(worker, work.moment));
  // A callback on all of a loop's tasks is no task of that loop.
  const loop = around(worker).find(
    (outer) => outer.step.kind === 'loop' && typeof outer.step.times === 'string' && encloses(outer, own),
  );
  const pauses = timeline.filter(({ step }) => actOf(step) === 'pause');
  // A task for a whole poll or partition has the field to itself if anything holds back the next.
  const isAlone = loop
    ? !('site' in loop.step) && !consumer.ownsLoop && pauses.some((pause) => goesWith(pause, worker))
    : pauses.length > 0 || worker.joinedAt !== undefined || timeline.some(({ step }) => actOf(step) === 'drain');
  // A handler that is given one record may wait for its future in some way that is not seen.
  const mayBeAwaited =
    loop &&
    !('site' in loop.step) &&
    !worker.joinedAt &&
    !worker.step.takers &&
    !droppedAt(consumer.run, worker, worker.step.by.site);
  const endsInPass = mayBeAwaited === true || endOf(timeline, worker) <= (loop?.end ?? timeline.length);
  return works && !isAlone && !endsInPass && !endsInPlace(worker.step) && overtakes(worker.step) ? worker : undefined;
}

/** Finding the end of a contiguous run takes a loop, in the worker's own function or one on the way. */
function mayTrack({ run }: Consumer, moment: Moment, site: Site): boolean {
  const [own] = workersOf(moment);
  const calls = callsTo(moment);
  const sites = [site, ...calls.slice(0, own ? calls.indexOf(own.step.by.site) : 0)];
  const inLoop = around(moment).some(
    (outer) => own && encloses(own, outer) && outer.step.kind === 'loop' && !goesOverPoll(outer),
  );
  const loopsAndRemoves = (each: Site): boolean =>
    nodesIn(functionAround(unitOf(run, each), each).body ?? [], false).some(
      (node) => node.kind === 'loop' && /remove|poll|shift|delete|contains|has\(/.test(textOf(node)),
    );
  return inLoop || sites.some(loopsAndRemoves);
}

function byWorker(consumer: Consumer, commit: PlacedCommit): Moment<Spawn> | undefined {
  const { moment, covers, parts, offsets, call } = commit;
  const [own] = workersOf(moment);
  if (!own || (covers === 'poll' && commit.wants === 'next')) return undefined;
  if (covers === 'offsets') {
    const isOwnOffset = parts.length > 0 && parts.every((part) => part && part.among !== 'others');
    const isHighest = parts.every((part) => part?.among === 'highest');
    const work = workOf(consumer.cycle).filter((each) => encloses(own, each.moment));
    const follows = goesWith(moment, own) || work.some((each) => goesWith(moment, each.moment));
    if (!isOwnOffset || offsets.some(({ picked }) => picked) || !(isHighest || follows)) return undefined;
    // Marks are committed once all the workers have ended, which is too soon only if one fails.
    if (commit.kind === 'mark' && own.joinedAt && work.length > 0 && !work.some((each) => escapes(each.moment)))
      return undefined;
  }
  return mayTrack(consumer, moment, call.site) ? undefined : concurrentWorker(consumer, moment);
}

/** Workers write their offsets over one another's, and something commits the last one written. */
function fromWorkers(consumer: Consumer, commit: PlacedCommit): Moment<Spawn> | undefined {
  const { keptAt, moment, parts } = commit;
  const kept = keptAt.find(
    (each) => each.step.kind === 'keep' && each.step.into === 'slot' && workersOf(each).length > 0,
  );
  if (kept?.step.kind !== 'keep' || parts.includes(undefined) || mayTrack(consumer, kept, kept.step.site))
    return undefined;
  const worker = concurrentWorker(consumer, kept);
  if (!worker || encloses(worker, moment)) return worker;
  const handOff = handOffsOf(consumer).find((each) => each.moment === worker);
  const isDrained = !handOff || handOff.endsAt < moment.order;
  return !isDrained && (workersOf(moment).length > 0 || !asksFirst(consumer, commit)) ? worker : undefined;
}

export function overtakings(consumer: Consumer): Overtaking[] {
  if (consumer.offsets.fillsGaps) return [];
  return commitsOf(consumer).flatMap((commit) => {
    const worker = byWorker(consumer, commit) ?? fromWorkers(consumer, commit);
    return worker ? { commit, worker } : [];
  });
}
