// From a connection's settings to authenticated channels. TLS and each mechanism are loaded only when they are used.
import { Failure } from '../failure';
import { addressMapper } from './address';
import { type Channel, type Dial, READ_APIS } from './channel';
import { breakFault, isHangUp, nameOf, openFault, plaintextPortFault, type Route } from './faults';
import { Break } from './link';
import { loadMechanism, type Mechanism } from './mechanisms';
import { type Opened, OpenError, openLink } from './open';
import { authenticate, missingSaslFault } from './sasl';
import type { Connection } from './settings';
import type { Secure } from './tls';

const LIMITS = { openMs: 5000, replyMs: 15_000 };

interface Security {
  secure?: Secure;
  mechanism?: Mechanism;
}

async function loadSecurity(connection: Connection): Promise<Security> {
  const { tls, sasl } = connection.settings;
  return {
    secure: tls && (await (await import('./tls')).loadTls(tls, connection.secrets)),
    mechanism: sasl && (await loadMechanism(sasl, connection)),
  };
}

/** A broker that wants something else just hangs up. A second connection, which carries no secret, finds out what. */
async function probe<T>(opening: Promise<Opened>, ask: (opened: Opened) => T | Promise<T>): Promise<T | undefined> {
  let opened: Opened | undefined;
  try {
    return await ask((opened = await opening));
  } catch (error) {
    if (error instanceof OpenError || error instanceof Break) return undefined;
    throw error;
  } finally {
    opened?.link.close();
  }
}

async function openChannel(
  route: Route,
  connection: Connection,
  { secure, mechanism }: Security,
  { openMs, replyMs }: typeof LIMITS,
): Promise<Channel> {
  const broker = nameOf(route);
  const open = (): Promise<Opened> => openLink(route.target, openMs, secure && { secure, name: route.address.host });
  const opened = await open().catch(async (error: unknown) => {
    if (!(error instanceof OpenError)) throw error;
    const mayBePlaintext = error.stage === 'tls' && isHangUp(error.reason);
    const fault = mayBePlaintext
      ? await probe(openLink(route.target, openMs), () => plaintextPortFault(route))
      : undefined;
    throw new Failure(fault ?? openFault(error, route, connection, openMs));
  });
  const { link, versions } = opened;
  const failureOf = (error: unknown): unknown =>
    error instanceof Break ? new Failure(breakFault(error, route, link.patienceMs)) : error;

  let renewAt = Infinity;
  const signIn = async (): Promise<void> => {
    try {
      if (mechanism) renewAt = await authenticate(opened, mechanism, broker);
    } catch (error) {
      link.close();
      throw failureOf(error);
    }
  };
  await signIn();
  link.patienceMs = replyMs;

  let renewal: Promise<void> | undefined;
  let mayLackSasl = !mechanism;
  let saslProbe: ReturnType<typeof missingSaslFault> | undefined;
  return {
    get isOpen() {
      return link.isOpen;
    },
    supports(api, version) {
      const range = versions.get(READ_APIS[api]);
      return range !== undefined && range.min <= version && version <= range.max;
    },
    async send(api, version, body) {
      if (!Object.hasOwn(READ_APIS, api)) throw new Error(`${api} is not a read request`);
      // The broker ends a connection that sends anything else once its session is over, or while it signs in again.
      if (Date.now() >= renewAt) renewal ??= signIn().finally(() => (renewal = undefined));
      if (renewal) await renewal;
      try {
        const reply = await link.request(api, version, body);
        mayLackSasl = false;
        return reply;
      } catch (error) {
        if (mayLackSasl && error instanceof Break && isHangUp(error)) {
          const fault = await (saslProbe ??= probe(open(), (second) => missingSaslFault(second.link, broker)));
          if (fault) throw new Failure(fault);
        }
        throw failureOf(error);
      }
    },
    close: () => link.close(),
  };
}

export function createDial(connection: Connection, limits = LIMITS): Dial {
  let security: Promise<Security> | undefined;
  return async (address, origin) => {
    const route = { address, origin, target: addressMapper(connection.settings.addressMap)(address) };
    const loading = (security ??= loadSecurity(connection));
    const loaded = await loading.catch((error: unknown) => {
      security = undefined;
      throw error;
    });
    try {
      return await openChannel(route, connection, loaded, limits);
    } catch (error) {
      // The stores are read again, as a certificate may have been renewed.
      if (error instanceof Failure && error.fault.step === 'tls' && security === loading) security = undefined;
      throw error;
    }
  };
}
