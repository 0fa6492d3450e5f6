// The questions about each part of a cluster. Each starts from the present answer.
import { basename } from 'node:path';
import type { SaslSettings, TlsSettings } from '../../../server/src/lag/connection/settings';
import { addressesIn, addressProblem, formatMap, mappingProblem, parseMap, tokenUrlProblem } from './addresses';
import {
  type Change,
  destinationOf,
  type Draft,
  missingPasswords,
  type Password,
  without,
  withSettings,
} from './draft';
import { ask, askFile, pick } from './prompts';

export const askAddresses: Change = async (draft) => {
  const text = await ask({
    title: 'Addresses',
    prompt: 'One or more brokers, as in bootstrap.servers.',
    placeHolder: 'localhost:9092',
    value: draft.settings.bootstrapServers.join(', '),
    problem: addressProblem,
  });
  return withSettings(draft, { bootstrapServers: addressesIn(text) });
};

export const askMap: Change = async (draft) => {
  const text = await ask({
    title: 'Address Map',
    prompt: 'Each address that a broker advertises, and the one at which it can be reached.',
    placeHolder: 'kafka-0.kafka:9092=localhost:19092, kafka-1.kafka:9092=localhost:19093',
    value: formatMap(draft.settings.addressMap),
    optional: true,
    problem(text) {
      const map = parseMap(text);
      return map ? mappingProblem(map) : 'Write each as advertised=reachable, with commas between them.';
    },
  });
  return withSettings(draft, { addressMap: text ? parseMap(text) : undefined });
};

export async function askMappings(draft: Draft, advertised: string[]): Promise<Draft> {
  const addressMap = { ...draft.settings.addressMap };
  for (const from of advertised) {
    addressMap[from] = await ask({
      title: 'Add Mapping',
      prompt: `A broker advertises ${from}. At which address can it be reached?`,
      // With one broker, that is the address that has just answered. With several, each has its own.
      value: addressMap[from] ?? (advertised.length === 1 ? draft.settings.bootstrapServers[0] : undefined),
      problem: (to) => mappingProblem({ [from]: to }),
    });
  }
  return withSettings(draft, { addressMap });
}

async function askStores(isMutual: boolean): Promise<TlsSettings> {
  const isPrivate =
    !isMutual ||
    (await pick('Trusted Authorities', "Who signed the brokers' certificates?", [
      { label: 'A public authority', value: false },
      { label: 'A private authority…', description: 'PEM, PKCS12 or JKS file', value: true },
    ]));
  const trustStore = isPrivate ? await askFile('Trust store or CA certificate') : undefined;
  if (!isMutual) return { trustStore };
  const hasKeyFile = await pick('Client Certificate', 'Where are your certificate and its key?', [
    { label: 'In one file…', description: 'PKCS12, JKS or PEM', value: false },
    { label: 'In two PEM files…', value: true },
  ]);
  const keyStore = await askFile(hasKeyFile ? 'Client certificate' : 'Key store');
  return { trustStore, keyStore, keyFile: hasKeyFile ? await askFile('Private key') : undefined };
}

export const askTls: Change = async (draft) => {
  const answer = await pick<() => Promise<TlsSettings> | TlsSettings | undefined>(
    'Encryption',
    'Do the brokers use TLS?',
    [
      { label: 'No TLS', description: 'PLAINTEXT, SASL_PLAINTEXT', value: () => undefined },
      { label: 'TLS', description: 'trusts the public authorities', value: () => ({}) },
      { label: 'TLS with a private authority…', description: 'PEM, PKCS12 or JKS file', value: () => askStores(false) },
      { label: 'Mutual TLS…', description: 'with a client certificate', value: () => askStores(true) },
    ],
  );
  const cleared = without(
    draft,
    'trustStorePassword',
    'keyStorePassword',
    'keyPassword',
    'trustStorePem',
    'keyStorePem',
  );
  return withSettings(cleared, { tls: await answer() });
};

