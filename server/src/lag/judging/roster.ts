import { groupBy } from '../../text/group';
import type { GroupReading, Member } from '../snapshot';
import type { MemberView, Note } from '../view';
import { idleNotes, partitionNotes } from './notes';
import type { PartitionTrack } from './partition';
import { lagOfAll, staleSinceOf, Total } from './total';

/** By topic and then partition, the member id of the owner. */
export type Owners = ReadonlyMap<string, readonly (string | undefined)[]>;

export function ownersOf(members: readonly Member[]): Owners {
  const owners = new Map<string, string[]>();
  for (const { memberId, assignment } of members) {
    for (const { topic, partitions } of assignment) {
      const own = owners.get(topic) ?? [];
      for (const partition of partitions) own[partition] = memberId;
      owners.set(topic, own);
    }
  }
  return owners;
}

/** A group's members as they are now: what each owns, and how far behind it is. */
export class Roster {
  #members: readonly Member[] = [];
  #owned: ReadonlyMap<string | null, readonly PartitionTrack[]> = new Map();
  #totals = new Map<string, Total>();
  notes: Note[] = [];

  observe({ members, state }: GroupReading, owners: Owners, tracks: readonly PartitionTrack[], at: number): void {
    this.#members = members ?? [];
    const totals = new Map(this.#members.map(({ memberId }) => [memberId, this.#totals.get(memberId) ?? new Total()]));
    for (const track of tracks) {
      // The broker tells no assignment during a rebalance.
      const keepsOwner = state !== 'Stable' && totals.has(track.owner ?? '');
      track.owner = owners.get(track.topic)?.[track.partition] ?? (keepsOwner ? track.owner : null);
    }
    this.#owned = groupBy(tracks, ({ owner }) => owner);
    for (const [memberId, total] of totals) total.observe(this.#owned.get(memberId) ?? [], at);
    this.#totals = totals;
    this.notes = state === 'Stable' ? idleNotes(this.#members) : [];
  }

  views(at: number): MemberView[] {
    return this.#members.map(({ memberId, instanceId, clientId, host, assignment }) => {
      const tracks = this.#owned.get(memberId) ?? [];
      return {
        ...{ memberId, instanceId, clientId, host, assignment },
        lag: lagOfAll(tracks),
        trend: this.#totals.get(memberId)?.trend ?? null,
        notes: tracks.length > 0 ? partitionNotes(tracks, at) : this.notes,
        staleSince: staleSinceOf(tracks),
      };
    });
  }
}
