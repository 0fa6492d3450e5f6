import type { Channel } from '../connection/channel';
import { readCommits } from '../kafka/commits';
import { faultOfCode } from '../kafka/errors';
import { describeClassicGroups, describeConsumerGroups, type ListedGroup } from '../kafka/groups';
import type { GroupReading } from '../snapshot';

const idsOf = (groups: readonly ListedGroup[]): string[] => groups.map(({ groupId }) => groupId);

/** The members and commits of groups that one broker coordinates, in three requests at most. */
export async function readGroups(channel: Channel, listed: readonly ListedGroup[]): Promise<GroupReading[]> {
  const readings = new Map<string, GroupReading>();
  for (const { groupId, kind, state } of listed) {
    readings.set(groupId, { groupId, kind, state, members: state === 'Empty' ? [] : null, commits: [] });
  }
  const ask = async <T extends { groupId: string; error: number }>(
    groups: readonly ListedGroup[],
    request: (channel: Channel, groupIds: string[]) => Promise<T[]>,
    take: (reading: GroupReading, answer: T) => void,
  ): Promise<void> => {
    for (const answer of groups.length > 0 ? await request(channel, idsOf(groups)) : []) {
      const reading = readings.get(answer.groupId);
      if (reading && answer.error) reading.fault ??= faultOfCode(answer.error);
      else if (reading) take(reading, answer);
    }
  };

  const live = listed.filter(({ state }) => state !== 'Empty');
  await Promise.all([
    ask(
      live.filter(({ kind }) => kind === 'classic' || kind === 'connect' || kind === 'other'),
      describeClassicGroups,
      // One that changed its protocol, or was deleted, since it was listed keeps the listed state for now.
      (reading, { state, members }) => state !== 'Dead' && Object.assign(reading, { state, members }),
    ),
    ask(
      live.filter(({ kind }) => kind === 'consumer'),
      describeConsumerGroups,
      (reading, { state, members, epoch }) => Object.assign(reading, { state, members, epoch }),
    ),
    ask(
      listed.filter(({ kind }) => kind !== 'share' && kind !== 'connect'),
      readCommits,
      (reading, { topics }) => (reading.commits = topics),
    ),
  ]);
  return [...readings.values()];
}
