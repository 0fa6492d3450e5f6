import { generateKeyPairSync } from 'node:crypto';
import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import forge from 'node-forge';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { readServers } from '../../client/src/prometheus/entries';
import { freePorts } from '../../scripts/kafka/broker.mjs';
import { startPrometheus } from '../../scripts/prometheus.mjs';
import { faultOf } from '../../server/src/lag/failure';
import { Prometheus, valueOf } from '../../server/src/prometheus/client';
import { anyOf, is, matches, quoted, selector } from '../../server/src/text/promql';
import { folderWith } from '../cli/harness';
import { line, past, serve } from './support';

const PASSWORD = 'open sesame';
const NAMES = ['a.b', 'aXb', 'a"} or up{b="', 'a\\', '.*', 'a|aXb', '计费\n', '$1 {{ x }} [(', '`'];

let real: Awaited<ReturnType<typeof startPrometheus>>;
beforeAll(async () => {
  real = await startPrometheus({
    users: { reader: '$2b$04$tT7m2Icd2ADUzKMBhaI1ouBy8Ii7GNXO.pJcRZZBY86PCd.e5DBe2' },
    past: past(
      NAMES.map((group, at) => line('lag', { group }, () => at)),
      { beforeS: 60 },
    ),
  });
});
afterAll(() => real?.stop());

const signedIn = (secret = PASSWORD, url = real.url) =>
  new Prometheus({ settings: { url, auth: 'basic', username: 'reader' }, secret });
const withToken = (url: string, limitMs?: number) =>
  new Prometheus({ settings: { url, auth: 'bearer' }, secret: 'very-secret-token\n' }, limitMs);
const faultFrom = (asking: Promise<unknown>) => asking.then(() => expect.unreachable(), faultOf);

test.each(NAMES)('the name %j selects itself alone, as a text and in a pattern', async (name) => {
  for (const matcher of [is('group', name), matches('group', anyOf([name]))]) {
    const found = await signedIn().query(selector('lag', [matcher]));
    expect(found.map(({ labels }) => labels.group)).toEqual([name]);
  }
});

test('Prometheus reads any text back as it was', async () => {
  const texts = fc.sample(fc.string({ unit: 'binary', minLength: 1 }), { seed: 8, numRuns: 40 });
  const found = await signedIn().query(
    texts
      .map(
        (text, at) =>
          `count_values("n", vector(${at})) * 0 + on () group_left (text) label_replace(vector(0), "text", ${quoted(text.replaceAll('$', '$$$$'))}, "", "")`,
      )
      .join(' or '),
  );
  expect(found.map(({ labels }) => labels.text).sort()).toEqual(texts.toSorted());
});

test.each(['/', '/api/v1', '/api/v1/query/', '/graph'])('the address may end in %s', async (end) => {
  expect((await signedIn(PASSWORD, real.url + end).query('-1 / 0')).map(valueOf)).toEqual([-Infinity]);
});

