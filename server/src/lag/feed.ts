// Where a cluster's figures come from.
import { parseAddresses } from './connection/address';
import { createDial } from './connection/dial';
import type { Connection } from './connection/settings';
import { unusable } from './failure';
import type { ClusterTrack } from './judging/cluster';
import { type ReadOptions, ClusterReader } from './reading/reader';
import type { ClusterView } from './view';

export interface Feed {
  /** Gives the track what is new. Throws a `Failure`. */
  read(track: ClusterTrack, options: Pick<ReadOptions, 'only' | 'onListed'>): Promise<ClusterView>;
  /** It can tell of a time when it was not read, so a pause leaves no gap. */
  readonly remembers: boolean;
  close(): void;
}

export function readerOf(connection: Connection): ClusterReader {
  const addresses = parseAddresses(connection.settings.bootstrapServers.join(','));
  if (addresses.length > 0) return new ClusterReader(createDial(connection), addresses);
  throw unusable('No address is given.', 'Give one, as host:port.');
}

export function brokerFeed(connection: Connection): Feed {
  const reader = readerOf(connection);
  return {
    remembers: false,
    read: async (track, options) =>
      track.observe(await reader.read({ ...options, alsoTopics: (all) => track.alsoTopics(all) })),
    close: () => reader.close(),
  };
}
