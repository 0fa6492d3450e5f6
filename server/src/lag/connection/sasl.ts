// The requests that carry a mechanism's messages.
import Decoder from 'kafkajs/src/protocol/decoder';
import Encoder from 'kafkajs/src/protocol/encoder';
import { Failure, type Fault } from '../failure';
import { Break, HANDSHAKE_APIS, type Link } from './link';
import { type Mechanism, Refusal } from './mechanisms';
import type { Opened } from './open';
import { RENEW_AFTER } from './tokens';

const UNSUPPORTED_SASL_MECHANISM = 33;
const SASL_AUTHENTICATION_FAILED = 58;
/** RFC 4422, section 3.1. */
const MECHANISM_NAME = /^[A-Z\d_-]{1,20}$/;
const SPOKEN = ['PLAIN', 'SCRAM-SHA-256', 'SCRAM-SHA-512', 'OAUTHBEARER', 'AWS_MSK_IAM'];

function decode<T>(reply: Buffer, read: (decoder: Decoder) => T): T {
  try {
    return read(new Decoder(reply));
  } catch {
    throw new Break('not-kafka');
  }
}

async function handshake(link: Link, name: string): Promise<{ error: number; offered: string[] }> {
  return decode(await link.request('SaslHandshake', 1, new Encoder().writeString(name).buffer), (decoder) => {
    const error = decoder.readInt16();
    const offered = [];
    for (let count = decoder.readInt32(); count > 0; count--) offered.push(decoder.readString() ?? '');
    return { error, offered: offered.filter((each) => MECHANISM_NAME.test(each)).sort() };
  });
}

const offerFault = (problem: string, offered: string[], remedy: string): Fault => ({
  step: 'mechanism',
  message: `${problem}. It offers ${offered.join(', ') || 'no mechanism'}.`,
  remedy: offered.some((name) => SPOKEN.includes(name))
    ? remedy
    : `Use a listener with a mechanism that Pollwise has: ${SPOKEN.join(', ')}.`,
});

/** Asks for no mechanism, which a listener with SASL answers with those that it has. */
export async function missingSaslFault(link: Link, broker: string): Promise<Fault | undefined> {
  const { error, offered } = await handshake(link, '');
  if (error !== UNSUPPORTED_SASL_MECHANISM) return undefined;
  const remedy = 'Sign in with a mechanism that it offers (security.protocol SASL_SSL or SASL_PLAINTEXT).';
  return offerFault(`${broker} requires SASL, and none is set`, offered, remedy);
}

/** Signs in, for the first time or again. Gives the time at which to do so next. */
export async function authenticate({ link, versions }: Opened, mechanism: Mechanism, broker: string): Promise<number> {
  const { error, offered } = await handshake(link, mechanism.name);
  if (error === UNSUPPORTED_SASL_MECHANISM) {
    const remedy = 'Choose a mechanism that it offers (sasl.mechanism).';
    throw new Failure(offerFault(`${broker} does not offer ${mechanism.name}`, offered, remedy));
  }
  if (error) {
    throw new Failure({
      step: 'mechanism',
      message: `${broker} does not use SASL.`,
      remedy: "Turn SASL off (security.protocol SSL or PLAINTEXT), or use the broker's SASL port.",
    });
  }
  const version = Math.min(1, versions.get(HANDSHAKE_APIS.SaslAuthenticate)?.max ?? 0);
  let renewAt = Infinity;
  await mechanism.signIn(async (message) => {
    const sentAt = Date.now();
    const reply = await link.request('SaslAuthenticate', version, new Encoder().writeBytes(message).buffer);
    const { code, said, answer, lifetimeMs } = decode(reply, (decoder) => ({
      code: decoder.readInt16(),
      said: decoder.readString(),
      answer: decoder.readBytes(),
      lifetimeMs: version > 0 ? Number(decoder.readInt64()) : 0,
    }));
    if (code === SASL_AUTHENTICATION_FAILED) throw new Refusal(said);
    if (code) {
      const remedy = "The broker's log gives the cause.";
      throw new Failure({ step: 'broker', message: `${broker} broke off the sign-in with error ${code}.`, remedy });
    }
    if (lifetimeMs > 0) renewAt = sentAt + lifetimeMs * RENEW_AFTER;
    return answer ?? Buffer.alloc(0);
  }, broker);
  return renewAt;
}
