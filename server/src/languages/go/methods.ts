import { findEffect, isOfType } from '../../catalog';
import { go, GRPC, NEW_STUB, takesContext } from '../../catalog/go/model';
import { callOnList, sampleOf, sizeOf } from '../../program/builtins/lists';
import { entriesOf, mapOf, open, writeEntry } from '../../program/builtins/maps';
import { callValue } from '../../program/interpreter/calls';
import { Construction } from '../../program/libraries/construction';
import { callLibrary } from '../../program/libraries/library';
import { definite, isPolled, marksOf } from '../../program/marks';
import { objectOf } from '../../program/objects/typed';
import { readPart } from '../../program/records/parts';
import {
  type CallSite,
  constant,
  type Known,
  type Library,
  type ListValue,
  native,
  unknown,
  type Value,
} from '../../program/values';
import { waitAt } from './runtime';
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

function onLibrary(self: Library, name: string, args: Value[], at: CallSite): Value | undefined {
  if (name === 'Wait' && isOfType(self.routes, GROUPS)) return waitAt(at, name);
  const entry = findEffect(self.routes, name);
  if (!entry) return undefined;
  const own = takesContext(entry) ? args.slice(1) : args;
  return callLibrary(self, name, entry.sends ? sent(self, own[0]) : own, at);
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
      // A query's row is read in a call of its own.
      return self.marks.lookup && /^(Scan|Result|Val|Err|Next|Decode|RowsAffected)$/.test(name)
        ? unknown({ ...marksOf([self]), lookup: self.marks.lookup })
        : undefined;
    default:
      return undefined;
  }
}

export function readMember(self: Known, name: string, at: CallSite): Value | undefined {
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
  receiver.uses.push({ scope, site, receiver, name, args: [definite(value)], discarded: true });
}
