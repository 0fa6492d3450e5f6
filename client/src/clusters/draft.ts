import type { Connection, ConnectionSettings, Secrets } from '../../../server/src/lag/connection/settings';
import { formatMap } from './addresses';
import { fingerprint } from './binding';

/** A cluster while it is being added, edited or connected to. */
export interface Draft extends Connection {
  name: string;
  /** Set while its password is the one from SecretStorage: the `bindingOf` what it was entered for. */
  storedFor?: string;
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

/** Imported certificates are kept among the secrets, but have a say in whom a password is entrusted to. */
const bindingOf = ({ settings, secrets }: Connection): string => fingerprint(settings) + (secrets.trustStorePem ?? '');

export const storedDraft = (name: string, connection: Connection): Draft => ({
  name,
  ...connection,
  storedFor: bindingOf(connection),
});

/** A stored password never follows a change of the settings. One that was typed a moment ago does. */
export async function changed(draft: Draft, change: Change): Promise<Draft> {
  const next = await change(draft);
  return next.storedFor && next.storedFor !== bindingOf(next) ? without(next, 'password') : next;
}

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

/** Every password that the settings may call for. A key in a key store can have one of its own. */
export const passwordsOf = (settings: ConnectionSettings): Password[] =>
  missingPasswords({ settings, secrets: {} }).flatMap((name): Password[] =>
    name === 'keyStorePassword' ? [name, 'keyPassword'] : [name],
  );

/** Everywhere that a password would go, for whoever is about to type it. */
export function destinationOf({ bootstrapServers, addressMap, sasl, tls }: ConnectionSettings): string {
  if (sasl?.mechanism === 'OAUTHBEARER') return `${sasl.tokenUrl}, for a token for ${bootstrapServers.join(', ')}`;
  const mapped = formatMap(addressMap);
  const isExposed = sasl?.mechanism === 'PLAIN' && !tls;
  return `${bootstrapServers.join(', ')}${mapped && ` (with ${mapped})`}${isExposed ? ', unencrypted' : ''}`;
}

export function describeTls({ settings: { tls }, secrets }: Connection): string {
  if (!tls) return 'off';
  const trusted = tls.trustStore ?? (secrets.trustStorePem ? 'imported certificates' : 'the public authorities');
  const shown = tls.keyStore ?? (secrets.keyStorePem && 'an imported certificate');
  return `trusts ${trusted}${shown ? `, shows ${shown}` : ''}`;
}

export function describeSasl({ sasl }: ConnectionSettings): string {
  if (!sasl) return 'none';
  if (sasl.mechanism === 'AWS_MSK_IAM') return ['MSK IAM', sasl.region, sasl.profile].filter(Boolean).join(', ');
  if (sasl.mechanism === 'OAUTHBEARER') return `OAUTHBEARER as ${sasl.clientId}, from ${sasl.tokenUrl}`;
  return `${sasl.mechanism} as ${sasl.username}`;
}
