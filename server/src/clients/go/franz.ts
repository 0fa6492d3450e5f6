import { isOfType } from '../../catalog';
import { FRANZ } from '../../catalog/go/model';
import { mapOf, open, setWritten } from '../../program/builtins/maps';
import { effectsIn } from '../../program/steps';
import { constant, force, isNull, list, type MapValue, unknown, type Value } from '../../program/values';
import { receiverOf } from '../../program/written';
import { insertLinesAbove } from '../../text/edit';
import { textOf } from '../../text/source';
import { REDELIVERED } from '../commits';
import type { Consumer, Remedy, Setting } from '../consumer';
import type { Advance } from '../facts/commit-facts';
import type { SettingFault } from '../facts/setting-facts';
import { AT_NEXT_POLL, flagIn } from '../jvm-commits';
import type { PollLoop } from '../loops/poll-loop';
import { isThrowaway } from '../mentions';
import { remedyOf } from '../remedy';
import { entryOf } from '../settings';
import { balancersIn, eagerAmong } from './balancers';
import { afterWork, atEndOfPass, checkedRecord, removeItem } from './edits';
import { failuresOf, STOPS_AT_RECORD } from './failures';
import { commitOfRecords, commonFacts, groupOf, makerOf, mayCallAny, RESTARTS, runsOn } from './loop';
import { clash, keySiteOf, settingFacts, type Timing } from './typed-settings';

/** franz-go. Rebalances go on beside the poll loop, so it has no deadline. */

const TIMING: Timing = {
  library: 'franz-go',
  session: ['SessionTimeout', 45_000],
  heartbeat: ['HeartbeatInterval', 3000],
  comparesThem: false,
};
const [MANUAL, GREEDY, MARKS] = ['DisableAutoCommit', 'GreedyAutoCommit', 'AutoCommitMarks'];
const COMMITS = ['CommitRecords', 'CommitUncommittedOffsets', 'CommitOffsets', 'CommitOffsetsSync', 'End'];
const PLACES = ['ConsumeResetOffset', 'ConsumeStartOffset', 'ConsumePartitions'];
const MARKINGS = ['MarkCommitRecords', 'MarkCommitOffsets'];

/** Its options by their names. One without arguments is true, and one that is given on some ways only is unknown. */
function optionsOf(loop: PollLoop): MapValue {
  const { run, call } = loop;
  const made = makerOf(loop, /^NewClient$/);
  const options = mapOf(run, made?.site ?? call);
  const add = (value: Value, isCertain: boolean): void => {
    const known = force(value);
    const option = known.kind === 'library' && isOfType(known.routes, FRANZ) ? known.madeBy : undefined;
    if (known.kind === 'list') for (const item of known.items) add(item, isCertain);
    else if (known.kind === 'choice') for (const each of known.options) add(each, false);
    else if (option) {
      const [first = constant(true, option.site), ...more] = option.args;
      setWritten(
        run,
        options,
        option.name,
        !isCertain ? unknown() : more.length > 0 ? list(option.args) : first,
        option.site,
      );
    } else if (!isNull(known)) open(run, options, options.site);
  };
  for (const arg of made?.args ?? [unknown()]) add(arg, true);
  return options;
}

/** A commit must come before `AllowRebalance`, so none is added beside that. */
function commitAfterPoll(loop: PollLoop, isManual: boolean): Remedy[] {
  if (mayCallAny(loop, 'AllowRebalance')) return [];
  const [client, fetches] = [receiverOf(loop.call), checkedRecord(loop)];
  return isManual
    ? remedyOf(
        'Commit each poll once it is handled',
        afterWork(loop, (name, context) => `CommitRecords(${context}, ${name}.Records()...)`),
      )
    : remedyOf(
        'Mark each poll once it is handled',
        client && fetches
          ? atEndOfPass(loop, [`${textOf(client)}.MarkCommitRecords(${fetches}.Records()...)`])
          : undefined,
      );
}

