import { DIGESTS, SCRAM, type ScramExchange } from 'kafkajs/src/broker/saslAuthenticator/scram';
import Encoder from 'kafkajs/src/protocol/encoder';
import { Failure } from '../failure';
import { SILENT_LOGGER } from './link';
import type { Exchange } from './mechanisms';

const LENGTH_BYTES = 4;

export async function scram(
  mechanism: 'SCRAM-SHA-256' | 'SCRAM-SHA-512',
  credentials: { username: string; password: string },
  exchange: Exchange,
  broker: string,
): Promise<void> {
  // KafkaJS turns every error into text, so the exchange's own is kept here.
  let answered: Promise<Buffer> | undefined;
  const step = async ({ request, response }: ScramExchange): Promise<unknown> => {
    answered = exchange((await request.encode()).subarray(LENGTH_BYTES));
    return response.parse(await response.decode(new Encoder().writeBytes(await answered).buffer));
  };
  const digest = mechanism === 'SCRAM-SHA-256' ? DIGESTS.SHA256 : DIGESTS.SHA512;
  try {
    await new SCRAM(credentials, '', 0, SILENT_LOGGER, step, digest).authenticate();
  } catch {
    await answered;
    throw new Failure({
      step: 'credentials',
      message: `${broker} did not prove that it knows the password, as ${mechanism} requires.`,
      remedy: 'Check the password, and that the address leads to the right cluster.',
    });
  }
}
