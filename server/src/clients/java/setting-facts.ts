import { isOfType } from '../../catalog';
import { JAVA_CONSUMER_TYPES } from '../../catalog/kafka';
import { writtenCall } from '../../program/values';
import { lazily } from '../../text/once';
import type { Use } from '../config/combinations';
import { javaConfiguration } from '../config/java-configuration';
import { javaSettings } from '../config/java-settings';
import type { SettingFacts } from '../facts/setting-facts';
import { originOf } from '../spring/factories';
import { joiningFaults } from './joining';
import type { Loop } from './loop';

function useOf({ client, call: { source } }: Loop): Use {
  const made = originOf(client).madeBy;
  const written = made && isOfType(made.receiver.routes, JAVA_CONSUMER_TYPES) ? writtenCall(made.site) : undefined;
  const construction = written?.kind === 'new' ? written : undefined;
  const does = (method: string): boolean => client.uses.some(({ name }) => name === method);
  return {
    // The call may be in a method that is not on the way to the poll.
    joins:
      does('subscribe') ||
      (!does('assign') && source.text.includes('.subscribe(') && !source.text.includes('.assign(')),
    namesDeserializers: construction?.args.length === 1,
    madeAt: construction,
  };
}

export function settingFacts(loop: Loop): SettingFacts {
  const { run, properties } = loop;
  const settings = lazily(() => javaSettings(run, properties));
  const configuration = lazily(() => {
    const found = javaConfiguration(run, properties, settings(), useOf(loop));
    return { ...found, refused: [...found.refused, ...joiningFaults(loop)] };
  });
  return { settings, configuration };
}
