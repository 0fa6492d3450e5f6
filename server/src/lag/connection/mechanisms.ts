// What each SASL mechanism says to the broker.
import { Failure } from '../failure';
import { itSaid } from './quote';
import type { Connection, SaslSettings } from './settings';
import type { Tokens } from './tokens';

/** The broker turned the credentials down. `said` is its own text, which may repeat a secret. */
export class Refusal extends Error {
  constructor(readonly said: string | null) {
    super('refused');
  }
}

/** Sends one message and gives the broker's answer, or rejects with a `Refusal`. */
export type Exchange = (message: Buffer) => Promise<Buffer>;

export interface Mechanism {
  /** As the broker knows it. */
  name: string;
  /** `broker` is for messages. */
  signIn(exchange: Exchange, broker: string): Promise<void>;
}

type PasswordSettings = Extract<SaslSettings, { username: string }>;

function byPassword({ mechanism, username }: PasswordSettings, password: string): Mechanism {
  const plain = Buffer.from(`\0${username}\0${password}`);
  return {
    name: mechanism,
    async signIn(exchange, broker) {
      try {
        if (mechanism === 'PLAIN') await exchange(plain);
        else await (await import('./scram')).scram(mechanism, { username, password }, exchange, broker);
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        const said = itSaid(error.said, [password, plain.toString('base64'), plain.toString('hex')]);
        throw new Failure({
          step: 'credentials',
          message: `${broker} did not accept the user name and password.${said}`,
          remedy: `Check both, and that the user has credentials for ${mechanism}.`,
        });
      }
    },
  };
}

function byToken(tokens: Tokens, remedy: string, extensions: Record<string, string> = {}): Mechanism {
  const pairs = Object.entries(extensions);
  // RFC 7628, section 3.1.
  if (pairs.some(([name, value]) => name === 'auth' || !/^[a-z]+$/i.test(name) || !/^[ -~\t\r\n]+$/.test(value))) {
    throw new Failure({
      step: 'settings',
      message: 'An OAUTHBEARER extension is not valid.',
      remedy: 'Give each a name of letters only, other than "auth", and a value in ASCII.',
    });
  }
  return {
    name: 'OAUTHBEARER',
    async signIn(exchange, broker) {
      const token = await tokens.get();
      const fields = [`auth=Bearer ${token.value}`, ...pairs.map((pair) => pair.join('='))];
      const message = Buffer.from(`n,,\x01${fields.join('\x01')}\x01\x01`);
      try {
        // Success is an empty answer.
        const answer = await exchange(message);
        if (answer.length > 0) throw new Refusal(answer.toString());
        token.wasAccepted = true;
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        tokens.forget(token);
        throw new Failure({
          // One that used to work may have been revoked, and the next try gets a new one.
          step: token.wasAccepted ? 'broker' : 'credentials',
          message: `${broker} did not accept the token.${itSaid(error.said, [token.value, message.toString('base64')])}`,
          remedy,
        });
      }
    },
  };
}

export async function loadMechanism(sasl: SaslSettings, connection: Connection): Promise<Mechanism> {
  if (sasl.mechanism === 'AWS_MSK_IAM') {
    const { mskTokens } = await import('./msk');
    const remedy = 'Check the region, and that the AWS identity is allowed kafka-cluster:Connect on this cluster.';
    return byToken(mskTokens(sasl, connection.settings), remedy);
  }
  const { password } = connection.secrets;
  if (!password) {
    const secret = sasl.mechanism === 'OAUTHBEARER' ? 'client secret' : 'password';
    const message = `${sasl.mechanism} needs a ${secret}, and none was given.`;
    throw new Failure({ step: 'credentials', message, remedy: `Give the ${secret}.` });
  }
  if (sasl.mechanism !== 'OAUTHBEARER') return byPassword(sasl, password);
  const { oauthTokens } = await import('./oauth');
  const remedy = 'Check the scope and the extensions, and that the broker expects this issuer and audience.';
  return byToken(await oauthTokens(sasl, password, connection), remedy, sasl.extensions);
}