test('what the real one refuses is named', async () => {
  const anonymous = new Prometheus({ settings: { url: real.url } });
  expect(await faultFrom(anonymous.now())).toMatchObject({
    step: 'credentials',
    message: expect.stringContaining('wants a sign-in'),
  });
  expect((await faultFrom(signedIn('wrong').now())).message).toContain('refused the user name and password');
  expect((await faultFrom(signedIn().query('sum('))).message).toMatch(/refused the query\. It said: ".*parse error/);
  expect((await faultFrom(signedIn().query('lag[5m]'))).message).toContain('a range of values');
  expect((await faultFrom(signedIn(PASSWORD, `${real.url}/other`).now())).message).toContain('status 404');
  expect((await faultFrom(signedIn(PASSWORD, real.url.replace('http', 'https')).now())).message).toContain('speak TLS');
});

test('a token goes to the address given, under its path, and never on through a redirect', async () => {
  const heard: unknown[] = [];
  const other = await serve((request, response) => response.end(heard.push(request.headers)));
  const first = await serve(({ url, headers }, response) => {
    heard.push([url, headers.authorization]);
    response.writeHead(307, { location: `${other}/api/v1/query` }).end();
  });
  expect((await faultFrom(withToken(`${first}/prom`).now())).message).toContain('redirect');
  expect(heard).toEqual([['/prom/api/v1/query', 'Bearer very-secret-token']]);
});

test('over TLS, a token goes only to a server that the trust store vouches for', async () => {
  const key = generateKeyPairSync('rsa', { modulusLength: 2048 }).privateKey.export({ type: 'pkcs1', format: 'pem' });
  const [own, made] = [forge.pki.privateKeyFromPem(String(key)), forge.pki.createCertificate()];
  made.publicKey = forge.pki.setRsaPublicKey(own.n, own.e);
  made.validity = { notBefore: new Date(Date.now() - 86_400_000), notAfter: new Date(Date.now() + 86_400_000) };
  made.setSubject([{ name: 'commonName', value: 'test' }]);
  made.setIssuer(made.subject.attributes);
  made.setExtensions([{ name: 'subjectAltName', altNames: [{ type: 7, ip: '127.0.0.1' }] }]);
  made.sign(own, forge.md.sha256.create());
  const cert = forge.pki.certificateToPem(made);
  let requests = 0;
  const answer = (): string => `{"status":"success","data":{"resultType":"scalar","result":[${++requests},"0"]}}`;
  const url = await serve((_, response) => response.end(answer()), { key, cert });

  expect((await faultFrom(withToken(url).now())).message).toContain('not signed by a trusted authority');
  const trustStore = `${folderWith({ 'ca.pem': cert })}/ca.pem`;
  expect(await new Prometheus({ settings: { url, auth: 'bearer', trustStore }, secret: 'token' }).now()).toBe(1000);
});

test.each([
  [200, '<html>Sign in</html>', /did not answer as its query API does/],
  [200, '{"status":"success","data":{"resultType":"vector","result":[{"metric":{},"value":7}]}}', /did not answer as/],
  [503, 'Service Unavailable', /is not serving \(HTTP status 503\)/],
  [503, '{"status":"error","errorType":"timeout","error":"query timed out"}', /took too long/],
  [403, '{"status":"error","error":"bad token very-secret-token"}', /refused the token \(HTTP status 403\)\.$/],
])('status %i with %s is named', async (status, body, message) => {
  const url = await serve((_, response) => response.writeHead(status).end(body));
  expect((await faultFrom(withToken(url).now())).message).toMatch(message);
});

test('a refusal, silence, an answer that stops and one without end are each named', async () => {
  const closed = `http://127.0.0.1:${(await freePorts(1))[0]}`;
  expect((await faultFrom(withToken(closed).now())).message).toContain('refused the connection');
  for (const url of [await serve(() => undefined), await serve((_, response) => response.write('{'))])
    expect((await faultFrom(withToken(url, 100).now())).message).toContain('did not answer within');
  const huge = Buffer.concat(Array(65).fill(gzipSync(Buffer.alloc(2 ** 20, ' '))));
  const url = await serve((_, response) => response.setHeader('content-encoding', 'gzip').end(huge));
  expect((await faultFrom(withToken(url).now())).message).toContain('larger than the limit of 64 MB');
});

test.each([
  [{ url: 'https://p.example', auth: 'bearer', exporterLabels: { job: 'a' } }, undefined],
  [{ url: 'http://p.example' }, undefined],
  [{ url: 'p.example:9090' }, /must begin with https/],
  [{ url: 'http://p.example', auth: 'bearer' }, /over http only to this computer/],
  [{ url: 'https://me:hunter2@p.example' }, /must not hold a user name or a password/],
  [{ url: 'https://p.example', token: 'hunter2' }, /does not belong in settings/],
  [{ url: 'https://p.example', auth: 'basic' }, /need each other/],
  [{ url: 'https://p.example', exporterLabels: { 'a"}': 'b' } }, /not the name of a label/],
])('the setting %j', (entry, problem) => {
  const [read] = readServers({ user: [{ name: 'prod', ...entry }], workspace: undefined });
  expect(read.settings).toEqual(problem ? undefined : entry);
  expect(read.problem).toEqual(problem && expect.stringMatching(problem));
  expect(read.problem ?? '').not.toContain('hunter2');
});

test('closing ends the queries under way, and those that follow', async () => {
  const prometheus: Prometheus = withToken(await serve(() => prometheus.close()));
  for (let round = 0; round < 2; round++) expect((await faultFrom(prometheus.now())).message).toContain('ABORT_ERR');
});
