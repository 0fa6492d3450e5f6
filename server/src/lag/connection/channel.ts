/** The requests that Pollwise may send, by their keys in the protocol. None of them changes a cluster. */
export const READ_APIS = {
  Fetch: 1,
  ListOffsets: 2,
  Metadata: 3,
  OffsetFetch: 9,
  DescribeGroups: 15,
  ListGroups: 16,
  DescribeConfigs: 32,
  ConsumerGroupDescribe: 69,
} as const;

export type Api = keyof typeof READ_APIS;

export interface Address {
  host: string;
  port: number;
}

/** One authenticated connection to one broker. Requests may overlap, and the broker answers them in order. */
export interface Channel {
  /** Once false, it stays false. */
  readonly isOpen: boolean;
  supports(api: Api, version: number): boolean;
  /**
   * `body` is what follows the client id in the request's header, and the result what follows the correlation id in
   * the reply's. Rejects with a `Failure`, and closes, when the connection breaks or the broker does not answer.
   */
  send(api: Api, version: number, body: Buffer): Promise<Buffer>;
  /** Leaves nothing that keeps the process alive. */
  close(): void;
}

/** Opens a channel, or rejects with a `Failure`. An `advertised` address is one that the cluster gave. */
export type Dial = (address: Address, origin: 'bootstrap' | 'advertised') => Promise<Channel>;
