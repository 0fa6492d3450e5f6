// One real broker, with a listener for each way of connecting.
import { execFile } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';
import { freePorts, QUICK_START, startKafka } from '../../scripts/kafka/broker.mjs';
import { STORE_PASSWORD } from './certificates';

export const USERS = {
  admin: 'adm1n-Xk29w',
  limited: 'l1m-Pq55zT',
  'a=b,c': 'Hj7=,"q\\ 4\'z',
  unicode: 'pässwörd-密码-🔑',
};

const PROTOCOLS = {
  TLS: 'SSL',
  MUTUAL: 'SSL',
  EXPIRED: 'SSL',
  SASL: 'SASL_PLAINTEXT',
  SASLTLS: 'SASL_SSL',
  BRIEF: 'SASL_PLAINTEXT',
  /** Advertises a name that only an address map can reach. */
  HIDDEN: 'SASL_SSL',
};
export type Listener = keyof typeof PROTOCOLS | 'PLAINTEXT';
export const BRIEF_SESSION_MS = 3000;

const SECURITY = 'org.apache.kafka.common.security';
const users = Object.entries(USERS).map(([name, password]) => `"user_${name}"=${JSON.stringify(password)}`);
const LOGINS = {
  plain: `${SECURITY}.plain.PlainLoginModule required ${users.join(' ')};`,
  'scram-sha-256': `${SECURITY}.scram.ScramLoginModule required;`,
  'scram-sha-512': `${SECURITY}.scram.ScramLoginModule required;`,
  oauthbearer: `${SECURITY}.oauthbearer.OAuthBearerLoginModule required unsecuredLoginStringClaim_sub="admin";`,
};

const escapeProperty = (value: string) =>
  value.replace(/[^ -[\]-~]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);

export async function startSecureBroker(file: (name: string) => string) {
  const names = ['PLAINTEXT', ...Object.keys(PROTOCOLS)];
  const free = await freePorts(names.length);
  const ports = Object.fromEntries(names.map((name, index) => [name, free[index]])) as Record<Listener, number>;
  const protocols = { ...PROTOCOLS, PLAINTEXT: 'PLAINTEXT', CONTROLLER: 'PLAINTEXT' };
  const listed = (entries: object, format: (name: string, value: unknown) => string) =>
    Object.entries(entries)
      .map(([name, value]) => format(name, value))
      .join();
  const logins = ['sasl', 'sasltls', 'brief', 'hidden'].flatMap((listener) =>
    Object.entries(LOGINS).map(([mechanism, login]) => [
      `listener.name.${listener}.${mechanism}.sasl.jaas.config`,
      escapeProperty(login),
    ]),
  );
  const kafka = await startKafka({
    ports: [ports.PLAINTEXT],
    settings: ({ controllerPort }) => ({
      listeners: listed({ ...ports, CONTROLLER: controllerPort }, (name, port) => `${name}://127.0.0.1:${port}`),
      'advertised.listeners': listed(ports, (name, port) =>
        name === 'HIDDEN' ? 'HIDDEN://broker.test:9092' : `${name}://localhost:${port}`,
      ),
      'listener.security.protocol.map': listed(protocols, (name, protocol) => `${name}:${protocol}`),
      'num.network.threads': 1,
      'ssl.keystore.location': file('broker.p12'),
      'ssl.keystore.password': STORE_PASSWORD,
      'ssl.truststore.location': file('trust.p12'),
      'ssl.truststore.password': STORE_PASSWORD,
      'listener.name.mutual.ssl.client.auth': 'required',
      'listener.name.expired.ssl.keystore.location': file('expired.p12'),
      'listener.name.expired.ssl.keystore.password': STORE_PASSWORD,
      'sasl.enabled.mechanisms': Object.keys(LOGINS).join().toUpperCase(),
      'listener.name.hidden.sasl.enabled.mechanisms': 'PLAIN,SCRAM-SHA-512',
      'listener.name.brief.plain.connections.max.reauth.ms': BRIEF_SESSION_MS,
      'listener.name.brief.scram-sha-256.connections.max.reauth.ms': BRIEF_SESSION_MS,
      'listener.name.brief.oauthbearer.connections.max.reauth.ms': 3_600_000,
      ...Object.fromEntries(logins),
      'authorizer.class.name': 'org.apache.kafka.metadata.authorizer.StandardAuthorizer',
      'super.users': 'User:ANONYMOUS;User:admin',
    }),
  });
  /** Also creates the SCRAM users. Each ACL reads "user operation type name". */
  const grant = async (acls: string[]) => {
    writeFileSync(file('grants.json'), JSON.stringify({ users: Object.entries(USERS), acls }));
    const program = [path.join(import.meta.dirname, 'Grant.java'), kafka.address, file('grants.json')];
    await promisify(execFile)('java', [...QUICK_START, '-cp', kafka.classpath, ...program]);
  };
  return { ...kafka, ports, grant };
}
