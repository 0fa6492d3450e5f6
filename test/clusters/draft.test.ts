import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { describe, expect, test } from 'vitest';
import { formatMap, parseMap, tokenUrlProblem } from '../../client/src/clusters/addresses';
import { fingerprint, withAbsolutePaths } from '../../client/src/clusters/binding';
import {
  changed,
  destinationOf,
  missingPasswords,
  storedDraft,
  without,
  withSettings,
} from '../../client/src/clusters/draft';
import { withoutIcons, withoutLinks } from '../../client/src/plain-text';
import type { ConnectionSettings } from '../../server/src/lag/connection/settings';

const settings: ConnectionSettings = {
  bootstrapServers: ['a:1', 'b:2'],
  tls: { trustStore: '/ca.pem' },
  sasl: { mechanism: 'SCRAM-SHA-256', username: 'me' },
};
const oauth = { mechanism: 'OAUTHBEARER', tokenUrl: 'https://idp/token', clientId: 'me' } as const;

describe('a stored password', () => {
  const stored = storedDraft('prod', { settings, secrets: { password: 'secret', trustStorePem: 'pinned' } });

  test.each<Partial<ConnectionSettings>>([
    { bootstrapServers: ['a:1', 'b:2', 'c:3'] },
    { bootstrapServers: ['a:1', 'b:3'] },
    { addressMap: { a: 'elsewhere' } },
    { tls: undefined },
    { tls: {} },
    { tls: { trustStore: '/other.pem' } },
    { sasl: { mechanism: 'PLAIN', username: 'me' } },
    { sasl: { mechanism: 'SCRAM-SHA-256', username: 'you' } },
    { sasl: oauth },
  ])('does not follow %j, unlike one just typed', async (change) => {
    expect(fingerprint({ ...settings, ...change })).not.toBe(fingerprint(settings));
    const edit = async (draft) => withSettings(draft, change);
    expect(missingPasswords(await changed(stored, edit))).toEqual(['password']);
    expect((await changed({ ...stored, storedFor: undefined }, edit)).secrets.password).toBe('secret');
  });

  test('does not follow another token URL, or the loss of imported certificates', async () => {
    expect(fingerprint({ ...settings, sasl: oauth })).not.toBe(
      fingerprint({ ...settings, sasl: { ...oauth, tokenUrl: 'https://other/token' } }),
    );
    expect((await changed(stored, async (draft) => without(draft, 'trustStorePem'))).secrets).toEqual({});
  });

  test('survives a new name, and settings written in another order', async () => {
    const reordered = {
      sasl: { username: 'me', mechanism: 'SCRAM-SHA-256' },
      addressMap: undefined,
      tls: settings.tls,
      bootstrapServers: ['b:2', 'a:1'],
    } as ConnectionSettings;
    const next = await changed(stored, async (draft) => ({ ...draft, name: 'live', settings: reordered }));
    expect(next.secrets.password).toBe('secret');
  });
});

test.each([
  [{}, []],
  [{ tls: { trustStore: 'CA.PEM' } }, []],
  [{ tls: { trustStore: 't.jks', keyStore: 'k.p12' } }, ['trustStorePassword', 'keyStorePassword']],
  [{ tls: { keyStore: 'me.crt', keyFile: 'me.key' } }, ['keyPassword']],
  [{ tls: {}, sasl: { mechanism: 'AWS_MSK_IAM' as const } }, []],
  [{ sasl: oauth }, ['password']],
])('%j needs %j', (more, expected) => {
  const connection = { settings: { bootstrapServers: ['a:1'], ...more }, secrets: {} };
  expect(missingPasswords(connection)).toEqual(expected);
  expect(missingPasswords({ ...connection, secrets: Object.fromEntries(expected.map((name) => [name, ''])) })).toEqual(
    [],
  );
});

test('a prompt tells where the password goes', () => {
  const plain = { mechanism: 'PLAIN', username: 'me' } as const;
  expect(destinationOf({ bootstrapServers: ['a:1'], sasl: plain, addressMap: { a: 'b' } })).toBe(
    'a:1 (with a=b), unencrypted',
  );
  expect(destinationOf({ bootstrapServers: ['a:1'], sasl: oauth })).toBe('https://idp/token, for a token for a:1');
});

test('paths start from the given folder, or from home', () => {
  const { tls } = withAbsolutePaths(
    { ...settings, tls: { trustStore: 'certs/ca.pem', keyStore: '~/me.p12' } },
    '/work',
  );
  expect(tls).toEqual({ trustStore: resolve('/work/certs/ca.pem'), keyStore: join(homedir(), 'me.p12') });
});

test('a map reads as it is written, and half of one is refused', () => {
  const map = { 'a:1': 'localhost:2', b: '[::1]' };
  expect(parseMap(formatMap(map))).toEqual(map);
  expect(parseMap(' a = b ,')).toEqual({ a: 'b' });
  expect(['a', 'a=', '=b', 'a=b, c'].map(parseMap)).toEqual([undefined, undefined, undefined, undefined]);
});

test('a token URL with a secret in it is refused, as it would be written to settings', () => {
  expect(tokenUrlProblem('https://idp/token')).toBeUndefined();
  expect(tokenUrlProblem('idp/token')).toMatch(/https/);
  expect(tokenUrlProblem('https://me:secret@idp/token')).toMatch(/secret out of the URL/);
});

test('names stay text', () => {
  expect(withoutIcons('$(zap) $(sync~spin) $5')).toBe('\\$(zap) \\$(sync~spin) $5');
  expect(withoutLinks('[a](command:b) [c](https://d)')).not.toContain('](');
});
