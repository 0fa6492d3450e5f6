import { py } from '../../catalog/python/model';
import { TIME_LIMIT } from '../../catalog/python/waits';
import { first, named } from '../../program/builtins/intrinsics';
import { concatenated } from '../../program/builtins/lists';
import { allOf, spawnCall, waitFor } from '../../program/builtins/pending';
import { argumentOf, positional } from '../../program/interpreter/arguments';
import { callValue } from '../../program/interpreter/calls';
import type { Intrinsic } from '../../program/language';
import { callLibrary } from '../../program/libraries/library';
import { effectsIn } from '../../program/steps';
import { type CallSite, force, isNull, library, type Library, native, unknown, type Value } from '../../program/values';

/** A coroutine is taken to begin when it is called, as a promise does, so making a task of one changes nothing. */

const ASYNCIO_MODULE = py('asyncio');
const LOOPS = ['get_event_loop', 'get_running_loop', 'new_event_loop'];
const onLoops = (method: string): string[] => LOOPS.map((loop) => `${loop}.${method}`);

const together = (tasks: readonly Value[], { scope }: Parameters<Intrinsic>[1]): Value => ({
  ...allOf(scope.run, tasks, unknown()),
  threaded: false,
});

/** A wait that ends when its timeout does, whatever the work does. */
const waitAtMost: Intrinsic = (args, at) => {
  const [work] = args;
  const timeout = argumentOf(args, 'timeout', 1);
  if (work?.kind !== 'pending' || !timeout || isNull(force(timeout))) return work;
  if (effectsIn(work.work).every(({ effect }) => ['poll', 'commit'].includes(effect.entry.kind))) return work;
  const limited = callLibrary(library(TIME_LIMIT), 'wait_for', [timeout], at);
  return limited.kind === 'pending' ? { ...limited, result: work.result } : work;
};

/** A `TaskGroup` waits for all its tasks as its block ends. */
export const tasksOf = ({ uses }: Library, at: CallSite): Value =>
  together(
    uses.flatMap(({ name, args }) => (name === 'create_task' ? args.slice(0, 1) : [])),
    at,
  );

export const TO_ASYNC = /^(database_)?sync_to_async$/;

/** What `sync_to_async` makes of a function. */
export const onThread = (fn: Value): Value => native((args, at) => spawnCall(at, () => callValue(fn, args, at)));

export const ASYNCIO: [string, Intrinsic][] = [
  ...named(ASYNCIO_MODULE, ['create_task', 'ensure_future', 'shield', ...onLoops('create_task')], first),
  ...named(
    ASYNCIO_MODULE,
    ['run', ...onLoops('run_until_complete')],
    ([work], { scope }) => work && waitFor(scope.run, work),
  ),
  ...[`${py('asgiref')}.sync.sync_to_async`, `${py('channels')}.db.database_sync_to_async`].map(
    (name): [string, Intrinsic] => [name, (args) => positional(args).map(onThread)[0]],
  ),
  [`${ASYNCIO_MODULE}.gather`, (args, at) => together(positional(args), at)],
  [
    `${ASYNCIO_MODULE}.wait`,
    ([tasks, options], at) => (tasks && !options ? together(concatenated([tasks]).items, at) : undefined),
  ],
  [`${ASYNCIO_MODULE}.wait_for`, waitAtMost],
];
