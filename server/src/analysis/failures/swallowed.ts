import { isDeadLetterName, isReadingException, speaksOfAttempts } from '../../catalog/failures';
import { acts, isAside as isReportName } from '../../catalog/work';
import type { Consumer } from '../../clients/consumer';
import type { Exit, StmtOf } from '../../program/form';
import { callees } from '../../program/interpreter/callees';
import type { Run } from '../../program/interpreter/run';
import { type Handler, type Step, type StepOf, stepsIn } from '../../program/steps';
import { functionAround, nodesIn } from '../../program/walk';
import { unitOf } from '../../program/written';

import { hopsTo, outwards } from '../../program/threads/placed';
import { simpleName } from '../../text/names';
import { type Site, textOf } from '../../text/source';
import type { Hop } from '../cost';
import { failureFlow, successFlow } from '../flow';
import { clauseOf, handlerFor, isBroad, isForControl, reactionOf, redelivers, typesOf } from './catches';
import { DROPPED, droppedIn } from './dropped';
import { isNamedForward } from './forwards';
import { sendsIn } from './sends';
import { whileRunning } from './stopping';
import { movesOn, movesOnAnyway } from './moving-on';
import { holding, isOverRecords, isWithin, type Place, placesOf } from './places';
import { preludeOf, sequelOf } from './places';
import { keepsBuffer, tellsOutcome } from './outcomes';
import { matters, unseenFailures, writtenWork } from './unseen';
import { chiefOf, failuresOf, type Work, workIn } from './work';

/** A catch that only logs the failure of a record's handling. */
export interface Swallowed {
  handler: Handler;
  /** The head of the catch. */
  site: Site;
  place: Place<StepOf<'try'>>;
  work: Work;
  /** The work is known to be a write, a remote call or a send. */
  matters: boolean;
  /** The `try` stands round a whole batch, so a failure ends that. */
  wholeBatch: boolean;
  trail: Hop[];
}

/** `i < items.length` */
function walksItems({ test }: StmtOf<'loop'>): boolean {
  const text = test ? textOf(test) : '';
  return (
    /^\w+\s*<\s*(len\(.*\)|.*\.(length|size|Count|Length)(\(\))?)$/.test(text) &&
    !speaksOfAttempts(text) &&
    !/delay|back_?off|host|url|server|endpoint/i.test(text)
  );
}

export const isRetryLoop = (step: Step): boolean =>
  step.kind === 'loop' &&
  !isOverRecords(step) &&
  step.site !== undefined &&
  'testFirst' in step.site &&
  !walksItems(step.site as StmtOf<'loop'>);

/**
 * It runs apart from the record's delivery, is one of several attempts, or is the last resort after another failure.
 * A library's retry never sees a failure that is caught inside it.
 */
const isAside = (place: Place): boolean =>
  isWithin(place, (step) => ['spawn', 'again'].includes(step.kind) || isRetryLoop(step)) ||
  outwards(place).some(({ parent, body }) => parent?.step.kind === 'try' && parent.step.body !== body);

const isInTransaction = (run: Run, place: Place): boolean =>
  outwards(place)
    .flatMap(({ step }) => (step.kind === 'call' ? [...(callees(run).get(step.site) ?? [])] : []))
    .flatMap(({ annotations, owner }) => [...annotations, ...(owner?.annotations ?? [])])
    .some(({ name }) => simpleName(name) === 'Transactional');

/** Without a test of which failure it is, a catch that speaks of duplicates is there for them. */
const skipsDuplicates = (handler: Handler): boolean =>
  handler.duplicates && !nodesIn(clauseOf(handler)?.body ?? []).some(({ kind }) => kind === 'if');

const isForReading = (handler: Handler): boolean =>
  handler.types.length > 0 && typesOf(handler).every(isReadingException);

const pauses = holding((step) => step.kind === 'signal' && step.signal === 'pause');

const mayWork = holding(({ kind }) => kind === 'unresolved');

const worksOnRecord = holding((step) =>
  step.kind === 'work'
    ? !step.waits && !step.shows
    : step.kind === 'unresolved' && acts(simpleName(step.name)) && !isReportName(step.name),
);

/** Of the steps before a place, those that can lead to it: an arm that always leaves is another record's way. */
const leadingOn = (steps: Step[]): Step[] =>
  steps.flatMap((step) =>
    step.kind === 'branch'
      ? step.arms.flatMap((arm) => (successFlow.of(arm.steps).always ? [] : leadingOn(arm.steps)))
      : step,
  );

/** Steps without the work whose failure is only logged as well. Where that is all of it, none is the main work. */
const insistedOn = (run: Run, steps: Step[]): Step[] =>
  steps.filter(
    (step) =>
      step.kind !== 'try' ||
      step.finally.length > 0 ||
      !step.catches.some(isBroad) ||
      step.catches.some((each) => reactionOf(run, each) !== 'logs'),
  );

