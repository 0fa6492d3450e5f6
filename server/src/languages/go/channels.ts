import type { TypeRef, Unit } from '../../program/form';
import { perRun } from '../../program/interpreter/run';
import { marksOf } from '../../program/marks';
import { deliver, receiversAt, type Taking } from '../../program/threads/receivers';
import type { CallSite, Known, Unknown, Value } from '../../program/values';
import { nameOf, nodesIn } from '../../program/walk';
import { calledName } from '../../program/written';
import { perNode } from '../../text/once';
import { SOURCES } from '../../workspace/stacks';
import { bareName, CHANNEL } from './lower-types';

/** A record that is sent to a channel is followed into the one loop that receives from it. */

const MAX_FILES = 8;
const MAX_TAKINGS = 12;
/** Channels of what is no record. */
const SIGNALS = /^(quit|stop|exit|close|sig|err|shutdown|ready|tick)/i;

/** A channel is known by the type that is written where it is made, or else where it is declared. */
const identityOf = (value: Known): TypeRef | undefined =>
  value.kind === 'unknown' && value.type?.ref.name === CHANNEL ? value.type.ref : undefined;

const takingsIn = perNode(({ main, source }: Unit): Taking[] =>
  nodesIn(main.body ?? []).flatMap((node): Taking[] => {
    const channel =
      node.kind === 'each' ? node.iterable : calledName(node) === 'receive' && 'args' in node && node.args[0];
    const name = channel && nameOf(channel);
    if (!channel || !name || name === 'C' || SIGNALS.test(name)) return [];
    if (node.kind === 'call') return [{ channel, by: node }];
    // A loop with an index and a value is over a slice or a map.
    const isPair = /,\s*\w+\s*:?=\s*range\s+$/.test(source.text.slice(node.start, channel.start));
    return node.kind === 'each' && !isPair ? [{ channel, by: node }] : [];
  }),
);

/** Those in the files that declare a channel of this element. */
const takingsOf = perRun((run, element: string): Taking[] => {
  const { program, modules } = run.application;
  const declares = new RegExp(String.raw`\bchan +(\[\])?\*?(\w+\.)?${element}\b`);
  return program.workspace
    .mentioning('chan ', { extensions: SOURCES.go.extensions, modules })
    .filter((path) => declares.test(program.workspace.source(path)?.text ?? ''))
    .slice(0, MAX_FILES)
    .flatMap((path) => program.unit(path) ?? [])
    .flatMap(takingsIn);
});

const elementName = ({ args: [element] }: TypeRef): string => {
  const named = element?.name === '[]' ? element.args[0] : element;
  return !named || named.name === 'any' ? '(byte|string|any|interface)' : bareName(named);
};

export function send(channel: Unknown, item: Value | undefined, at: CallSite): void {
  const { run } = at.scope;
  const identity = identityOf(channel);
  if (!run.steps || !identity || !item || !marksOf([item]).record) return;
  const takings = [...new Set([...takingsIn(at.scope.unit), ...takingsOf(run, elementName(identity))])];
  const receivers = receiversAt(run, takings.slice(0, MAX_TAKINGS)).filter(
    ({ value }) => identityOf(value) === identity,
  );
  deliver(receivers, item, at);
}
