import { copyOf } from '../../program/builtins/maps';
import { scopeAt } from '../../program/interpreter/modules';
import type { Run } from '../../program/interpreter/run';
import type { Step } from '../../program/steps';
import { actsIn } from '../../program/threads/placed';
import { type LibraryCall, type MapValue, writtenCall } from '../../program/values';
import { mentionsIn, nodesAround, nodesIn } from '../../program/walk';
import { receiverOf, unitOf } from '../../program/written';
import { type Edit, insert } from '../../text/edit';
import { textOf } from '../../text/source';
import type { Setting } from '../consumer';
import type { Advance, Commit, CommitFacts, Duty } from '../facts/commit-facts';
import { flagIn } from '../jvm-commits';
import { fileMentions, isThrowaway, textsWith } from '../mentions';
import { remedyOf } from '../remedy';
import { entryOf } from '../settings';
import { payloadFunction } from './heartbeat';
import { setOption } from './options';
import { offsetsIn } from './offsets';
import type { Running } from './running';

/** Where a client with this API differs from KafkaJS. */
export interface Committer {
  library: string;
  autoCommit: Setting<boolean>;
  turnOn(): Edit[] | undefined;
  /** Given no offsets, `commitOffsetsIfNecessary` commits. */
  isAlwaysDue: boolean;
}

const kafkaJsCommitter = (run: Run, options: MapValue): Committer => ({
  library: 'KafkaJS',
  autoCommit: flagIn(options, 'autoCommit', true, 'KafkaJS'),
  turnOn: () => setOption(run, options, 'autoCommit', true),
  isAlwaysDue: ['autoCommitInterval', 'autoCommitThreshold'].some((key) => entryOf(options, key)),
});

const AUTO_RESOLVE = 'eachBatchAutoResolve';

/** To await it would be worse: a commit that is refused then stops the consumer for good. */
function logFailure({ scope: { unit, language }, site }: LibraryCall): Edit[] | undefined {
  const consumer = receiverOf(site);
  const isChained = nodesAround(unit, site).some((node) => node.kind === 'member' && node.object === site);
  if (!consumer || isChained) return undefined;
  const message = language.writer.string(site.source, 'Commit failed');
  return [
    insert(site.source, site.end, `.catch((error) => ${textOf(consumer)}.logger().error(${message}, { error }))`),
  ];
}

function commitAt(run: Run, step: Step): Commit | undefined {
  const common = { covers: 'offsets', takesText: true } as const;
  if (step.kind === 'signal' && step.signal === 'resolve') {
    const { call } = step;
    const offsets = call.args.slice(0, 1).map((value) => ({ value, site: writtenCall(call.site)?.args[0] }));
    const isLast = offsets.some(({ site }) => site && textOf(site).endsWith('.lastOffset()'));
    return {
      ...common,
      covers: isLast ? 'poll' : 'offsets',
      call,
      name: call.name,
      offsets,
      wants: 'handled',
      kind: 'mark',
    };
  }
  if (step.kind !== 'effect' || step.effect.entry.kind !== 'commit') return undefined;
  const { call } = step.effect;
  return {
    ...common,
    call,
    name: call.name,
    offsets: offsetsIn(run, call.args[0]),
    wants: 'next',
    kind: 'sync',
    heard: () => remedyOf('Log a failure of the commit', logFailure(call)),
  };
}

/** Whether the application's code has a word, in a way that passes a test. */
const isWritten = ({ scope: { run, language } }: Running, word: string, test: RegExp): boolean =>
  textsWith(run, word, language.extensions).some((text) => test.test(text.replace(/^[ \t]*\/\/.*/gm, '')));

function mayCommit(running: Running, { isAlwaysDue }: Committer): boolean {
  return (
    actsIn(running.cycle).has('commit') ||
    isWritten(running, 'commitOffsets', isAlwaysDue ? /commitOffsets/ : /commitOffsets(\b|IfNecessary\(\s*[^\s)])/) ||
    isWritten(running, 'sendOffsets', /sendOffsets/)
  );
}

