// What went wrong on the way to a broker, and what to do about it.
import type { PeerCertificate } from 'node:tls';
import type { Fault } from '../failure';
import { formatSpan } from '../words';
import { formatAddress } from './address';
import type { Address } from './channel';
import { type Break, MAX_REPLY_MB } from './link';
import type { OpenError } from './open';
import { printable } from './quote';
import type { Connection } from './settings';

export interface Route {
  /** As the user or the cluster gave it. */
  address: Address;
  /** After the address map. */
  target: Address;
  origin: 'bootstrap' | 'advertised';
}

export function nameOf({ address, target }: Route): string {
  const [given, mapped] = [formatAddress(address), formatAddress(target)];
  return given === mapped ? given : `${given} (mapped to ${mapped})`;
}

const TLS_ON = 'Turn TLS on (security.protocol SSL or SASL_SSL)';
const UNTRUSTED = /SELF_SIGNED|UNABLE_TO_(GET_ISSUER|VERIFY)|CERT_UNTRUSTED|CERT_SIGNATURE_FAILURE/;
const CLIENT_CERTIFICATE_ALERT = /ALERT_.*(CERTIFICATE|UNKNOWN_CA)/;
const HANG_UPS = ['', 'ECONNRESET', 'EPIPE', 'ECONNABORTED'];

/** The peer ended the connection, and gave no reason. */
export const isHangUp = ({ kind, cause }: Break): boolean => kind === 'closed' && HANG_UPS.includes(cause?.code ?? '');

export const plaintextPortFault = (route: Route): Fault => ({
  step: 'tls',
  message: `${nameOf(route)} does not use TLS.`,
  remedy: "Turn TLS off (security.protocol PLAINTEXT or SASL_PLAINTEXT), or use the broker's TLS port.",
});

/** `server` is its name in a sentence. */
export function certificateFault(server: string, error: NodeJS.ErrnoException | undefined): Fault | undefined {
  const fault = (problem: string, remedy: string): Fault => ({
    step: 'tls',
    message: `The certificate of ${server} ${problem}.`,
    remedy,
  });
  const code = error?.code ?? '';
  if (UNTRUSTED.test(code)) {
    return fault(
      'is not signed by a trusted authority',
      "Give a trust store that holds the certificate of the cluster's authority (ssl.truststore.location).",
    );
  }
  if (code === 'CERT_HAS_EXPIRED') return fault('has expired', "Have it renewed, or correct this computer's clock.");
  if (code === 'CERT_NOT_YET_VALID') return fault('is not valid yet', "Check this computer's clock.");
  if (code !== 'ERR_TLS_CERT_ALTNAME_INVALID') return undefined;
  const { cert } = error as { cert?: Partial<PeerCertificate> };
  const names = cert?.subjectaltname?.replace(/DNS:|IP Address:/g, '') ?? String(cert?.subject?.CN ?? '');
  return fault(
    `is for another name${names && `: ${printable(names)}`}`,
    'Connect by a name in the certificate. Where that name cannot be reached, add it to the address map.',
  );
}

function clientCertificateFault(route: Route, { settings, secrets }: Connection, isCertain: boolean): Fault {
  const hasOne = Boolean(settings.tls?.keyStore ?? secrets.keyStorePem);
  const problem = hasOne ? 'does not accept the client certificate' : 'requires a client certificate';
  return {
    step: 'tls',
    message: `${nameOf(route)} ${isCertain ? problem : `closed the connection after the TLS handshake, as when it ${problem}`}.`,
    remedy: hasOne
      ? 'Check that the certificate has not expired, and is signed by an authority that the broker trusts.'
      : 'Give a key store with your certificate and its key (ssl.keystore.location).',
  };
}

