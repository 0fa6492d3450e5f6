import { MAX_SESSION_MS } from '../../catalog/kafka';
import { MIN_SESSION_MS } from '../../catalog/settings/mistakes';
import type { Limit, Setting } from '../consumer';
import type { Configuration, SettingFault } from '../facts/setting-facts';
import { FAILS_TO_START, remedyOf } from './value-faults';

/** The heartbeat and session timeout of the classic protocol, which every client checks alike. */

export const stated = ({ name, value, site }: Setting<number | string>): string =>
  `${name} (${site ? '' : 'by default '}${value ?? ''})`;

export const relatedTo = (...settings: Setting<number | string>[]): NonNullable<SettingFault['related']> =>
  settings.flatMap(({ name, value, site }) => (site ? [{ site, message: `${name} is ${value ?? 'set here'}` }] : []));

function outOfRange(session: Limit, ms: number, heartbeatMs: number): SettingFault[] {
  if (!session.site) return [];
  const inMs = ms * 1000;
  const isSeconds = ms < 1000 && inMs >= MIN_SESSION_MS;
  const meant = isSeconds ? inMs : Math.min(Math.max(ms, MIN_SESSION_MS, 3 * heartbeatMs), MAX_SESSION_MS);
  const bound = ms < MIN_SESSION_MS ? `below ${MIN_SESSION_MS}, the least` : `above ${MAX_SESSION_MS}, the most`;
  return [
    {
      site: session.site,
      cause: `${stated(session)} is ${bound} that a broker allows by default`,
      effect: heartbeatMs >= ms ? FAILS_TO_START : 'the consumer cannot join its group',
      advice: isSeconds ? `It is in milliseconds: did you mean ${meant}?` : `Set it to ${meant}.`,
      assumed: session.assumed,
      dependsOnBroker: heartbeatMs >= ms ? undefined : true,
      remedies: () => (heartbeatMs < meant ? remedyOf(`Change to ${meant}`, session.change(meant)) : []),
    },
  ];
}

export function sessionOf(
  interval: Limit,
  session: Limit,
  joins: boolean,
): Pick<Configuration, 'refused' | 'heartbeat'> {
  const [beat, ms] = [interval.value, session.value];
  if (ms === undefined) return { refused: [] };
  if (joins && (ms < MIN_SESSION_MS || ms > MAX_SESSION_MS)) return { refused: outOfRange(session, ms, beat ?? 0) };
  const site = interval.site ?? session.site;
  if (beat === undefined || !site) return { refused: [] };
  if (beat < ms) return { refused: [], heartbeat: joins ? { interval, session } : undefined };
  const third = Math.floor(ms / 3);
  const fault: SettingFault = {
    site,
    cause: `${stated(interval)} is not below ${stated(session)}`,
    effect: FAILS_TO_START,
    advice: `Set the heartbeat to a third of the session, ${third}, or less.`,
    assumed: interval.assumed ?? session.assumed,
    related: relatedTo(session),
    remedies: () => remedyOf(`Set ${interval.name} to ${third}`, interval.change(third)),
  };
  return { refused: [fault] };
}
