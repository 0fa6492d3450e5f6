// A client.properties' SASL settings, in the spellings of Kafka 3 and 4, librdkafka, Strimzi and AWS.
import type { ClientProperties } from './client-properties';
import { type JaasOptions, parseJaas } from './jaas';
import type { SaslSettings } from './settings';

const JAAS = 'sasl.jaas.config';
const JAAS_FORM =
  'Write it as: org.apache.kafka.common.security.plain.PlainLoginModule required username="…" password="…"; with your own module, and a backslash at the end of each line but the last.';
const MECHANISMS = 'Pollwise has PLAIN, SCRAM-SHA-256, SCRAM-SHA-512, OAUTHBEARER and AWS_MSK_IAM.';
const TOKEN_URL = 'sasl.oauthbearer.token.endpoint.url';
const EXTENSION = 'extension_';

interface ImportedSasl {
  sasl: SaslSettings;
  password?: string;
}

function readExtensions(properties: ClientProperties, options: JaasOptions): Record<string, string> | undefined {
  const key = 'sasl.oauthbearer.extensions';
  const listed = (properties.get(key)?.split(',') ?? []).map((pair): [string, string] => {
    const [, name, value] = /^\s*(\w+)\s*=(.+)$/.exec(pair) ?? [];
    return name && value
      ? [name, value.trim()]
      : properties.refuse(key, 'is not a list of pairs', 'Write it as a=1,b=2.');
  });
  const pairs = [...options]
    .filter(([name]) => name.startsWith(EXTENSION))
    .map(([name, value]): [string, string] => [name.slice(EXTENSION.length), value])
    .concat(listed);
  return pairs.length > 0 ? Object.fromEntries(pairs) : undefined;
}

function readOAuth(properties: ClientProperties, options: JaasOptions): ImportedSasl {
  const option = (...names: string[]): string | undefined => names.map((name) => options.get(name)).find(Boolean);
  const client = (part: string): string | undefined =>
    properties.get(`sasl.oauthbearer.client.credentials.client.${part}`, `sasl.oauthbearer.client.${part}`);
  const remedy = 'Pollwise gets its token with a client id and secret, from a token URL.';
  const assertion = properties
    .unasked()
    .find((key) => /^sasl\.oauthbearer\.assertion\.(private\.key\.)?file$/.test(key));
  if (assertion) properties.refuse(assertion, 'asks for a signed assertion, which is not supported', remedy);
  const tokenUrl = properties.get(TOKEN_URL) ?? option('oauth.token.endpoint.uri');
  if (!tokenUrl) return properties.refuse(TOKEN_URL, 'is missing', remedy);
  // The URL is stored with the settings, where no secret may be.
  if (/^[^/]*\/\/[^/]*@/.test(tokenUrl)) properties.refuse(TOKEN_URL, 'holds a user name or password', remedy);
  const clientId = client('id') ?? option('clientId', 'oauth.client.id');
  if (!clientId) return properties.refuse(JAAS, 'names no clientId', remedy);
  const scope = properties.get('sasl.oauthbearer.scope') ?? option('scope', 'oauth.scope');
  return {
    sasl: { mechanism: 'OAUTHBEARER', tokenUrl, clientId, scope, extensions: readExtensions(properties, options) },
    password: client('secret') ?? option('clientSecret', 'oauth.client.secret'),
  };
}

function readMsk(properties: ClientProperties, options: JaasOptions): ImportedSasl {
  if (options.has('awsRoleArn')) {
    properties.refuse(
      JAAS,
      'names a role to assume',
      'Put the role in an AWS profile, and name that with awsProfileName.',
    );
  }
  return { sasl: { mechanism: 'AWS_MSK_IAM', profile: options.get('awsProfileName') } };
}

export function importSasl(properties: ClientProperties): ImportedSasl {
  const key = properties.has('sasl.mechanisms') ? 'sasl.mechanisms' : 'sasl.mechanism';
  const mechanism = properties.get(key, 'sasl.mechanism')?.toUpperCase();
  if (!mechanism) return properties.refuse(key, 'is missing, which means Kerberos (GSSAPI)', MECHANISMS);
  if (mechanism === 'GSSAPI') properties.refuse(key, 'is Kerberos (GSSAPI), which is not supported', MECHANISMS);
  const text = properties.get(JAAS);
  const options = text
    ? parseJaas(text, (problem) => properties.refuse(JAAS, problem, JAAS_FORM))
    : new Map<string, string>();

  switch (mechanism) {
    case 'AWS_MSK_IAM':
    case 'OAUTHBEARER': {
      const handlers = ['login', 'client'].map((kind) => properties.get(`sasl.${kind}.callback.handler.class`));
      const isMsk = mechanism === 'AWS_MSK_IAM' || handlers.join().includes('.msk.auth.iam.');
      return isMsk ? readMsk(properties, options) : readOAuth(properties, options);
    }
    case 'PLAIN':
    case 'SCRAM-SHA-256':
    case 'SCRAM-SHA-512': {
      if (options.get('tokenauth')?.toLowerCase() === 'true') {
        properties.refuse(JAAS, 'asks for a delegation token, which is not supported', 'Use a user name and password.');
      }
      const username = options.get('username') ?? properties.get('sasl.username');
      if (!username && !text && properties.has('sasl.password')) {
        properties.refuse('sasl.username', 'is missing', 'Give the user name, or the API key.');
      }
      if (!username) return properties.refuse(JAAS, text ? 'names no username' : 'is missing', JAAS_FORM);
      return { sasl: { mechanism, username }, password: options.get('password') ?? properties.get('sasl.password') };
    }
    default:
      return properties.refuse(key, 'is not a supported mechanism', MECHANISMS);
  }
}
