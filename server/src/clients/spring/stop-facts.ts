import { constantOf } from '../../program/values';
import { parseSpringDuration } from '../../text/duration';
import { JVM_EXTENSIONS } from '../../workspace/stacks';
import type { Limit } from '../consumer';
import type { StopFacts } from '../facts/stop-facts';
import { textsWith } from '../mentions';
import { remedyOf } from '../remedy';
import { overwrite } from '../settings';
import { says } from './container';
import { type Environment, UNREAD } from './environment';
import { libraryVersion } from './factories';
import type { Listening } from './listening';
import { atLeast } from '../../workspace/versions';

const PHASE_TIMEOUT = 'spring.lifecycle.timeout-per-shutdown-phase';
const DEFAULT_PHASE_TIMEOUT_MS = 30_000;
const IMMEDIATE_STOP = 'spring.kafka.listener.immediate-stop';

function phaseTimeout(environment: Environment): Limit {
  const given = environment.get(PHASE_TIMEOUT);
  const set = constantOf(given);
  return {
    name: PHASE_TIMEOUT,
    holder: PHASE_TIMEOUT,
    value: given ? set && parseSpringDuration(String(set.value)) : DEFAULT_PHASE_TIMEOUT_MS,
    site: set?.site,
    assumed: given ? set?.assumed : environment.remote && UNREAD,
    change: (ms) => (given ? set && overwrite(set, ms) : environment.add(PHASE_TIMEOUT.split('.'), `${ms / 1000}s`)),
  };
}

export const stopFacts = ({ run, environment, container, batch }: Listening): StopFacts => ({
  stopping() {
    // Each text is the part that a Java setter and its Kotlin property share.
    const mentions = (text: string): boolean => textsWith(run, text, JVM_EXTENSIONS).length > 0;
    const byCode = container.setUp.find(({ name }) => name === 'setStopImmediate')?.args[0];
    const byBoot = container.byBoot && atLeast(libraryVersion(run, 'spring-boot'), '2.7');
    const given = byCode ?? (byBoot ? environment.get(IMMEDIATE_STOP) : undefined);
    const isImmediate = given ? says(given, 'true') !== false : mentions('topImmediate');
    return {
      afterRecord: !batch && isImmediate,
      timeout: mentions('imeoutPerShutdownPhase') ? undefined : phaseTimeout(environment),
      stopAfterRecord: () =>
        remedyOf(
          "Stop after the record in hand (for all the listeners on Boot's container factory)",
          byBoot && !batch && !given ? environment.add(IMMEDIATE_STOP.split('.'), 'true') : undefined,
        ),
    };
  },
});
