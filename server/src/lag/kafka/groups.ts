import type { Channel } from '../connection/channel';
import { Failure } from '../failure';
import type { GroupKind, MemberView } from '../view';
import { faultOfCode } from './errors';
import { exchange, Reader } from './wire';

export interface ListedGroup {
  groupId: string;
  kind: GroupKind;
  /** Null before Kafka 2.6. */
  state: string | null;
}

export interface Member extends Pick<MemberView, 'memberId' | 'instanceId' | 'clientId' | 'host' | 'assignment'> {
  /** Null where the broker does not tell: during a rebalance, or for a pattern that it matches itself. */
  subscription: string[] | null;
}

export interface DescribedGroup {
  groupId: string;
  error: number;
  state: string;
  members: Member[];
  /** Under the consumer protocol, it rises with each change of members or subscriptions. */
  epoch?: number;
}

function kindOf(protocol: string, type: string): GroupKind {
  if (type === 'consumer' || type === 'share' || type === 'streams') return type;
  if (protocol === 'connect') return 'connect';
  // A group that has only ever had commits, and no members, has no protocol.
  return protocol === 'consumer' || protocol === '' ? 'classic' : 'other';
}

/** The groups that this broker coordinates and this user may describe. */
export function listGroups(channel: Channel): Promise<ListedGroup[]> {
  const version = [5, 4].find((each) => channel.supports('ListGroups', each)) ?? 1;
  const [hasState, hasType] = [version >= 4, version >= 5];
  return exchange(channel, {
    api: 'ListGroups',
    version,
    flexible: hasState,
    write(request) {
      if (hasState) request.strings([]);
      if (hasType) request.strings([]);
    },
    read(reply) {
      const error = reply.int16();
      if (error) throw new Failure(faultOfCode(error));
      return reply.structs(() => {
        const groupId = reply.string();
        const protocol = reply.string();
        const state = hasState ? reply.string() : null;
        return { groupId, state, kind: kindOf(protocol, hasType ? reply.string().toLowerCase() : '') };
      });
    },
  });
}

/** The members' own words, which the broker only passes on: any client may write anything there. */
function embedded<T>(bytes: Buffer, read: (reader: Reader) => T): T | null {
  if (bytes.length === 0) return null;
  try {
    return read(new Reader(bytes).skip(2));
  } catch {
    return null;
  }
}

const readAssignment = (reader: Reader): Member['assignment'][number] => ({
  topic: reader.string(),
  partitions: reader.list(() => reader.int32()).sort((a, b) => a - b),
});

const readHost = (reader: Reader): string => reader.string().replace(/^\//, '');

/** Groups under the classic protocol. It calls any other `Dead`. */
export function describeClassicGroups(channel: Channel, groupIds: readonly string[]): Promise<DescribedGroup[]> {
  const isRecent = channel.supports('DescribeGroups', 4);
  return exchange(channel, {
    api: 'DescribeGroups',
    version: isRecent ? 4 : 1,
    write: (request) => (isRecent ? request.strings(groupIds).int8(0) : request.strings(groupIds)),
    read: (reply) =>
      reply.structs(() => {
        const [error, groupId, state, protocol] = [reply.int16(), reply.string(), reply.string(), reply.string()];
        const ifConsumer = (bytes: Buffer): Buffer => (protocol === 'consumer' ? bytes : bytes.subarray(0, 0));
        const members = reply.skipString().structs((): Member => ({
          memberId: reply.string(),
          instanceId: (isRecent && reply.string()) || null,
          clientId: reply.string(),
          host: readHost(reply),
          subscription: embedded(ifConsumer(reply.bytes()), (own) => own.list(() => own.string())),
          assignment: embedded(ifConsumer(reply.bytes()), (own) => own.list(() => readAssignment(own))) ?? [],
        }));
        if (isRecent) reply.skip(4); // authorised operations
        return { groupId, error, state, members };
      }),
  });
}

function readConsumerMember(reply: Reader): Member {
  const [memberId, instanceId] = [reply.string(), reply.string() || null];
  reply.skipString().skip(4); // rack, epoch
  const [clientId, host] = [reply.string(), readHost(reply)];
  const [topics, pattern] = [reply.list(() => reply.string()), reply.string()];
  const readPartitions = (): Member['assignment'] => {
    const assignment = reply.structs(() => readAssignment(reply.skip(16)));
    reply.tags();
    return assignment;
  };
  const assignment = readPartitions();
  const target = readPartitions();
  // A pattern's topics show only in what the members are to be given.
  const subscription = pattern ? [...topics, ...target.map(({ topic }) => topic)] : topics;
  return { memberId, instanceId, clientId, host, subscription, assignment };
}

/** Groups under `group.protocol=consumer`. */
export const describeConsumerGroups = (channel: Channel, groupIds: readonly string[]): Promise<DescribedGroup[]> =>
  exchange(channel, {
    api: 'ConsumerGroupDescribe',
    version: 0,
    flexible: true,
    write: (request) => request.strings(groupIds).int8(0),
    read: (reply) =>
      reply.structs(() => {
        const error = reply.int16();
        const [groupId, state, epoch] = [reply.skipString().string(), reply.string(), reply.int32()];
        reply.skip(4).skipString(); // assignment epoch, assignor
        const members = reply.structs(() => readConsumerMember(reply));
        reply.skip(4); // authorised operations
        return { groupId, error, state, members, epoch };
      }),
  });
