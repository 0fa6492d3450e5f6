/** How to reach a cluster. Nothing here is secret, so it may be stored in the editor's settings. */
export interface ConnectionSettings {
  /** Each `host:port`. */
  bootstrapServers: string[];
  tls?: TlsSettings;
  sasl?: SaslSettings;
  /** From the `host:port` (or `host`) that a broker advertises, to the one at which it can be reached. */
  addressMap?: Record<string, string>;
}

/** Paths of PEM, PKCS12 or JKS files. With none, the public authorities are trusted and no certificate is shown. */
export interface TlsSettings {
  trustStore?: string;
  keyStore?: string;
  /** The private key, where `keyStore` is a PEM certificate without it. */
  keyFile?: string;
}

export type SaslSettings =
  | { mechanism: 'PLAIN' | 'SCRAM-SHA-256' | 'SCRAM-SHA-512'; username: string }
  | {
      mechanism: 'OAUTHBEARER';
      tokenUrl: string;
      clientId: string;
      scope?: string;
      extensions?: Record<string, string>;
    }
  | { mechanism: 'AWS_MSK_IAM'; region?: string; profile?: string };

export interface Secrets {
  /** The SASL password, or the OAuth client's secret. */
  password?: string;
  trustStorePassword?: string;
  keyStorePassword?: string;
  keyPassword?: string;
  /** PEM text that a client.properties holds in place of a file. */
  trustStorePem?: string;
  keyStorePem?: string;
}

export interface Connection {
  settings: ConnectionSettings;
  secrets: Secrets;
}

/** What a Java client.properties says. It need not name any address. */
export interface ImportedConnection extends Connection {
  /** Settings in it that Pollwise does not follow, each as a sentence. */
  warnings: string[];
}
