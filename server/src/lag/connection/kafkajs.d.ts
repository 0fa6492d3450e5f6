// The parts of KafkaJS's lower layer that Pollwise uses. They are not its public API, so its version is pinned.

declare module 'kafkajs/src/network/connection' {
  import type { Socket } from 'node:net';

  export default class Connection {
    constructor(options: {
      clientId: string;
      logger: object;
      connectionTimeout: number;
      enforceRequestTimeout: boolean;
      socketFactory: (options: { onConnect: () => void }) => Socket;
    });
    /** The size of the reply that is coming in. */
    bytesNeeded: number;
    connectionStatus: string;
    requestQueue: { scheduleCheckPendingRequests: () => void };
    connect(): Promise<unknown>;
    processData(chunk: Buffer): void;
    rejectRequests(error: Error): void;
    send(exchange: {
      request: { apiKey: number; apiVersion: number; encode: () => object };
      response: { decode: (reply: Buffer) => Buffer; parse: (reply: Buffer) => Buffer };
    }): Promise<Buffer>;
  }
}

declare module 'kafkajs/src/protocol/encoder' {
  export default class Encoder {
    constructor(initialSize?: number);
    readonly buffer: Buffer;
    writeBuffer(value: Buffer): this;
    writeBytes(value: Buffer | string): this;
    writeString(value: string): this;
  }
}

declare module 'kafkajs/src/protocol/decoder' {
  export default class Decoder {
    constructor(buffer: Buffer);
    readInt16(): number;
    readInt32(): number;
    readInt64(): bigint;
    readString(): string | null;
    readBytes(): Buffer | null;
  }
}

declare module 'kafkajs/src/broker/saslAuthenticator/scram' {
  /** Both directions begin with the message's length. */
  export interface ScramExchange {
    request: { encode(): Promise<Buffer> };
    response: { decode(reply: Buffer): Promise<Buffer>; parse(reply: Buffer): Promise<unknown> };
  }

  export const DIGESTS: Record<'SHA256' | 'SHA512', object>;

  export class SCRAM {
    constructor(
      credentials: { username: string; password: string },
      host: string,
      port: number,
      logger: object,
      exchange: (step: ScramExchange) => Promise<unknown>,
      digest: object,
    );
    authenticate(): Promise<void>;
  }
}
