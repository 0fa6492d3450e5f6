import { KAFKAJS_SETTINGS } from '../../catalog/settings/kafkajs';
import { Construction } from '../../program/libraries/construction';
import { constantOf, type Known } from '../../program/values';
import { lazily } from '../../text/once';
import type { Site } from '../../text/source';
import { numberMeant } from '../config/client-values';
import { emptyGroupFaults, isMissing } from '../config/combinations';
import { settingsIn } from '../config/in-force';
import { sessionOf } from '../config/session';
import { FAILS_TO_START, valueFaults } from '../config/value-faults';
import { replace } from '../../text/edit';
import type { Limit } from '../consumer';
import type { Configuration, SettingFacts, SettingFault, Settings } from '../facts/setting-facts';
import { entryOf, limitIn } from '../settings';
import { type Given, ignoredOptions } from './ignored-options';
import { addOption } from './options';
import type { Running } from './running';

function givenTo({ receiver, options, call }: Running): Given[] {
  const given = (method: Given['method'], value: Known | undefined, site: Site): Given[] =>
    value?.kind === 'map' ? [{ method, options: value, call: site }] : [];
  const { calls } = new Construction(() => false).add(receiver);
  const made = (name: string, method: Given['method']): Given[] =>
    calls
      .filter((each) => each.name === name)
      .slice(0, 1)
      .flatMap(({ args, site }) => given(method, args[0], site));
  const subscriptions = receiver.kind === 'library' ? receiver.uses.filter(({ name }) => name === 'subscribe') : [];
  return [
    ...made('new', 'Kafka'),
    ...made('consumer', 'consumer'),
    ...subscriptions.flatMap(({ args, site }) => given('subscribe', args[0], site)),
    ...given('run', options, call),
  ];
}

function unitFaults({ config }: Running): SettingFault[] {
  const known = constantOf(entryOf(config, 'sessionTimeout'));
  if (typeof known?.value !== 'string') return [];
  const faults = valueFaults(
    'sessionTimeout',
    known,
    (text) =>
      Number.isNaN(Number(text))
        ? { wanted: 'a number of milliseconds', meant: numberMeant(text, 'ms')?.toString() }
        : undefined,
    (ms) => ((known.bare ?? known.derived) ? undefined : [replace(known.site, ms)]),
  );
  return faults.map((fault) => ({ ...fault, effect: 'the consumer cannot join its group' }));
}

function groupFaults(all: readonly Given[], settings: Settings, ignored: readonly SettingFault[]): SettingFault[] {
  const made = all.find(({ method }) => method === 'consumer');
  const { site } = made?.options ?? {};
  // Only an object that is written in the call can gain no option elsewhere.
  const isWhole =
    made && site && site.source === made.call.source && site.start > made.call.start && site.end < made.call.end;
  const lacks = isWhole && !entryOf(made.options, 'groupId') && isMissing(settings.get('groupId'));
  if (!lacks) return emptyGroupFaults(settings.get('groupId'));
  if (ignored.some(({ meant }) => meant === 'groupId')) return [];
  return [{ site, cause: 'consumer() is given no groupId', effect: FAILS_TO_START, advice: 'Name its group.' }];
}

function configurationOf(running: Running, settings: Settings, framed?: Given[]): Configuration {
  const {
    config,
    scope: { run },
  } = running;
  const limit = (name: string): Limit =>
    limitIn(config, {
      name,
      fallback: Number(settings.specOf(name)?.default),
      library: settings.library,
      add: (ms) => addOption(run, config, name, ms),
    });
  const all = framed ?? givenTo(running);
  const ignored = ignoredOptions(run, all);
  const { refused, heartbeat } = sessionOf(limit('heartbeatInterval'), limit('sessionTimeout'), true);
  const ungrouped = framed ? [] : groupFaults(all, settings, ignored);
  return { refused: [...refused, ...unitFaults(running), ...ungrouped], ignored, heartbeat };
}

/** `framed` is what a framework passes on to KafkaJS. It names a group where the project does not. */
export function settingFacts(running: Running, framed?: Given[]): SettingFacts {
  const settings = lazily(() => settingsIn(running.config, 'KafkaJS', (name) => KAFKAJS_SETTINGS.consumer.get(name)));
  return { settings, configuration: lazily(() => configurationOf(running, settings(), framed)) };
}
