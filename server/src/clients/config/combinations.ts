import { BOOTSTRAP_SERVERS } from '../../catalog/kafka';
import { removeEntry } from '../../config/config-moves';
import type { Writing } from '../../program/interpreter/heap';
import type { Site } from '../../text/source';
import { atLeast } from '../../workspace/versions';
import type { Setting } from '../consumer';
import type { InForce, SettingFault, Settings } from '../facts/setting-facts';
import { liveText } from './readers';
import { relatedTo } from './session';
import { FAILS_TO_START, remedyOf } from './value-faults';

/** Settings that kafka-clients refuses together, or cannot do without. */

/** What the code around a consumer's properties does with them. */
export interface Use {
  /** It subscribes, and so joins a group. */
  joins: boolean;
  /** Its group, where something beside the properties names it. */
  group?: Setting<string>;
  /** No deserializer is passed as an object, so those that the properties name are used. */
  namesDeserializers: boolean;
  /** Where the client is made, if it is given these properties and no more, so that a missing key is a fault. */
  madeAt?: Site;
  /** No code is seen to use them, so code anywhere may. */
  isLone?: true;
}

const CLASSIC_ONLY = ['session.timeout.ms', 'heartbeat.interval.ms', 'partition.assignment.strategy'];

export const protocolOf = (settings: Settings): string | undefined => {
  const { spec, value } = settings.get('group.protocol');
  return spec ? value?.toLowerCase() : 'classic';
};

export function protocolFaults(settings: Settings, version: string | undefined): SettingFault[] {
  const [protocol, chosen] = [protocolOf(settings), settings.get('group.protocol')];
  const isNew = protocol === 'consumer' && atLeast(version, '4.0');
  const unfit = isNew
    ? CLASSIC_ONLY
    : protocol === 'classic' && atLeast(version, '3.9')
      ? ['group.remote.assignor']
      : [];
  const set = unfit.map((key) => settings.get(key)).filter(({ keySite, value }) => keySite && value);
  const [first, ...more] = set;
  if (!first?.keySite) return [];
  const them = more.length > 0 ? 'them' : 'it';
  return [
    {
      site: first.keySite,
      cause: `${set.map(({ name }) => name).join(' and ')} cannot be set under the ${protocol ?? ''} group protocol`,
      effect: FAILS_TO_START,
      advice: isNew ? `Remove ${them}: the broker decides.` : 'Remove it, or set group.protocol to consumer.',
      assumed: chosen.assumed ?? first.assumed,
      related: relatedTo(chosen, ...more),
      remedies: () => {
        const removals = set.map(({ keySite }) => keySite && removeEntry(keySite));
        return remedyOf(`Remove ${them}`, removals.every((each) => each !== undefined) ? removals : undefined);
      },
    },
  ];
}

/** Only an empty text that stands right after its key counts: a variable may be filled in by what is not seen. */
export function emptyGroupFaults({ name, value, site, keySite, assumed }: InForce): SettingFault[] {
  const isInPlace =
    site && keySite?.source === site.source && /^[,:]\s*$/.test(site.source.text.slice(keySite.end, site.start));
  if (value !== '' || !isInPlace) return [];
  return [{ site, cause: `${name} is empty`, effect: FAILS_TO_START, advice: 'Name its group.', assumed }];
}

export const isMissing = ({ defaultOf, assumed }: InForce): boolean => defaultOf !== undefined && !assumed;

/** `meant` are the keys that another finding shows to be misspelt. */
export function missingFaults(
  settings: Settings,
  use: Use,
  sites: readonly [string, Writing][],
  meant: readonly (string | undefined)[],
): SettingFault[] {
  const { madeAt: site, joins, group, namesDeserializers } = use;
  if (!site || !sites.some(([key]) => key === BOOTSTRAP_SERVERS)) return [];
  const texts = [...new Set([site.source, ...sites.map(([, { keySite }]) => keySite.source)])].map(liveText);
  // A method that is not on the way to the poll may set it.
  const isNamed = (key: string): boolean => texts.some((text) => new RegExp(key.replace('.', '[._]'), 'i').test(text));
  const lacks = (key: string): boolean => !meant.includes(key) && isMissing(settings.get(key)) && !isNamed(key);
  const faults: SettingFault[] = [];
  const deserializers = namesDeserializers ? ['key.deserializer', 'value.deserializer'].filter(lacks) : [];
  if (deserializers.length > 0) {
    const advice = 'Name a class there, or pass deserializers to the constructor.';
    faults.push({ site, cause: `Nothing sets ${deserializers.join(' or ')}`, effect: FAILS_TO_START, advice });
  }
  if (group || !lacks('group.id')) return faults;
  const commits = settings.get('enable.auto.commit');
  const cause = joins ? 'It subscribes' : commits.keySite && commits.value === 'true' && 'enable.auto.commit is true';
  if (cause)
    faults.push({ site, cause: `${cause} with no group.id`, effect: FAILS_TO_START, advice: 'Name its group.' });
  return faults;
}
