// JKS and PKCS12 stores, as PEM. The build keeps this file apart, for its libraries are large.
import { decrypt, parseJks } from 'jks-js';
import forge from 'node-forge';

export interface StoreContents {
  certificates: string[];
  /** Throws where the key's password is wrong. Only a key store's key is ever opened. */
  openKey?: (password: string) => string;
}

const pemOf = (type: string, body: string): string => forge.pem.encode({ type, body });
const derOf = (value: forge.asn1.Asn1): string => forge.asn1.toDer(value).getBytes();

/** Without a password the store's checksum goes unchecked, as in Java. */
export function readJks(bytes: Buffer, password: string): StoreContents {
  const entries = parseJks(bytes, password);
  const key = entries.find((entry) => 'chain' in entry);
  return {
    certificates: entries
      .flatMap((entry) => ('chain' in entry ? entry.chain : [entry.cert]))
      .map(({ value }) => pemOf('CERTIFICATE', value.toString('latin1'))),
    openKey: key && ((keyPassword) => decrypt(key.protectedPrivateKey, keyPassword)),
  };
}

/** Node's own reader wants a key in every store, and refuses the ciphers of Java 8's keytool. */
export function readPkcs12(bytes: Buffer, password: string): StoreContents {
  const store = forge.pkcs12.pkcs12FromAsn1(forge.asn1.fromDer(bytes.toString('latin1')), password);
  const bags = store.safeContents.flatMap(({ safeBags }) => safeBags);
  // Forge decodes only RSA, and leaves the rest as ASN.1.
  const key = bags.find(({ type }) => type !== forge.pki.oids.certBag);
  return {
    certificates: bags
      .filter(({ type }) => type === forge.pki.oids.certBag)
      .map(({ cert, asn1 }) => pemOf('CERTIFICATE', derOf(cert ? forge.pki.certificateToAsn1(cert) : asn1))),
    openKey: key && (() => (key.key ? forge.pki.privateKeyToPem(key.key) : pemOf('PRIVATE KEY', derOf(key.asn1)))),
  };
}
