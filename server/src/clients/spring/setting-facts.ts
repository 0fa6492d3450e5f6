import { BOOT_SETTINGS } from '../../catalog/settings/boot';
import type { Run } from '../../program/interpreter/run';
import { lazily } from '../../text/once';
import { javaConfiguration } from '../config/java-configuration';
import { type Defaults, javaSettings } from '../config/java-settings';
import type { Configuration, SettingFacts, Settings } from '../facts/setting-facts';
import { textSetting } from '../settings';
import { missingBootModule } from './boot-module';
import { isFromBoot } from './boot-properties';
import type { Container } from './container';
import { annotationFaults, containerRefusals, passedOverFactory } from './container-faults';
import { springSince } from './factories';
import type { Listening } from './listening';

const OWN_COMMITS_SINCE = { kafka: '2.3', boot: '2.2' };

function defaultsOf(run: Run, byBoot: boolean): Defaults {
  const deserializer = BOOT_SETTINGS.get('consumer.key-deserializer')?.default;
  return {
    ...(springSince(run, OWN_COMMITS_SINCE) && { 'enable.auto.commit': false }),
    ...(byBoot && { 'key.deserializer': deserializer, 'value.deserializer': deserializer }),
  };
}

function namesDeserializers({ consumerFactory: calls }: Container): boolean {
  const made = calls.find(({ name }) => name === 'new');
  const all = [...calls, ...(made?.result?.uses ?? [])];
  return made?.args.length === 1 && !all.some(({ name }) => name.includes('Deserializer'));
}

function configurationOf(listening: Listening, settings: Settings): Configuration {
  const { run, container, assigned, handlers, site } = listening;
  const { properties, byBoot, ackMode, batch } = container;
  const group = listening.group ?? container.group;
  const found = javaConfiguration(run, properties, settings, {
    joins: !assigned,
    group: group && textSetting('group.id', group),
    namesDeserializers: namesDeserializers(container),
    // A deployment can add to what a config file feeds.
    madeAt: properties.configure ? undefined : site,
  });
  const acknowledges = handlers.some(({ fn }) => fn.params.some(({ type }) => type?.name.endsWith('Acknowledgment')));
  return {
    ...found,
    refused: [...found.refused, ...containerRefusals(listening, settings)],
    ignored: [
      ...found.ignored,
      ...annotationFaults(listening),
      ...passedOverFactory(listening),
      ...missingBootModule(listening),
    ],
    wiring: found.wiring && {
      ...found.wiring,
      takesContainerKeys: byBoot || (ackMode === undefined ? undefined : false),
      container: {
        // A listener that needs another mode has a finding of its own.
        'ack-mode': acknowledges ? undefined : ackMode,
        type: batch === undefined ? undefined : batch ? 'batch' : 'single',
      },
    },
  };
}

export function settingFacts(listening: Listening): SettingFacts {
  const { run, container } = listening;
  const settings = lazily(() =>
    javaSettings(run, container.properties, defaultsOf(run, isFromBoot(container.properties))),
  );
  return { settings, configuration: lazily(() => configurationOf(listening, settings())) };
}
