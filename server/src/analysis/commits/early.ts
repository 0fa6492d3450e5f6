import { decodes, isAside } from '../../catalog/work';
import type { Consumer } from '../../clients/consumer';
import type { Run } from '../../program/interpreter/run';
import { actsIn, handlesFailure } from '../../program/threads/placed';
import { assignmentsIn, functionAround, nameOf, nodesAround, nodesIn } from '../../program/walk';
import { calledName, unitOf } from '../../program/written';
import { contains, type Site, textOf } from '../../text/source';
import {
  around,
  encloses,
  excludes,
  goesOverPoll,
  goesWith,
  isInCallback,
  isKind,
  type Moment,
  timelineOf,
  workersOf,
} from '../timeline';
import { asksFirst, commitsOf, coversRecord, type PlacedCommit, rewinds } from './commits';
import { escapes } from './escaping';
import { callsTo } from './futures';
import { type HandOff, handOffsOf } from './hand-offs';
import { type Work, workOf } from './work';

/** A commit that covers records which have not been handled. */
export type EarlyCommit = { commit: PlacedCommit } & (
  | { why: 'first'; work: Work; inLoop: boolean }
  | { why: 'in-loop'; loop: Moment }
  | { why: 'in-finally'; attempt: Moment }
  | { why: 'handed-off'; handOff: HandOff }
);

const isWhole = ({ batch }: Consumer, { covers }: PlacedCommit): boolean => covers === 'poll' && batch?.value !== 1;

/** Offsets that are gathered only later are those of an earlier poll. */
const isGatheredBefore = ({ keptAt, moment }: PlacedCommit): boolean =>
  keptAt.every(({ order }) => order < moment.order);

