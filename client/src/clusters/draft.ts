import type { Connection, ConnectionSettings, Secrets } from '../../../server/src/lag/connection/settings';
import { formatMap } from './addresses';

/** A cluster while it is being added, edited or connected to. */
export interface Draft extends Connection {
  name: string;
}

export type Change = (draft: Draft) => Promise<Draft>;

export const withSettings = (draft: Draft, settings: Partial<ConnectionSettings>): Draft => ({
  ...draft,
  settings: { ...draft.settings, ...settings },
});

export const without = (draft: Draft, ...names: (keyof Secrets)[]): Draft => ({
  ...draft,
  secrets: Object.fromEntries(Object.entries(draft.secrets).filter(([name]) => !names.some((each) => each === name))),
});

export type Password = Exclude<keyof Secrets, `${string}Pem`>;

const isKeyStore = (path: string | undefined): boolean => !!path && !/\.(pem|crt|cer)$/i.test(path);

export const sendsPassword = ({ sasl }: ConnectionSettings): boolean => !!sasl && sasl.mechanism !== 'AWS_MSK_IAM';

/** The passwords still to ask for. An empty one is an answer: the file has none. */
export function missingPasswords({ settings, secrets }: Connection): Password[] {
  const { trustStore, keyStore, keyFile } = settings.tls ?? {};
  const wanted: [Password, boolean][] = [
    ['trustStorePassword', isKeyStore(trustStore)],
    ['keyStorePassword', isKeyStore(keyStore) && !keyFile],
    ['keyPassword', !!keyStore && (!isKeyStore(keyStore) || !!keyFile)],
    ['password', sendsPassword(settings)],
  ];
  return wanted.filter(([name, isWanted]) => isWanted && secrets[name] === undefined).map(([name]) => name);
}

/** Everywhere that a password would go, for whoever is about to type it. */
export function destinationOf({ bootstrapServers, addressMap, sasl, tls }: ConnectionSettings): string {
  if (sasl?.mechanism === 'OAUTHBEARER') return `${sasl.tokenUrl}, for a token for ${bootstrapServers.join(', ')}`;
  const mapped = formatMap(addressMap);
  const isExposed = sasl?.mechanism === 'PLAIN' && !tls;
  return `${bootstrapServers.join(', ')}${mapped && ` (with ${mapped})`}${isExposed ? ', unencrypted' : ''}`;
}

export function describeTls({ settings: { tls }, secrets }: Connection): string {
  if (!tls) return 'off';
  const trusted = tls.trustStore ?? (secrets.trustStorePem ? 'imported certificates' : "the system's authorities");
  const shown = tls.keyStore ?? (secrets.keyStorePem && 'an imported certificate');
  return `trusts ${trusted}${shown ? `, shows ${shown}` : ''}`;
}

export function describeSasl({ sasl }: ConnectionSettings): string {
  if (!sasl) return 'none';
  if (sasl.mechanism === 'AWS_MSK_IAM') return ['MSK IAM', sasl.region, sasl.profile].filter(Boolean).join(', ');
  if (sasl.mechanism === 'OAUTHBEARER') return `OAUTHBEARER as ${sasl.clientId}, from ${sasl.tokenUrl}`;
  return `${sasl.mechanism} as ${sasl.username}`;
}
