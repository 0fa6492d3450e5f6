import { copyOf, mapOf, mergeInto } from '../../program/builtins/maps';
import { argumentOf, isNamed, positional } from '../../program/interpreter/arguments';
import { Construction } from '../../program/libraries/construction';
import { setNamedArgument } from '../../program/named-arguments';
import { force, type LibraryCall, list, type MapValue, unknown, type Value, writtenCall } from '../../program/values';
import { functionAround } from '../../program/walk';
import { calledName, unitOf } from '../../program/written';
import { siteKey } from '../../text/source';
import type { Limit } from '../consumer';
import { forEachRecord } from '../cycle';
import type { Membership } from '../facts/flow-facts';
import { joiningOf } from '../loops/facts';
import { callsOn, type PollLoop, runsOn } from '../loops/poll-loop';

import { serversFrom } from '../membership';
import { limitIn } from '../settings';

/** A poll loop on any of Python's clients. */
export interface PythonLoop extends PollLoop {
  /** The call of the client's class, if it is in sight. */
  made: LibraryCall | undefined;
  /** What that was given, in a dict or by name. */
  config: MapValue;
  /** The topics of each subscription. */
  subscriptions: Value[];
  assigns: boolean;
}

function configOf({ run, call }: PollLoop, made: LibraryCall | undefined): MapValue {
  if (!made) return copyOf(run, unknown(), call);
  const takesDict = made.receiver.routes.every(({ path }) => !path.at(-1)?.endsWith('KafkaConsumer'));
  const [first, ...more] = made.args.filter((arg) => takesDict || isNamed(arg));
  if (first?.kind === 'map' && more.length === 0) return first;
  const config = copyOf(run, first, first?.kind === 'map' ? first.site : made.site);
  for (const other of more) mergeInto(run, config, other, made.site);
  return config;
}

/** `next` takes one record of a poll, so only a loop that runs on handles them all between two polls. */
const recordByRecord = (loop: PollLoop): Partial<PollLoop> => ({
  cycle: forEachRecord(loop.cycle),
  single: !runsOn(loop),
});

export function pythonLoop(loop: PollLoop): PythonLoop {
  const { client, call } = loop;
  const made = new Construction(() => false).add(client).calls.find(({ name }) => name === 'new');
  const topics = positional(made?.args ?? []).filter(() =>
    made?.receiver.routes.some(({ path }) => path.at(-1)?.endsWith('KafkaConsumer')),
  );
  const subscribed = callsOn(client, 'subscribe').map(({ args }) => force(argumentOf(args, 'topics', 0) ?? unknown()));
  const subscriptions = [...(topics.length > 0 ? [list(topics)] : []), ...subscribed];
  // The call may be in a method that is not on the way to the poll.
  const { text } = call.source;
  const mayAssign =
    callsOn(client, 'assign').length > 0 || (text.includes('.assign(') && !text.includes('.subscribe('));
  return {
    ...loop,
    ...(!loop.single && calledName(call) === 'next' && recordByRecord(loop)),
    made,
    config: configOf(loop, made),
    subscriptions,
    assigns: subscriptions.length === 0 && mayAssign,
  };
}

/** Where it says how many records it takes, the poll's own argument. */
export function batchArgument({ poll }: PythonLoop, name: string, position: number): Limit | undefined {
  const given = argumentOf(poll.args, name, position);
  if (!given || (given.kind === 'constant' && given.value === null && !given.assumed)) return undefined;
  const call = writtenCall(poll.site);
  const add = (value: number): ReturnType<Limit['change']> =>
    call && setNamedArgument(poll.scope.language.writer, call, name, String(value));
  return limitIn(mapOf(poll.scope.run, poll.site, { [name]: given }), { name, fallback: 1, library: '', add });
}

/** A script is a program of its own, and its loops run one after another. */
function programsOf({ run, call }: PythonLoop): string[] {
  const unit = unitOf(run, call);
  const isScript = functionAround(unit, call) === unit.main || unit.main.body?.some(({ kind }) => kind !== 'declare');
  return isScript || unit.source.text.includes('__main__') ? [siteKey(call)] : [];
}

export const membershipOf = (loop: PythonLoop, instanceId: Membership['instanceId']): Membership => ({
  ...joiningOf(loop.subscriptions, loop.assigns),
  instanceId,
  madeAt: loop.made?.site,
  serversFrom: serversFrom(loop.run, loop.config),

  programs: () => programsOf(loop),
});
