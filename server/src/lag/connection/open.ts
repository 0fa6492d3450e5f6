// From an address to a link whose peer has answered as a Kafka broker.
import { once } from 'node:events';
import { connect, isIP } from 'node:net';
import Decoder from 'kafkajs/src/protocol/decoder';
import type { Address } from './channel';
import { Break, Link } from './link';
import type { Secure } from './tls';

/** Node's own 250 ms for each of a name's addresses gives up on a distant broker. */
const ADDRESS_ATTEMPT_MS = 1500;

export type Stage = 'lookup' | 'connect' | 'tls' | 'greeting';

export class OpenError extends Error {
  constructor(
    readonly stage: Stage,
    readonly reason: Break,
  ) {
    super(`${stage}: ${reason.kind}`);
  }
}

export interface Opened {
  link: Link;
  /** By the API's key. */
  versions: Map<number, { min: number; max: number }>;
}

function readVersions(reply: Buffer): Opened['versions'] {
  const versions: Opened['versions'] = new Map();
  try {
    const decoder = new Decoder(reply);
    decoder.readInt16();
    for (let count = decoder.readInt32(); count > 0; count--) {
      versions.set(decoder.readInt16(), { min: decoder.readInt16(), max: decoder.readInt16() });
    }
  } catch {
    versions.clear();
  }
  if (versions.size === 0) throw new Break('not-kafka');
  return versions;
}

/** Rejects with an `OpenError`. */
export async function openLink(
  target: Address,
  limitMs: number,
  tls?: { secure: Secure; name: string },
): Promise<Opened> {
  let stage: Stage = isIP(target.host) ? 'connect' : 'lookup';
  let link: Link | undefined;
  let socket = connect({
    ...target,
    noDelay: true,
    keepAlive: true,
    keepAliveInitialDelay: 60_000,
    autoSelectFamilyAttemptTimeout: ADDRESS_ATTEMPT_MS,
  });
  socket.once('lookup', (error: Error | null) => {
    if (!error) stage = 'connect';
  });
  const deadline = setTimeout(() => {
    if (link) link.close(new Break('silent'));
    else socket.destroy(new Break('silent'));
  }, limitMs);
  try {
    await once(socket, 'connect');
    if (tls) {
      stage = 'tls';
      socket = tls.secure(socket, tls.name);
      await once(socket, 'secureConnect');
    }
    stage = 'greeting';
    link = new Link(socket, limitMs);
    return { link, versions: readVersions(await link.request('ApiVersions', 0, Buffer.alloc(0))) };
  } catch (error) {
    socket.destroy();
    throw new OpenError(stage, error instanceof Break ? error : new Break('closed', error as NodeJS.ErrnoException));
  } finally {
    clearTimeout(deadline);
  }
}
