import PROGRESS_WATCHDOG from '../../../../patterns/watchdog/ProgressWatchdog.java?raw';
import { insertLinesAbove } from '../../../text/edit';
import { textOf } from '../../../text/source';
import { nodesIn } from '../../../program/walk';
import type { Remedy } from '../../consumer';
import { isBatch } from './batch';
import { type Shape, standsAlone } from './shape';
import { freeName, indented, linesAt, rewrite, withClass, withComments } from './writing';

/** Reports a stall at half the poll interval, while there is time to see it before the eviction. */
export function addWatchdog(shape: Shape, deadlineMs: number | undefined): Remedy | undefined {
  const { unit, writer, fn, loop, consumer, timeoutMs } = shape;
  const seconds = Math.floor((deadlineMs ?? 0) / 2000);
  // An idle poll must not look like a stall.
  if (timeoutMs === undefined || timeoutMs * 2 >= seconds * 1000 || textOf(fn).includes('ProgressWatchdog'))
    return undefined;
  const added = withClass(shape, 'ProgressWatchdog', PROGRESS_WATCHDOG);
  const imports = writer.addImports(unit, ['java.time.Duration']);
  if (!added || !imports) return undefined;
  const name = freeName(shape, 'watchdog');
  const perRecord = nodesIn(loop.body, false).flatMap((node) =>
    node.kind === 'each' && isBatch(shape, node.iterable) ? node.body.slice(0, 1) : [],
  );
  const marks = [
    ...loop.body
      .slice(0, 1)
      .map((first) => insertLinesAbove(withComments(shape, first), [`${name}.polling(${textOf(consumer)});`])),
    ...perRecord
      .filter((first) => standsAlone(unit, first))
      .map((first) => insertLinesAbove(withComments(shape, first), [`${name}.progressed();`])),
  ];
  const watched = rewrite(shape, loop, [
    `try (ProgressWatchdog ${name} = new ProgressWatchdog(Duration.ofSeconds(${seconds}))) {`,
    ...indented(linesAt(loop, marks)),
    '}',
  ]);
  return {
    title: `Log where this loop stands if it makes no progress for ${seconds} s (adds a watchdog)`,
    keepsBehaviour: true,
    edits: [...imports, watched, ...added],
  };
}
