import { UNSEEN } from '../../program/builtins/maps';
import { constantOf, type MapValue, numberOf } from '../../program/values';
import { type Site, siteKey } from '../../text/source';
import { lazily } from '../../text/once';
import { settingsIn } from '../config/in-force';
import { sessionOf } from '../config/session';
import { uncheckedSessionOf } from '../config/strict';
import { FAILS_TO_START, remedyOf } from '../config/value-faults';
import type { Limit } from '../consumer';
import type { Configuration, SettingFacts, SettingFault } from '../facts/setting-facts';
import type { PollLoop } from '../loops/poll-loop';
import { entryOf } from '../settings';
import { writeDuration } from './edits';

/** The settings of the clients that take them as typed fields or options, where a time is a `time.Duration`. */

export interface Timing {
  library: string;
  /** Each with its default, in milliseconds. */
  session: [string, number];
  heartbeat: [string, number];
  /** The client refuses a heartbeat that is no shorter than the session. */
  comparesThem: boolean;
}

const MILLISECOND = 1e6;

function timeIn(loop: PollLoop, config: MapValue, [name, fallback]: [string, number], library: string): Limit {
  const entry = entryOf(config, name);
  const [known, count] = [constantOf(entry), numberOf(entry)];
  const holder = `${siteKey(known?.site ?? config.site)} ${name}`;
  if (!entry)
    return {
      name,
      holder,
      value: fallback,
      defaultOf: library,
      assumed: config.openedAt && UNSEEN,
      change: () => undefined,
    };
  return {
    name,
    holder,
    value: count ? count / MILLISECOND : undefined,
    site: known?.site,
    assumed: known?.assumed,
    change: (ms) => known && writeDuration(loop, known, ms),
  };
}

/** A session of less than a second is a number that was meant as milliseconds or seconds. */
function withoutUnit(session: Limit): SettingFault[] {
  const { name, value, site, assumed } = session;
  if (!site || value === undefined || value >= 2) return [];
  const count = Math.round(value * MILLISECOND);
  const seconds = count < 1000 ? count : count / 1000;
  return [
    {
      site,
      assumed,
      cause: `${name} is a time.Duration, so ${count} means nanoseconds`,
      effect: 'the consumer cannot join its group',
      advice: `Did you mean ${seconds} * time.Second?`,
      remedies: () =>
        seconds >= 6 && seconds <= 1800 ? remedyOf(`Change to ${seconds} seconds`, session.change(seconds * 1000)) : [],
    },
  ];
}

export const keySiteOf = (config: MapValue, name: string): Site | undefined =>
  config.entries.get(name)?.writings?.at(-1)?.keySite;

/** Two settings that a client refuses together. */
export function clash(config: MapValue, first: string, second: string): SettingFault[] {
  const [site, other] = [second, first].map((name) => keySiteOf(config, name));
  const [a, b] = [first, second].map((name) => constantOf(entryOf(config, name)));
  if (!site || !other || !a?.value || !b?.value) return [];
  const related = [{ site: other, message: `${first} is set here` }];
  const assumed = a.assumed ?? b.assumed;
  return [
    {
      site,
      related,
      assumed,
      cause: `${first} and ${second} cannot both be set`,
      effect: FAILS_TO_START,
      advice: 'Remove one of them.',
    },
  ];
}

export function settingFacts(
  loop: PollLoop,
  config: MapValue,
  timing: Timing,
  joins: boolean,
  own: () => Partial<Configuration>,
): SettingFacts {
  const configuration = (): Configuration => {
    const [session, interval] = [timing.session, timing.heartbeat].map((each) =>
      timeIn(loop, config, each, timing.library),
    ) as [Limit, Limit];
    const unitless = joins ? withoutUnit(session) : [];
    const isJudged = joins && (session.value ?? 0) >= 1000;
    const beats = !isJudged
      ? undefined
      : timing.comparesThem
        ? sessionOf(interval, session, true)
        : uncheckedSessionOf(interval, session);
    const { refused = [], ignored = [], eager } = own();
    return {
      refused: [...refused, ...unitless, ...(beats?.refused ?? [])],
      ignored,
      eager,
      heartbeat: beats?.heartbeat,
    };
  };
  return {
    settings: lazily(() => settingsIn(config, timing.library, () => undefined)),
    configuration: lazily(configuration),
  };
}