function tlsFault({ stage, reason }: OpenError, route: Route, connection: Connection): Fault | undefined {
  const code = reason.cause?.code ?? '';
  if (reason.kind === 'speaks-tls') {
    return { step: 'tls', message: `${nameOf(route)} expects TLS.`, remedy: `${TLS_ON}, or use a plaintext port.` };
  }
  if (!connection.settings.tls || reason.kind !== 'closed' || stage === 'lookup' || stage === 'connect')
    return undefined;
  if (isHangUp(reason)) return stage === 'greeting' ? clientCertificateFault(route, connection, false) : undefined;
  if (CLIENT_CERTIFICATE_ALERT.test(code)) return clientCertificateFault(route, connection, true);
  if (/WRONG_VERSION_NUMBER|PACKET_LENGTH/.test(code)) return plaintextPortFault(route);
  return (
    certificateFault(nameOf(route), reason.cause) ?? {
      step: 'tls',
      message: `The TLS handshake with ${nameOf(route)} failed (${code}).`,
      remedy: "Check that the broker offers TLS 1.2 or later. The broker's log gives its side of the failure.",
    }
  );
}

/** Here `message` is what follows the address in a sentence. */
function reachProblem({ stage, reason }: OpenError, usesTls: boolean, limitMs: number): Fault {
  const code = reason.cause?.code;
  const network = 'Check the address, and any VPN or firewall on the way.';
  if (stage === 'lookup') {
    const remedy = 'Check its spelling, and that you are on the network or VPN that knows the name.';
    return { step: 'name-lookup', message: 'has a host name that could not be looked up', remedy };
  }
  if (reason.kind === 'silent' || code === 'ETIMEDOUT') {
    const message = `${stage === 'connect' ? 'did not answer' : 'took the connection, but did not answer'} within ${formatSpan(limitMs)}`;
    return {
      step: 'timeout',
      message,
      remedy: stage === 'connect' ? network : "Check that this is a Kafka broker's port.",
    };
  }
  if (code === 'ECONNREFUSED') {
    const remedy = 'Check the port, and that the broker or the port-forward is running.';
    return { step: 'refused', message: 'refused the connection', remedy };
  }
  if (stage === 'connect')
    return { step: 'refused', message: `cannot be reached (${code ?? 'no route'})`, remedy: network };
  if (reason.kind === 'closed') {
    const remedy = `Check that the broker behind this port is running${usesTls ? '' : ', and whether it expects TLS'}.`;
    return { step: 'refused', message: 'closed the connection without an answer', remedy };
  }
  return {
    step: 'broker',
    message:
      reason.kind === 'speaks-http' ? 'is a web server, not a Kafka broker' : 'does not answer as a Kafka broker',
    remedy: "Use the port of one of the broker's listeners, often 9092.",
  };
}

export function openFault(error: OpenError, route: Route, connection: Connection, limitMs: number): Fault {
  const fault = tlsFault(error, route, connection);
  if (fault) return fault;
  const problem = reachProblem(error, connection.settings.tls !== undefined, limitMs);
  if (route.origin === 'bootstrap') return { ...problem, message: `${nameOf(route)} ${problem.message}.` };
  return {
    step: 'advertised-listener',
    address: formatAddress(route.address),
    message: `The cluster advertises a broker at ${nameOf(route)}, which ${problem.message}.`,
    remedy: `If that broker is running, use the address map to say where ${formatAddress(route.address)} can be reached, or correct its advertised.listeners.`,
  };
}

/** For a link that had been open. */
export function breakFault({ kind }: Break, route: Route, limitMs: number): Fault {
  const remedy = 'Check the broker, and the network on the way to it.';
  if (kind === 'silent') {
    return { step: 'timeout', message: `${nameOf(route)} sent no reply for ${formatSpan(limitMs)}.`, remedy };
  }
  if (kind === 'too-large') {
    const message = `${nameOf(route)} began a reply of more than ${MAX_REPLY_MB} MB.`;
    return { step: 'broker', message, remedy: 'Read fewer groups at once.' };
  }
  const message =
    kind === 'not-kafka'
      ? `${nameOf(route)} sent a reply that cannot be read.`
      : `The connection to ${nameOf(route)} was closed.`;
  return { step: 'broker', message, remedy };
}
