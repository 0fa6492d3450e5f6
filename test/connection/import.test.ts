import { writeFileSync } from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { importProperties } from '../../server/src/lag/connection/import';
import { parseJaas } from '../../server/src/lag/connection/jaas';
import { faultFrom, scratchFolder } from './support';

const folder = scratchFolder();
const file = path.join(folder, 'client.properties');

function read(content: string | Buffer) {
  writeFileSync(file, content);
  return importProperties(file);
}

const sasl = (mechanism: string, ...lines: string[]) =>
  ['security.protocol=SASL_SSL', `sasl.mechanism=${mechanism}`, ...lines].join('\n');
const jaas = (options: string) => `sasl.jaas.config=org.example.LoginModule required ${options}`;

const CLEAN = String.raw`bootstrap.servers=a:9093, b:9093
security.protocol=SASL_SSL
sasl.mechanism=SCRAM-SHA-512
sasl.jaas.config=org.apache.kafka.common.security.scram.ScramLoginModule required \
    username='reader' \
    password="p\\"ä;\\\\ //x";
ssl.truststore.location=certs/trust.jks
ssl.truststore.type=JKS
ssl.truststore.password=changeit
session.timeout.ms=45000
`;

test.each<[string, string | Buffer]>([
  ['as it is', CLEAN],
  ['with CRLF and a byte-order mark', `\uFEFF${CLEAN.replaceAll('\n', '\r\n')}`],
  ['as UTF-16', Buffer.from(`\uFEFF${CLEAN}`, 'utf16le')],
  ['with comments in GBK', Buffer.concat([Buffer.from('2320c5e4d6c30a', 'hex'), Buffer.from(CLEAN)])],
  ['with colons, tabs and trailing spaces', CLEAN.replace(/^([\w.]+)=(.*[^\\\n])$/gm, '\t$1 :\t$2  ')],
  ['with a \\u escape', CLEAN.replace('ä', '\\u00e4')],
  ['in lower case', CLEAN.replace('SASL_SSL', 'sasl_ssl').replace('SCRAM-SHA', 'scram-sha')],
  ['with a setting given twice', `security.protocol=PLAINTEXT\n${CLEAN}`],
])("reads Java's file %s", async (_, content) => {
  expect(await read(content)).toStrictEqual({
    settings: {
      bootstrapServers: ['a:9093', 'b:9093'],
      tls: { trustStore: path.join(folder, 'certs/trust.jks') },
      sasl: { mechanism: 'SCRAM-SHA-512', username: 'reader' },
    },
    secrets: { password: 'p"ä;\\ //x', trustStorePassword: 'changeit' },
    warnings: [],
  });
});

test("reads librdkafka's file, whose backslashes are no escapes", async () => {
  const imported = await read(String.raw`metadata.broker.list=a:1
security.protocol=sasl_ssl
sasl.mechanisms=PLAIN
sasl.username=KEY
sasl.password=a\tb+/=
ssl.ca.location=C:\certs\new.pem
ssl.certificate.location=/etc/client.crt
ssl.key.location=client.key
ssl.key.password=k`);
  expect(imported).toStrictEqual({
    settings: {
      bootstrapServers: ['a:1'],
      tls: { trustStore: 'C:\\certs\\new.pem', keyStore: '/etc/client.crt', keyFile: path.join(folder, 'client.key') },
      sasl: { mechanism: 'PLAIN', username: 'KEY' },
    },
    secrets: { password: 'a\\tb+/=', keyPassword: 'k' },
    warnings: [],
  });
});

test("finds a store from the working folder, as Kafka's tools do", async () => {
  const { settings } = await read('security.protocol=SSL\nssl.truststore.location=package.json');
  expect(settings.tls).toEqual({ trustStore: path.resolve('package.json') });
});

const url = 'sasl.oauthbearer.token.endpoint.url=https://login.test/token';
const oauth = (...lines: string[]) => lines.map((line) => `sasl.oauthbearer.${line}`);

