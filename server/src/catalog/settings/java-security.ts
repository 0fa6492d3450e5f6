import { allSince, type SettingSpec, spec } from './model';

const [short, int, long, double] = [spec('short'), spec('int'), spec('long'), spec('double')];
const [flag, text, secret, list, type] = [
  spec('boolean'),
  spec('string'),
  spec('password'),
  spec('list'),
  spec('class'),
];

const OAUTH = 'org.apache.kafka.common.security.oauthbearer';

/** The keys by which a kafka-clients consumer encrypts and authenticates. */
export const JAVA_SECURITY_SETTINGS: readonly SettingSpec[] = [
  text('security.protocol', 'PLAINTEXT', {
    values: ['PLAINTEXT', 'SSL', 'SASL_PLAINTEXT', 'SASL_SSL'],
    ignoresCase: true,
  }),
  text('security.providers', undefined, { since: '2.4' }),

  text('ssl.protocol', 'TLSv1.3', {
    earlier: [
      { before: '2.5', default: 'TLS' },
      { before: '2.6', default: 'TLSv1.2' },
    ],
  }),
  list('ssl.enabled.protocols', 'TLSv1.2,TLSv1.3', {
    earlier: [
      { before: '2.5', default: 'TLSv1.2,TLSv1.1,TLSv1' },
      { before: '2.6', default: 'TLSv1.2' },
    ],
  }),
  list('ssl.cipher.suites'),
  text('ssl.provider'),
  text('ssl.endpoint.identification.algorithm', 'https'),
  type('ssl.engine.factory.class', undefined, { since: '2.6' }),
  text('ssl.secure.random.implementation'),
  secret('ssl.key.password'),
  text('ssl.keymanager.algorithm', 'SunX509'),
  text('ssl.keystore.type', 'JKS'),
  text('ssl.keystore.location'),
  secret('ssl.keystore.password'),
  text('ssl.trustmanager.algorithm', 'PKIX'),
  text('ssl.truststore.type', 'JKS'),
  text('ssl.truststore.location'),
  secret('ssl.truststore.password'),
  ...allSince('2.7', [
    secret('ssl.keystore.key'),
    secret('ssl.keystore.certificate.chain'),
    secret('ssl.truststore.certificates'),
  ]),

  text('sasl.mechanism', 'GSSAPI'),
  secret('sasl.jaas.config'),
  type('sasl.client.callback.handler.class'),
  type('sasl.login.callback.handler.class'),
  type('sasl.login.class'),
  short('sasl.login.refresh.buffer.seconds', 300, { min: 0, max: 3600 }),
  short('sasl.login.refresh.min.period.seconds', 60, { min: 0, max: 900 }),
  double('sasl.login.refresh.window.factor', 0.8, { min: 0.5, max: 1 }),
  double('sasl.login.refresh.window.jitter', 0.05, { min: 0, max: 0.25 }),
  text('sasl.kerberos.service.name'),
  text('sasl.kerberos.kinit.cmd', '/usr/bin/kinit'),
  long('sasl.kerberos.min.time.before.relogin', 60_000, { unit: 'ms' }),
  double('sasl.kerberos.ticket.renew.jitter', 0.05),
  double('sasl.kerberos.ticket.renew.window.factor', 0.8),
  ...allSince('3.1', [
    int('sasl.login.connect.timeout.ms'),
    int('sasl.login.read.timeout.ms'),
    long('sasl.login.retry.backoff.ms', 100),
    long('sasl.login.retry.backoff.max.ms', 10_000),
    int('sasl.oauthbearer.clock.skew.seconds', 30),
    list('sasl.oauthbearer.expected.audience'),
    text('sasl.oauthbearer.expected.issuer'),
    text('sasl.oauthbearer.jwks.endpoint.url'),
    long('sasl.oauthbearer.jwks.endpoint.refresh.ms', 3_600_000),
    long('sasl.oauthbearer.jwks.endpoint.retry.backoff.ms', 100),
    long('sasl.oauthbearer.jwks.endpoint.retry.backoff.max.ms', 10_000),
    text('sasl.oauthbearer.scope.claim.name', 'scope'),
    text('sasl.oauthbearer.sub.claim.name', 'sub'),
    text('sasl.oauthbearer.token.endpoint.url'),
  ]),
  flag('sasl.oauthbearer.header.urlencode', false, { since: '3.9' }),
  ...allSince('4.1', [
    text('sasl.oauthbearer.assertion.algorithm', 'RS256', { values: ['ES256', 'RS256'], ignoresCase: true }),
    text('sasl.oauthbearer.assertion.claim.aud'),
    int('sasl.oauthbearer.assertion.claim.exp.seconds', 300, { min: 0, max: 86_400 }),
    text('sasl.oauthbearer.assertion.claim.iss'),
    flag('sasl.oauthbearer.assertion.claim.jti.include', false),
    int('sasl.oauthbearer.assertion.claim.nbf.seconds', 60, { min: 0, max: 3600 }),
    text('sasl.oauthbearer.assertion.claim.sub'),
    text('sasl.oauthbearer.assertion.file'),
    text('sasl.oauthbearer.assertion.private.key.file'),
    secret('sasl.oauthbearer.assertion.private.key.passphrase'),
    text('sasl.oauthbearer.assertion.template.file'),
    text('sasl.oauthbearer.client.credentials.client.id'),
    secret('sasl.oauthbearer.client.credentials.client.secret'),
    type('sasl.oauthbearer.jwt.retriever.class', `${OAUTH}.DefaultJwtRetriever`),
    type('sasl.oauthbearer.jwt.validator.class', `${OAUTH}.DefaultJwtValidator`),
    text('sasl.oauthbearer.scope'),
  ]),
  ...allSince('4.4', [
    flag('sasl.oauthbearer.allow.unverified.audience', false),
    flag('sasl.oauthbearer.allow.unverified.issuer', false),
  ]),
];
