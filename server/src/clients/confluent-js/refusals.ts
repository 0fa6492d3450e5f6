import { BLOCK_OPTIONS } from '../../catalog/node-kafka';
import { quote } from '../../config/advice';
import type { Writing } from '../../program/interpreter/heap';
import type { Run } from '../../program/interpreter/run';
import { definite } from '../../program/marks';
import { force, type Known, type MapValue } from '../../program/values';
import { lazily } from '../../text/once';
import { guesser } from '../config/guess';
import { writingsOf } from '../config/in-force';
import { FAILS_TO_START } from '../config/value-faults';
import type { Remedy } from '../consumer';
import type { SettingFault } from '../facts/setting-facts';
import { addOption, optionAt } from '../kafkajs/options';
import type { Running } from '../kafkajs/running';
import { remedyOf } from '../remedy';
import { entryOf } from '../settings';
import { BLOCK, type Properties } from './properties';

/** What KafkaJS takes or passes over, and Confluent's client throws on. */

const LIBRARY = "Confluent's client";

const STORE = 'enable.auto.offset.store';

const names = lazily(() => guesser(BLOCK_OPTIONS.map((name) => [name, name] as const)));

const written = (options: Known | undefined, test: (key: string) => boolean): [string, Writing][] =>
  options?.kind === 'map' ? writingsOf(options).filter(([key]) => test(key)) : [];

const removal = (run: Run, { keySite }: Writing): Remedy[] => {
  const option = optionAt(run, keySite);
  return remedyOf('Remove it', option && [option.remove()]);
};

function move(run: Run, key: string, { keySite }: Writing, block: MapValue | undefined): Remedy[] {
  const option = optionAt(run, keySite);
  if (!option?.literalValue || !block || entryOf(block, key)) return [];
  return remedyOf(
    `Move ${key} to the ${BLOCK} block`,
    [option.remove()],
    addOption(run, block, key, option.literalValue),
  );
}

export function refusalsOf(
  { scope: { run }, receiver, options }: Running,
  { outer, blocks, block }: Properties,
): SettingFault[] {
  const misplaced =
    (place: string, into?: MapValue) =>
    ([key, writing]: [string, Writing]): SettingFault => ({
      site: writing.keySite,
      cause: `${LIBRARY} refuses ${key} ${place}`,
      effect: FAILS_TO_START,
      advice: `Move it to the ${BLOCK} block${place.endsWith('()') ? ' of consumer()' : ''}.`,
      meant: key === 'groupId' ? 'group.id' : undefined,
      remedies: () => move(run, key, writing, into),
    });
  const unsupported = ([key, writing]: [string, Writing]): SettingFault => {
    const meant = key === 'autoCommitThreshold' ? undefined : names().near(key);
    const option = optionAt(run, writing.keySite);
    const isFree = meant && !blocks.some((each) => entryOf(each, meant));
    const isProperty = key.includes('.') && key !== STORE;
    return {
      site: writing.keySite,
      cause: `${LIBRARY} does not take ${quote(key)} here`,
      effect: FAILS_TO_START,
      advice: isFree ? `Did you mean ${meant}?` : isProperty ? `Put it outside the ${BLOCK} block.` : 'Remove it.',
      remedies: () =>
        isFree
          ? remedyOf(`Change to ${meant}`, option && [option.rename(meant)])
          : isProperty
            ? []
            : removal(run, writing),
    };
  };
  const subscriptions = receiver.kind === 'library' ? receiver.uses.filter(({ name }) => name === 'subscribe') : [];
  const retries = blocks.flatMap((each) => entryOf(each, 'retry') ?? []).map(definite);
  const isSet = ([, { value }]: [string, Writing]): boolean => {
    const known = force(value);
    return known.kind === 'constant' && typeof known.value === 'boolean';
  };
  return [
    ...written(options, (key) => /^autoCommit(Interval)?$/.test(key)).map(misplaced('in run()', block)),
    ...subscriptions
      .flatMap(({ args }) => written(args[0], (key) => key === 'fromBeginning'))
      .filter(isSet)
      .map(misplaced('in subscribe()', block)),
    ...outer
      .flatMap((each) => written(each, (key) => BLOCK_OPTIONS.includes(key)))
      .map(misplaced(`outside the ${BLOCK} block`)),
    ...[
      ...written(options, (key) => key === 'autoCommitThreshold'),
      ...outer.flatMap((each) => written(each, (key) => key === STORE)),
      ...blocks.flatMap((each) => written(each, (key) => !BLOCK_OPTIONS.includes(key))),
      ...retries.flatMap((each) => written(each, (key) => key === 'restartOnFailure')),
    ].map(unsupported),
  ];
}
