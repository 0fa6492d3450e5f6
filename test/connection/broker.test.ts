import { execFile } from 'node:child_process';
import { createPrivateKey } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { createServer as createTlsServer } from 'node:tls';
import { promisify } from 'node:util';
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { startDriver } from '../../scripts/kafka/driver.mjs';
import { createDial } from '../../server/src/lag/connection/dial';
import { importProperties } from '../../server/src/lag/connection/import';
import type { ConnectionSettings, Secrets } from '../../server/src/lag/connection/settings';
import { readIdentity } from '../../server/src/lag/connection/stores';
import { Monitor } from '../../server/src/lag/monitor';
import { KEY_PASSWORD, makeStores, STORE_PASSWORD } from './certificates';
import { BRIEF_SESSION_MS, type Listener, startSecureBroker, USERS } from './secure-broker';
import {
  faultFrom,
  jwt,
  listen,
  mockResolver,
  NO_TOPICS,
  PATIENT,
  portForward,
  scratchFolder,
  tokenEndpoint,
} from './support';

const folder = scratchFolder();
let file: (name: string) => string;
let kafka: Awaited<ReturnType<typeof startSecureBroker>>;
const textOf = (name: string) => readFileSync(file(name), 'utf8');
const identityOf = (name: string) => readIdentity({ keyStore: file(name) }, { keyStorePassword: STORE_PASSWORD });

mockResolver();
beforeAll(async () => {
  file = await makeStores(folder);
  for (const name of ['rsa', 'ec']) {
    const { key, cert } = (await identityOf(`${name}.p12`))!;
    const encrypted = (type: 'pkcs8' | 'pkcs1' | 'sec1') =>
      createPrivateKey(key).export({ type, format: 'pem', cipher: 'aes-256-cbc', passphrase: KEY_PASSWORD });
    writeFileSync(file(`${name}.pem`), key + cert);
    writeFileSync(file(`${name}.crt`), cert);
    writeFileSync(file(`${name}.key`), encrypted('pkcs8'));
    writeFileSync(file(`${name}-old.key`), encrypted(name === 'rsa' ? 'pkcs1' : 'sec1'));
  }
  writeFileSync(
    file('windows.pem'),
    `\uFEFF# 证书\n${textOf('stranger.pem')}${textOf('ca.pem')}`.replace(/\r?\n/g, '\r\n'),
  );
  writeFileSync(file('cut.p12'), readFileSync(file('trust.p12')).subarray(0, 500));
  writeFileSync(file('cut.jks'), readFileSync(file('rsa.jks')).subarray(0, 500));
  writeFileSync(file('cut.pem'), textOf('ca.pem').replace(/\n.*\r?\n/, '\n'));
  kafka = await startSecureBroker(file);
  await kafka.grant([
    'limited describe cluster kafka-cluster',
    ...['open', 'no-describe', 'no-read', 'no-configs', 'blind'].map((group) => `limited describe group ${group}`),
    ...['open', 'no-configs'].map((topic) => `limited read topic ${topic}`),
    ...['open', 'no-read'].map((topic) => `limited describe_configs topic ${topic}`),
    'limited describe topic no-read',
    ...['group open', 'topic open'].map((resource) => `unicode describe ${resource}`),
  ]);
});
afterAll(() => kafka?.stop());

type Settings = Omit<ConnectionSettings, 'bootstrapServers'>;

async function open(listener: Listener, settings: Settings = {}, secrets: Secrets = {}, host = 'localhost') {
  const dial = createDial({ settings: { bootstrapServers: [], ...settings }, secrets }, PATIENT);
  const channel = await dial({ host, port: kafka.ports[listener] }, 'bootstrap');
  onTestFinished(() => channel.close());
  return channel;
}

/** The broker's metadata, in which it names itself. */
const read = async (...how: Parameters<typeof open>) =>
  String(await (await open(...how)).send('Metadata', 4, NO_TOPICS));
const trusting = (keyStore?: string, keyFile?: string) => ({
  tls: { trustStore: file('ca.pem'), keyStore: keyStore && file(keyStore), keyFile: keyFile && file(keyFile) },
});
const as = (mechanism: string, username = 'admin') => ({ sasl: { mechanism: mechanism as 'PLAIN', username } });
const admin = { password: USERS.admin };
const PASSWORD_MECHANISMS = ['PLAIN', 'SCRAM-SHA-256', 'SCRAM-SHA-512'];

