import { findSignal } from '../../catalog';
import type { Expr, Unit } from '../../program/form';
import { perRun, type Run } from '../../program/interpreter/run';
import { writeName } from '../../program/interpreter/variables';
import { marksOf } from '../../program/marks';
import { objectOf } from '../../program/objects/typed';
import { deliver, itemTakenAt, receiversAt, type Taking } from '../../program/threads/receivers';
import { type CallSite, type Known, type Library, unknown, type Value, writtenCall } from '../../program/values';
import { methodsOf, nodesIn } from '../../program/walk';
import { calledName, receiverOf, variableAt } from '../../program/written';
import { perNode } from '../../text/once';
import { SOURCES } from '../../workspace/stacks';

/** A record that is written to a `Channel` or a `BlockingCollection` is followed into the one loop that reads it. */

const MAX_FILES = 8;
const ITERATES = ['ReadAllAsync', 'GetConsumingEnumerable'];
const TAKES = ['ReadAsync', 'TryRead', 'Take', 'TryTake'];
const QUEUES = /^(Channel(Reader|Writer)?|BlockingCollection)$/;

const takingsIn = perNode((unit: Unit): Taking[] =>
  nodesIn([unit.main, ...methodsOf(unit)].flatMap(({ body }) => body ?? [])).flatMap((node): Taking[] => {
    if (node.kind === 'each') {
      const channel = ITERATES.includes(calledName(node.iterable)) && receiverOf(node.iterable);
      return channel ? [{ channel, by: node }] : [];
    }
    const channel = node.kind === 'call' && TAKES.includes(calledName(node)) && receiverOf(node);
    return channel ? [{ channel, by: node }] : [];
  }),
);

const takingsOf = perRun(({ application: { program, modules } }): Taking[] =>
  [
    ...new Set(
      ['Channel', 'BlockingCollection<'].flatMap((word) =>
        program.workspace.mentioning(word, { extensions: SOURCES.csharp.extensions, modules }),
      ),
    ),
  ]
    .filter((path) =>
      [...ITERATES, ...TAKES].some((name) => program.workspace.source(path)?.text.includes(`.${name}(`)),
    )
    .slice(0, MAX_FILES)
    .flatMap((path) => program.unit(path) ?? [])
    .flatMap(takingsIn),
);

/** The call that made a queue, or the type of the items of one that the container gives. */
function identityOf(run: Run, value: Known, written: Expr | undefined): object | string | undefined {
  let link = value.kind === 'library' ? value : undefined;
  while (link && !link.madeBy && !link.opaque) link = link.parent;
  if (link?.madeBy) return link.madeBy.site;
  const holder = written?.kind === 'member' && /^(Reader|Writer)$/.test(written.name) ? written.object : written;
  const type = variableAt(run, holder)?.type;
  return type && QUEUES.test(type.name) ? type.args[0]?.name : undefined;
}

/** Follows a write; of a read, it gives the record that is being followed. */
export function callOnQueue(queue: Library, name: string, [item]: Value[], at: CallSite): Value | undefined {
  const { run } = at.scope;
  const taken = itemTakenAt(at);
  if (taken) {
    const [out] = writtenCall(at.site)?.args ?? [];
    if (out?.kind !== 'assign' || out.target.kind !== 'name') return taken;
    writeName(at.scope, out.target.name, taken, out);
    return unknown();
  }
  if (!run.steps || !item || findSignal(queue.routes, name)?.signal !== 'enqueue' || !marksOf([item]).record)
    return undefined;
  const identity = identityOf(run, queue, receiverOf(at.site));
  const receivers = receiversAt(run, identity ? takingsOf(run, undefined) : []).filter(
    ({ value, channel }) => identityOf(run, objectOf(value), channel) === identity,
  );
  deliver(receivers, item, at);
  return undefined;
}
