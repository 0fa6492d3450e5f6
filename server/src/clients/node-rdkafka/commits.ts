import { isOfType } from '../../catalog';
import { RDKAFKA_PACKAGES } from '../../catalog/node-kafka';
import type { FunctionDecl } from '../../program/form';
import { scopeAt } from '../../program/interpreter/modules';
import type { Run } from '../../program/interpreter/run';
import { definite } from '../../program/marks';
import { offsetIn, recordPart } from '../../program/records/parts';
import type { Step } from '../../program/steps';
import { isNull, type Known, type LibraryCall, type MapValue, type Value, writtenCall } from '../../program/values';
import { nodesIn } from '../../program/walk';
import { type Edit, replace } from '../../text/edit';
import { type Site, textOf } from '../../text/source';
import type { GivenOffset } from '../facts/commit-facts';
import { writtenOffset } from '../kafkajs/offsets';
import type { Wrapper } from '../librdkafka';
import { textsWith } from '../mentions';
import { remedyOf } from '../remedy';
import { entryOf } from '../settings';

const isRecord = (value: Known | undefined): boolean => value?.kind === 'unknown' && value.isRecord === true;

function renamed({ site }: LibraryCall, name: string): Edit[] | undefined {
  const callee = writtenCall(site)?.callee;
  return callee?.kind === 'member' ? [replace(callee.nameSite, name)] : undefined;
}

/** A record has the members of a place, so it can be given as one, with its own offset. */
function offsetsIn(call: LibraryCall, given: Value, isListed = false): GivenOffset[] {
  const known = definite(given);
  if (known.kind === 'list') return known.items.flatMap((item) => offsetsIn(call, item, true));
  if (isRecord(known)) {
    const mend = (): Edit[] | undefined =>
      isListed || !/^commit(Sync)?$/.test(call.name)
        ? undefined
        : renamed(call, call.name.replace('commit', 'commitMessage'));
    return [{ value: recordPart('offset', call.site), site: writtenCall(call.site)?.args[0], mend }];
  }
  const value = known.kind === 'map' ? entryOf(known, 'offset') : undefined;
  if (known.kind !== 'map' || !value) return [{ value: known }];
  const entry = writtenOffset(call.scope.run, known);
  const isTight = entry && ['name', 'member'].includes(entry.value.kind) && offsetIn(value)?.plus === 0;
  const mend = (): Edit[] | undefined => (isTight ? [replace(entry, `offset: ${textOf(entry.value)} + 1`)] : undefined);
  return [{ value, site: entry?.value, mend }];
}

/** Whether the client may tell of a commit that failed. */
export const hearsCommits = (config: MapValue): boolean =>
  config.openedAt !== undefined || entryOf(config, 'offset_commit_cb') !== undefined;

export function commitAt(step: Step, config: MapValue, batched: boolean): ReturnType<Wrapper['commitAt']> {
  if (step.kind !== 'effect' || step.effect.entry.kind !== 'commit') return undefined;
  const { call } = step.effect;
  if (!isOfType(call.receiver.routes, RDKAFKA_PACKAGES)) return undefined;
  const { name, args } = call;
  const given = args[0] && !isNull(args[0]) ? definite(args[0]) : undefined;
  const takesMessage = name.startsWith('commitMessage');
  const kind = name === 'offsetsStore' ? 'mark' : name.endsWith('Sync') ? 'sync' : 'async';
  return {
    call,
    name,
    kind,
    covers: !given ? (batched ? 'poll' : 'record') : takesMessage && isRecord(given) ? 'record' : 'offsets',
    ofStored: !given,
    offsets: given && !takesMessage ? offsetsIn(call, given) : [],
    wants: 'next',
    blind: kind === 'async' && name !== 'commitCb' && !hearsCommits(config),
    // With nothing new to commit, a synchronous commit of what is stored throws.
    heard: () => remedyOf('Wait for the commit (a failure then throws)', given && renamed(call, `${name}Sync`)),
  };
}

const CALLS = {
  commit: ['commit', /(?<!\bauto)\.(commit(Message)?(Sync)?|commitCb)\b/],
  'sync-commit': ['commit', /\.(commit(Message)?Sync|commitCb)\b/],
  store: ['offsetsStore', /\.offsetsStore\b/],
  seek: ['.seek', /\.seek\(/],
} as const;

/** Whether the application's code has such a call, in a file that is about Kafka. */
export function mayCall(run: Run, home: Site, kind: keyof typeof CALLS): boolean {
  const [word, call] = CALLS[kind];
  const has = (each: string, test: RegExp): boolean =>
    textsWith(run, each, scopeAt(run, home).language.extensions).some(
      (text) => /consum|kafka/i.test(text) && test.test(text.replace(/^[ \t]*\/\/.*/gm, '')),
    );
  return has(word, call) || (kind.endsWith('commit') && has('sendOffsetsToTransaction', /sendOffsets/));
}

/** Adds a call at the end of a listener that is done with its record when it returns. */
export function afterWork(
  run: Run,
  fn: FunctionDecl,
  record: string,
  consumer: string,
  kind: 'commit' | 'store',
): Edit[] | undefined {
  const last = fn.body?.at(-1);
  const nodes = nodesIn(fn.body ?? []);
  const isPlain =
    !fn.async && !nodes.some((node) => node.kind === 'closure' || (node.kind === 'exit' && node.how !== 'throw'));
  if (!last || !isPlain || last.kind === 'exit') return undefined;
  const place = `{ topic: ${record}.topic, partition: ${record}.partition, offset: ${record}.offset + 1 }`;
  const call = kind === 'commit' ? `commitMessageSync(${record})` : `offsetsStore([${place}])`;
  return [scopeAt(run, fn).language.writer.statementAfter(last, `${consumer}.${call}`)];
}
