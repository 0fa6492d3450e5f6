import { allValues } from '../../program/builtins/maps';
import { argumentOf } from '../../program/interpreter/arguments';
import { definite } from '../../program/marks';
import { offsetIn } from '../../program/records/parts';
import { type Known, unknown, type Value, writtenCall } from '../../program/values';
import { nodesIn } from '../../program/walk';
import { namedArgument } from '../../program/named-arguments';
import { insert } from '../../text/edit';
import type { GivenOffset } from '../facts/commit-facts';

/** The offsets in a dict of numbers or `OffsetAndMetadata`, or in a list of `TopicPartition`. */
export function offsetsIn(value: Value, depth = 0): GivenOffset[] {
  const known = definite(value);
  const parts =
    depth > 0 ? undefined : known.kind === 'map' ? allValues(known) : known.kind === 'list' ? known.items : undefined;
  if (parts) return parts.flatMap((part) => offsetsIn(part, 1));
  const made = known.kind === 'library' && known.madeBy?.name === 'new' ? known.madeBy : undefined;
  const position = made?.receiver.routes[0]?.path.at(-1) === 'TopicPartition' ? 2 : 0;
  const offset = made ? (argumentOf(made.args, 'offset', position) ?? unknown()) : known;
  const part = offsetIn(offset);
  const call = made && writtenCall(made.site);
  const site = call ? (namedArgument(call, 'offset')?.value ?? call.args[position]) : undefined;
  const isTight = site && ['name', 'member', 'call'].includes(site.kind) && part?.plus === 0;
  return [{ value: offset, site, mend: () => (isTight ? [insert(site.source, site.end, ' + 1')] : undefined) }];
}

/** Whether a callback is missing, or never reads the parameter that tells of a failure. */
export function isDeaf(callback: Known | undefined, position: number): boolean {
  if (!callback || callback.kind === 'constant') return true;
  const fn = callback.kind === 'function' ? callback.fn : undefined;
  const failure = fn?.params[position]?.name;
  return !!failure && !nodesIn(fn.body ?? []).some((node) => node.kind === 'name' && node.name === failure);
}
