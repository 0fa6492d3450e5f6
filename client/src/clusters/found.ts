import type { NamedCluster } from '../../../server/src/lsp/protocol';
import { addressesIn, addressProblem } from './addresses';
import type { Entry } from './entries';

export interface FoundCluster {
  addresses: string[];
  groups: string[];
  /** Empty where it is used without choosing a profile. */
  profiles: string[];
}

const distinct = (texts: (string | null)[]): string[] => [...new Set(texts)].filter((text) => text !== null);

/** Each cluster that the workspace names, once, unless it is listed already. Those of other profiles come last. */
export function foundClusters(named: NamedCluster[], entries: Entry[]): FoundCluster[] {
  const listed = new Set(entries.flatMap(({ settings }) => addressesIn(settings?.bootstrapServers.join() ?? '')));
  const usable = named.filter(
    ({ bootstrapServers }) =>
      !addressProblem(bootstrapServers.join()) && !bootstrapServers.some((each) => listed.has(each)),
  );
  const keyOf = ({ bootstrapServers }: NamedCluster): string => bootstrapServers.toSorted().join();
  return distinct(usable.map(keyOf))
    .map((key) => {
      const uses = usable.filter((each) => keyOf(each) === key);
      const profiles = uses.map(({ profile }) => profile);
      return {
        addresses: uses[0]?.bootstrapServers ?? [],
        groups: distinct(uses.map(({ groupId }) => groupId)),
        profiles: profiles.includes(null) ? [] : distinct(profiles),
      };
    })
    .sort((a, b) => Number(a.profiles.length > 0) - Number(b.profiles.length > 0));
}
