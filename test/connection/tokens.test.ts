import { writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { freePorts } from '../../scripts/kafka/broker.mjs';
import { createDial } from '../../server/src/lag/connection/dial';
import type { SaslSettings } from '../../server/src/lag/connection/settings';
import {
  faultFrom,
  jwt,
  mockResolver,
  PATIENT,
  saslReply,
  scratchFolder,
  scriptedBroker,
  tokenEndpoint,
} from './support';

mockResolver();
afterEach(() => void vi.useRealTimers().unstubAllEnvs());
const password = 'cl1ent+S3cret/Xy';

async function setUp(
  sasl: SaslSettings,
  { host = 'broker.test', signIn }: { host?: string; signIn?: (message: string) => Buffer } = {},
) {
  const { address, messages } = await scriptedBroker({ signIn });
  const settings = { bootstrapServers: [`${host}:9098`], addressMap: { [host]: `127.0.0.1:${address.port}` }, sasl };
  const dial = createDial({ settings, secrets: { password } }, PATIENT);
  return { messages, connect: async () => (await dial({ host, port: 9098 }, 'bootstrap')).close() };
}

describe('client credentials', () => {
  const numbered = (count: number) => ({ body: { access_token: `token-${count}`, expires_in: 1000 } });

  test('asks as Kafka does, and passes the token on with its extensions', async () => {
    const { sasl, requests } = await tokenEndpoint(numbered);
    const { connect, messages } = await setUp({
      ...sasl,
      scope: 'a b',
      extensions: { logicalCluster: 'lkc-1', pool: 'p' },
    });
    await connect();
    expect(requests).toEqual([
      { authorization: `Basic ${btoa(`lag-reader:${password}`)}`, form: 'grant_type=client_credentials&scope=a+b' },
    ]);
    expect(messages).toEqual(['n,,\x01auth=Bearer token-1\x01logicalCluster=lkc-1\x01pool=p\x01\x01']);
  });

  test.each([
    ['expires_in', numbered],
    ['expires_in as text', () => ({ body: { access_token: 'opaque', expires_in: '1000' } })],
    ['its exp claim', () => ({ body: { access_token: jwt(1000) } })],
  ])('shares a token until near the end that %s gives', async (_, answer) => {
    vi.useFakeTimers({ toFake: ['Date'] });
    const { sasl, requests } = await tokenEndpoint(answer);
    const { connect } = await setUp(sasl);
    await Promise.all([connect(), connect(), connect()]);
    vi.setSystemTime(Date.now() + 790_000);
    await connect();
    expect(requests).toHaveLength(1);
    vi.setSystemTime(Date.now() + 20_000);
    await connect();
    expect(requests).toHaveLength(2);
  });

  test('replaces a revoked token, and does not repeat it', async () => {
    let isRevoked = false;
    const { connect, messages } = await setUp((await tokenEndpoint(numbered)).sasl, {
      signIn: (message) => saslReply(isRevoked && message.includes('token-1') ? { answer: message } : {}),
    });
    await connect();
    isRevoked = true;
    expect(await faultFrom(connect())).toMatchObject({
      step: 'broker',
      message: expect.stringMatching(/the token\.$/),
    });
    await connect();
    expect(messages.at(-1)).toContain('token-2');
  });

  test.each([
    [
      { status: 401, body: { error: 'invalid_client', error_description: 'Unknown' } },
      'credentials',
      '401. It said: "invalid_client: Unknown".',
    ],
    [{ status: 400, body: { error: `${password} is wrong` } }, 'credentials', '400.'],
    [{ status: 403, body: { error: btoa(`lag-reader:${password}`) } }, 'credentials', '403.'],
    [{ status: 404 }, 'settings', '404, and no token.'],
    [{ status: 429 }, 'refused', '429.'],
    [{ status: 503, body: `<html>${password}` }, 'refused', '503.'],
    [{ body: 'null' }, 'refused', '200, and no token.'],
    [{ body: { access_token: 'a\x01b' } }, 'refused', '200, and no token.'],
    [
      { status: 307, headers: { location: '/elsewhere' } },
      'settings',
      '307, a redirect, which Pollwise does not follow.',
    ],
  ])('explains the answer %j, and asks again next time', async (answer, step, ending) => {
    const { sasl, requests } = await tokenEndpoint((count) => (count === 1 ? answer : numbered(count)));
    const { connect } = await setUp(sasl);
    const fault = await faultFrom(connect());
    expect([fault.step, fault.message.split('HTTP status ')[1], requests.length]).toEqual([step, ending, 1]);
    await connect();
  });

  test.each([
    ['http://127.0.0.1:PORT/', 'refused'],
    ['https://login.test/', 'name-lookup'],
    ['http://login.test/', 'settings'],
    ['http://localhost.login.test/', 'settings'],
    ['file:///token', 'settings'],
    ['login', 'settings'],
  ])('fails for the token URL %s at the step %s', async (url, step) => {
    const tokenUrl = url.replace('PORT', String(await freePorts(1)));
    const { connect } = await setUp({ mechanism: 'OAUTHBEARER', tokenUrl, clientId: 'a' });
    expect((await faultFrom(connect())).step).toBe(step);
  });

  test.each<Record<string, string>>([{ auth: 'a' }, { a_b: 'a' }, { a: 'b\x01c=d' }])(
    'refuses the extension %j',
    async (extensions) => {
      const { connect } = await setUp({ ...(await tokenEndpoint(numbered)).sasl, extensions });
      expect((await faultFrom(connect())).step).toBe('settings');
    },
  );
});

describe('MSK IAM', () => {
  const credentials = path.join(scratchFolder(), 'credentials');
  const host = 'b-1.orders.abc123.c2.kafka.eu-west-1.amazonaws.com';

  // Made-up keys come first in the library's chain, and its sources on the network are off.
  beforeEach(() => {
    writeFileSync(credentials, '[ops]\naws_access_key_id=PROFILEKEY\naws_secret_access_key=made-up\n');
    for (const name of Object.keys(process.env)) if (name.startsWith('AWS_')) vi.stubEnv(name, undefined);
    vi.stubEnv('AWS_EC2_METADATA_DISABLED', 'true');
    vi.stubEnv('AWS_ACCESS_KEY_ID', 'ENVKEY');
    vi.stubEnv('AWS_SECRET_ACCESS_KEY', 'made-up');
    vi.stubEnv('AWS_SHARED_CREDENTIALS_FILE', credentials);
    vi.stubEnv('AWS_CONFIG_FILE', `${credentials}.none`);
  });

  test.each([
    [host, {}, 'ENVKEY', 'eu-west-1'],
    ['boot-abc.c1.kafka-serverless.us-east-2.amazonaws.com', {}, 'ENVKEY', 'us-east-2'],
    ['b-1.a.b.c2.kafka.cn-north-1.amazonaws.com.cn', {}, 'ENVKEY', 'cn-north-1'],
    [host, { region: 'ap-south-1', profile: 'ops' }, 'PROFILEKEY', 'ap-south-1'],
  ])('signs a token for %s with %j', async (host, options, key, region) => {
    const { connect, messages } = await setUp({ mechanism: 'AWS_MSK_IAM', ...options }, { host });
    await connect();
    const signed = new URL(Buffer.from(/Bearer ([\w-]+)/.exec(messages[0])![1], 'base64url').toString());
    expect(signed.host).toBe(`kafka.${region}.amazonaws.com`);
    expect(Object.fromEntries(signed.searchParams)).toMatchObject({
      Action: 'kafka-cluster:Connect',
      'X-Amz-Credential': expect.stringMatching(`^${key}/\\d{8}/${region}/kafka-cluster/aws4_request$`),
      'X-Amz-Signature': expect.stringMatching(/^[\da-f]{64}$/),
    });
  });

  test('signs from its own bundle', async () => {
    const signer = createRequire(import.meta.url)('../../dist/msk-signer.js');
    for (const { token } of [
      await signer.generateAuthToken({ region: 'eu-west-1' }),
      await signer.generateAuthTokenFromProfile({ region: 'eu-west-1', awsProfileName: 'ops' }),
    ]) {
      expect(Buffer.from(token, 'base64url').toString()).toContain('X-Amz-Signature=');
    }
  });

  test('explains a profile that does not exist', async () => {
    const { connect } = await setUp({ mechanism: 'AWS_MSK_IAM', profile: 'absent' }, { host });
    expect(await faultFrom(connect())).toMatchObject({
      step: 'credentials',
      message: expect.stringContaining('"absent"'),
    });
  });

  test('asks for a region that the address does not show', async () => {
    const { connect } = await setUp({ mechanism: 'AWS_MSK_IAM' });
    expect(await faultFrom(connect())).toMatchObject({ step: 'settings', message: expect.stringContaining('region') });
  });
});