test.each([
  ['Kafka 3', [url, jaas('clientId="id" clientSecret="s" scope="kafka" extension_pool="p";')]],
  [
    'Kafka 4',
    [
      url,
      jaas('extension_pool=p;'),
      ...oauth('client.credentials.client.id=id', 'client.credentials.client.secret=s', 'scope=kafka'),
    ],
  ],
  ['librdkafka', [url, ...oauth('method=oidc', 'client.id=id', 'client.secret=s', 'scope=kafka', 'extensions=pool=p')]],
  [
    'Strimzi',
    [
      jaas(
        'oauth.client.id="id" oauth.client.secret="s" oauth.scope="kafka" extension_pool="p" oauth.token.endpoint.uri="https://login.test/token" ;',
      ),
    ],
  ],
])('reads OAuth as %s spells it', async (_, lines) => {
  expect(await read(sasl('OAUTHBEARER', ...lines))).toMatchObject({
    settings: {
      sasl: {
        mechanism: 'OAUTHBEARER',
        tokenUrl: 'https://login.test/token',
        clientId: 'id',
        scope: 'kafka',
        extensions: { pool: 'p' },
      },
    },
    secrets: { password: 's' },
    warnings: [],
  });
});

test.each([
  ['AWS_MSK_IAM', 'sasl.client.callback.handler.class=software.amazon.msk.auth.iam.IAMClientCallbackHandler'],
  ['OAUTHBEARER', 'sasl.login.callback.handler.class=software.amazon.msk.auth.iam.IAMOAuthBearerLoginCallbackHandler'],
])('reads MSK IAM written as %s', async (mechanism, handler) => {
  const { settings, warnings } = await read(sasl(mechanism, handler, jaas('awsProfileName="ops";')));
  expect([settings.sasl, warnings]).toEqual([{ mechanism: 'AWS_MSK_IAM', profile: 'ops' }, []]);
});

test.each([
  ['', []],
  ['schema.registry.ssl.truststore.location=a\nrequest.timeout.ms=1', []],
  ['security.protocol=SSL\nssl.endpoint.identification.algorithm=HTTPS', []],
  ['security.protocol=SSL\nssl.endpoint.identification.algorithm=', [/always checks the name/]],
  ['security.protocol=SSL\nenable.ssl.certificate.verification=false', [/always verifies/]],
  ['security.protocol=SSL\nssl.cipher.suites=A', [/does not follow ssl\.cipher\.suites\./]],
  ['sasl.mechanism=PLAIN', [/is PLAINTEXT, which leaves out sasl\.mechanism\./]],
  [
    'spring.kafka.bootstrap-servers=a:1\nSECURITY_PROTOCOL=SSL',
    [/spring\.kafka\.bootstrap-servers, SECURITY_PROTOCOL/],
  ],
])('warns of what it does not follow in %j', async (content, warnings) => {
  expect((await read(content)).warnings).toEqual(warnings.map((words) => expect.stringMatching(words)));
});

