// Key and trust stores, made by Java's keytool.
import { execFile } from 'node:child_process';
import path from 'node:path';
import { promisify } from 'node:util';
import { QUICK_START } from '../../scripts/kafka/broker.mjs';

export const STORE_PASSWORD = 'st0re-Zq81x';
export const KEY_PASSWORD = 'k3y-Vw47mB';

/**
 * An authority `ca` signs `broker` (for broker.test and localhost), `expired`, the client `rsa` and, through an
 * intermediate, the client `ec`. The client `stranger` signs itself.
 */
export async function makeStores(folder: string) {
  const keytool = (line: string, ...more: string[]) =>
    promisify(execFile)('keytool', [...QUICK_START.map((flag) => `-J${flag}`), ...line.split(' '), ...more], {
      cwd: folder,
    });
  const all = `-keystore all.p12 -storepass ${STORE_PASSWORD}`;
  const names = '-ext san=dns:broker.test,dns:localhost';
  for (const [alias, options] of Object.entries({
    ca: '-keyalg RSA -ext bc:c',
    intermediate: '-keyalg EC -signer ca -ext bc:c',
    broker: `-keyalg EC -signer ca ${names}`,
    expired: `-keyalg EC -signer ca ${names} -startdate -200d`,
    rsa: '-keyalg RSA -signer ca',
    ec: '-keyalg EC -signer intermediate',
    stranger: '-keyalg EC',
  })) {
    await keytool(`-genkeypair ${all} -alias ${alias} -dname CN=${alias} -validity 90 ${options}`);
  }
  const copy = (alias: string, file: string, ...more: string[]) =>
    keytool(
      `-importkeystore -srckeystore all.p12 -srcstorepass ${STORE_PASSWORD} -srcalias ${alias} -destkeystore ${file} -deststorepass ${STORE_PASSWORD}`,
      ...more,
    );
  const trust = (file: string, ...more: string[]) =>
    keytool(`-importcert -noprompt -file ca.pem -alias ca -keystore ${file} -storepass ${STORE_PASSWORD}`, ...more);
  /** The ciphers of Java 8's keytool. */
  const legacy = '-J-Dkeystore.pkcs12.legacy';
  await Promise.all([
    ...['ca', 'broker', 'stranger'].map((alias) =>
      keytool(`-exportcert -rfc ${all} -alias ${alias} -file ${alias}.pem`),
    ),
    ...['broker', 'expired', 'rsa', 'ec', 'stranger'].map((alias) => copy(alias, `${alias}.p12`)),
  ]);
  await Promise.all([
    copy('rsa', 'rsa.jks', '-deststoretype', 'JKS', '-destkeypass', KEY_PASSWORD),
    copy('ec', 'ec.jks', '-deststoretype', 'JKS'),
    copy('rsa', 'legacy.p12', legacy),
    trust('trust.p12'),
    trust('trust.jks', '-storetype', 'JKS'),
    trust('trust-legacy.p12', legacy),
    trust('really-pkcs12.jks'),
  ]);
  return (name: string) => path.join(folder, name).replaceAll('\\', '/');
}
