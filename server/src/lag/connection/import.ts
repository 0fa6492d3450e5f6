// A connection from a Java client.properties, or from librdkafka's form of it.
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { unusable } from '../failure';
import { formatAddress, parseAddresses } from './address';
import { ClientProperties } from './client-properties';
import { readSmallFile } from './files';
import { importSasl } from './import-sasl';
import type { ImportedConnection, Secrets, TlsSettings } from './settings';

const PROTOCOLS = ['PLAINTEXT', 'SSL', 'SASL_PLAINTEXT', 'SASL_SSL'];
const NAME_CHECK = 'ssl.endpoint.identification.algorithm';
const VERIFICATION = 'enable.ssl.certificate.verification';
/** In any spelling, or under any prefix. Other lines are never named, as a stray one may be part of a secret. */
const CONNECTION_KEY = /^(?:[a-z]+[._-])*(?:(?:ssl|sasl)[._-][\w.-]+|security[._-]protocol|bootstrap[._-]servers)$/i;
/** These change nothing here: a store's kind is told by its content, and timings and versions look after themselves. */
const HARMLESS_KEY =
  /^schema\.registry\.|^ssl\.(\w+store\.type|protocol|enabled\.protocols)$|^sasl\.(login\.(refresh|retry|connect|read)\.|oauthbearer\.(method|jwt\.retriever\.class)$)/;

function readServers(properties: ClientProperties): string[] {
  const key = properties.has('bootstrap.servers') ? 'bootstrap.servers' : 'metadata.broker.list';
  const text = properties.get(key) ?? '';
  try {
    return parseAddresses(text).map(formatAddress);
  } catch {
    return properties.refuse(
      key,
      'is not a list of host:port',
      'Write it as broker-1:9092,broker-2:9092, without quotes.',
    );
  }
}

function readTls(properties: ClientProperties, warnings: string[]): { tls: TlsSettings; secrets: Secrets } {
  const checksName = properties.get(NAME_CHECK)?.toLowerCase() === 'https' || !properties.has(NAME_CHECK);
  if (!checksName) warnings.push(`${NAME_CHECK} is not followed: Pollwise always checks the name in a certificate.`);
  if (properties.get(VERIFICATION)?.toLowerCase() === 'false') {
    warnings.push(`${VERIFICATION} is not followed: Pollwise always verifies certificates.`);
  }
  const inline = [
    properties.get('ssl.keystore.key', 'ssl.key.pem'),
    properties.get('ssl.keystore.certificate.chain', 'ssl.certificate.pem'),
  ];
  // librdkafka's word for the system's authorities.
  const probes = properties.get('ssl.ca.location') === 'probe';
  return {
    tls: {
      trustStore:
        properties.path('ssl.truststore.location') ?? (probes ? undefined : properties.path('ssl.ca.location')),
      keyStore: properties.path('ssl.keystore.location') ?? properties.path('ssl.certificate.location'),
      keyFile: properties.path('ssl.key.location'),
    },
    secrets: {
      trustStorePassword: properties.get('ssl.truststore.password'),
      keyStorePassword: properties.get('ssl.keystore.password'),
      keyPassword: properties.get('ssl.key.password'),
      trustStorePem: properties.get('ssl.truststore.certificates', 'ssl.ca.pem'),
      keyStorePem: inline.filter(Boolean).join('\n') || undefined,
    },
  };
}

const withoutUnset = <T extends object>(fields: T): T =>
  Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== undefined)) as T;

export async function importProperties(path: string): Promise<ImportedConnection> {
  const text = legacyHookDecode(await readSmallFile('The file', path));
  if (text.includes('\0')) {
    const remedy = 'Give a client.properties file, saved as UTF-8.';
    throw unusable(`The file ${path} is not text.`, remedy);
  }
  const properties = new ClientProperties(path, text);
  const warnings: string[] = [];
  const bootstrapServers = readServers(properties);
  const protocol = properties.get('security.protocol')?.toUpperCase() ?? 'PLAINTEXT';
  if (!PROTOCOLS.includes(protocol)) {
    properties.refuse('security.protocol', 'is not a known protocol', `Use one of ${PROTOCOLS.join(', ')}.`);
  }
  const { tls, secrets } = protocol.endsWith('SSL') ? readTls(properties, warnings) : {};
  const { sasl, password } = protocol.startsWith('SASL') ? importSasl(properties) : {};

  const unused = properties.unasked().filter((key) => CONNECTION_KEY.test(key) && !HARMLESS_KEY.test(key));
  const isOff = (key: string): boolean => (key.startsWith('ssl.') && !tls) || (key.startsWith('sasl.') && !sasl);
  const [off, unknown] = [unused.filter(isOff), unused.filter((key) => !isOff(key))];
  if (off.length > 0) warnings.push(`security.protocol is ${protocol}, which leaves out ${off.join(', ')}.`);
  if (unknown.length > 0) warnings.push(`Pollwise does not follow ${unknown.join(', ')}.`);
  return {
    settings: withoutUnset({ bootstrapServers, tls: tls && withoutUnset(tls), sasl: sasl && withoutUnset(sasl) }),
    secrets: withoutUnset({ ...secrets, password }),
    warnings,
  };
}
