import type { Expr } from '../../program/form';
import { nodesIn } from '../../program/walk';
import { calledName, receiverOf } from '../../program/written';
import { simpleName } from '../../text/names';
import { contains, textOf } from '../../text/source';
import type { Remedy } from '../consumer';
import { blockAround, statementOf } from '../pausing';
import type { Loop } from './loop';
import { isReassignedLocal, otherUses, shapeOf, standsAlone } from './refactorings/shape';
import { endsAtWakeup } from './refactorings/wakeup';
import { freeName, indented, linesAt, rewrite } from './refactorings/writing';

const WAKEUP = 'org.apache.kafka.common.errors.WakeupException';

/** Makes the thread that closes a consumer wake it first, and wait for its loop by a lock that the loop holds. */
export function closeUnderLock(loop: Loop, close: Expr): Remedy[] {
  const shape = shapeOf(loop);
  const receiver = receiverOf(close);
  if (!shape || !receiver || !endsAtWakeup(shape)) return [];
  const { run, unit, writer, fn, consumer, tries } = shape;
  const [outermost] = tries;
  const takesWakeup = tries.some(({ catches }) =>
    catches.some(({ types }) => types.some(({ name }) => simpleName(name) === 'WakeupException')),
  );
  const held = takesWakeup && outermost ? outermost : shape.loop;
  const after = nodesIn(fn.body ?? []).filter(({ start }) => start >= held.end);
  const declaresIt = tries.some((each) =>
    each.body.some((first) => first.kind === 'declare' && !textOf(first).endsWith(';')),
  );
  // A hook that waits for the lock would keep `exit` from ever returning.
  const isRisky = declaresIt || otherUses(shape, after).length > 0 || /\bexit\(|"""/.test(textOf(held));
  const returnsNothing = !fn.owner || /\bvoid\s+$/.test(fn.source.text.slice(fn.start, fn.nameSite.start));
  const isMovable = standsAlone(unit, held) && close.source === unit.source && !contains(held, close);
  const imports = takesWakeup ? [] : writer.addImports(unit, [WAKEUP]);
  if (isRisky || !returnsNothing || !isMovable || !imports) return [];
  if (consumer.kind === 'name' && isReassignedLocal(shape, consumer.name)) return [];

  const name = textOf(receiver);
  const statement = statementOf(run, close);
  const isWhole = statement !== undefined && textOf(statement).endsWith(';');
  if (isWhole && !standsAlone(unit, statement)) return [];
  const wakes = isWhole && nodesIn(blockAround(run, close)).some((node) => calledName(node) === 'wakeup');
  const closing = [
    ...(wakes ? [] : [`${name}.wakeup();`]),
    '// The poll loop holds this lock until it has ended.',
    `synchronized (${name}) {`,
    `\t${close.kind === 'reference' ? `${name}.close()` : textOf(close)};`,
    '}',
  ];
  const looping = takesWakeup
    ? linesAt(held)
    : [
        'try {',
        ...indented(linesAt(held)),
        `} catch (WakeupException ${freeName(shape, 'stopping')}) {`,
        '\t// Another thread is closing the consumer.',
        '}',
      ];
  const edits = [
    ...imports,
    isWhole
      ? rewrite(shape, statement, closing)
      : rewrite(shape, close, [close.kind === 'reference' ? '() -> {' : '{', ...indented(closing), '}']),
    rewrite(shape, held, [`synchronized (${textOf(consumer)}) {`, ...indented(looping), '}']),
  ];
  return [{ title: 'Wake the consumer, and close it once its loop has ended', keepsBehaviour: false, edits }];
}