test('reads in plaintext, and knows what the broker supports', async () => {
  expect(await read('PLAINTEXT')).toContain('localhost');
  const channel = await open('PLAINTEXT');
  expect([channel.supports('OffsetFetch', 8), channel.supports('OffsetFetch', 99)]).toEqual([true, false]);
});

describe('TLS', () => {
  test.each([
    ['ca.pem', undefined],
    ['windows.pem', undefined],
    ['broker.pem', undefined],
    ['trust.p12', STORE_PASSWORD],
    ['trust-legacy.p12', STORE_PASSWORD],
    ['really-pkcs12.jks', STORE_PASSWORD],
    ['trust.jks', STORE_PASSWORD],
    ['trust.jks', undefined],
    ['rsa.jks', STORE_PASSWORD],
  ])('trusts %s with the password %s', async (name, trustStorePassword) => {
    expect(await read('TLS', { tls: { trustStore: file(name) } }, { trustStorePassword })).toContain('localhost');
  });

  const store = { keyStorePassword: STORE_PASSWORD };
  const key = { keyPassword: KEY_PASSWORD };
  test.each([
    ['rsa.p12', undefined, store],
    ['ec.p12', undefined, store],
    ['legacy.p12', undefined, store],
    ['rsa.jks', undefined, { ...store, ...key }],
    ['ec.jks', undefined, store],
    ['rsa.pem', undefined, {}],
    ['ec.pem', undefined, {}],
    ['rsa.crt', 'rsa.key', key],
    ['ec.crt', 'ec.key', key],
    ['rsa.crt', 'rsa-old.key', key],
    ['ec.crt', 'ec-old.key', key],
  ])('shows the client certificate of %s and %s', async (keyStore, keyFile, secrets) => {
    expect(await read('MUTUAL', trusting(keyStore, keyFile), secrets)).toContain('localhost');
  });

  test('takes PEM text from a client.properties', async () => {
    const inline = (name: string) => textOf(name).trim().replace(/\r?\n/g, ' \\\n  ');
    const lines = [
      'security.protocol=SSL',
      `ssl.truststore.certificates=${inline('ca.pem')}`,
      `ssl.keystore.certificate.chain=${inline('ec.crt')}`,
      `ssl.keystore.key=${inline('ec.key')}`,
      `ssl.key.password=${KEY_PASSWORD}`,
    ];
    writeFileSync(file('inline.properties'), lines.join('\n'));
    const { settings, secrets } = await importProperties(file('inline.properties'));
    expect(await read('MUTUAL', settings, secrets)).toContain('localhost');
  });

  test.each<[string, () => Promise<unknown>, RegExp]>([
    ['plaintext to a TLS port', () => read('TLS'), /expects TLS\. Turn TLS on/],
    ['TLS to a plaintext port', () => read('PLAINTEXT', trusting()), /does not use TLS\. Turn TLS off/],
    ['TLS to a SASL port', () => read('SASL', trusting()), /does not use TLS/],
    ['no trust store', () => read('TLS', { tls: {} }), /not signed by a trusted authority\. Give a trust store/],
    ['another authority', () => read('TLS', { tls: { trustStore: file('stranger.pem') } }), /not signed by a trusted/],
    [
      'a wrong name',
      () => read('TLS', trusting(), {}, '127.0.0.1'),
      /another name: broker\.test, localhost\..*address map/,
    ],
    ['an expired certificate', () => read('EXPIRED', trusting()), /has expired/],
    ['no client certificate', () => read('MUTUAL', trusting()), /requires a client certificate\. Give a key store/],
    [
      'an unknown client',
      () => read('MUTUAL', trusting('stranger.p12'), store),
      /does not accept the client certificate/,
    ],
  ])('explains %s', async (_, attempt, words) => {
    const { step, message, remedy } = await faultFrom(attempt());
    expect([step, `${message} ${remedy}`]).toEqual(['tls', expect.stringMatching(words)]);
  });

  test('verifies whatever the environment says', async () => {
    vi.stubEnv('NODE_TLS_REJECT_UNAUTHORIZED', '0');
    onTestFinished(() => void vi.unstubAllEnvs());
    expect((await faultFrom(read('TLS', { tls: {} }))).step).toBe('tls');
  });

  test.each([
    ['trust.p12', 'wrong', 'credentials', 'does not open with the password given'],
    ['trust.jks', 'wrong', 'credentials', 'does not open with the password given'],
    ['trust.p12', undefined, 'credentials', 'needs a password'],
    ['missing.jks', undefined, 'settings', 'does not exist'],
    ['cut.p12', STORE_PASSWORD, 'settings', 'is damaged'],
    ['cut.jks', STORE_PASSWORD, 'settings', 'is damaged'],
    ['cut.pem', undefined, 'settings', 'holds a damaged certificate'],
    ['rsa.key', undefined, 'settings', 'holds no certificate'],
    ['.', undefined, 'settings', 'is not a file'],
  ])('explains the trust store %s with the password %s', async (name, trustStorePassword, step, words) => {
    const fault = await faultFrom(read('TLS', { tls: { trustStore: file(name) } }, { trustStorePassword }));
    expect(fault).toMatchObject({ step, message: expect.stringContaining(`The trust store ${file(name)} ${words}`) });
    expect(fault.lockedBy).toBe(step === 'credentials' ? 'trustStorePassword' : undefined);
  });

  test.each([
    ['rsa.jks', undefined, store, 'credentials', /^The key in the key store .* does not open with the password/],
    ['rsa.crt', 'rsa.key', {}, 'credentials', /^The key in the key file .* needs a password/],
    ['rsa.crt', 'rsa-old.key', { keyPassword: 'wrong' }, 'credentials', /does not open with the password/],
    ['rsa.crt', undefined, {}, 'settings', /holds no private key/],
    ['trust.p12', undefined, store, 'settings', /holds no private key/],
    ['ec.crt', 'rsa.key', key, 'settings', /fits none of the certificates/],
  ])('explains the key store %s with %s', async (keyStore, keyFile, secrets, step, words) => {
    const fault = await faultFrom(read('MUTUAL', trusting(keyStore, keyFile), secrets));
    expect(fault).toMatchObject({ step, message: expect.stringMatching(words) });
    expect(fault.lockedBy).toBe(step === 'credentials' ? 'keyPassword' : undefined);
  });

  test('reads a store again once it has been replaced', async () => {
    const trustStore = file('replaced.pem');
    const dial = createDial({ settings: { bootstrapServers: [], tls: { trustStore } }, secrets: {} }, PATIENT);
    const attempt = () => dial({ host: 'localhost', port: kafka.ports.TLS }, 'bootstrap');
    expect((await faultFrom(attempt())).step).toBe('settings');
    writeFileSync(trustStore, textOf('stranger.pem'));
    expect((await faultFrom(attempt())).step).toBe('tls');
    writeFileSync(trustStore, textOf('ca.pem'));
    (await attempt()).close();
  });
});

