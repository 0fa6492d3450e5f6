import { KAFKAJS_SETTINGS, type KafkaJsMethod } from '../../catalog/settings/kafkajs';
import { KAFKAJS_COUNTERPARTS, KAFKAJS_INSTEAD } from '../../catalog/settings/mistakes';
import { quote } from '../../config/advice';
import type { Writing } from '../../program/interpreter/heap';
import type { Run } from '../../program/interpreter/run';
import { force, isNull, type MapValue } from '../../program/values';
import { contains, type Site } from '../../text/source';
import { clientKeys, guesser } from '../config/guess';
import { spelled, writingsOf } from '../config/in-force';
import { NO_EFFECT } from '../config/key-faults';
import { escaped, Readers } from '../config/readers';
import { remedyOf } from '../config/value-faults';
import type { Remedy } from '../consumer';
import type { SettingFault } from '../facts/setting-facts';
import { entryOf } from '../settings';
import { addOption, optionAt } from './options';

/** KafkaJS passes over every option that it does not know, and says nothing. */

/** What one of its methods, or its constructor, was given. */
export interface Given {
  method: KafkaJsMethod | 'Kafka';
  options: MapValue;
  call: Site;
}

const METHODS = ['consumer', 'subscribe', 'run'] as const;

const methodOf = (name: string): KafkaJsMethod | undefined =>
  METHODS.find((method) => KAFKAJS_SETTINGS[method].has(name));

const optionNames = guesser([
  ...METHODS.flatMap((method) => [...KAFKAJS_SETTINGS[method].keys()].map((name) => [name, name] as const)),
  ['maxWaitTime', 'maxWaitTimeInMs'],
  ['concurrency', 'partitionsConsumedConcurrently'],
]);

/** The client's own options, and those that a producer has too. */
const NOT_ONLY_A_CONSUMERS = /^(retry|topics?|allowAutoTopicCreation|metadataMaxAge|maxInFlightRequests)$/;

const BY_HAND: Record<string, string | undefined> = {
  autoCommit: 'commitOffsets',
  eachBatchAutoResolve: 'resolveOffset',
};

const called = (method: Given['method']): string => (method === 'Kafka' ? 'new Kafka()' : `${method}()`);

/** An object that is made elsewhere may carry options for the project's own wrapper. */
function isReadByProject(run: Run, name: string, { keySite }: Writing, { call }: Given): boolean {
  if (contains(call, keySite)) return false;
  const extensions = run.program.languageOf(call.source.path)?.extensions;
  const readers = new Readers(run.program.workspace, run.application.modules);
  return readers.count(name, new RegExp(`(?<![\\w$])${escaped(name)}\\b(?!["']?\\??:\\s)`, 'g'), extensions) > 0;
}

function remediesFor(
  run: Run,
  { keySite, value }: Writing,
  meant: string,
  from: Given,
  homes: readonly Given[],
): Remedy[] {
  const option = optionAt(run, keySite);
  if (!option || homes.some(({ options }) => entryOf(options, meant))) return [];
  // With one of these off, code must do its work.
  const duty = BY_HAND[meant];
  if (duty && spelled(value) !== 'true' && !homes.some(({ call }) => call.source.text.includes(duty))) return [];
  if (homes.includes(from)) return remedyOf(`Change to ${meant}`, [option.rename(meant)]);
  const [home] = homes;
  const added = homes.map(({ options }) => option.literalValue && addOption(run, options, meant, option.literalValue));
  if (!home || !added.every((edits) => typeof edits === 'object')) return [];
  return remedyOf(`Move ${meant} to ${called(home.method)}`, [option.remove(), ...added.flat()]);
}

function faultOf(run: Run, name: string, writing: Writing, given: Given, all: readonly Given[]): SettingFault[] {
  const { method } = given;
  if (method !== 'Kafka' && KAFKAJS_SETTINGS[method].has(name)) return [];
  const javaKey = clientKeys.exact(name) ?? '';
  const meant = optionNames.near(name) ?? KAFKAJS_COUNTERPARTS[javaKey];
  const home = meant === undefined ? undefined : methodOf(meant);
  const fault = { site: writing.keySite, effect: NO_EFFECT, meant };
  if (meant === undefined || !home) {
    const advice = KAFKAJS_INSTEAD[javaKey];
    if (!advice || isReadByProject(run, name, writing, given)) return [];
    return [{ ...fault, cause: `KafkaJS has no option ${quote(name)}`, advice }];
  }
  const homes = all.filter((each) => each.method === home);
  const inForce = homes.map(({ options }) => {
    const set = entryOf(options, meant);
    return set ? spelled(set) : options.openedAt ? undefined : String(KAFKAJS_SETTINGS[home].get(meant)?.default);
  });
  // An option that is repeated where it belongs, or only spells out the default, does no harm.
  const isHarmless =
    home !== method && inForce.some((value) => value === undefined || value === spelled(writing.value));
  if (isHarmless || (home !== method && (homes.length === 0 || NOT_ONLY_A_CONSUMERS.test(meant)))) return [];
  if (isReadByProject(run, name, writing, given)) return [];
  return [
    {
      ...fault,
      cause: `KafkaJS's ${called(method)} has no option ${quote(name)}`,
      advice: home === method ? `Did you mean ${meant}?` : `Pass ${meant} to ${called(home)}.`,
      remedies: () => remediesFor(run, writing, meant, given, homes),
    },
  ];
}

function unusedBatchHandler({ method, options }: Given): SettingFault[] {
  const isHandler = (name: string): boolean => {
    const value = entryOf(options, name);
    return !!value && !isNull(value) && force(value).kind === 'function';
  };
  const site = options.entries.get('eachBatch')?.writings?.at(-1)?.keySite;
  if (method !== 'run' || !site || !isHandler('eachMessage') || !isHandler('eachBatch')) return [];
  return [
    { site, cause: 'KafkaJS prefers eachMessage', effect: 'eachBatch is never called', advice: 'Keep one of them.' },
  ];
}

export const ignoredOptions = (run: Run, all: readonly Given[]): SettingFault[] =>
  all.flatMap((given) => [
    ...writingsOf(given.options).flatMap(([name, writing]) => faultOf(run, name, writing, given, all)),
    ...unusedBatchHandler(given),
  ]);
