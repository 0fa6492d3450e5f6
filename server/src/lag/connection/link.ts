// KafkaJS's connection, which frames requests and matches replies, on a socket that is already open.
import type { Socket } from 'node:net';
import KafkaConnection from 'kafkajs/src/network/connection';
import Encoder from 'kafkajs/src/protocol/encoder';
import { READ_APIS } from './channel';

export const HANDSHAKE_APIS = { SaslHandshake: 17, ApiVersions: 18, SaslAuthenticate: 36 } as const;
const KEYS = new Map<string, number>(Object.entries({ ...READ_APIS, ...HANDSHAKE_APIS }));

export const MAX_REPLY_MB = 256;
/** The first reply lists the broker's API versions, in under a kilobyte. */
const MAX_FIRST_REPLY_BYTES = 65_536;
const TLS_RECORD_TYPES = [0x15, 0x16];

type BreakKind = 'dropped' | 'closed' | 'silent' | 'speaks-tls' | 'speaks-http' | 'not-kafka' | 'too-large';

/** Why a link ended: `dropped` by this side, or through the peer. `cause` is the socket's error, if it had one. */
export class Break extends Error {
  constructor(
    readonly kind: BreakKind,
    override readonly cause?: NodeJS.ErrnoException,
  ) {
    super(kind);
  }
}

const ignore = (): void => undefined;
export const SILENT_LOGGER = {
  debug: ignore,
  info: ignore,
  warn: ignore,
  error: ignore,
  namespace: (): object => SILENT_LOGGER,
};
const AS_IS = { decode: (reply: Buffer): Buffer => reply, parse: (reply: Buffer): Buffer => reply };

function strangerOf(firstBytes: Buffer): BreakKind {
  if (TLS_RECORD_TYPES.includes(firstBytes.readUInt8(0))) return 'speaks-tls';
  return firstBytes.toString('latin1', 0, 4) === 'HTTP' ? 'speaks-http' : 'not-kafka';
}

export class Link {
  readonly #socket: Socket;
  readonly #connection: KafkaConnection;
  #break: Break | undefined;
  #hasHeard = false;
  #hasAnswered = false;
  #waiting = 0;
  #silence: NodeJS.Timeout | undefined;

  constructor(
    socket: Socket,
    /** How long the peer may send nothing while it owes a reply. */
    public patienceMs: number,
  ) {
    this.#socket = socket;
    socket.on('error', (error) => this.close(new Break('closed', error)));
    socket.on('end', () => this.close(new Break('closed')));
    socket.on('close', () => this.close(new Break('closed')));
    const connection = new KafkaConnection({
      clientId: 'pollwise',
      logger: SILENT_LOGGER,
      connectionTimeout: 0,
      // It would wake ten times a second to look for late replies.
      enforceRequestTimeout: false,
      socketFactory: ({ onConnect }) => {
        onConnect();
        return socket;
      },
    });
    // This timer sets itself again for ever. It serves a queue of held-back requests, and none is held back here.
    connection.requestQueue.scheduleCheckPendingRequests = ignore;
    const processData = connection.processData.bind(connection);
    connection.processData = (chunk) => {
      const problem = this.#receive(chunk, processData);
      if (problem) this.close(new Break(problem));
    };
    void connection.connect();
    this.#connection = connection;
  }

  get isOpen(): boolean {
    return !this.#break;
  }

  /** Rejects with a `Break`. Every request passes here, and only those that read or sign in have a key. */
  async request(
    api: keyof typeof READ_APIS | keyof typeof HANDSHAKE_APIS,
    version: number,
    body: Buffer,
  ): Promise<Buffer> {
    const apiKey = KEYS.get(api);
    if (apiKey === undefined) throw new Error(`${api} is not a read request`);
    if (this.#break) throw this.#break;
    const encode = (): Encoder => new Encoder(body.length || 1).writeBuffer(body);
    if (this.#waiting++ === 0) this.#silence = setTimeout(() => this.close(new Break('silent')), this.patienceMs);
    try {
      const reply = await this.#connection.send({ request: { apiKey, apiVersion: version, encode }, response: AS_IS });
      this.#hasAnswered = true;
      return reply;
    } catch (error) {
      throw (this.#break as Break | undefined) ?? error;
    } finally {
      if (--this.#waiting === 0) clearTimeout(this.#silence);
    }
  }

  close(reason = new Break('dropped')): void {
    if (this.#break) return;
    this.#break = reason;
    this.#socket.destroy();
    // Unlike `disconnect`, this does not wait for replies. A request that is still being encoded finds it too.
    this.#connection.connectionStatus = 'disconnected';
    this.#connection.rejectRequests(reason);
  }

  /** Gives the reason to stop listening, if there is one. */
  #receive(chunk: Buffer, processData: (chunk: Buffer) => void): BreakKind | undefined {
    // A reply begins with its size, and the first is small.
    if (!this.#hasHeard && chunk[0] !== 0) return strangerOf(chunk);
    this.#hasHeard = true;
    if (this.#waiting > 0) this.#silence?.refresh();
    try {
      processData(chunk);
    } catch {
      return 'not-kafka';
    }
    const size = this.#connection.bytesNeeded;
    if (!this.#hasAnswered && size > MAX_FIRST_REPLY_BYTES) return 'not-kafka';
    return size > MAX_REPLY_MB * 2 ** 20 ? 'too-large' : undefined;
  }
}
