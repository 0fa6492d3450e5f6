import { scopeAt } from '../../program/interpreter/modules';
import { type LibraryCall, type Value, writtenCall } from '../../program/values';
import { textOf } from '../../text/source';
import type { Remedy } from '../consumer';
import type { Failures } from '../facts/failure-facts';
import type { Membership, Pausing } from '../facts/flow-facts';
import { isAllKnown } from '../membership';
import { textsWith } from '../mentions';
import { isPartOfStopping, usesNamed } from '../pausing';
import type { PollLoop } from './poll-loop';
import { type Otherwise, resumeOtherwise } from './resuming';
import { extensionsIn } from '../../workspace/stacks';

/** Facts that hand-written poll loops have in common. */

/** Whether code that a trace may not reach calls one of these methods. Other files count if their text passes a test. */
export function mayCall({ run, call, polling }: PollLoop, names: readonly string[], counts = /consum/i): boolean {
  const extensions = extensionsIn(scopeAt(run, call).language.ecosystem);
  const [own, made] = [[call.source, polling.fn.source], names.join('|')];
  // A store's transaction has a `commit` too, and so has a setting's key.
  const mention = new RegExp(
    String.raw`(?<!(?:auto|conn|connection|session|db|database|cursor|tx|txn|transaction|uow)(?:\(\))?)\.(?:${made})\b`,
    'i',
  );
  const isElsewhere = (name: string): boolean =>
    textsWith(run, `.${name}`, extensions).some((text) => counts.test(text) && mention.test(text));
  return own.some(({ text }) => mention.test(text)) || names.some(isElsewhere);
}

/** `subscriptions` are the topics of each call that subscribes. */
export const joiningOf = (
  subscriptions: readonly Value[],
  assigns: boolean,
): Pick<Membership, 'joins' | 'showsAllTopics'> => ({
  joins: subscriptions.length > 0 ? 'subscribes' : assigns ? 'assigns' : undefined,
  showsAllTopics: subscriptions.length === 1 && isAllKnown(subscriptions[0]),
});

/** `resume` is the client's name for that method. */
export function pausingIn(loop: PollLoop, resume: string, otherwise?: Otherwise): Pausing {
  const { run, polling } = loop;
  const pass = polling.poll.within.findLast((step) => step.kind === 'loop')?.body;
  return {
    pass,
    pauseAt(site) {
      const pause = writtenCall(site);
      // A reader of a fixed range pauses each partition that it has finished.
      const readsRange =
        /(end|stop(ping)?)_?offset|watermark|highwater/i.test(site.source.text) && !/assignment/i.test(textOf(site));
      if (!pause || !pass || readsRange || isPartOfStopping(run, pause)) return undefined;
      return {
        total: false,
        resumes: () => usesNamed(run, pause, [resume], () => true),
        addResume: () => (otherwise ? resumeOtherwise(loop, pause, otherwise) : []),
      };
    },
  };
}

/** Whether an exception that leaves the loop ends the consumer: no loop further out catches it and starts again. */
export function endsByFailure({ call, polling: { poll } }: PollLoop): boolean {
  const site = poll.within.findLast((step) => step.kind === 'loop')?.site;
  // A poll for each partition or topic reads a record to look at it.
  if (site && 'iterable' in site && site.iterable !== call) return false;
  const [first, last] = [
    poll.within.findIndex(({ kind }) => kind === 'loop'),
    poll.within.findLastIndex(({ kind }) => kind === 'loop'),
  ];
  const restarts = poll.within.slice(first, last).some((step) => step.kind === 'try' && step.catches.length > 0);
  return first >= 0 && !restarts && !poll.within.some(({ kind }) => kind === 'retry');
}

/** An exception is the loop's own to deal with. */
export const failuresIn = (loop: PollLoop, skip: (parse: LibraryCall) => Remedy[] = () => []): Failures => ({
  thrown: () => ({ kind: 'raised' }),
  deserializers: () => [],
  unparsed: endsByFailure(loop)
    ? (parse) => ({
        outcome: 'the exception ends the poll loop, and the consumer stops',
        advice: 'Catch it, and skip or dead-letter the record.',
        remedies: () => skip(parse),
      })
    : undefined,
});
