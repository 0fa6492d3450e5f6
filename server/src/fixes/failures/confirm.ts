import type { Unconfirmed } from '../../analysis/failures/forwards';
import { catchesAround, isSpawn, isWithin } from '../../analysis/failures/places';
import { RDKAFKA_PRODUCER } from '../../catalog/node-kafka';
import type { Consumer } from '../../clients/consumer';
import { springSince } from '../../clients/spring/factories';
import type { CallExpr } from '../../program/form';
import { scopeAt } from '../../program/interpreter/modules';
import type { Effect } from '../../program/steps';
import { functionAround, isStatement, nameOf, nodesAround } from '../../program/walk';
import { receiverOf } from '../../program/written';
import { contains, type Site } from '../../text/source';
import type { Fix } from '../fix';
import { throwing } from './remedies';

/** Whether an expression is the future, or passes its failure on. */
const keepsFailure = (expr: Site, future: Site): boolean =>
  expr === future ||
  (/^await\s+$/.test(expr.source.text.slice(expr.start, future.start)) && expr.end === future.end) ||
  (/^void\s+$/.test(expr.source.text.slice(expr.start, future.start)) && expr.end === future.end) ||
  ('callee' in expr && nameOf((expr as CallExpr).callee) === 'whenComplete' && receiverOf(expr) === future);

/** Spring's template has given a `CompletableFuture` since version 3. */
const isPlain = ({ entry, call }: Effect): boolean =>
  entry.library !== 'KafkaTemplate' || !springSince(call.scope.run, { kafka: '3.0', boot: '3.0' });

/** Not where a catch would take the send's failure, or where nothing would wait for the function that waits. */
export function confirm(consumer: Consumer, { dropped, spawn, place }: Unconfirmed): Fix[] {
  const { unit, language } = scopeAt(consumer.run, dropped);
  const statement = nodesAround(unit, dropped).findLast(isStatement);
  if (statement?.kind !== 'evaluate' || !keepsFailure(statement.value, dropped)) return [];
  if (catchesAround(place).length > 0 || isWithin(spawn, isSpawn)) return [];
  if (place.step.effect.entry.library === RDKAFKA_PRODUCER) return [];
  // Or else it is all that a `go` statement starts.
  const { site } = place.step.effect.call;
  const isOwn = site === dropped || (contains(dropped, site) && site.end === dropped.end && !language.eventLoop);
  if (!isOwn && !language.eventLoop) return [];
  const edits = language.writer.waitFor(unit, functionAround(unit, dropped), statement, isPlain(place.step.effect));
  // Auto-commit passes a record whose failure ends the loop, once the consumer is closed.
  const isLostAnyway = consumer.ownsLoop && consumer.offsets.advance?.on !== 'call';
  return isLostAnyway ? [] : throwing(consumer, 'Wait for the send', edits, consumer.failures.unsent);
}
