import STOPPABLE_CONSUMER from '../../../../patterns/clean-shutdown/StoppableConsumer.java?raw';
import type { StmtOf } from '../../../program/form';
import { effectsIn, type Reached, type Step } from '../../../program/steps';
import { nameOf, nodesAround, nodesIn } from '../../../program/walk';
import { type Edit, insert, insertLinesAbove } from '../../../text/edit';
import { simpleName } from '../../../text/names';
import { contains, textOf } from '../../../text/source';
import type { Remedy } from '../../consumer';
import { commitsBatch, statementsFor } from './batch';
import { calls, exitsFrom, handsOff, isReassignedLocal, otherUses, type Shape, standsAlone, variableOf } from './shape';
import { freeName, indented, linesAt, patternLines, rewrite, withComments } from './writing';

const IMPORTS = [
  'java.util.concurrent.CountDownLatch',
  'java.util.concurrent.TimeUnit',
  'org.apache.kafka.common.errors.WakeupException',
];

const TAKES_WAKEUP = /^(Throwable|Exception|RuntimeException|KafkaException|WakeupException)$/;
const NEVER_WAIT = ['assignment', 'subscription', 'paused', 'pause', 'resume', 'metrics'];
/** A wakeup could make these throw in the middle of a batch, whose rest the last commit would then cover. */
const WAITING = /^(position|committed|partitionsFor|listTopics|offsetsForTimes|(beginning|end)Offsets)$/;

/** Whether a wakeup ends the loop, and does so between two batches. */
export function endsAtWakeup(shape: Shape): boolean {
  const { loop, cycle, polling } = shape;
  const swallows = (step: Step): boolean =>
    step.kind === 'try' &&
    step.catches.some(({ types }) => types.some(({ name }) => TAKES_WAKEUP.test(simpleName(name))));
  const { within } = polling.poll;
  const last = statementsFor(shape).at(-1);
  const endsBatch = ({ effect, within }: Reached): boolean =>
    !!last && contains(last, effect.call.site) && !within.some((step) => step.kind === 'loop' || swallows(step));
  return (
    !within.slice(within.findLastIndex(({ kind }) => kind === 'loop')).some(swallows) &&
    effectsIn(cycle).every((each) => each.effect.entry.kind !== 'commit' || endsBatch(each)) &&
    !shape.client.uses.some(
      ({ name, site }) => WAITING.test(name) && !(contains(shape.fn, site) && site.end < loop.start),
    ) &&
    otherUses(shape, nodesIn([loop]), 'poll', 'commitSync', 'commitAsync', ...NEVER_WAIT).length === 0
  );
}

/** Whether the loop runs until the process or its owner stops it. One that ends by itself would leave a hook each time. */
function runsOn({ loop }: Shape): boolean {
  const isFlag = /^!?\s*[\w.]+(\(\))?$/.test(loop.test ? textOf(loop.test) : '');
  return isFlag && exitsFrom(loop.body).every((exit) => /^continue\s*;/.test(textOf(exit)));
}

/** Whether the function may return after the loop, which it never did if that was endless. */
function returnsNothing({ unit, fn }: Shape): boolean {
  if (fn.owner) return fn.kind === 'function' && /\bvoid\s+$/.test(fn.source.text.slice(fn.start, fn.nameSite.start));
  const taker = nodesAround(unit, fn).findLast((node) => node.kind === 'call' || node.kind === 'new');
  return !!taker && ['Thread', 'execute'].includes(nameOf(taker.callee) ?? '');
}

/** The pattern's own hook. */
function hookFor(shape: Shape, latch: string): string[] {
  const lines = patternLines(STOPPABLE_CONSUMER).map((line) => line.replace(/^\t\t/, ''));
  const names: Record<string, string> = {
    consumer: textOf(shape.consumer),
    closed: latch,
    interrupted: freeName(shape, 'interrupted'),
  };
  return lines
    .slice(
      lines.findIndex((line) => line.includes('addShutdownHook')),
      lines.indexOf('}));') + 1,
    )
    .map((line) => line.replace(/\b(consumer(?=\.)|closed(?=\.)|interrupted)\b/, (name) => names[name] ?? name));
}

/** The `try` whose resource the consumer is, or whose `finally` closes it. */
const closerOf = (shape: Shape): StmtOf<'try'> | undefined =>
  shape.tries.findLast(
    (each) =>
      each.finally.some((statement) => calls(shape, statement, 'close')) ||
      each.body.some(
        (statement) =>
          statement.kind === 'declare' &&
          statement.variable.name === variableOf(shape.consumer) &&
          !textOf(statement).endsWith(';'),
      ),
  );

/** Makes a statement the last thing that a `try` does. */
function lastOfAll(shape: Shape, closer: StmtOf<'try'>, expression: string): Edit {
  const last = closer.finally.at(-1);
  if (last) return shape.writer.statementAfter(last, expression);
  const { text } = rewrite(shape, closer, [' finally {', `\t${expression};`, '}']);
  return { ...insert(closer.source, closer.end, ''), text };
}

export function stopByWakeup(shape: Shape): Remedy | undefined {
  const { unit, writer, fn, loop, consumer } = shape;
  const isStoppedAlready = ['wakeup', 'addShutdownHook'].some((name) =>
    new RegExp(`\\b${name}\\b`).test(unit.source.text),
  );
  if (isStoppedAlready || !runsOn(shape) || !returnsNothing(shape) || !endsAtWakeup(shape) || handsOff(shape))
    return undefined;
  if (consumer.kind === 'name' && isReassignedLocal(shape, consumer.name)) return undefined;
  const closer = closerOf(shape);
  const later = nodesIn(fn.body ?? []).filter(({ start }) => start >= loop.end);
  if (closer ? !standsAlone(unit, closer) : otherUses(shape, later, 'close').length > 0) return undefined;
  const imports = writer.addImports(unit, IMPORTS);
  if (!imports) return undefined;

  const statements = statementsFor(shape);
  const commitsEachBatch = commitsBatch(shape, statements.at(-1)) && exitsFrom(statements).length === 0;
  const latch = freeName(shape, 'closed');
  const declared = `CountDownLatch ${latch} = new CountDownLatch(1);`;
  const atStop = [
    ...(commitsEachBatch
      ? ["// The wakeup may have cut the last batch's commit short.", `${textOf(consumer)}.commitSync();`]
      : []),
    // Not in a `finally`: after a failure in mid-batch, auto-commit would cover the rest of the batch.
    ...(closer ? [] : [`${textOf(consumer)}.close();`]),
  ];
  const whole = withComments(shape, loop);
  const stoppable = rewrite(shape, whole, [
    ...(closer ? [] : [declared]),
    ...hookFor(shape, latch),
    'try {',
    ...indented(linesAt(whole)),
    `} catch (WakeupException ${freeName(shape, 'stopping')}) {`,
    ...indented(atStop.length > 0 ? atStop : ['// The process is ending.']),
    ...(closer ? [] : ['} finally {', `\t${latch}.countDown();`]),
    '}',
  ]);
  const awaited = closer
    ? [insertLinesAbove(withComments(shape, closer), [declared]), lastOfAll(shape, closer, `${latch}.countDown()`)]
    : [];
  return {
    title: 'Stop this loop cleanly at shutdown, by wakeup()',
    keepsBehaviour: false,
    edits: [...imports, stoppable, ...awaited],
  };
}
