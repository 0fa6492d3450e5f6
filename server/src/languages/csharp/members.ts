import { unitOfTime } from '../../catalog';
import { INSTRUMENTED_POLL } from '../../catalog/dotnet/kafka';
import { PROPERTY, TASK } from '../../catalog/dotnet/model';
import { callOnList, sampleOf, sizeOf } from '../../program/builtins/lists';
import { callOnMap } from '../../program/builtins/map-methods';
import { callOnPending, waitFor } from '../../program/builtins/pending';
import { callOnPlain, iterateUnknown, membership } from '../../program/builtins/plain';
import { callValue } from '../../program/interpreter/calls';
import { computed, isPresent } from '../../program/interpreter/operators';
import { callLibrary } from '../../program/libraries/library';
import { marksOf } from '../../program/marks';
import { hasField, readField } from '../../program/objects/fields';
import { findMethod, methodValue } from '../../program/objects/members';
import { objectOf } from '../../program/objects/typed';
import { readPart, recordPart } from '../../program/records/parts';
import {
  type CallSite,
  constant,
  constantOf,
  force,
  type Known,
  library,
  type Library,
  type Pending,
  stringOf,
  type Unknown,
  unknown,
  type Value,
} from '../../program/values';
import { noteChange } from '../../program/writes/changes';
import { uncapitalised } from '../../text/names';
import { callOnQueue } from './channels';
import { callExtension } from './extensions';
import { EVENT, methodNamed, subscribersOf } from './indirect';

/** The methods and properties of .NET's own types, by the common models' names for them. */

const table = (text: string): Map<string, string> =>
  new Map(text.split(/\s+/).map((pair) => pair.split(':') as [string, string]));

const OF_SEQUENCES = table(`Add:add AddRange:addAll Enqueue:add Contains:contains ContainsKey:containsKey TryAdd:add
  ForEach:forEach Select:map SelectMany:flatMap Where:filter ToList:toList ToArray:toArray AsEnumerable:stream
  OrderBy:sorted First:getFirst FirstOrDefault:getFirst Last:getLast LastOrDefault:getLast Take:limit Skip:skip
  Distinct:distinct Count:count`);
const OF_MAPS = table(`Add:put Set:put TryAdd:putIfAbsent Get:get GetValueOrDefault:getOrDefault Remove:remove
  ContainsKey:containsKey TryGetValue:containsKey`);
const OF_TEXT = table(`ToString:toString Trim:trim ToLower:toLowerCase ToLowerInvariant:toLowerCase ToUpper:toUpperCase
  Split:split Equals:equals GetValueOrDefault:orElse`);

/** A wait that is given a length of time ends by then. */
function callOnTask(task: Pending, name: string, args: Value[], at: CallSite): Value | undefined {
  if (name === 'ContinueWith') return callOnPending(task, 'then', args, at);
  if (name !== 'Wait' && name !== 'WaitAsync' && name !== 'Join') return undefined;
  const isLimited = args.some((arg) => constantOf(arg));
  if (isLimited) callLibrary(library(TASK), 'Wait', args, at);
  return isLimited ? task.result : name === 'WaitAsync' ? task : waitFor(at.scope.run, task);
}

function callOnValue(self: Known, name: string, args: Value[], at: CallSite): Value | undefined {
  const [ofSequence, ofMap, ofText] = [OF_SEQUENCES.get(name), OF_MAPS.get(name), OF_TEXT.get(name)];
  switch (self.kind) {
    case 'pending':
      return callOnTask(self, name, args, at);
    case 'list':
      if (name === 'Any' && args.length === 0) return sizeOf(self, at.site);
      return ofSequence ? callOnList(self, ofSequence, args, at) : undefined;
    case 'map':
      if (name === 'AsEnumerable' || (name === 'ToDictionary' && args.length === 0)) return self;
      return ofMap && args.length > 0 ? callOnMap(self, ofMap, args, at) : undefined;
    case 'library':
      return callOnQueue(self, name, args, at) ?? callOnLibrary(self, name, args, at);
    case 'instance':
      return !findMethod(self, name, args, at) && hasField(at.scope.run, self, name)
        ? callValue(readField(at.scope.run, self, name), args, at)
        : undefined;
    case 'type':
      return name === 'GetMethod' ? methodNamed(self.type, stringOf(args[0])) : undefined;
    case 'unknown':
      if (name === 'TryGetValue') return membership('containsKey', args.slice(0, 1));
      return (ofText ?? ofSequence) === undefined ? undefined : callOnPlain(self, ofText ?? ofSequence ?? '', args, at);
    case 'constant':
    case 'text':
      return ofText ? callOnPlain(self, ofText, args, at) : undefined;
    default:
      return undefined;
  }
}