/** Whether the record's handling ends with this catch, undone. */
function endsHandling(consumer: Consumer, place: Place, handler: Handler, work: Work): boolean {
  const { run } = consumer;
  // Beside a known write, a helper that only keeps books in memory is no work.
  const counts = (other: Work): boolean =>
    other.lasting &&
    (other.dependency !== undefined || !isReportName(other.name)) &&
    (!work.dependency || matters(run, other));
  const outweighs = (steps: Step[]): boolean => workIn(steps).some((other) => counts(other) || !work.lasting);
  // Tasks that are started in a loop and waited for after it hold this very step, or its work.
  const startsIt = (step: Step): boolean =>
    stepsIn([step]).includes(place.step) ||
    (handler.impliedBy !== undefined && workIn([step]).some(({ site }) => site === work.site));
  const prelude = leadingOn(preludeOf(place).filter((step) => !startsIt(step)));
  if (workIn(prelude).some(counts) || (work.dependency !== 'database' && worksOnRecord(prelude))) return false;
  // Paused, it may never make the commit that would pass the record.
  if ((consumer.offsets.advance?.on ?? 'call') === 'call' && pauses(handler.steps)) return false;
  const { may, always } = failureFlow.of(handler.steps);
  const exits: (Exit | undefined)[] = always ? [...may] : [...may, undefined];
  return exits.every((exit) => {
    const { steps, goesOn } = sequelOf(place, exit);
    const rest = work.dependency === 'database' && work.lasting ? insistedOn(run, steps) : steps;
    if (!goesOn || outweighs(rest) || worksOnRecord(rest) || (!work.lasting && mayWork(steps))) return false;
    if (redelivers(steps) || successFlow.of(steps).may.has('throw')) return false;
    return movesOn(consumer, place, [...handler.steps, ...steps]) || movesOnAnyway(consumer);
  });
}

export function headOf(handler: Handler): Site {
  const { source, start, end } = handler.site;
  const name = (handler.site as { callee?: { nameSite?: Site } }).callee?.nameSite;
  const head = /^[^{:\r\n]*[^{:\s]/.exec(source.text.slice(start, end))?.[0] ?? '';
  return name ?? { source, start, end: start + head.length };
}

/** It stands in the loop over the records, or in a task that is started there. */
function isForOneRecord(cycle: Step[], place: Place): boolean {
  const bodies = outwards(place).map(({ body }) => body);
  const starts = placesOf(cycle, 'spawn').filter(({ step }) => bodies.includes(step.body));
  return [place, ...starts].some((each) => isWithin(each, isOverRecords));
}

function swallowedAt(consumer: Consumer, place: Place<StepOf<'try'>>): Swallowed[] {
  const { run, ownsLoop } = consumer;
  const { body, catches } = place.step;
  const perRecord = isForOneRecord(consumer.cycle, place);
  // What a pass does before it polls is no record's work.
  const poll = consumer.site;
  const precedesPoll = ({ site }: Work): boolean =>
    ownsLoop &&
    site.source === poll.source &&
    site.end <= poll.start &&
    functionAround(unitOf(run, poll), site) === functionAround(unitOf(run, poll), poll);
  const traced = [...failuresOf(body), ...unseenFailures(run)(body)];
  const failures = (traced.length > 0 ? traced : writtenWork(consumer, place.step)).filter(
    (work) =>
      !work.retried &&
      ((perRecord && !precedesPoll(work)) || !ownsLoop || work.ofRecords) &&
      !(work.joinsTransaction && isInTransaction(run, place)),
  );
  return catches.flatMap((handler) => {
    const caught = failures.filter((work) => handlerFor(work, catches) === handler);
    const known = chiefOf(caught.filter((each) => matters(run, each)));
    const work = known ?? chiefOf(caught);
    if (handler.impliedBy === DROPPED && !known?.lasting) return [];
    const running = whileRunning(handler);
    if (!work || skipsDuplicates(handler) || reactionOf(run, running) !== 'logs') return [];
    // Where another catch has some failures tried again, the rest are dropped on purpose.
    const sorts = catches.some(
      (each) =>
        each !== handler &&
        !isForControl(each) &&
        !isForReading(each) &&
        ['rethrows', 'redelivers'].includes(reactionOf(run, each)),
    );
    if (sorts || keepsBuffer(run, handler) || tellsOutcome(consumer, place, handler)) return [];
    if (!endsHandling(consumer, place, running, work)) return [];
    // Code may dead-letter a record, and return its error all the same.
    if (sendsIn(body).some((send) => send.inCatch && isNamedForward(send))) return [];
    return {
      handler,
      site: headOf(handler),
      place,
      work,
      matters: known !== undefined,
      wholeBatch: !perRecord && handler.impliedBy === undefined,
      trail: hopsTo(place),
    };
  });
}

/** A consumer of dead letters has nowhere further to send them. */
export const readsDeadLetters = ({ topics }: Consumer): boolean => topics.length > 0 && topics.every(isDeadLetterName);

export function swallowedIn(consumer: Consumer): Swallowed[] {
  if (readsDeadLetters(consumer) || consumer.failures.answersSender) return [];
  const tries = placesOf(consumer.cycle, 'try').filter(({ step }) => step.catches.length > 0);
  const aside = tries.filter(isAside);
  // A hand-written retry's first pass is like any other `try`, but for its later ones.
  const retried = new Set(aside.flatMap(({ step }) => step.catches.map(({ site }) => site)));
  const caught = tries
    .filter(({ step }) => !step.catches.some(({ site }) => retried.has(site)))
    .flatMap((place) => swallowedAt(consumer, place));
  const dropped = droppedIn(consumer)
    .filter((place) => !isAside(place))
    .flatMap((place) => swallowedAt(consumer, place));
  // No check further out gets an error that is dropped.
  return [...caught.filter(({ work }) => !dropped.some((each) => each.work.site === work.site)), ...dropped];
}

/** The work whose failure reaches the client. */
export const uncaughtIn = ({ cycle }: Consumer): Work | undefined =>
  chiefOf(failuresOf(cycle).filter(({ dependency }) => dependency));
