import { isIP, type Socket } from 'node:net';
import { checkServerIdentity, connect, createSecureContext, type SecureContext } from 'node:tls';
import { Failure } from '../failure';
import type { Secrets, TlsSettings } from './settings';
import { readAuthorities, readIdentity } from './stores';

/** Begins TLS on an open socket. The certificate must be for `name`, wherever the socket leads. */
export type Secure = (socket: Socket, name: string) => Socket;

export async function loadTls(settings: TlsSettings, secrets: Secrets): Promise<Secure> {
  const [ca, identity] = await Promise.all([readAuthorities(settings, secrets), readIdentity(settings, secrets)]);
  let secureContext: SecureContext;
  try {
    // As in Java, any certificate in the trust store is trusted, whether or not it is a root.
    secureContext = createSecureContext({ ca, allowPartialTrustChain: ca !== undefined, ...identity });
  } catch (error) {
    throw new Failure({
      step: 'settings',
      message: `TLS cannot use the client's key or certificate (${(error as NodeJS.ErrnoException).code ?? 'unknown'}).`,
      remedy: 'Use an RSA key of at least 2048 bits, or an EC key.',
    });
  }
  return (socket, name) =>
    connect({
      socket,
      secureContext,
      servername: isIP(name) ? undefined : name,
      checkServerIdentity: (_, certificate) => checkServerIdentity(name, certificate),
      // Said outright, or an environment variable could turn it off.
      rejectUnauthorized: true,
    });
}
