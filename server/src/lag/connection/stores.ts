// Certificates and keys, from any kind of store. The kind is told by the content: keytool writes PKCS12 under any name.
import { createPrivateKey, type KeyObject, X509Certificate } from 'node:crypto';
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { messageOf } from '../../text/errors';
import { Failure, unusable } from '../failure';
import { readSmallFile } from './files';
import type { StoreContents } from './java-stores';
import type { Secrets, TlsSettings } from './settings';

const JKS_MAGIC = 'feedfeed';
/** A long ASN.1 sequence that begins with version 3. */
const PKCS12_MAGIC = /^30(80|81..|82....|83......)020103/;
const PEM_BLOCK = /-----BEGIN ([A-Z\d ]+)-----((?:(?!-----).)*)-----END \1-----/gs;
const KINDS = 'Give a PEM, PKCS12 or JKS file.';

interface Store {
  /** Begins each message about it. */
  name: string;
  certificates: X509Certificate[];
  openKey?: StoreContents['openKey'];
}

const badStore = (message: string, remedy = KINDS): Failure => unusable(message, remedy);

const PASSWORDS = {
  'trust store': 'trustStorePassword',
  'key store': 'keyStorePassword',
  'key file': 'keyPassword',
  key: 'keyPassword',
} as const;
type Kind = keyof typeof PASSWORDS;

const locked = (name: string, password: string | undefined, kind: Kind): Failure =>
  new Failure({
    step: 'credentials',
    lockedBy: PASSWORDS[kind],
    message: password ? `${name} does not open with the password given.` : `${name} needs a password.`,
    remedy: `Give the ${kind}'s password.${password ? ' If that is right, the file is damaged.' : ''}`,
  });

function readPem(text: string): StoreContents {
  const blocks = Array.from(text.matchAll(PEM_BLOCK), ([whole, label = '', body = '']) => {
    // A .properties file joins the lines. Only an old encrypted key has headers, and needs its lines as they are.
    const lines = body.replace(/\s/g, '').replace(/.{1,64}/g, '$&\n');
    return { label, pem: body.includes(':') ? whole : `-----BEGIN ${label}-----\n${lines}-----END ${label}-----\n` };
  });
  const key = blocks.find(({ label }) => label.endsWith('PRIVATE KEY'));
  return {
    certificates: blocks.filter(({ label }) => label.endsWith('CERTIFICATE')).map(({ pem }) => pem),
    openKey: key && (() => key.pem),
  };
}

function storeOf(name: string, { certificates, openKey }: StoreContents): Store {
  try {
    return { name, certificates: certificates.map((pem) => new X509Certificate(pem)), openKey };
  } catch {
    throw badStore(`${name} holds a damaged certificate.`, 'Get a new copy of it.');
  }
}

async function readStore(kind: Kind, path: string, password: string | undefined): Promise<Store> {
  const name = `The ${kind} ${path}`;
  const bytes = await readSmallFile(`The ${kind}`, path);
  const start = bytes.toString('hex', 0, 8);
  const isJks = start.startsWith(JKS_MAGIC);
  if (!isJks && !PKCS12_MAGIC.test(start)) return storeOf(name, readPem(legacyHookDecode(bytes)));
  const { readJks, readPkcs12 } = await import('./java-stores');
  let contents: StoreContents;
  try {
    contents = (isJks ? readJks : readPkcs12)(bytes, password ?? '');
  } catch (error) {
    if (/password|decrypt/i.test(messageOf(error))) throw locked(name, password, kind);
    throw badStore(
      `${name} is damaged, or of a kind that Pollwise cannot read.`,
      'Get a new copy, or export it as PEM.',
    );
  }
  return storeOf(name, contents);
}

/** The file's and the inline text's, where there are any. */
async function readStores(kind: Kind, path?: string, password?: string, inline?: string): Promise<Store[]> {
  return [
    ...(path ? [await readStore(kind, path, password)] : []),
    ...(inline ? [storeOf(`The ${kind}'s PEM text`, readPem(inline))] : []),
  ];
}

/** The authorities to trust, as PEM, or none for the public ones. */
export async function readAuthorities(settings: TlsSettings, secrets: Secrets): Promise<string[] | undefined> {
  const stores = await readStores(
    'trust store',
    settings.trustStore,
    secrets.trustStorePassword,
    secrets.trustStorePem,
  );
  const empty = stores.find(({ certificates }) => certificates.length === 0);
  if (empty) throw badStore(`${empty.name} holds no certificate that Pollwise can read.`);
  return stores.length > 0 ? stores.flatMap(({ certificates }) => certificates.map(String)) : undefined;
}

function openKeyOf({ name, openKey }: Store, password: string | undefined): KeyObject {
  let pem: string | undefined;
  try {
    pem = openKey?.(password ?? '');
    return createPrivateKey({ key: pem ?? '', passphrase: password ?? '' });
  } catch {
    if (pem && !pem.includes('ENCRYPTED')) throw badStore(`${name} holds a damaged key.`, 'Get a new copy of it.');
    throw locked(name.replace('The', 'The key in the'), password, 'key');
  }
}

/** The client's key and its chain of certificates, as PEM. */
export async function readIdentity(
  settings: TlsSettings,
  secrets: Secrets,
): Promise<{ key: string; cert: string } | undefined> {
  const stores = [
    ...(await readStores('key file', settings.keyFile, secrets.keyPassword)),
    ...(await readStores('key store', settings.keyStore, secrets.keyStorePassword, secrets.keyStorePem)),
  ];
  if (!stores[0]) return undefined;
  const withKey = stores.find(({ openKey }) => openKey);
  if (!withKey) {
    throw badStore(
      `${stores[0].name} holds no private key that Pollwise can read.`,
      'Give a PEM, PKCS12 or JKS file that holds the key, or name the key file too.',
    );
  }
  const key = openKeyOf(withKey, secrets.keyPassword || secrets.keyStorePassword);
  const certificates = stores.flatMap((store) => store.certificates);
  const own = certificates.find((certificate) => certificate.checkPrivateKey(key));
  if (!own) {
    throw badStore(
      `${withKey.name} holds a key that fits none of the certificates given.`,
      'Give the certificate that was issued for this key.',
    );
  }
  // A set's loop also visits what is added during it.
  const chain = new Set([own]);
  for (const link of chain) chain.add(certificates.find((issuer) => link.checkIssued(issuer)) ?? link);
  return { key: key.export({ format: 'pem', type: 'pkcs8' }).toString(), cert: [...chain].join('\n') };
}
