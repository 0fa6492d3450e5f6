import { isOfType } from '../../catalog';
import { EMITTERS, NEST_EMITTERS, WORK_QUEUES } from '../../catalog/node-callbacks';
import { allOf, spawnCall } from '../../program/builtins/pending';
import type { CallExpr, Unit } from '../../program/form';
import { evaluateArguments } from '../../program/interpreter/call-expressions';
import { callValue } from '../../program/interpreter/calls';
import { evaluate } from '../../program/interpreter/expressions';
import { observe } from '../../program/interpreter/reach';
import type { Run } from '../../program/interpreter/run';
import { definite } from '../../program/marks';
import { finishConstruction } from '../../program/objects/fields';
import { sharedInstance } from '../../program/objects/instances';
import { findMethod, methodValue } from '../../program/objects/members';
import { objectOf } from '../../program/objects/typed';
import { ancestryOf } from '../../program/objects/types';
import {
  type CallSite,
  force,
  type Instance,
  isCallable,
  isNull,
  type Known,
  type Library,
  stringOf,
  unknown,
  type Value,
} from '../../program/values';
import { assignmentsIn, callsNamed, functionsOf, typesOf } from '../../program/walk';
import { receiverOf } from '../../program/written';
import { textOf } from '../../text/source';
import { SOURCES } from '../../workspace/stacks';

/** Work that reaches its function through an emitter, a queue or a property. */

const MAX_LISTENERS = 8;

function unitsSaying({ application: { program, modules } }: Run, word: string): Unit[] {
  return program.workspace
    .mentioning(word, { extensions: SOURCES.script.extensions, modules })
    .flatMap((path) => program.unit(path) ?? []);
}

function isSame(one: Known, other: Known): boolean {
  if (one.kind === 'instance' && other.kind === 'instance')
    return one === other || (one.type === other.type && (one.origin === 'shared' || other.origin === 'shared'));
  return one === other;
}

/** Those that spell the event as the call of `emit` does. */
function listenersOn(run: Run, emitter: Known, spelling: string): Value[] {
  const listens = ({ args: [event] }: CallExpr): boolean => event !== undefined && textOf(event) === spelling;
  const calls = unitsSaying(run, `.on(${spelling}`).flatMap((unit) => callsNamed(unit, 'on').filter(listens));
  return calls.slice(0, MAX_LISTENERS).flatMap((call) =>
    observe(run, call, (scope) => {
      const receiver = receiverOf(call);
      const on = receiver ? objectOf(evaluate(scope, receiver)) : unknown();
      const listener = isSame(on, emitter) ? evaluateArguments(scope, call).slice(1, 2).map(definite) : [];
      return { seen: listener.filter(isCallable), value: on };
    }).slice(0, 1),
  );
}

/** With one of these options, not even `emitAsync` waits for the method. */
const DEFERS = /\b(async|nextTick)\s*:(?!\s*false)/;

/** Nest's methods with `@OnEvent`. */
const decoratedFor = (run: Run, spelling: string, waits: boolean): Value[] =>
  unitsSaying(run, `@OnEvent(${spelling}`)
    .flatMap((unit) => typesOf(unit))
    .flatMap((type) =>
      type.methods
        .filter(({ annotations }) =>
          annotations
            .map(textOf)
            .some((text) => /^@?OnEvent\(([^,)]*)/.exec(text)?.[1] === spelling && !(waits && DEFERS.test(text))),
        )
        .map((fn) => methodValue(sharedInstance(run, type), fn)),
    );

function emitterIn(self: Known, at: CallSite): Library | undefined {
  const base =
    self.kind === 'instance' && !findMethod(self, 'emit', undefined, at)
      ? ancestryOf(at.scope.run, self.type).libraries[0]?.type
      : self;
  return base?.kind === 'library' && isOfType(base.routes, EMITTERS) ? base : undefined;
}

/** `emit` waits for no listener's promise, and `emitAsync` gives one for them all. */
export function emitted(self: Known, name: string, [event, ...args]: Value[], at: CallSite): Value | undefined {
  const { run } = at.scope;
  const receiver = run.steps && emitterIn(self, at);
  const written = 'args' in at.site ? at.site.args[0] : undefined;
  if (!receiver || !written || stringOf(event) === undefined || stringOf(event) === 'error') return undefined;
  const known = run.table<unknown, Value[]>(emitted);
  const find = (): Value[] => [
    ...listenersOn(run, self, textOf(written)),
    ...(isOfType(receiver.routes, NEST_EMITTERS) ? decoratedFor(run, textOf(written), name !== 'emit') : []),
  ];
  const listeners = known.get(written) ?? run.quietly(() => run.with({ watch: undefined, focus: undefined }, find));
  known.set(written, listeners);
  if (listeners.length === 0) return undefined;
  const by = { ...at, receiver, name, args: [] };
  const started = listeners.map((listener) => spawnCall(by, () => callValue(listener, args, at)));
  return name === 'emit' ? unknown() : allOf(run, started, unknown());
}

/** Runs the assignments by which other classes give an object its callback, if nothing on the way here has. */
export function assignCallback(run: Run, self: Instance, name: string): void {
  if (!run.steps || self.origin !== 'shared' || !/^on[A-Z]|(handler|callback|listener)$/i.test(name)) return;
  finishConstruction(run, self);
  const held = self.fields.get(name)?.value;
  if (held && !isNull(force(held))) return;
  const assignments = unitsSaying(run, `.${name} =`)
    .flatMap((unit) => functionsOf(unit).flatMap(({ body }) => assignmentsIn(body ?? [], false)))
    .filter(({ target }) => target.kind === 'member' && target.name === name && target.object.kind !== 'this');
  run.with({ watch: undefined, focus: undefined }, () => {
    for (const each of assignments.slice(0, MAX_LISTENERS))
      observe(run, each, (scope) => ({ seen: [], value: evaluate(scope, each) }));
  });
}

/** With a callback, the code is told when the task ends, and what it does then is not followed. */
export function pushed(queue: Library, [task, callback]: Value[], at: CallSite): Value | undefined {
  const { madeBy, routes } = queue;
  const worker = madeBy && WORK_QUEUES.makers.includes(madeBy.name) ? madeBy.args.find(isCallable) : undefined;
  if (!worker || !task || !at.scope.run.steps || !isOfType(routes, WORK_QUEUES.types)) return undefined;
  if (callback && isCallable(force(callback))) return undefined;
  return spawnCall({ ...at, receiver: queue, name: 'push', args: [] } as CallSite, () => callValue(worker, [task], at));
}
