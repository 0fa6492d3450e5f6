// OAuth's client credentials grant (RFC 6749, section 4.4), asked for as Kafka's own client does.
import { rootCertificates } from 'node:tls';
import { Failure, type Fault } from '../failure';
import { formatSpan } from '../words';
import { isConfidential } from './address';
import { certificateFault } from './faults';
import { post } from './http';
import { itSaid } from './quote';
import type { Connection, SaslSettings } from './settings';
import { readAuthorities } from './stores';
import { type Grant, Tokens } from './tokens';

type OAuthSettings = Extract<SaslSettings, { mechanism: 'OAUTHBEARER' }>;

const LIMIT_MS = 10_000;
const MAX_REPLY_LENGTH = 2 ** 20;
/** For a token that does not say how long it lasts. */
const ASSUMED_LIFETIME_MS = 60_000;
const CHECK_URL = 'Check the token URL.';

function endpointOf(tokenUrl: string): URL {
  const url = URL.canParse(tokenUrl) ? new URL(tokenUrl) : undefined;
  if (url && isConfidential(url)) return url;
  throw new Failure({
    step: 'settings',
    message: 'The token URL is not an https address.',
    remedy: 'Give one that begins with https://. The client secret goes over http only to this computer.',
  });
}

function fieldsOf(json: string): Record<string, unknown> {
  try {
    return { ...(JSON.parse(json) as object) };
  } catch {
    return {};
  }
}

function networkFault(error: NodeJS.ErrnoException, endpoint: string, isLate: boolean): Fault {
  const remedy = 'Check the token URL, and any VPN or firewall on the way.';
  if (isLate)
    return { step: 'timeout', message: `The ${endpoint} did not answer within ${formatSpan(LIMIT_MS)}.`, remedy };
  if (error.syscall === 'getaddrinfo') {
    return { step: 'name-lookup', message: `The name of the ${endpoint} could not be looked up.`, remedy };
  }
  const fault = certificateFault(`the ${endpoint}`, error);
  if (fault) return { ...fault, remedy: 'Check the token URL, and that the trust store holds its authority.' };
  return { step: 'refused', message: `The ${endpoint} cannot be reached (${error.code ?? 'no answer'}).`, remedy };
}

function statusFault(status: number, endpoint: string, said: string): Fault {
  const message = `The ${endpoint} answered with HTTP status ${status}`;
  if (status >= 500 || status === 408 || status === 429) {
    return { step: 'refused', message: `${message}.${said}`, remedy: 'Try again once it is back in service.' };
  }
  if (status === 400 || status === 401 || status === 403) {
    return {
      step: 'credentials',
      message: `${message}.${said}`,
      remedy: 'Check the client id, its secret and the scope.',
    };
  }
  if (status >= 300 && status < 400) {
    return { step: 'settings', message: `${message}, a redirect, which Pollwise does not follow.`, remedy: CHECK_URL };
  }
  // A gateway's page in place of the endpoint's answer may pass.
  return { step: status < 300 ? 'refused' : 'settings', message: `${message}, and no token.`, remedy: CHECK_URL };
}

/** By the reply, or else by the token's own `exp` claim. */
function lifetimeOf(token: string, expiresIn: unknown): number {
  const { exp } = fieldsOf(Buffer.from(token.split('.')[1] ?? '', 'base64url').toString());
  return [Number(expiresIn) * 1000, Number(exp) * 1000 - Date.now()].find((ms) => ms > 0) ?? ASSUMED_LIFETIME_MS;
}

export async function oauthTokens(
  sasl: OAuthSettings,
  secret: string,
  { settings, secrets }: Connection,
): Promise<Tokens> {
  const url = endpointOf(sasl.tokenUrl);
  // The rest of a URL may hold a secret.
  const endpoint = `token endpoint at ${url.host}`;
  const basic = Buffer.from(`${sasl.clientId}:${secret}`).toString('base64');
  const form = new URLSearchParams({ grant_type: 'client_credentials', ...(sasl.scope && { scope: sasl.scope }) });
  const authorities = settings.tls && (await readAuthorities(settings.tls, secrets));
  const options = {
    headers: {
      accept: 'application/json',
      authorization: `Basic ${basic}`,
      'content-type': 'application/x-www-form-urlencoded',
    },
    ca: authorities && [...rootCertificates, ...authorities],
    rejectUnauthorized: true,
  };
  return new Tokens(async (): Promise<Grant> => {
    const signal = AbortSignal.timeout(LIMIT_MS);
    const { status, body } = await post(url, { ...options, signal }, form.toString(), MAX_REPLY_LENGTH).catch(
      (error: unknown) => {
        throw new Failure(networkFault(error as NodeJS.ErrnoException, endpoint, signal.aborted));
      },
    );
    const { access_token: value, expires_in: expiresIn, error, error_description: description } = fieldsOf(body);
    if (status >= 200 && status < 300 && typeof value === 'string' && /^[!-~]+$/.test(value)) {
      return { value, lifetimeMs: lifetimeOf(value, expiresIn) };
    }
    const said = [error, description].filter((text) => typeof text === 'string').join(': ');
    throw new Failure(statusFault(status, endpoint, itSaid(said, [secret, basic])));
  });
}