/** Resolves each message at the end of the handler's one loop over them. */
function resolveEach({ scope: { run }, fn, cycle }: Running): Edit[] | undefined {
  if (actsIn(cycle).has('resolve')) return [];
  const [loop, another] = nodesIn(fn?.body ?? [], false).filter(
    (node) => node.kind === 'each' && /\bmessages$/.test(textOf(node.iterable)),
  );
  const resolve = fn && payloadFunction(fn, 'resolveOffset');
  if (loop?.kind !== 'each' || another || !resolve || !/^\w+$/.test(textOf(loop.variable))) return undefined;
  const last = loop.body.at(-1);
  // A skipped message at the end of a batch would be fetched for ever.
  const skips = nodesIn(loop.body, false).some((node) => node.kind === 'exit' && node.how === 'continue');
  if (!last || skips || last.kind === 'exit') return undefined;
  const call = `${resolve.name}(${loop.variable.name}.offset)`;
  return [...resolve.edits, scopeAt(run, loop).language.writer.statementAfter(last, call)];
}

const mustCommit = (running: Running, committer: Committer): Duty => ({
  because: `${committer.autoCommit.name} is false, and nothing calls commitOffsets`,
  otherwise: 'each restart or rebalance starts again from an end of the topic, which repeats or skips messages',
  advice: `Turn ${committer.autoCommit.name} on, or commit once the work is done.`,
  mayBeDone: () => mayCommit(running, committer),
  remedies: () => remedyOf(`Turn ${committer.autoCommit.name} on`, committer.turnOn()),
});

function mayResolve({ scope: { run }, fn, cycle }: Running): boolean {
  if (!fn || actsIn(cycle).has('resolve')) return true;
  const inHandler = nodesIn(fn.body ?? []).filter((node) => node.kind === 'name' && node.start >= fn.bodyStart);
  const [payload] = fn.params;
  // The payload may go whole to code that was not followed.
  const isPassedOn = payload !== undefined && !textOf(payload).startsWith('{');
  const calls = mentionsIn(unitOf(run, fn), 'resolveOffset').filter((use) => inHandler.includes(use));
  return (
    calls.length > 0 || (isPassedOn && textsWith(run, 'resolveOffset', scopeAt(run, fn).language.extensions).length > 0)
  );
}

const mustResolve = (running: Running): Duty => ({
  because: `${AUTO_RESOLVE} is false, and the handler never calls resolveOffset`,
  otherwise: 'the same batch is fetched and handled again at once, for ever',
  advice: 'Resolve each message once it is handled.',
  mayBeDone: () => mayResolve(running),
  remedies: () => remedyOf('Resolve each message once it is handled', resolveEach(running)),
});

export function commitFacts(running: Running, other?: Committer): CommitFacts {
  const { scope, call, batched, config, cycle } = running;
  const { run } = scope;
  const options = running.options.kind === 'map' ? running.options : copyOf(run, running.options, call);
  const committer = other ?? kafkaJsCommitter(run, options);
  const { library, autoCommit: commits } = committer;
  const resolves = flagIn(options, AUTO_RESOLVE, true, library);
  const settings = batched ? [commits, resolves] : [commits];
  const advanceOf = (): Advance | undefined => {
    const byHand = batched && resolves.value === false;
    if (commits.value === false && (!byHand || actsIn(cycle).has('resolve')))
      return { on: 'call', duty: mustCommit(running, committer) };
    if (byHand) return { on: 'call', duty: mustResolve(running) };
    return settings.every(({ value }) => value)
      ? { on: 'return', how: `${library} commits its offset once the handler returns` }
      : undefined;
  };
  return {
    offsets: {
      advance: advanceOf(),
      settings,
      assumed: settings.find((each) => each.assumed)?.assumed,
      commitAt: (step) => commitAt(run, step),
      keepsOwnPlace: () => isThrowaway(entryOf(config, 'groupId')) || fileMentions(run, call, ['seek']),
      mentionsCommit: () => mayCommit(running, committer),
      markEach: () =>
        remedyOf(
          'Resolve only the messages that were handled',
          setOption(run, options, AUTO_RESOLVE, false),
          resolveEach(running),
        ),
    },
  };
}
