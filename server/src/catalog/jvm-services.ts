import type { EffectEntry, TimeoutModel } from './model';

/** Further HTTP clients of the JVM, and the clients of services. */

/** The library gives up by itself, after a time that depends on its retries. */
export const BOUNDED: TimeoutModel = { perCall: true, defaultMs: 'bounded' };

const service = (library: string, type: string | RegExp, methods: EffectEntry['methods']): EffectEntry => ({
  kind: 'remote',
  library,
  types: [type],
  methods,
  timeout: BOUNDED,
});

const sender = (library: string, type: string | RegExp, methods: EffectEntry['methods']): EffectEntry => ({
  kind: 'remote',
  library,
  types: [type],
  methods,
  write: { kind: 'message' },
});

const JAX_RS_SENDS = ['get', 'post', 'put', 'delete', 'method', 'invoke'];

const HTTP_CLIENTS: readonly EffectEntry[] = [
  {
    kind: 'remote',
    library: 'JAX-RS',
    types: [/^(jakarta|javax)\.ws\.rs\.client\.(Client(Builder)?|WebTarget)$/],
    via: ['request'],
    // An answer's headers and body have a `get` and a `put` too.
    notVia: ['async', 'rx', ...JAX_RS_SENDS],
    methods: JAX_RS_SENDS,
    timeout: {
      setters: ['readTimeout'],
      carriers: ['newClient', 'withConfig', 'httpEngine'],
      // Each implementation has properties of its own for it.
      globalHints: ['READ_TIMEOUT', 'client.readTimeout', 'SocketTimeout'],
      variants: [{ libraries: ['jersey-client', 'spring-boot-starter-jersey'] }],
      defaultMs: 'bounded',
    },
  },
  {
    kind: 'remote',
    library: 'Request',
    types: ['org.apache.http.client.fluent.Request'],
    methods: ['execute'],
    timeout: { setters: ['socketTimeout'], carriers: ['config'] },
  },
  {
    kind: 'remote',
    library: 'HttpClient',
    types: ['org.apache.commons.httpclient.HttpClient'],
    methods: ['executeMethod'],
    timeout: { globalHints: ['setSoTimeout', 'soTimeout', 'SO_TIMEOUT', 'http.socket.timeout', '.setTimeout('] },
  },
  {
    kind: 'remote',
    library: 'Unirest',
    types: [/^(kong\.unirest(\.core)?|com\.mashape\.unirest\.http)\.Unirest$/],
    methods: ['asString', 'asJson', 'asObject', 'asBytes', 'asEmpty'],
  },
  {
    kind: 'remote',
    library: 'WebServiceTemplate',
    types: [/^org\.springframework\.ws\.client\.core\.(WebService(Template|Operations)|support\.\w+Support)$/],
    methods: /^(marshalSend|send(Source)?)AndReceive/,
  },
  {
    ...service('Jsoup', 'org.jsoup.Jsoup', ['get', 'post', 'execute']),
    via: ['connect'],
    notVia: ['get', 'post', 'execute'],
  },
];

export const JVM_SERVICES: readonly EffectEntry[] = [
  ...HTTP_CLIENTS,
  service('FHIR', /^ca\.uhn\.fhir\.(rest\.client\.api\.IGenericClient|context\.FhirContext)$/, ['execute']),
  {
    kind: 'remote',
    library: 'GenAI',
    types: ['com.google.genai.Client'],
    notVia: ['async'],
    methods: ['generateContent', 'embedContent', 'generateImages'],
    // It lifts OkHttp's limits, and only these options set another.
    timeout: { globalHints: ['HttpOptions', 'ClientOptions'] },
  },
  service('MinIO', 'io.minio.MinioClient', /^(put|get|stat|copy|upload|download|remove)Object$/),
  service('Storage', 'com.google.cloud.storage.Storage', ['create', 'createFrom', 'readAllBytes', 'delete']),
  service('BigQuery', 'com.google.cloud.bigquery.BigQuery', ['insertAll']),
  sender('Mailer', 'io.quarkus.mailer.Mailer', ['send']),
  sender('Mailer', /^org\.simplejavamail\.(api\.)?mailer\.Mailer(Builder)?$/, ['sendMail']),
  sender('Email', /^org\.apache\.commons\.mail(2\.\w+)?\.\w*Email$/, ['send']),
  sender('MailUtil', 'cn.hutool.extra.mail.MailUtil', ['send', 'sendText', 'sendHtml']),
  sender('Mailgun', 'com.mailgun.api.v3.MailgunMessagesApi', ['sendMessage']),
  sender('Notify', /^uk\.gov\.service\.notify\.NotificationClient(Api)?$/, ['sendEmail', 'sendSms', 'sendLetter']),
  sender('SMS', /^com\.aliyun\.dysmsapi\d+\.Client$/, /^send(Batch)?Sms/),
];
