import { asksToStop } from '../../catalog/work';
import { leavesOf } from '../../program/exits';
import type { StmtOf } from '../../program/form';
import { copyOf } from '../../program/builtins/maps';
import { Construction } from '../../program/libraries/construction';
import { definite, isPolled } from '../../program/marks';
import type { Step } from '../../program/steps';
import { type LibraryCall, type MapValue, unknown, type Value } from '../../program/values';
import { nodesAround, nodesIn } from '../../program/walk';
import { unitOf } from '../../program/written';
import { type Site, siteKey, textOf } from '../../text/source';
import { SOURCES } from '../../workspace/stacks';
import type { Consumer, Setting } from '../consumer';
import type { Commit } from '../facts/commit-facts';
import type { Pausing } from '../facts/flow-facts';
import { pausingIn } from '../loops/facts';
import { basicsOf, type PollLoop } from '../loops/poll-loop';
import { isAllKnown } from '../membership';
import { textsWith } from '../mentions';
import { textSetting, topicsOf } from '../settings';
import { failuresOf } from './failures';
import { offsetsIn } from './given-offsets';
import { programsAt } from './programs';

/** What the poll loops of Go's clients have in common. */

export const makerOf = ({ client }: PollLoop, name: RegExp): LibraryCall | undefined =>
  new Construction(() => false).add(client).calls.find((call) => name.test(call.name));

/** The settings that a client is given. Where they are out of sight, any may be set. */
export function configIn({ run, call }: PollLoop, given: Value | undefined): MapValue {
  const known = definite(given ?? unknown());
  return known.kind === 'map' ? known : copyOf(run, known.kind === 'choice' ? known : unknown(), call);
}

/** A variable of the environment that is unset here is set where the consumer runs. */
export function groupOf(name: string, value: Value | undefined): Setting<string> {
  const group = textSetting(name, value);
  return group.value === '' ? { name, value: undefined, assumed: group.assumed } : group;
}

/** Whether any code of the application, traced or not, may call one of these methods. A store's `Commit` is not meant. */
export function mayCallAny({ run }: PollLoop, ...names: string[]): boolean {
  const mention = new RegExp(String.raw`(?<!\b(?:tx|txn|db))\.(?:${names.join('|')})\b`);
  return names.some((name) => textsWith(run, `.${name}`, SOURCES.go.extensions).some((text) => mention.test(text)));
}

export function loopOf({ run, polling }: PollLoop): StmtOf<'loop' | 'each'> | undefined {
  const site = polling.poll.within.findLast((step) => step.kind === 'loop')?.site;
  const loop = site && nodesAround(unitOf(run, site), site).find((node) => node === site);
  return loop?.kind === 'loop' || loop?.kind === 'each' ? loop : undefined;
}

const STOPS = /Done\(\)|\.Err\(\)|^!\w*(ok|more|open)$|sig|quit|done|== nil/i;

/** Whether it polls until it is stopped, unlike a tool that reads so many records or up to an end. */
export function runsOn(found: PollLoop): boolean {
  const loop = loopOf(found);
  if (!loop || (loop.kind === 'each' && loop.iterable !== found.call)) return false;
  const counts =
    loop.kind === 'loop' &&
    nodesIn([loop.test]).some((node) => node.kind === 'operator' && /^[<>]/.test(node.operator));
  const stops = (test: string): boolean => asksToStop(test) || STOPS.test(test);
  return !counts && leavesOf(loop.body).every(({ guards }) => guards.map(textOf).some(stops));
}

/** A call that commits or marks the records that it is given. */
export function commitOfRecords(step: Step, isMark: (name: string) => boolean): Commit | undefined {
  if (step.kind !== 'effect' || step.effect.entry.kind !== 'commit') return undefined;
  const { call } = step.effect;
  const given = definite(call.args[0] ?? unknown());
  const isWhole = given.kind === 'list' && given.extent === 'records';
  const covers = isWhole ? 'poll' : given.kind !== 'list' && isPolled(given) ? 'record' : 'offsets';
  return {
    call,
    name: call.name,
    covers,
    // Given a record, even one that code has made, the client adds one itself.
    offsets: call.name.includes('Offsets') ? offsetsIn(given) : [],
    wants: 'next',
    kind: isMark(call.name) ? 'mark' : 'sync',
  };
}

export const RESTARTS =
  'each restart or rebalance starts again from the initial offset, which repeats or skips records';

const RESUMES = ['Resume', 'ResumeAll', 'ResumeFetchTopics', 'ResumeFetchPartitions'];

function pausingOf(loop: PollLoop): Pausing {
  const each = RESUMES.map((name) => pausingIn(loop, name));
  return {
    pass: each[0]?.pass,
    pauseAt(site) {
      const pauses = each.flatMap((pausing) => pausing.pauseAt(site) ?? []);
      return pauses[0] && { ...pauses[0], resumes: () => pauses.flatMap((pause) => [...pause.resumes()]) };
    },
  };
}

type Common = ReturnType<typeof basicsOf> &
  Pick<Consumer, 'noDeadline' | 'topics' | 'failures' | 'membership' | 'pausing'>;

/** `start` is the code that runs it, if that is not its loop. */
export const commonFacts = (loop: PollLoop, topics: Value[], joins: boolean | undefined, start?: Site): Common => ({
  ...basicsOf(loop),
  failure: 'the error reaches the poll loop, which must handle it',
  noDeadline: joins ? 'sends heartbeats whatever its handler does' : 'may take any time between polls',
  topics: topicsOf(topics).filter((topic) => topic !== ''),
  failures: failuresOf(loop, undefined),
  pausing: pausingOf(loop),
  membership: () => ({
    joins: joins ? 'subscribes' : undefined,
    showsAllTopics: topics.length === 1 && isAllKnown(topics[0]),
    serversFrom: siteKey(loop.call),
    programs: () => (runsOn(loop) ? programsAt(loop.run, start ?? loopOf(loop) ?? loop.call) : [siteKey(loop.call)]),
  }),
});