/** Whether a call that left no step, and may have been the work, is written before `site`. */
function followsOtherCalls({ run, site: start }: Consumer, site: Site): boolean {
  const fn = functionAround(unitOf(run, site), site);
  const earlier = nodesIn(fn.body ?? []).filter(
    (node) => node.end <= site.start && !(contains(fn, start) && node.start < start.start),
  );
  const skips = earlier.flatMap((node) => (node.kind === 'if' && node.then.at(-1)?.kind === 'exit' ? node.then : []));
  return earlier.some(
    (node) =>
      node.kind === 'call' &&
      node.args.length > 0 &&
      !decodes(calledName(node)) &&
      !isAside(textOf(node.callee)) &&
      !/offset|^\S*nonNull\(/i.test(textOf(node)) &&
      !skips.some((stmt) => contains(stmt, node)),
  );
}

/** Where no work can be seen, a loop over the records stands for it. */
const loopsAsWork = ({ cycle }: Consumer): Work[] =>
  timelineOf(cycle)
    .filter(isKind('loop'))
    .flatMap((moment) => {
      const { times, site } = moment.step;
      return times === 'records' && site ? { moment, site, name: 'the loop over the records', ofRecord: true } : [];
    });

function aheadOfWork(consumer: Consumer, commit: PlacedCommit): EarlyCommit | undefined {
  const { moment } = commit;
  const seen = workOf(consumer.cycle);
  const all = (seen.length > 0 ? seen : loopsAsWork(consumer)).filter((work) => !excludes(work.moment, moment));
  const isLookUp = ({ effect }: Work): boolean => effect?.entry.kind === 'database' && !effect.entry.write;
  if (all.some((work) => work.moment.order < moment.order && !isLookUp(work))) return undefined;
  if (commit.offsets.some(({ picked }) => picked) || !isGatheredBefore(commit)) return undefined;
  const work = all.find(
    (each) =>
      each.ofRecord &&
      each.moment.order > moment.order &&
      !handlesFailure(each.moment) &&
      goesWith(moment, each.moment),
  );
  const inLoop = commit.covers === 'poll' && around(moment).some(goesOverPoll);
  // A callback runs after whatever it was given to, which may be the work.
  const sites = [commit.call.site, ...callsTo(moment)];
  return work && !isInCallback(moment) && !sites.some((site) => followsOtherCalls(consumer, site))
    ? { commit, why: 'first', work, inLoop }
    : undefined;
}

/** Whether an `if` around a call may be asking whether this is the poll's last record. */
function mayBeAtLast(run: Run, site: Site, loop: Moment): boolean {
  const within = loop.step.kind === 'loop' ? loop.step.site : undefined;
  return nodesAround(unitOf(run, site), site).some((node) => {
    if (node.kind !== 'if' || (within && contains(node, within))) return false;
    const test = textOf(node.test);
    const matches = nodesIn([node.test]).some(
      (each) => each.kind === 'operator' && each.operator === '==' && !/%|null|"/.test(textOf(each)),
    );
    return matches || /hasNext|last(?!\w*(Commit|Flush|Time))|\.count\(\)|size\(\)\s*-\s*1/i.test(test);
  });
}

function inRecordLoop({ run, cycle }: Consumer, commit: PlacedCommit): EarlyCommit | undefined {
  const { moment, call } = commit;
  const loop = around(moment).findLast(goesOverPoll);
  if (!loop || workersOf(moment).length > 0) return undefined;
  const all = workOf(cycle);
  const works = all.length === 0 || all.some((work) => work.ofRecord && encloses(loop, work.moment));
  const isLast = (): boolean => [call.site, ...callsTo(moment)].some((site) => mayBeAtLast(run, site, loop));
  return works && !isLast() ? { commit, why: 'in-loop', loop } : undefined;
}

/** Whether the `finally` around a site reads a variable that its `try` sets, and so may know how that ended. */
function knowsOutcome(run: Run, site: Site): boolean {
  const attempt = nodesAround(unitOf(run, site), site).findLast(
    (node) => node.kind === 'try' && node.finally.some((stmt) => contains(stmt, site)),
  );
  if (attempt?.kind !== 'try') return false;
  const set = assignmentsIn([...attempt.body, ...attempt.catches.flatMap(({ body }) => body)]).map(({ target }) =>
    nameOf(target),
  );
  const asked = nodesIn(attempt.finally).flatMap((node) =>
    node.kind === 'if' ? [node.test] : node === site && node.kind === 'call' ? node.args : [],
  );
  return nodesIn(asked).some((node) => (node.kind === 'name' || node.kind === 'member') && set.includes(node.name));
}

function inFinally({ run, cycle }: Consumer, commit: PlacedCommit): EarlyCommit | undefined {
  const { moment } = commit;
  const level = [moment, ...around(moment)].find(
    ({ body, parent }) => parent?.step.kind === 'try' && parent.step.finally === body,
  );
  const attempt = level?.parent;
  if (!attempt || !goesWith(moment, attempt)) return undefined;
  const fails = workOf(cycle).some(
    (work) =>
      work.ofRecord &&
      encloses(attempt, work.moment) &&
      work.moment.order < level.order &&
      escapes(work.moment, attempt),
  );
  const isBlind = (): boolean => ![commit.call.site, ...callsTo(moment)].some((site) => knowsOutcome(run, site));
  return fails && isBlind() ? { commit, why: 'in-finally', attempt } : undefined;
}

/** Whether an offset is read inside a `try` with a `finally`, where only success may lead. */
const isReadOnTheWay = (run: Run, site: Site): boolean =>
  nodesAround(unitOf(run, site), site)
    .findLast((node) => node.kind === 'try')
    ?.body.some((stmt) => contains(stmt, site)) === true;

/** One record's own commit in a `finally`, where nothing else keeps a record that fails. */
function ownInFinally(consumer: Consumer, commit: PlacedCommit): EarlyCommit | undefined {
  const { run, cycle, failures } = consumer;
  const early = inFinally(consumer, commit);
  if (early?.why !== 'in-finally' || early.attempt.step.kind !== 'try') return undefined;
  const isKept =
    rewinds(consumer) ||
    actsIn(cycle).has('nack') ||
    early.attempt.step.catches.some(({ steps }) => workOf(steps).length > 0) ||
    (commit.covers === 'record' && failures.thrown()?.kind === 'handled');
  const followsSuccess =
    commit.keptAt.length > 0 ||
    commit.offsets.some(({ picked }) => picked) ||
    commit.parts.some((part) => part && isReadOnTheWay(run, part.site));
  return isKept || followsSuccess ? undefined : early;
}

function afterHandOff(consumer: Consumer, commit: PlacedCommit): EarlyCommit | undefined {
  const { moment, keptAt, parts, offsets } = commit;
  // A tracker picks among the offsets, or has them from the workers.
  const isPicked =
    offsets.some(({ picked }) => picked) || (keptAt.length === 0 && parts.some((part) => part?.among === 'others'));
  if (isPicked || workersOf(moment).length > 0) return undefined;
  const handOff = handOffsOf(consumer).find(
    (each) =>
      each.moment.end < moment.order &&
      moment.order < each.endsAt &&
      [moment, ...keptAt].every((step) => workersOf(step).length === 0 && goesWith(step, each.moment)) &&
      keptAt.every((kept) =>
        around(kept)
          .filter(goesOverPoll)
          .every((loop) => encloses(loop, each.moment)),
      ),
  );
  return handOff && !isInCallback(moment) && !asksFirst(consumer, commit)
    ? { commit, why: 'handed-off', handOff }
    : undefined;
}

/** Where the client commits by itself, work that is handed off is `auto-commit-loss`. */
export function earlyCommits(consumer: Consumer): EarlyCommit[] {
  const { advance } = consumer.offsets;
  const isOwn = !advance || advance.on === 'call' || consumer.offsets.assumed !== undefined;
  const found = commitsOf(consumer)
    .filter(coversRecord)
    .flatMap((commit) => {
      const ofPoll = isWhole(consumer, commit) && !rewinds(consumer);
      const early =
        aheadOfWork(consumer, commit) ??
        (isOwn ? afterHandOff(consumer, commit) : undefined) ??
        (ofPoll ? (inFinally(consumer, commit) ?? inRecordLoop(consumer, commit)) : undefined) ??
        (advance?.on === 'call' ? ownInFinally(consumer, commit) : undefined);
      return early ?? [];
    });
  // An offset that is stored beside its commit is no second fault.
  const isBesideCommit = (early: EarlyCommit): boolean =>
    early.why === 'handed-off' &&
    early.commit.kind === 'mark' &&
    found.some(
      (other) => other.why === 'handed-off' && other.handOff === early.handOff && other.commit.kind !== 'mark',
    );
  return found.length > 0 && consumer.offsets.standsAlone ? [] : found.filter((early) => !isBesideCommit(early));
}
