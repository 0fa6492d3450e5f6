// Amazon MSK takes a signed request as an OAUTHBEARER token.
import { messageOf } from '../../text/errors';
import { Failure } from '../failure';
import type { ConnectionSettings, SaslSettings } from './settings';
import { type Grant, Tokens } from './tokens';

const LIMIT_MS = 15_000;
const REGION_IN_HOST = /\.kafka(?:-serverless)?\.([a-z\d-]+)\.(?:amazonaws\.com|api\.aws)\b/i;
const OUTAGE = /ENOTFOUND|EAI_AGAIN|ECONN|ENETUNREACH|EHOSTUNREACH|ETIMEDOUT|timed? ?out|socket hang up/i;

async function sign(region: string, profile: string | undefined): Promise<Grant> {
  const signer = await import('./msk-signer');
  let timer: NodeJS.Timeout | undefined;
  try {
    const { token, expiryTime } = await Promise.race([
      profile
        ? signer.generateAuthTokenFromProfile({ region, awsProfileName: profile })
        : signer.generateAuthToken({ region }),
      new Promise<never>((_, reject) => (timer = setTimeout(reject, LIMIT_MS, new Error('timed out')))),
    ]);
    return { value: token, lifetimeMs: expiryTime - Date.now() };
  } catch (error) {
    // The library's own text is left out: it can hold what a credential process printed.
    const credentials = profile ? `credentials for the profile "${profile}"` : 'credentials';
    const isOutage = OUTAGE.test(messageOf(error)) || (error as { $fault?: string }).$fault === 'server';
    throw new Failure(
      isOutage
        ? { step: 'timeout', message: `AWS could not be reached for ${credentials}.`, remedy: 'Check the network.' }
        : {
            step: 'credentials',
            message: `No valid AWS ${credentials} were found.`,
            remedy: 'Sign in to AWS, as with "aws sso login". "aws sts get-caller-identity" shows what is wrong.',
          },
    );
  } finally {
    clearTimeout(timer);
  }
}

export function mskTokens(
  { region: given, profile }: Extract<SaslSettings, { mechanism: 'AWS_MSK_IAM' }>,
  { bootstrapServers, addressMap = {} }: ConnectionSettings,
): Tokens {
  const hosts = [...bootstrapServers, ...Object.keys(addressMap)].join();
  const region = given || REGION_IN_HOST.exec(hosts)?.[1]?.toLowerCase();
  if (region) return new Tokens(() => sign(region, profile));
  throw new Failure({
    step: 'settings',
    message: "The cluster's address does not show its AWS region.",
    remedy: "Give the region, or connect by the broker's own name and add that to the address map.",
  });
}