async function askDetails(mechanism: SaslSettings['mechanism'], old: SaslSettings | undefined): Promise<SaslSettings> {
  const required = (prompt: string, value?: string): Promise<string> => ask({ title: mechanism, prompt, value });
  const optional = async (prompt: string, value?: string): Promise<string | undefined> =>
    (await ask({ title: mechanism, prompt, value, optional: true })) || undefined;
  if (mechanism === 'AWS_MSK_IAM') {
    const known = old?.mechanism === mechanism ? old : undefined;
    const region = await optional('AWS region. Leave it empty to take it from the address.', known?.region);
    return {
      mechanism,
      region,
      profile: await optional('AWS profile. Leave it empty for the default credentials.', known?.profile),
    };
  }
  if (mechanism === 'OAUTHBEARER') {
    const known = old?.mechanism === mechanism ? old : undefined;
    const tokenUrl = await ask({
      title: mechanism,
      prompt: "The token endpoint's URL.",
      value: known?.tokenUrl,
      problem: tokenUrlProblem,
    });
    const clientId = await required('Client id.', known?.clientId);
    const scope = await optional('Scope, if the endpoint wants one.', known?.scope);
    const extensions = await ask({
      title: mechanism,
      prompt: 'SASL extensions, if the cluster wants any.',
      placeHolder: 'logicalCluster=lkc-123, identityPoolId=pool-456',
      value: formatMap(known?.extensions),
      optional: true,
      problem: (text) => (parseMap(text) ? undefined : 'Write each as name=value, with commas between them.'),
    });
    return { mechanism, tokenUrl, clientId, scope, extensions: extensions ? parseMap(extensions) : undefined };
  }
  return {
    mechanism,
    username: await required('User name, or API key.', old && 'username' in old ? old.username : undefined),
  };
}

export const askSasl: Change = async (draft) => {
  const mechanism = await pick<SaslSettings['mechanism'] | undefined>('Authentication', 'Which SASL mechanism?', [
    { label: 'None', value: undefined },
    { label: 'PLAIN', description: 'user name and password, or API key and secret', value: 'PLAIN' },
    { label: 'SCRAM-SHA-256', value: 'SCRAM-SHA-256' },
    { label: 'SCRAM-SHA-512', value: 'SCRAM-SHA-512' },
    { label: 'OAUTHBEARER', description: 'client credentials', value: 'OAUTHBEARER' },
    { label: 'MSK IAM', description: 'AWS credentials, over TLS', value: 'AWS_MSK_IAM' },
  ]);
  const sasl = mechanism && (await askDetails(mechanism, draft.settings.sasl));
  const tls = draft.settings.tls ?? (mechanism === 'AWS_MSK_IAM' ? {} : undefined);
  return withSettings(without(draft, 'password'), { sasl, tls });
};

function passwordPrompt(name: Password, { settings }: Draft): string {
  const { sasl, tls = {} } = settings;
  if (name === 'password') {
    const what =
      sasl?.mechanism === 'OAUTHBEARER'
        ? `Client secret of ${sasl.clientId}`
        : `Password of ${sasl && 'username' in sasl ? sasl.username : ''}`;
    return `${what}. It goes to ${destinationOf(settings)}.`;
  }
  const file = {
    trustStorePassword: tls.trustStore,
    keyStorePassword: tls.keyStore,
    keyPassword: tls.keyFile ?? tls.keyStore,
  }[name];
  return `Password of ${name === 'keyPassword' ? 'the key in ' : ''}${file ? basename(file) : 'the imported text'}. Leave it empty if there is none.`;
}

export async function askPasswords(draft: Draft, names = missingPasswords(draft)): Promise<Draft> {
  const secrets = { ...draft.secrets };
  for (const name of names) {
    secrets[name] = await ask({
      title: 'Password',
      prompt: passwordPrompt(name, draft),
      password: true,
      optional: name !== 'password',
    });
  }
  return { ...draft, secrets, storedFor: names.includes('password') ? undefined : draft.storedFor };
}
