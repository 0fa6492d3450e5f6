import { JAVA_SETTINGS } from '../../catalog/settings/java';
import {
  RDKAFKA_ASSIGNORS,
  RDKAFKA_CLASSIC_ONLY,
  RDKAFKA_COUNTERPARTS,
  RDKAFKA_FAMILIES,
  RDKAFKA_SETTINGS,
} from '../../catalog/settings/librdkafka';
import { lazily } from '../../text/once';
import { atLeast } from '../../workspace/versions';
import { isMissing } from '../config/combinations';
import { guesser } from '../config/guess';
import { settingsIn, writingsOf } from '../config/in-force';
import { NO_EFFECT } from '../config/key-faults';
import { relatedTo, stated } from '../config/session';
import { refusedValues, uncheckedSessionOf, unknownKeys } from '../config/strict';
import { FAILS_TO_START, remedyOf } from '../config/value-faults';
import { existsIn, specIn } from '../config/versions';
import type { Limit } from '../consumer';
import type { Configuration, EagerChoice, SettingFault, Settings } from '../facts/setting-facts';
import { limitIn } from '../settings';
import type { Wrapper } from './wrapper';

const STRATEGY = 'partition.assignment.strategy';

const names = lazily(() =>
  guesser([...[...RDKAFKA_SETTINGS.keys()].map((key) => [key, key] as const), ...RDKAFKA_COUNTERPARTS]),
);

export const settingsOf = ({ config, version, title }: Wrapper): Settings =>
  settingsIn(config, title ?? (version ? `librdkafka ${version}` : 'librdkafka'), (name) => {
    const spec = RDKAFKA_SETTINGS.get(name);
    return spec && existsIn(spec, version) ? specIn(spec, version) : undefined;
  });

export function limitOf(wrapper: Wrapper, settings: Settings, name: string): Limit {
  const limit = limitIn(wrapper.config, {
    name,
    fallback: Number(settings.specOf(name)?.default),
    library: settings.library,
    add: (value) => wrapper.set(name, value),
  });
  return wrapper.adapt?.(limit) ?? limit;
}

/** A dotted key that is nobody's may be of a later release. */
const keyFaults = (wrapper: Wrapper, settings: Settings): SettingFault[] =>
  unknownKeys(wrapper.config, settings, {
    names: names(),
    refuses: (key, isNear) =>
      !wrapper.ownKeys?.test(key) &&
      !RDKAFKA_FAMILIES.test(key) &&
      (isNear || JAVA_SETTINGS.has(key) || !key.includes('.') || key.startsWith('schema.registry.')),
    remove: (keySite) => wrapper.remove?.(keySite),
  });

function below(low: Limit, high: Limit, factor = 1): SettingFault[] {
  const site = low.site ?? high.site;
  if (!site || low.value === undefined || high.value === undefined || low.value * factor >= high.value) return [];
  const { value } = high;
  return [
    {
      site,
      cause: `${stated(low)} is below ${stated(high)}`,
      effect: FAILS_TO_START,
      advice: `Raise it to ${value}, or lower the other.`,
      assumed: low.assumed ?? high.assumed,
      related: relatedTo(high),
      remedies: () => remedyOf(`Set ${low.name} to ${value}`, low.change(value)),
    },
  ];
}

const classicOnly = (wrapper: Wrapper, settings: Settings): SettingFault[] =>
  RDKAFKA_CLASSIC_ONLY.flatMap((key) => settings.get(key).keySite ?? []).map((site, i) => ({
    site,
    cause: `${RDKAFKA_CLASSIC_ONLY.filter((key) => settings.get(key).keySite)[i] ?? ''} cannot be set under the consumer group protocol`,
    effect: FAILS_TO_START,
    advice: 'Remove it: the broker decides.',
    assumed: settings.get('group.protocol').assumed,
    remedies: () => remedyOf('Remove it', wrapper.remove?.(site)),
  }));

function assignorsOf(wrapper: Wrapper, settings: Settings): { refused: SettingFault[]; eager?: EagerChoice } {
  const { site, value, assumed } = settings.get(STRATEGY);
  if (!site || !value) return { refused: [] };
  const { eager, cooperative, cooperativeSince } = RDKAFKA_ASSIGNORS;
  const chosen = value.split(/\s*,\s*/);
  const isEager = chosen.every((name) => eager.includes(name));
  const remedies = (): ReturnType<typeof remedyOf> =>
    remedyOf(`Use only ${cooperative} (stop the whole group to deploy this)`, wrapper.set(STRATEGY, cooperative));
  if (isEager && atLeast(wrapper.version, cooperativeSince))
    return { refused: [], eager: { site, eager: chosen, cooperative, isMixed: false, remedies } };
  if (isEager || value === cooperative || /[${]/.test(value)) return { refused: [] };
  const cause = `${STRATEGY} must be ${cooperative} alone, or a list of ${eager.join(' and ')}`;
  return {
    refused: [
      {
        site,
        cause,
        effect: FAILS_TO_START,
        advice: 'Choose one of those.',
        assumed,
        remedies: () => (/cooperative/i.test(value) ? remedies() : []),
      },
    ],
  };
}

function groupFaults({ madeAt: site }: Wrapper, settings: Settings, others: SettingFault[]): SettingFault[] {
  const lacks = site && isMissing(settings.get('group.id')) && !others.some(({ meant }) => meant === 'group.id');
  return lacks ? [{ site, cause: 'Nothing sets group.id', effect: FAILS_TO_START, advice: 'Name its group.' }] : [];
}

function ignoredIn(wrapper: Wrapper, settings: Settings): SettingFault[] {
  const { keySite: site, spec } = settings.get('max.poll.records');
  if (!site || !spec) return [];
  const advice = 'Remove it: the call that polls says how many records it takes.';
  return [
    {
      site,
      cause: 'librdkafka applies max.poll.records only to share consumers',
      effect: NO_EFFECT,
      advice,
      remedies: () => remedyOf('Remove it', wrapper.remove?.(site), true),
    },
  ];
}

export function configurationOf(wrapper: Wrapper, settings: Settings): Configuration {
  const { config, batch, assigns } = wrapper;
  const limit = (name: string): Limit => limitOf(wrapper, settings, name);
  const [interval, session] = [limit('max.poll.interval.ms'), limit('session.timeout.ms')];
  const protocol = settings.get('group.protocol').value?.toLowerCase();
  const isClassic = protocol === 'classic';
  const written = [...keyFaults(wrapper, settings), ...refusedValues(config, settings)];
  const beats = isClassic && !assigns ? uncheckedSessionOf(limit('heartbeat.interval.ms'), session) : undefined;
  const assignors = isClassic ? assignorsOf(wrapper, settings) : undefined;
  const fetch = limit('fetch.max.bytes');
  return {
    refused: [
      ...written,
      ...groupFaults(wrapper, settings, written),
      ...(isClassic
        ? below(interval, session, wrapper.intervalFactor)
        : protocol === 'consumer'
          ? classicOnly(wrapper, settings)
          : []),
      // Where it is not set, librdkafka raises it by itself.
      ...(fetch.site ? below(fetch, limit('message.max.bytes')) : []),
      ...(beats?.refused ?? []),
      ...(assignors?.refused ?? []),
    ],
    ignored: ignoredIn(wrapper, settings),
    heartbeat: beats?.heartbeat,
    polling: batch && !assigns ? { interval, batch } : undefined,
    eager: assigns ? undefined : assignors?.eager,
    sources: writingsOf(config).map(([, { keySite }]) => keySite.source),
  };
}
