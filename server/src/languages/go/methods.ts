import { findEffect, isOfType } from '../../catalog';
import { go, GRPC, NEW_STUB, takesContext } from '../../catalog/go/model';
import { callOnList, sampleOf, sizeOf } from '../../program/builtins/lists';
import { entriesOf, mapOf, open, writeEntry } from '../../program/builtins/maps';
import { spawnCall } from '../../program/builtins/pending';
import type { Field } from '../../program/form';
import { callValue } from '../../program/interpreter/calls';
import { Construction } from '../../program/libraries/construction';
import { callLibrary } from '../../program/libraries/library';
import { definite, isPolled, marksOf } from '../../program/marks';
import { objectOf } from '../../program/objects/typed';
import { readPart } from '../../program/records/parts';
import {
  type CallSite,
  constant,
  force,
  type Known,
  type Library,
  type ListValue,
  native,
  stringOf,
  unknown,
  type Value,
} from '../../program/values';
import { textOf } from '../../text/source';
import { folderOf } from '../../workspace/paths';
import { send } from './channels';
import { FIELDS } from './context';
import { declares } from './names';
import { waitAt } from './runtime';
import { setFields } from './struct-fields';
import { callOnStruct, memberOfStruct } from './structs';

const GROUPS = [go('sync'), go('golang.org/x/sync/errgroup'), /sourcegraph\/conc/];

/** What franz-go's poll gives. It is taken to be full, and to hold no error. */
function onFetches(records: ListValue, name: string, args: Value[], at: CallSite): Value | undefined {
  const EachRecord = native((given, later) => callOnList(records, 'forEach', given, later));
  const partition = (): Value => ({
    ...mapOf(at.scope.run, at.site, { Records: records, EachRecord }),
    missing: () => unknown(),
  });
  switch (name) {
    case 'EachRecord':
      return EachRecord.call(args, at);
    case 'EachTopic':
      return callValue(args[0] ?? unknown(), [records], at);
    case 'EachPartition':
      return callValue(args[0] ?? unknown(), [partition()], at);
    case 'Records':
    case 'RecordIter':
    case 'RecordsAll':
      return records;
    case 'Next':
      return sampleOf(records);
    case 'NumRecords':
      return sizeOf(records, at.site);
    case 'Empty':
    case 'IsClientClosed':
      return constant(false, at.site);
    default:
      return /^(Err0?|Errors|EachError)$/.test(name) ? constant(null, at.site) : undefined;
  }
}

/** A send's topic and value, as other languages' producers take them. */
function sent(producer: Library, given: Value | undefined): Value[] {
  const known = definite(given ?? unknown());
  const message = known.kind === 'list' ? definite(sampleOf(known)) : known;
  const field = (holder: Value | undefined, name: string): Value | undefined => {
    const struct = holder && definite(holder);
    return struct?.kind === 'map' ? entriesOf(struct).find(([key]) => key === name)?.[1] : undefined;
  };
  const topic =
    field(message, 'Topic') ??
    field(field(message, 'TopicPartition'), 'Topic') ??
    new Construction(() => true, false).add(producer).find(['Topic'])?.[0];
  return [topic ?? unknown(), field(message, 'Value') ?? message];
}

/** Whether a GORM model that code has made may have a key that is not read: by its tags, a struct in it, or its table's name. */
function hidesKeys(row: Value | undefined, at: CallSite): boolean {
  const known = definite(row ?? unknown());
  if (known.kind === 'list') return known.items.some((item) => hidesKeys(item, at));
  if (known.kind !== 'instance') return known.kind !== 'unknown';
  const { type, origin } = known;
  const isKey = (field: Field): boolean =>
    field.final
      ? field.type?.name !== '*gorm.Model'
      : /unique/i.test(textOf(field)) || (/primary/i.test(textOf(field)) && !/^id$/i.test(field.name));
  const hasId = type.fields.some(({ name, final }) => final || /^id$/i.test(name));
  const isAltered = ['TableName', 'BeforeCreate', 'BeforeSave'].some((name) =>
    declares(at.scope.run.program, folderOf(type.source.path), `${type.name}.${name}`),
  );
  return origin === 'made' && (!hasId || isAltered || type.fields.some(isKey));
}

