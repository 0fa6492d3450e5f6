import { isOfType } from '../../catalog';
import {
  COMPLETABLE_FUTURE,
  EXECUTORS_CLASS,
  type Growth,
  THREAD_POOL,
  UNBOUNDED_CLASSES,
  UNBOUNDED_POOLS,
} from '../../catalog/threads';
import { DOTNET_POOL, THREAD } from '../../catalog/dotnet/model';
import { GOROUTINES } from '../../catalog/go/model';
import { POOLS } from '../../catalog/python/waits';
import { argumentOf } from '../interpreter/arguments';
import { simpleName } from '../../text/names';
import { textOf } from '../../text/source';
import { Construction } from '../libraries/construction';
import { definite } from '../marks';
import type { ProxiedCall } from '../objects/proxies';
import { type CallSite, type LibraryCall, numberOf, type Value, writtenCall } from '../values';
import { functionAround, typeAround } from '../walk';
import { receiverOf, variableAt } from '../written';

/** Whether a pool or a queue takes any amount of work. */

export interface Unbounded {
  grows: Growth;
  /** Such as `Executors.newFixedThreadPool`. */
  name: string;
  /** The call that made it, if the project's code does. */
  made?: LibraryCall;
}

const MAX_INT = 2 ** 31 - 1;

/** The call that began an object: a constructor, or a factory method. */
function makerOf(built: Construction): LibraryCall | undefined {
  const first = built.parts[0];
  let made = first?.madeBy;
  for (let link = first?.parent; link; link = link.parent) made = link.madeBy ?? made;
  return built.roots.length === 0 ? made : undefined;
}

function ofThreadPool(made: LibraryCall): Growth | undefined {
  const [, most, , , queue] = made.args;
  if (queue && unboundedAs(queue)) return 'queue';
  return numberOf(most) === MAX_INT ? 'threads' : undefined;
}

function isLimited(built: Construction, made: LibraryCall, limit: string): boolean {
  const given = limit === 'new' ? made.args : built.find([limit]);
  if (given?.[0]) return numberOf(given[0]) !== MAX_INT;
  // A field's set-up may be in a method that was not on the way here.
  const { unit } = made.scope;
  const isField = writtenCall(made.site) && functionAround(unit, made.site) === unit.main;
  return limit !== 'new' && isField === true && textOf(typeAround(unit, made.site) ?? made.site).includes(limit);
}

/** Nothing where it has a bound, or its making is unseen. */
function unboundedAs(value: Value): Unbounded | undefined {
  const built = new Construction(() => false).add(value);
  const made = makerOf(built);
  if (!made) return undefined;
  const { routes } = made.receiver;
  const is = (type: string | RegExp): boolean => isOfType(routes, [type]);
  const member = routes[0]?.path.at(-1) ?? '';
  const model = UNBOUNDED_CLASSES.find(({ type, named }) => is(type) && named?.test(member) !== false);
  const grows = is(EXECUTORS_CLASS)
    ? UNBOUNDED_POOLS.get(made.name)
    : is(THREAD_POOL)
      ? ofThreadPool(made)
      : model?.limit && isLimited(built, made, model.limit)
        ? undefined
        : model?.grows;
  if (!grows) return undefined;
  if (!writtenCall(made.site)) return { grows, name: "the framework's default task executor" };
  const type = model?.named ? member : simpleName(routes[0]?.type ?? '');
  return { grows, made, name: made.name === 'new' || made.name === '' ? type : `${type}.${made.name}` };
}

/** The executor that an argument or a receiver stands for, which the framework may have injected. */
function executorAt(value: Value, expr: Parameters<typeof variableAt>[1], at: CallSite): Value | undefined {
  const { run, unit } = at.scope;
  const known = definite(value);
  if (known.kind === 'library' && (known.madeBy ?? !known.opaque)) return known;
  const { framework } = run.application;
  const [variable, owner] = [variableAt(run, expr), typeAround(unit, at.site)];
  const isInjected = variable && 'static' in variable && !variable.init && owner && framework?.manages(run, owner);
  const isMadeHere = owner && variable && new RegExp(`\\b${variable.name}\\s*=\\s*(new|\\w+[.(])`).test(textOf(owner));
  return isInjected && !isMadeHere ? framework?.executor(variable, at) : undefined;
}

/** Where the work or the item that a call hands over waits, if nothing bounds that. */
export function unboundedBy(by: CallSite | LibraryCall | ProxiedCall): Unbounded | undefined {
  const { framework } = by.scope.run.application;
  const within = (executor: Value | undefined): Unbounded | undefined => executor && unboundedAs(executor);
  if ('annotation' in by) return within(framework?.executor(by.annotation, by));
  if (!('receiver' in by)) return undefined;
  if (isOfType(by.receiver.routes, ['java.lang.Thread', THREAD])) return { grows: 'threads', name: 'Thread' };
  if (isOfType(by.receiver.routes, GOROUTINES)) return { grows: 'threads', name: 'goroutine' };
  if (isOfType(by.receiver.routes, DOTNET_POOL)) return { grows: 'queue', name: 'the thread pool' };
  if (!isOfType(by.receiver.routes, [COMPLETABLE_FUTURE]))
    return within(executorAt(by.receiver, receiverOf(by.site), by));
  const [, executor] = by.args;
  return executor
    ? within(executorAt(executor, writtenCall(by.site)?.args[1], by))
    : { grows: 'queue', name: 'the common ForkJoinPool' };
}

/** Whether an executor runs one task at a time. */
export function isSerial(executor: Value): boolean {
  const made = makerOf(new Construction(() => false).add(executor));
  if (made && isOfType(made.receiver.routes, POOLS.types))
    return numberOf(argumentOf(made.args, 'max_workers', 0)) === 1;
  return made !== undefined && (made.name.includes('Single') || numberOf(made.args[made.name === 'new' ? 1 : 0]) === 1);
}
