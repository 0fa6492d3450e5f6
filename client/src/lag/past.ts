// A group's past from Prometheus, in front of what the explorer has seen itself.
import type { Past } from '../../../server/src/lag/protocol';
import type { History } from '../../../server/src/lag/view';

/** What the history page knows of it. */
export interface PastState {
  past?: Past;
  /** Where it is from, or why there is none. */
  note: string;
}

/** Prometheus tells of the time until it was asked. The explorer's own changes of membership name who it was. */
export function withPast(own: History, { history, until }: Past): History {
  const watchedFrom = own.events[0]?.at ?? Infinity;
  return {
    samples: [...history.samples, ...own.samples.filter(({ at }) => at > until)],
    events: [...history.events.filter(({ at }) => at < watchedFrom), ...own.events],
  };
}