describe('SASL', () => {
  describe.each(PASSWORD_MECHANISMS)('%s', (mechanism) => {
    test.each(Object.entries(USERS))('signs %s in', async (username, password) => {
      expect(await read('SASL', as(mechanism, username), { password })).toContain('localhost');
    });

    test('signs in over TLS', async () => {
      expect(await read('SASLTLS', { ...trusting(), ...as(mechanism) }, admin)).toContain('localhost');
    });

    test.each(['admin', 'nobody'])('explains a wrong password for %s', async (username) => {
      const fault = await faultFrom(read('SASL', as(mechanism, username), { password: USERS.limited }));
      expect(fault).toMatchObject({
        step: 'credentials',
        message: expect.stringContaining('did not accept the user name'),
      });
    });
  });

  test.each<[string, () => Promise<unknown>, string]>([
    [
      'another mechanism',
      () => read('HIDDEN', { ...trusting(), ...as('SCRAM-SHA-256') }, admin),
      'does not offer SCRAM-SHA-256. It offers PLAIN, SCRAM-SHA-512.',
    ],
    [
      'none over TLS',
      () => read('HIDDEN', trusting()),
      'requires SASL, and none is set. It offers PLAIN, SCRAM-SHA-512.',
    ],
    ['none', () => read('SASL'), 'requires SASL, and none is set. It offers OAUTHBEARER, PLAIN,'],
    ['one too many', () => read('PLAINTEXT', as('PLAIN'), admin), 'does not use SASL.'],
  ])('explains a wrong mechanism: %s', async (_, attempt, words) => {
    expect(await faultFrom(attempt())).toMatchObject({ step: 'mechanism', message: expect.stringContaining(words) });
  });

  test('does not blame SASL when a plaintext broker hangs up', async () => {
    const channel = await open('PLAINTEXT');
    expect((await faultFrom(channel.send('Metadata', 99, NO_TOPICS))).step).toBe('broker');
  });

  test('signs in with a token from an https endpoint', async () => {
    const endpoint = await tokenEndpoint(() => ({ body: { access_token: jwt(600) } }), await identityOf('broker.p12'));
    const sasl = { ...endpoint.sasl, extensions: { logicalCluster: 'lkc-1' } };
    expect(await read('SASLTLS', { ...trusting(), sasl }, admin)).toContain('localhost');
    expect(await faultFrom(read('SASL', { sasl }, admin))).toMatchObject({
      step: 'tls',
      message: expect.stringMatching(/token endpoint at localhost:\d+ is not signed by a trusted authority/),
    });
    expect(endpoint.requests).toHaveLength(1);
  });

  test('explains a token that the broker refuses', async () => {
    const { sasl } = await tokenEndpoint(() => ({ body: { access_token: jwt(600, {}) } }));
    expect(await faultFrom(read('SASL', { sasl }, admin))).toMatchObject({
      step: 'credentials',
      message: expect.stringMatching(/did not accept the token.*invalid_token/),
    });
  });

  test('signs in again before each session ends, on the same connection', async () => {
    const endpoint = await tokenEndpoint(() => ({ body: { access_token: jwt((2 * BRIEF_SESSION_MS) / 1000) } }));
    const ways = [as('PLAIN'), as('SCRAM-SHA-256'), { sasl: endpoint.sasl }];
    const channels = await Promise.all(ways.map((settings) => open('BRIEF', settings, admin)));
    for (let round = 0; round < 2; round++) {
      await sleep(2 * BRIEF_SESSION_MS + 100);
      const overlapping = [...channels, ...channels].map((channel) => channel.send('Metadata', 4, NO_TOPICS));
      for (const reply of await Promise.all(overlapping)) expect(String(reply)).toContain('localhost');
    }
    expect(endpoint.requests).toHaveLength(3);
  });
});

