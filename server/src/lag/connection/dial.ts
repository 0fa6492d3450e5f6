import { once } from 'node:events';
import { connect } from 'node:net';
import { Failure } from '../failure';
import { addressMapper, formatAddress } from './address';
import { type Dial, READ_APIS } from './channel';
import { Break, Link } from './link';
import type { Connection } from './settings';

export function createDial({ settings }: Connection): Dial {
  return async (address, origin) => {
    if (settings.tls || settings.sasl) {
      throw new Failure({
        step: 'settings',
        message: 'Only plaintext is supported.',
        remedy: 'Use a plaintext listener.',
      });
    }
    const fail = (error: unknown): never => {
      const step = origin === 'advertised' ? 'advertised-listener' : error instanceof Break ? 'broker' : 'refused';
      throw new Failure({
        step,
        message: `${formatAddress(address)} cannot be reached.`,
        remedy: 'Check that the broker runs.',
      });
    };
    const socket = connect({ ...addressMapper(settings.addressMap)(address), noDelay: true });
    await once(socket, 'connect').catch(fail);
    const link = new Link(socket);
    const reply = await link.request('ApiVersions', 0, Buffer.alloc(0)).catch(fail);
    const versions = new Map<number, [number, number]>();
    for (let at = 6; at < reply.length; at += 6)
      versions.set(reply.readInt16BE(at), [reply.readInt16BE(at + 2), reply.readInt16BE(at + 4)]);
    return {
      get isOpen() {
        return link.isOpen;
      },
      supports(api, version) {
        const [min, max] = versions.get(READ_APIS[api]) ?? [0, -1];
        return min <= version && version <= max;
      },
      send: (api, version, body) => link.request(api, version, body).catch(fail),
      close: () => link.close(),
    };
  };
}
