import { copyOf } from '../../program/builtins/maps';
import { definite } from '../../program/marks';
import type { Step } from '../../program/steps';
import { type Value, writtenCall } from '../../program/values';
import type { Advance, Commit, CommitFacts, Duty, GivenOffset } from '../facts/commit-facts';
import { flagIn } from '../jvm-commits';
import { entryOf } from '../settings';
import type { Running } from './running';

const ON_RETURN: Advance = { on: 'return', how: 'KafkaJS commits it once the handler returns' };

const COMMIT: Duty = {
  methods: ['commitOffsets', 'commitOffsetsIfNecessary', 'sendOffsets'],
  because: 'autoCommit is false',
  otherwise: 'each restart or rebalance starts again from the last commit, or from an end of the topic',
  advice: 'Turn autoCommit on, or call commitOffsets once the work is done.',
  remedies: () => [],
};

const RESOLVE: Duty = {
  methods: ['resolveOffset'],
  because: 'eachBatchAutoResolve is false',
  otherwise: 'the same batch is fetched and handled again at once, for ever',
  advice: 'Call resolveOffset once each message is handled.',
  remedies: () => [],
};

/** The offsets in `[{ topic, partition, offset }]`. */
function offsetsIn(value: Value | undefined): GivenOffset[] {
  const known = value && definite(value);
  if (known?.kind === 'list') return known.items.filter((item) => item !== known).flatMap(offsetsIn);
  const offset = known?.kind === 'map' && entryOf(known, 'offset');
  return offset ? [{ value: offset }] : [];
}

function commitAt(step: Step): Commit | undefined {
  if (step.kind === 'signal' && step.signal === 'resolve') {
    const { call } = step;
    const offsets = call.args.slice(0, 1).map((value) => ({ value, site: writtenCall(call.site)?.args[0] }));
    return { call, name: call.name, covers: 'offsets', offsets, wants: 'handled', kind: 'mark' };
  }
  if (step.kind !== 'effect' || step.effect.entry.kind !== 'commit') return undefined;
  const { call } = step.effect;
  return { call, name: call.name, covers: 'offsets', offsets: offsetsIn(call.args[0]), wants: 'next', kind: 'sync' };
}

export function commitFacts({ scope, call, options, batched }: Running): CommitFacts {
  const given = options.kind === 'map' ? options : copyOf(scope.run, options, call);
  const commits = flagIn(given, 'autoCommit', true, 'KafkaJS');
  const resolves = flagIn(given, 'eachBatchAutoResolve', true, 'KafkaJS');
  const settings = batched ? [commits, resolves] : [commits];
  const advanceOf = (): Advance | undefined => {
    if (batched && resolves.value === false) return { on: 'call', duty: RESOLVE };
    if (commits.value === false) return { on: 'call', duty: COMMIT };
    return settings.every(({ value }) => value) ? ON_RETURN : undefined;
  };
  const assumed = settings.find((each) => each.assumed)?.assumed;
  return { offsets: { advance: advanceOf(), settings, assumed, commitAt } };
}
