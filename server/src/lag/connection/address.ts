// The editor uses this too, so it imports nothing of Node.
import { Failure } from '../failure';
import type { Address } from './channel';

const ADDRESS =
  /^(?:[\w-]+:\/\/)?(?:\[(?<ipv6>[\da-f:.]+(?:%[\w.-]+)?)\]|(?<name>[\p{L}\p{N}_.-]+))(?::(?<port>\w*))?\/?$/iu;
const MAX_PORT = 65_535;

export const formatAddress = ({ host, port }: Address): string => `${host.includes(':') ? `[${host}]` : host}:${port}`;

function refusal(text: string, problem: string): Failure {
  // What precedes an @ may be a password.
  const shown = text.replace(/^.*@/s, '…@').slice(0, 300);
  return new Failure({
    step: 'settings',
    message: `The address "${shown}" ${problem}.`,
    remedy: 'Write it as host:port, such as localhost:9092 or [::1]:9092.',
  });
}

function parseHost(text: string): { host: string; port?: number } {
  const { ipv6, name, port } = ADDRESS.exec(text)?.groups ?? {};
  const host = ipv6 ?? name;
  if (!host) throw refusal(text, 'is not a host and a port');
  if (!port) return { host };
  if (!/^\d+$/.test(port) || Number(port) < 1 || Number(port) > MAX_PORT) {
    throw refusal(text, `has a port that is not a number from 1 to ${MAX_PORT}`);
  }
  return { host, port: Number(port) };
}

/** Addresses between commas or spaces, as in `bootstrap.servers`. */
export function parseAddresses(text: string): Address[] {
  return (text.match(/[^\s,]+/g) ?? []).map((part) => {
    const { host, port } = parseHost(part);
    if (port === undefined) throw refusal(part, 'has no port');
    return { host, port };
  });
}

/** Where each address is to be reached. An entry with a port wins over one without, and a target without keeps the port. */
export function addressMapper(map: Record<string, string> = {}): (address: Address) => Address {
  const entries = Object.entries(map).map(([from, to]) => ({ from: parseHost(from.trim()), to: parseHost(to.trim()) }));
  return (address) => {
    const forHost = entries.filter(({ from }) => from.host.toLowerCase() === address.host.toLowerCase());
    const entry = forHost.find(({ from }) => from.port === address.port) ?? forHost.find(({ from }) => !from.port);
    return { ...address, ...entry?.to };
  };
}

const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\])$/;

/** Whether nobody on the way could read a secret that is sent there. */
export const isConfidential = ({ protocol, hostname }: URL): boolean =>
  protocol === 'https:' || (protocol === 'http:' && LOOPBACK.test(hostname));
