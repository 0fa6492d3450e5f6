import { isOfType } from '../catalog';
import { JAVA_CONSUMER_TYPES } from '../catalog/kafka';
import { allValues, UNSEEN } from '../program/builtins/maps';
import { definite } from '../program/marks';
import type { Step } from '../program/steps';
import {
  force,
  isNull,
  type Known,
  type LibraryCall,
  type MapValue,
  unknown,
  type Value,
  writtenCall,
} from '../program/values';
import { nodesIn } from '../program/walk';
import type { Setting } from './consumer';
import type { Advance, Commit, GivenOffset } from './facts/commit-facts';
import { entryOf, textSetting } from './settings';
import type { Expr } from '../program/form';
import { offsetIn } from '../program/records/parts';
import { type Edit, insert, replace } from '../text/edit';
import { textOf } from '../text/source';
import { remedyOf } from './remedy';

/** How kafka-clients commits, in a poll loop or under a framework. */

export const AUTO_COMMIT = 'enable.auto.commit';

export const AT_NEXT_POLL: Advance = { on: 'next-poll', how: 'auto-commit takes it as done at the next poll' };

/** A switch among a client's settings. */
export function flagIn(map: MapValue, name: string, fallback: boolean, defaultOf: string): Setting<boolean> {
  const entry = entryOf(map, name);
  if (!entry || isNull(force(entry))) return { name, value: fallback, defaultOf, assumed: map.openedAt && UNSEEN };
  const known = definite(entry);
  const text = textSetting(name, entry);
  // `Boolean.FALSE`
  const word = known.kind === 'library' && !known.madeBy ? known.routes[0]?.path.at(-1) : text.value;
  return { ...text, value: /^(true|false)$/i.test(word ?? '') ? word?.toLowerCase() === 'true' : undefined };
}

function plusOne(expr: Expr, offset: Value | undefined): Edit[] | undefined {
  const isTight = ['name', 'member', 'call', 'index'].includes(expr.kind);
  return isTight && offsetIn(offset)?.plus === 0 ? [insert(expr.source, expr.end, ' + 1')] : undefined;
}

/** Only where no callback would be lost. */
function inSync({ site, args }: LibraryCall): Edit[] | undefined {
  const call = writtenCall(site);
  const callback = args.at(-1);
  if (call?.callee.kind !== 'member' || (callback && !isNull(callback))) return undefined;
  const offsets = args.length > 1 && call.args[0] ? textOf(call.args[0]).replace(/\r\n?/g, '\n') : '';
  return [replace({ ...call.callee.nameSite, end: call.end }, `commitSync(${offsets})`)];
}

/** The first argument of each `new OffsetAndMetadata(…)` in a map. */
function offsetsIn(value: Value, depth = 0): GivenOffset[] {
  const known = definite(value);
  if (known.kind === 'map' && depth === 0) return allValues(known).flatMap((each) => offsetsIn(each, 1));
  if (known.kind === 'choice')
    return known.options.filter((option) => !isNull(option)).flatMap((option) => offsetsIn(option, depth));
  const made = known.kind === 'library' && known.madeBy?.name === 'new' ? known.madeBy : undefined;
  const [offset] = made && isOfType(made.receiver.routes, [/\.OffsetAndMetadata$/]) ? made.args : [];
  const site = made && writtenCall(made.site)?.args[0];
  return [{ value: offset ?? unknown(), site, mend: () => site && plusOne(site, offset) }];
}

/** Whether an `OffsetCommitCallback` is missing, or never reads its exception. */
function ignoresFailure(callback: Known | undefined): boolean {
  if (!callback || isNull(callback)) return true;
  const method = callback.kind === 'instance' ? callback.type.methods.find(({ name }) => name === 'onComplete') : null;
  const fn = callback.kind === 'function' ? callback.fn : method;
  const failure = fn?.params[1]?.name;
  return !!failure && !nodesIn(fn.body ?? []).some((node) => node.kind === 'name' && node.name === failure);
}

const isTimeout = (value: Known): boolean =>
  value.kind === 'constant' ||
  (value.kind === 'unknown' && value.type?.ref.name === 'Duration') ||
  (value.kind === 'library' && isOfType(value.routes, ['java.time.Duration']));

const isCallback = (value: Known): boolean => ['function', 'native', 'instance'].includes(value.kind) || isNull(value);

/** `commitSync` and `commitAsync`. The latter takes offsets only beside a callback. */
export function consumerCommitAt(step: Step): Commit | undefined {
  if (step.kind !== 'effect' || step.effect.entry.kind !== 'commit') return undefined;
  const { call } = step.effect;
  if (!isOfType(call.receiver.routes, JAVA_CONSUMER_TYPES)) return undefined;
  const { name, args } = call;
  const [first] = args;
  const isAsync = name === 'commitAsync';
  const given = first && (isAsync ? args.length > 1 : !isTimeout(first) && !isCallback(first)) ? first : undefined;
  return {
    call,
    name,
    covers: given ? 'offsets' : 'poll',
    offsets: given ? offsetsIn(given) : [],
    wants: 'next',
    kind: isAsync ? 'async' : 'sync',
    blind: isAsync && ignoresFailure(args.at(-1)),
    heard: () => remedyOf('Wait for the commit (a failure then throws)', isAsync ? inSync(call) : undefined),
  };
}
