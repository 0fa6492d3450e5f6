import { EXECUTION_MODE, WORKERS_BY_DEFAULT_SINCE } from '../../catalog/settings/smallrye';
import { scopeAt } from '../../program/interpreter/modules';
import { stringOf } from '../../program/values';
import { insertLinesAbove } from '../../text/edit';
import { atLeast } from '../../workspace/versions';
import type { Consumer, Remedy } from '../consumer';
import { remedyOf } from '../remedy';
import { annotated } from '../spring/annotations';
import { quarkusVersion } from './files';
import { givesFuture, givesStream, isBlocking, type Subscriber } from './subscriber';

/** Whether a method runs on the event loop or on a worker. */

const BLOCKING = 'io.smallrye.reactive.messaging.annotations.Blocking';

function isOnEventLoop({ run, environment, fn }: Subscriber, isQuarkus: boolean): boolean {
  // A suspending method gives the loop up while it waits, and takes no `@Blocking`.
  if (isBlocking(fn) || fn.suspending) return false;
  if (!isQuarkus || givesFuture(fn) || givesStream(fn) || annotated(fn, 'NonBlocking')) return true;
  const [host] = run.application.modules;
  const version = host && quarkusVersion(run.program.workspace, host);
  return (
    !atLeast(version, WORKERS_BY_DEFAULT_SINCE) || /event.?loop/i.test(stringOf(environment.get(EXECUTION_MODE)) ?? '')
  );
}

/** The annotation is refused on a method that gives a stream. What a `Uni` does may need the loop. */
function addBlocking({ run, fn, site }: Subscriber): Remedy[] {
  const { unit, language } = scopeAt(run, fn);
  const startsLine = site.source.lineAt(site.start).start + site.source.indentAt(site.start).length === site.start;
  const fits = startsLine && !givesStream(fn) && fn.returns?.name !== 'Uni' && !annotated(fn, 'NonBlocking');
  const imports = fits ? language.writer.addImports(unit, [BLOCKING]) : undefined;
  return remedyOf('Run the method on a worker', imports, [insertLinesAbove(site, ['@Blocking'])]);
}

export function threadFacts(subscriber: Subscriber, isQuarkus: boolean): Pick<Consumer, 'eventLoop' | 'toWorker'> {
  if (!isOnEventLoop(subscriber, isQuarkus)) return { eventLoop: false };
  const advice = givesStream(subscriber.fn)
    ? 'Delay the stream instead.'
    : subscriber.fn.returns?.name === 'Uni'
      ? 'Delay the Uni instead, or do this in the body of a @Blocking method.'
      : 'Mark the method @Blocking.';
  return { eventLoop: true, toWorker: { advice, remedies: () => addBlocking(subscriber) } };
}
