import { KAFKAJS_DEFAULTS, MAX_SESSION_MS } from '../../catalog/kafka';
import { MIN_SESSION_MS } from '../../catalog/settings/mistakes';
import { type MapValue, numberOf } from '../../program/values';
import type { Consumer, Limit } from '../consumer';
import { entryOf, limitIn } from '../settings';
import { addOption } from './options';
import type { Running } from './running';

/** KafkaJS has no heartbeat timer: one message, or one batch, must be handled within the session timeout. */

export const optionIn = (config: MapValue, name: keyof typeof KAFKAJS_DEFAULTS): number =>
  numberOf(entryOf(config, name)) ?? KAFKAJS_DEFAULTS[name];

const leastSession = (heartbeatMs: number): Limit['least'] =>
  heartbeatMs < MIN_SESSION_MS
    ? { value: MIN_SESSION_MS, reason: 'by default a broker refuses less' }
    : { value: heartbeatMs + 1, reason: 'KafkaJS refuses one that is not above heartbeatInterval' };

type Basics = Pick<Consumer, 'language' | 'run' | 'cycle' | 'ownsLoop' | 'overrun'>;

/** What holds of any handler that is run for each message or batch. */
export const basicsOf = ({ scope: { language, run }, cycle, batched }: Running): Basics => ({
  language,
  run,
  cycle,
  ownsLoop: false,
  overrun: `the ${batched ? 'batch' : 'message'} is redelivered`,
});

export function sessionFacts({
  scope: { run },
  config,
  client,
  batched,
}: Running): Pick<Consumer, 'addresses' | 'fetchBytes' | 'deadline' | 'failure'> {
  const session = limitIn(config, {
    name: 'sessionTimeout',
    fallback: KAFKAJS_DEFAULTS.sessionTimeout,
    library: 'KafkaJS',
    add: (ms) => addOption(run, config, 'sessionTimeout', ms),
  });
  return {
    addresses: client?.kind === 'map' ? entryOf(client, 'brokers') : undefined,
    fetchBytes: batched ? optionIn(config, 'maxBytesPerPartition') : undefined,
    deadline: { ...session, max: MAX_SESSION_MS, least: leastSession(optionIn(config, 'heartbeatInterval')) },
    failure: 'KafkaJS retries the message, then restarts the consumer',
  };
}
