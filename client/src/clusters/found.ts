import type { ConsumerInfo } from '../../../server/src/lsp/protocol';
import { addressesIn, addressProblem } from './addresses';
import type { Entry } from './entries';

export interface FoundCluster {
  addresses: string[];
  groups: string[];
}

/** The clusters that the consumers' settings name, but for those already listed. Profiles may name several each. */
export function foundClusters(
  consumers: Pick<ConsumerInfo, 'groupId' | 'clusters'>[],
  entries: Entry[],
): FoundCluster[] {
  const listed = new Set(entries.flatMap(({ settings }) => addressesIn(settings?.bootstrapServers.join() ?? '')));
  const found = new Map<string, FoundCluster>();
  for (const { groupId, clusters } of consumers) {
    for (const text of clusters.map(String).filter((each) => !addressProblem(each))) {
      const addresses = addressesIn(text);
      if (addresses.some((address) => listed.has(address))) continue;
      const key = addresses.toSorted().join();
      const cluster = found.get(key) ?? { addresses, groups: [] };
      if (groupId !== null && !cluster.groups.includes(groupId)) cluster.groups.push(groupId);
      found.set(key, cluster);
    }
  }
  return [...found.values()];
}
