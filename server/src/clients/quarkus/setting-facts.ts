import { ALL_CHANNELS, CHANNEL_KEYS } from '../../catalog/settings/smallrye';
import type { Entry } from '../../config/entries';
import { splitProfile } from '../../config/quarkus';
import { lazily } from '../../text/once';
import { guesser } from '../config/guess';
import { javaConfiguration } from '../config/java-configuration';
import { javaSettings } from '../config/java-settings';
import { clientKeyIn, type Misplaced, misplacedFault } from '../config/misplaced';
import type { Configuration, SettingFacts, Settings } from '../facts/setting-facts';
import { textSetting } from '../settings';
import { channelPrefix, isConnectorsOwn } from './channel';
import type { Subscriber } from './subscriber';

const ownKeys = guesser(
  Object.keys(CHANNEL_KEYS).flatMap((key) => [
    [key, key] as const,
    [key.replace(/\.ms$/, ''), key] as const,
    [key.replace(/^throttled\./, ''), key] as const,
  ]),
);

/** The levels that people put before a key, as other frameworks have them. */
const LEVELS = /^(kafka\.)?(consumer\.)?((configuration|properties)\.)?/;
/** Keys whose taking effect changes what the code must do. */
const NEEDS_CODE = /^(batch|commit-strategy|enable\.auto\.commit|fail-on-deserialization-failure|group\.id)$/;

function misplacedAs(entry: Entry, prefix: string, key: string, settings: Settings): Misplaced {
  return {
    entry,
    cause: `SmallRye does not read ${splitProfile(entry.key).name}`,
    home: [...prefix.split('.'), key],
    profile: splitProfile(entry.key).prefix,
    usual: Object.hasOwn(CHANNEL_KEYS, key) ? CHANNEL_KEYS[key] : settings.get(key).value,
    stays: NEEDS_CODE.test(key),
  };
}

/** A client's key that is only misspelt is judged with the client. */
function meantBelowChannel(written: string): string | undefined {
  const name = written.replace(LEVELS, '');
  if (Object.hasOwn(CHANNEL_KEYS, written) || (isConnectorsOwn(written) && !/^throttled/.test(written)))
    return undefined;
  return ownKeys.near(name) ?? (name === written ? undefined : clientKeyIn(name));
}

function misplacedIn({ environment, name }: Subscriber, settings: Settings): Misplaced[] {
  const below = (prefix: string, home: string, meant: (written: string) => string | undefined): Misplaced[] =>
    [...environment.config.under(prefix)].flatMap(([written, { entry }]) => {
      const key = meant(written);
      return key === undefined ? [] : misplacedAs(entry, home, key, settings);
    });
  return [
    ...[channelPrefix(name), ALL_CHANNELS].flatMap((prefix) => below(prefix, prefix, meantBelowChannel)),
    ...['kafka.consumer', 'quarkus.kafka', 'mp.messaging.connector.kafka'].flatMap((prefix) =>
      below(prefix, ALL_CHANNELS, (written) => clientKeyIn(written.replace(LEVELS, ''))),
    ),
  ];
}

function configurationOf(subscriber: Subscriber, settings: Settings): Configuration {
  const { run, environment, properties, attributes, group } = subscriber;
  const found = javaConfiguration(run, properties, settings, {
    joins: !attributes.entries.has('assign-seek'),
    group: textSetting('group.id', group),
    namesDeserializers: true,
  });
  const misplaced = misplacedIn(subscriber, settings).flatMap((each) => misplacedFault(run, environment, each));
  // The poll interval hides no hang here, and Boot's keys are none of its business.
  return { ...found, ignored: [...found.ignored, ...misplaced], polling: undefined, wiring: undefined };
}

export function settingFacts(subscriber: Subscriber): SettingFacts {
  const settings = lazily(() => javaSettings(subscriber.run, subscriber.properties, { 'enable.auto.commit': false }));
  return { settings, configuration: lazily(() => configurationOf(subscriber, settings())) };
}