describe('a file that cannot be used', () => {
  const plain = (options: string) => sasl('PLAIN', jaas(options));

  test.each<[string | Buffer, string]>([
    ['security.protocol=hunter2', 'line 1, security.protocol is not a known protocol'],
    ['bootstrap.servers=hunter2', 'bootstrap.servers is not a list of host:port'],
    ['bootstrap.servers={{ BROKER_ENDPOINT }}', 'holds a placeholder'],
    ['security.protocol=SASL_SSL', 'sasl.mechanism is missing, which means Kerberos'],
    [sasl('GSSAPI'), 'line 2, sasl.mechanism is Kerberos'],
    [sasl('hunter2'), 'is not a supported mechanism'],
    [sasl('PLAIN'), 'sasl.jaas.config is missing'],
    [sasl('PLAIN', 'sasl.password=hunter2'), 'sasl.username is missing'],
    [plain('username="a" password="hunter2;'), 'line 3, sasl.jaas.config has a quote that is not closed'],
    [plain('username="a" password=“hunter2”;'), 'needs straight quotes'],
    [plain('username="a" password "hunter2";'), 'not written name="value"'],
    [plain('username="a"\n password="hunter2";'), 'does not end with a semicolon'],
    [plain('username="a" \\ \n password="hunter2";'), 'does not end with a semicolon'],
    [plain('username="a"; password="hunter2";'), 'goes on after its semicolon'],
    [plain('password="hunter2";'), 'names no username'],
    [plain('username="a" password="${file:/hunter2:key}";'), 'holds a placeholder'],
    [plain("username='{{ KEY }}' password='hunter2';"), 'holds a placeholder'],
    [plain('username="a" password="hunter2" tokenauth=true;'), 'delegation token'],
    [Buffer.from(plain('username="a" password="hunter2ä";'), 'latin1'), 'is not UTF-8 text'],
    [sasl('PLAIN', 'sasl.jaas.config=hunter2'), 'does not begin with a login module'],
    [sasl('OAUTHBEARER', jaas('clientSecret="hunter2";')), 'token.endpoint.url is missing'],
    [sasl('OAUTHBEARER', url), 'names no clientId'],
    [sasl('OAUTHBEARER', url.replace('//', '//a:hunter2@')), 'holds a user name or password'],
    [sasl('OAUTHBEARER', url, ...oauth('assertion.file=a')), 'signed assertion'],
    [sasl('AWS_MSK_IAM', jaas('awsRoleArn="hunter2";')), 'names a role to assume'],
    ['security.protocol=SSL\nssl.keystore.location=C:\\certs\\a.jks', 'has lost its backslashes'],
    ['security.protocol=SSL\nssl.keystore.location=a\\\nssl.keystore.password=hunter2', 'runs on into another setting'],
    [Buffer.from('feedfeed00000002', 'hex'), 'is not text'],
    ['#'.repeat(2 ** 21 + 1), 'larger than the limit of 2 MB'],
  ])('is refused with its cause, and no secret (%#)', async (content, words) => {
    const fault = await faultFrom(read(content));
    expect(fault).toMatchObject({ step: 'settings', message: expect.stringContaining(words) });
    expect(JSON.stringify(fault)).not.toMatch(/hunter2/i);
  });

  test('is named when it is missing', async () => {
    expect((await faultFrom(importProperties(`${file}.none`))).message).toBe(`The file ${file}.none does not exist.`);
  });

  test('gives the whole password or a failure, wherever it is cut off', async () => {
    for (let end = 0; end < CLEAN.length; end++) {
      const outcome = await read(CLEAN.slice(0, end)).then(
        ({ secrets }) => secrets.password,
        (error) => error.name,
      );
      expect([undefined, 'Failure', 'p"ä;\\ //x']).toContain(outcome);
    }
  });
});

describe('JAAS', () => {
  const parse = (options: string) => Object.fromEntries(parseJaas(`Module required ${options}`, expect.fail));

  test('has comments, bare words and the escapes of a StreamTokenizer', () => {
    expect(parse(String.raw`/* a="1" */ b = x-1.y c="\101\t\q" d='' ; // e="2"`)).toEqual({
      b: 'x-1.y',
      c: 'A\tq',
      d: '',
    });
  });

  test('gives back any value that is quoted', () => {
    fc.assert(
      fc.property(
        fc.string({
          unit: fc.oneof(fc.constantFrom(...'"\'\\;=/* \n\u2028'), fc.string({ unit: 'grapheme', maxLength: 1 })),
        }),
        fc.constantFrom('"', "'"),
        (password, quote) => {
          const escaped = password.replace(/[\\"']/g, '\\$&').replaceAll('\n', '\\n');
          expect(parse(`password=${quote}${escaped}${quote};`)).toEqual({ password });
        },
      ),
      { seed: 4, numRuns: 300 },
    );
  });
});
