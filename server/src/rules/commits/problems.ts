import { trailTo } from '../../analysis/commits/commits';
import type { HandOff } from '../../analysis/commits/hand-offs';
import type { Moment } from '../../analysis/timeline';
import type { Consumer } from '../../clients/consumer';
import type { Site } from '../../text/source';
import { type Problem, type Related, shortened, trailFrom } from '../rule';

/** What the rules on commits word alike. */

const settingsOf = ({ offsets }: Consumer): Related[] =>
  offsets.settings.flatMap(({ site, name, value }) =>
    site && (typeof value === 'string' || typeof value === 'boolean') ? { site, message: `${name} is ${value}` } : [],
  );

export const assuming = ({ offsets: { assumed } }: Consumer): string =>
  assumed ? ` Assumes that this is not changed by ${assumed}.` : '';

export const warningAt = (
  consumer: Consumer,
  site: Site,
  moment?: Moment,
): Pick<Problem, 'severity' | 'site' | 'trail' | 'settings'> => ({
  severity: 'warning',
  site: shortened(site),
  trail: trailFrom(consumer, moment ? trailTo(moment) : []),
  settings: settingsOf(consumer),
});

/** Where the record's work is, as a clause. */
export function whereabouts({ to, name }: HandOff): string {
  switch (to) {
    case 'thread':
      return `${name || 'the work'} runs on another thread and is not waited for`;
    case 'promise':
      return `${name || 'the work'} is not awaited`;
    case 'subscription':
      return 'subscribe starts work that is not waited for';
    default:
      return `it only waits in ${name ? `"${name}"` : 'memory'}`;
  }
}