function callOnLibrary(self: Library, name: string, args: Value[], at: CallSite): Value | undefined {
  noteChange(self, name, args, at);
  // A delegate whose target is out of sight.
  if (name === 'Invoke' && self.opaque) return callValue(unknown(), args, at);
  if (name === INSTRUMENTED_POLL && args[0])
    return callValue(args[0], [callLibrary(self, 'Consume', args.slice(1), at), unknown()], at);
  const [key, value] = [stringOf(args[0]), args[1]];
  if (name === 'AddWithValue' && self.parent && key && value)
    writeMember(self.parent, key.replace(/^\W/, ''), value, at);
  return name === 'ForEach' && self.parent ? iterateUnknown(self, 'forEach', args, at) : undefined;
}

export const callBuiltin = (self: Known, name: string, args: Value[], at: CallSite): Value | undefined =>
  callExtension(self, name, args, at) ?? callOnValue(self, name, args, at);

/** What a poll gave is taken to hold a message. */
function partOfRecord(record: Unknown, name: string, { site }: CallSite): Value | undefined {
  if (record.part && name === 'Value') return record;
  if (!record.isRecord) return undefined;
  if (name === 'IsPartitionEOF') return record.polled && constant(false, site);
  if (name === 'Message') return record.polled && { ...unknown(record.marks), polled: true };
  return name === 'TopicPartitionOffset' ? recordPart('offset', site) : readPart(record, uncapitalised(name), site);
}

export function readMember(self: Known, name: string, at: CallSite): Value | undefined {
  const { run } = at.scope;
  switch (self.kind) {
    case 'pending':
      return name === 'Result' ? waitFor(run, self) : undefined;
    case 'list':
      if (name === 'Current') return sampleOf(self);
      return name === 'Count' || name === 'Length' ? sizeOf(self, at.site) : undefined;
    case 'map':
      if (self.pair) return self.entries.get(`get${name}`)?.value;
      if (name === 'Values') return callOnMap(self, 'values', [], at);
      return name === 'Count' || name === 'Keys' ? unknown(marksOf([self])) : undefined;
    case 'constant': {
      const unit = self.duration && name.startsWith('Total') ? unitOfTime(name.slice('Total'.length)) : undefined;
      if (unit) return computed(Number(self.value) / unit, at.site, [self]);
      return name === 'Value' ? self : name === 'HasValue' ? isPresent(self, at.site) : undefined;
    }
    case 'library':
      return run.application.framework?.call({
        ...at,
        receiver: self,
        name: PROPERTY,
        args: [constant(name, at.site)],
      });
    case 'instance':
    case 'type': {
      if (name.startsWith(EVENT)) return subscribersOf(run, name.slice(EVENT.length));
      if (self.kind === 'type' && name === 'Name' && !hasField(run, self, name))
        return { ...constant(self.type.name, at.site), derived: true };
      const fn = hasField(run, self, name) ? undefined : findMethod(self, name, undefined, at);
      return fn?.body && methodValue(self, fn);
    }
    case 'unknown': {
      if (self.marks.record) return partOfRecord(self, name, at);
      const object = objectOf(self);
      return object.kind === 'library' || object.kind === 'instance' ? readMember(object, name, at) : undefined;
    }
    default:
      return undefined;
  }
}

/** Setting a property is a use of its object, as calling a setter is. */
export function writeMember(receiver: Library, name: string, value: Value, { scope, site }: CallSite): void {
  receiver.uses.push({ scope, site, receiver, name, args: [force(value)], discarded: true });
}