function onLibrary(self: Library, name: string, args: Value[], at: CallSite): Value | undefined {
  if (name === 'Wait' && isOfType(self.routes, GROUPS)) return waitAt(at, name);
  // It gives a copy, and leaves the request as it was.
  if (name === 'WithContext' && at.scope.run.discarded === at.site && isOfType(self.routes, [go('net/http')]))
    return unknown();
  const entry = findEffect(self.routes, name);
  if (!entry) return undefined;
  const own = takesContext(entry) ? args.slice(1) : args;
  if (entry.library === 'GORM' && entry.write?.kind === 'row' && hidesKeys(own[0], at))
    return callLibrary(self, name, [unknown(marksOf(own))], at);
  if (!entry.sends) return callLibrary(self, name, own, at);
  const send = (): Value => callLibrary(self, name, sent(self, own[0]), at);
  const isAsync =
    name === 'WriteMessages' && stringOf(new Construction(() => true, false).add(self).find(['Async'])?.[0]) === 'true';
  if (!isAsync) return send();
  spawnCall(at, send, { threaded: undefined });
  return unknown();
}

/** Generated code is not read, so a gRPC client is known by the connection that it is made from. */
function stubOf(name: string, args: Value[], at: CallSite): Value | undefined {
  const connection = args.length === 1 && /^New\w+Client$/.test(name) ? definite(args[0] ?? unknown()) : undefined;
  return connection?.kind === 'library' && isOfType(connection.routes, GRPC)
    ? callLibrary(connection, NEW_STUB, [], at)
    : undefined;
}

export function callBuiltin(self: Known, name: string, args: Value[], at: CallSite): Value | undefined {
  const stub = self.kind === 'unknown' || self.kind === 'library' ? stubOf(name, args, at) : undefined;
  if (stub) return stub;
  switch (self.kind) {
    case 'instance':
      return callOnStruct(self, name, args, at);
    case 'library':
      return onLibrary(self, name, args, at);
    case 'list':
      return isPolled(self) ? onFetches(self, name, args, at) : undefined;
    case 'function':
    case 'native':
      // A function's type has a method only to satisfy an interface by calling it.
      return callValue(self, args, at);
    case 'map': {
      const [key = unknown(), value = unknown()] = args;
      if (name === 'SetKey') writeEntry(at.scope.run, self, key, value, at.site);
      if (name === 'Set') open(at.scope.run, self, at.site);
      return /^(Set|SetKey|Validate)$/.test(name) ? unknown() : undefined;
    }
    case 'unknown':
      if (name === 'put') send(self, args[0], at);
      // A query's row is read in a call of its own.
      return self.marks.lookup && /^(Scan|Result|Val|Err|Next|Decode|RowsAffected)$/.test(name)
        ? unknown({ ...marksOf([self]), lookup: self.marks.lookup })
        : undefined;
    default:
      return undefined;
  }
}

/** Where confluent-kafka-go's record came from. Each read gives a copy, so code that changes it is not followed. */
function placeOf(self: Known, { scope, site }: CallSite): Value | undefined {
  if (/TopicPartition\.Offset *(\+\+|[-+]?=[^=])/.test(site.source.text)) return undefined;
  const parts = ['Topic', 'Partition', 'Offset'].map(
    (name) => [name, readPart(self, name.toLowerCase(), site) ?? unknown()] as const,
  );
  return { ...mapOf(scope.run, site, Object.fromEntries(parts)), missing: () => unknown() };
}

export function readMember(self: Known, name: string, at: CallSite): Value | undefined {
  if (name === 'TopicPartition' && self.kind === 'unknown' && self.isRecord) return placeOf(self, at);
  if (self.kind === 'unknown' && self.marks.record && !self.marks.lookup)
    return readPart(self, name.toLowerCase(), at.site);
  // GORM's calls give their error as a field.
  if (self.kind === 'unknown' && self.marks.lookup && /^(Error|RowsAffected)$/.test(name))
    return unknown({ lookup: 'state' });
  const object = objectOf(self);
  return object.kind === 'instance' ? memberOfStruct(object, name, at) : undefined;
}

/** Assigning a field of a library's struct sets it up, as a setter does. */
export function writeMember(receiver: Library, name: string, value: Value, { scope, site }: CallSite): void {
  if (name === FIELDS && value.kind === 'list') setFields(scope.run, value.items.map(force));
  else receiver.uses.push({ scope, site, receiver, name, args: [definite(value)], discarded: true });
}