describe('the address map', () => {
  const mapped = (name: string, port: number) => ({ ...trusting(), addressMap: { [name]: `127.0.0.1:${port}` } });

  test('verifies the name that was mapped, not the one it leads to', async () => {
    const { port } = await portForward(kafka.ports.TLS);
    expect(await read('TLS', mapped('broker.test', port), {}, 'broker.test')).toContain('localhost');
    const toGoodName = { ...trusting(), addressMap: { 'other.test': 'localhost' } };
    expect((await faultFrom(read('TLS', toGoodName, {}, 'other.test'))).message).toMatch(
      /other\.test:\d+ \(mapped to localhost:\d+\) is for another name/,
    );
  });

  test('sends that name for SNI', async () => {
    const names: unknown[] = [];
    const { port } = await listen(
      createTlsServer((await identityOf('broker.p12'))!, (socket) => {
        names.push((socket as { servername?: string }).servername);
        socket.end();
      }),
    );
    await faultFrom(read('TLS', mapped('broker.test', port), {}, 'broker.test'));
    expect(names).toEqual(['broker.test']);
  });
});

describe('reading lag', () => {
  let driver: ReturnType<typeof startDriver>;
  // Each group is 7 behind on the topic of its name, which says what the user `limited` lacks there.
  beforeAll(async () => {
    driver = startDriver(kafka);
    for (const name of ['open', 'no-describe', 'no-read', 'no-configs']) {
      await driver.createTopic(name);
      await driver.produce(name, [10]);
      await driver.commit(name, name, [3]);
    }
    await driver.commit('blind', 'no-describe', [3]);
    await driver.commit('forbidden', 'open', [3]);
    await driver.commit('no-describe', 'open', [8]);
  });
  afterAll(() => driver?.stop());

  function watch(address: string, settings: Settings, secrets: Secrets, groups?: string[]) {
    const monitor = new Monitor({ settings: { bootstrapServers: [address], ...settings }, secrets }, { groups });
    onTestFinished(() => monitor.close());
    return monitor;
  }
  const watchAs = (user: keyof typeof USERS, groups?: string[]) =>
    watch(`localhost:${kafka.ports.SASL}`, as('PLAIN', user), { password: USERS[user] }, groups);

  test('needs an address map behind a port-forward, and then works', async () => {
    const forward = `localhost:${(await portForward(kafka.ports.HIDDEN)).port}`;
    const settings = { ...trusting(), ...as('SCRAM-SHA-512') };
    const { fault, warnings } = await watch(forward, settings, admin).refresh();
    expect(fault ?? warnings[0]).toMatchObject({
      step: 'advertised-listener',
      message: expect.stringContaining('broker.test:9092'),
    });
    for (const address of [forward, 'broker.test:9092']) {
      const view = await watch(address, { ...settings, addressMap: { 'broker.test:9092': forward } }, admin).refresh();
      expect([view.fault, view.warnings]).toEqual([undefined, []]);
      expect(view.groups).toContainEqual(expect.objectContaining({ groupId: 'open', lag: 7 }));
    }
  });

  test.each([
    ['no SASL', {}, 'mechanism'],
    ['a wrong password', as('PLAIN', 'limited'), 'credentials'],
  ])('does not try again with %s', async (_, settings, step) => {
    const view = await watch(`localhost:${kafka.ports.SASL}`, settings, admin).refresh();
    expect([view.fault?.step, view.retryAt]).toEqual([step, undefined]);
  });

  test('marks only the rows whose permission is missing', async () => {
    const monitor = watchAs('limited');
    await monitor.refresh();
    const view = await monitor.refresh();
    expect(view.fault).toBeUndefined();
    const rows = view.groups.map(({ groupId, lag, fault }) => [groupId, fault?.step ?? lag]);
    // The broker leaves out the commits on a topic that may not be described.
    expect(Object.fromEntries(rows)).toEqual({
      open: 7,
      forbidden: 'acl',
      blind: null,
      'no-describe': 2,
      'no-read': 7,
      'no-configs': 7,
    });
    expect(monitor.group('open')?.notes).toEqual([]);
    expect(monitor.group('no-read')?.notes).toMatchObject([{ text: expect.stringContaining('ACL for Read') }]);
  });

  test('needs no more than Describe on a group and its topic', async () => {
    expect(await watchAs('unicode').refresh()).toMatchObject({ groups: [{ groupId: 'open', lag: 7 }] });
    const { groups } = await watchAs('unicode', ['open', 'forbidden']).refresh();
    expect(Object.fromEntries(groups.map(({ groupId, lag, fault }) => [groupId, fault?.step ?? lag]))).toEqual({
      open: 7,
      forbidden: 'acl',
    });
  });

  test('marks the topic that a member reads, and that may not be described', async () => {
    const { stop } = await driver.consume('no-describe', ['open', 'no-describe']);
    onTestFinished(() => stop());
    const monitor = watchAs('limited');
    const notesOf = (topic: string) => monitor.group('no-describe')?.topics.find((each) => each.topic === topic)?.notes;
    await expect
      .poll(() => monitor.refresh().then(() => notesOf('no-describe')), { timeout: 60_000, interval: 200 })
      .toMatchObject([{ kind: 'unreadable', text: expect.stringContaining('Describe') }]);
    expect(notesOf('open')).toEqual([]);
    expect(monitor.group('open')).toMatchObject({ lag: 7, notes: [] });
  });

  test('works from the built command, which loads the key-store libraries apart', async () => {
    const lines = [
      'security.protocol=SASL_SSL',
      'sasl.mechanism=SCRAM-SHA-512',
      `sasl.jaas.config=ScramLoginModule required username="admin" password="${USERS.admin}";`,
      'ssl.truststore.location=trust.p12',
      `ssl.truststore.password=${STORE_PASSWORD}`,
    ];
    writeFileSync(file('client.properties'), lines.join('\n'));
    const { stdout } = await promisify(execFile)(process.execPath, [
      ...[path.join(import.meta.dirname, '../../dist/cli.js'), 'lag', '--format', 'json', '--group', 'open'],
      ...['--bootstrap-server', `localhost:${kafka.ports.SASLTLS}`, '--command-config', file('client.properties')],
    ]);
    expect(JSON.parse(stdout).groups).toMatchObject([{ groupId: 'open', lag: 7 }]);
  });
});
