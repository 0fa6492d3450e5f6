import { lazily } from '../../text/once';
import { REDELIVERED } from '../commits';
import type { Consumer } from '../consumer';
import { entryOf, textSetting } from '../settings';
import { offsetsOf } from './offsets';
import { configurationOf, limitOf, settingsOf } from './settings';
import type { Wrapper } from './wrapper';

export type { Wrapper } from './wrapper';

type Facts = Pick<
  Consumer,
  'client' | 'group' | 'addresses' | 'batch' | 'deadline' | 'overrun' | 'offsets' | 'settings' | 'configuration'
>;

/** What librdkafka makes of a consumer. Heartbeats have a thread of their own, so only the time between polls counts. */
export function librdkafkaFacts(wrapper: Wrapper): Facts {
  const { config, batch, assigns, pollsByItself } = wrapper;
  const settings = settingsOf(wrapper);
  const offsets = offsetsOf(wrapper);
  const [deadline, session] = [
    limitOf(wrapper, settings, 'max.poll.interval.ms'),
    limitOf(wrapper, settings, 'session.timeout.ms'),
  ];
  const least =
    session.value === undefined
      ? undefined
      : { value: session.value, reason: 'librdkafka refuses one below session.timeout.ms' };
  return {
    client: 'librdkafka',
    group: textSetting('group.id', entryOf(config, 'group.id')),
    addresses: entryOf(config, 'bootstrap.servers') ?? entryOf(config, 'metadata.broker.list'),
    batch,
    deadline: assigns || pollsByItself ? undefined : { ...deadline, least },
    overrun:
      offsets.advance?.on === 'delivery'
        ? 'reads nothing until it has joined again'
        : batch
          ? REDELIVERED.uncommitted
          : REDELIVERED.record,
    offsets,
    settings: () => settings,
    configuration: lazily(() => configurationOf(wrapper, settings)),
  };
}
