import { isOfType } from '../../catalog';
import { DOTNET_POOL } from '../../catalog/dotnet/model';
import { GOROUTINES } from '../../catalog/go/model';
import { COMPLETABLE_FUTURE } from '../../catalog/threads';
import { Construction } from '../../program/libraries/construction';
import { definite } from '../../program/marks';
import { isSerial } from '../../program/threads/capacity';
import type { Spawn } from '../../program/threads/placed';
import { isCallable, type Known, numberOf, unknown, writtenCall } from '../../program/values';
import { textOf } from '../../text/source';
import type { ProxiedCall } from '../../program/objects/proxies';

/** How spawned works run, as far as their executor shows. */

const IN_PLACE = [/\.(SyncTaskExecutor|MoreExecutors)$/];

/** Absent where each work gets a thread or a task of its own, or the common pool's. */
function executorOf({ by }: Spawn): Known | undefined {
  const framework = by.scope.run.application.framework;
  if ('annotation' in by) return definite(framework?.executor((by as ProxiedCall).annotation, by) ?? unknown());
  if (
    !('receiver' in by) ||
    isOfType(by.receiver.routes, ['java.lang.Thread', 'global', 'timers', ...DOTNET_POOL, ...GOROUTINES])
  )
    return undefined;
  if (!isOfType(by.receiver.routes, [COMPLETABLE_FUTURE])) return by.receiver;
  return by.args[1] && definite(by.args[1]);
}

/** Whether an executor is a resource of a `try`, whose end waits for its work. */
function isClosedByTry(executor: Known): boolean {
  const site = executor.kind === 'library' ? executor.madeBy?.site : undefined;
  return /\btry\s*\([^{]*$/.test(site?.source.text.slice(Math.max(0, site.start - 300), site.start) ?? '');
}

/** Whether the work is done by the time that its block ends, though nothing waits for it by name. */
export function endsInPlace(spawn: Spawn): boolean {
  const { by } = spawn;
  if ('annotation' in by) {
    const { program, modules } = by.scope.run.application;
    const has = (word: string): boolean =>
      program.workspace.mentioning(word, { extensions: ['.java', '.kt', '.xml'], modules }).length > 0;
    return !has('EnableAsync') && !has('task:annotation-driven') && has('@SpringBootApplication');
  }
  const executor = executorOf(spawn);
  if (!executor) return false;
  const isDirect = executor.kind === 'library' && isOfType(executor.routes, IN_PLACE);
  return isDirect || isCallable(executor) || isClosedByTry(executor);
}

/** Whether one work is known to be able to finish before another that began earlier. */
export function overtakes(spawn: Spawn): boolean {
  if (spawn.takers) return spawn.takers === 'many';
  const executor = executorOf(spawn);
  if (!executor) return true;
  const built = new Construction(() => true).add(executor);
  if (executor.kind !== 'library' || executor.opaque || built.calls.length === 0 || isSerial(executor)) return false;
  // One executor of several is picked by key or by partition.
  const { by } = spawn;
  const isPicked =
    'receiver' in by && /\]\s*\.\w+$|\.(get|computeIfAbsent)\(/.test(textOf(writtenCall(by.site)?.callee ?? by.site));
  const size = built.find(['concurrency', 'setCorePoolSize']);
  const isOneByDefault = !size && isOfType(executor.routes, [/\.ThreadPoolTask(Executor|Scheduler)$/]);
  const isOwn = built.calls.every(({ site }) => writtenCall(site));
  return !isPicked && numberOf(size?.[0]) !== 1 && !(isOneByDefault && isOwn);
}