function advanceOf(loop: PollLoop, [manual, greedy, marks]: Setting<boolean>[]): Advance | undefined {
  if (manual?.value === true || marks?.value === true) {
    const [option, wanted] = manual?.value ? [MANUAL, 'CommitRecords'] : [MARKS, 'MarkCommitRecords'];
    const duty = {
      because: `${option} is set, and nothing calls ${wanted}`,
      otherwise: RESTARTS,
      advice: `Call ${wanted} once records are handled.`,
      mayBeDone: () => !runsOn(loop) || mayCallAny(loop, ...COMMITS, ...MARKINGS),
      remedies: () => commitAfterPoll(loop, option === MANUAL),
    };
    return { on: 'call', duty };
  }
  if (manual?.value === undefined || marks?.value === undefined || greedy?.value === undefined) return undefined;
  const how = `${GREEDY} commits all that has been polled`;
  const remedies = (): Remedy[] => remedyOf(`Remove ${GREEDY}`, greedy.site && removeItem(greedy.site));
  return greedy.value ? { on: 'delivery', how, advice: 'Remove that option.', remedies } : AT_NEXT_POLL;
}

function idleMarks({ cycle }: PollLoop, options: MapValue): SettingFault[] {
  const mark = effectsIn(cycle).find(({ effect }) => MARKINGS.includes(effect.call.name))?.effect.call;
  if (!mark || options.openedAt || entryOf(options, MARKS)) return [];
  const cause = `${mark.name} needs the option ${MARKS}`;
  const group = keySiteOf(options, 'ConsumerGroup');
  const fits =
    group &&
    removeItem(group) &&
    textOf(group).startsWith('kgo.') &&
    !entryOf(options, MANUAL) &&
    !entryOf(options, GREEDY);
  return [
    {
      site: mark.site,
      cause,
      effect: 'it marks nothing',
      advice: `Add kgo.${MARKS}() to the client's options.`,
      remedies: () => (fits ? remedyOf(`Add ${MARKS}`, [insertLinesAbove(group, [`kgo.${MARKS}(),`])]) : []),
    },
  ];
}

export function franzConsumer(loop: PollLoop): Consumer {
  const options = optionsOf(loop);
  const group = entryOf(options, 'ConsumerGroup');
  const joins = group !== undefined;
  const modes = [MANUAL, GREEDY, MARKS].map((name) => flagIn(options, name, false, TIMING.library));
  const topics = entryOf(options, 'ConsumeTopics');
  const advance = joins ? advanceOf(loop, modes) : undefined;
  return {
    ...commonFacts(loop, topics ? [topics] : [], joins),
    ...settingFacts(loop, options, TIMING, joins, () => ({
      refused: [...clash(options, MANUAL, GREEDY), ...clash(options, MANUAL, MARKS), ...clash(options, GREEDY, MARKS)],
      ignored: idleMarks(loop, options),
      // Under the broker's assignment, they only name its assignor.
      eager: entryOf(options, 'ServerSideBalancer')
        ? undefined
        : eagerAmong(
            balancersIn(entryOf(options, 'Balancers')),
            keySiteOf(options, 'Balancers'),
            'CooperativeStickyBalancer',
          ),
    })),
    failures: failuresOf(loop, advance && advance.on !== 'delivery' ? STOPS_AT_RECORD : undefined),
    client: 'franz-go',
    group: groupOf('ConsumerGroup', group),
    addresses: entryOf(options, 'SeedBrokers'),
    overrun: REDELIVERED.uncommitted,
    offsets: {
      advance,
      settings: modes.filter(({ value }) => value),
      assumed: modes.find(({ assumed }) => assumed)?.assumed,
      commitAt(step) {
        const commit = commitOfRecords(step, (name) => MARKINGS.includes(name));
        return commit?.name === 'CommitUncommittedOffsets' ? { ...commit, covers: 'poll' } : commit;
      },
      standsAlone: !joins && !options.openedAt,
      mayReadOnce: () => !joins && PLACES.some((name) => entryOf(options, name)),
      keepsOwnPlace: () => !joins || isThrowaway(group) || entryOf(options, 'AdjustFetchOffsetsFn') !== undefined,
      mentionsCommit: () => mayCallAny(loop, ...COMMITS, ...MARKINGS),
    },
  };
}
