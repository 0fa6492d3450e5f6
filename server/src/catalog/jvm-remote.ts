import { BOUNDED, JVM_SERVICES } from './jvm-services';
import { JVM_SPRING_HTTP } from './jvm-spring-http';
import type { EffectEntry, TimeoutModel } from './model';

const DURATION = 'java.time.Duration';
const APACHE_4 = 'org.apache.http';
const APACHE_4_BUILDERS = ['HttpClients', 'HttpClientBuilder'].map((name) => `${APACHE_4}.impl.client.${name}`);
const REQUEST_CONFIG = `${APACHE_4}.client.config.RequestConfig`;
const TIMED_CONFIG = 'RequestConfig.custom().setConnectTimeout({ms}).setSocketTimeout({ms}).build()';
const APACHE_CARRIERS = [
  ...['setDefaultRequestConfig', 'setConfig', 'setRequestConfig', 'copy', 'createMinimal'],
  ...['setConnectionManager', 'setDefaultSocketConfig', 'setDefaultConnectionConfig', 'setConnectionConfigResolver'],
];

/** A client's `connectTimeout` does not bound the wait for an answer. */
const JDK_REQUEST: TimeoutModel = {
  perCall: true,
  options: [0],
  setters: ['timeout'],
  carriers: ['newBuilder'],
  fixes: [
    {
      at: 'build',
      types: ['java.net.http.HttpRequest'],
      edit: { chainBefore: 'timeout(Duration.ofSeconds({seconds}))' },
      imports: [DURATION],
    },
  ],
};

const URL_TYPES = ['java.net.URL', 'java.net.URI'];
const URL_TIMEOUT: TimeoutModel = {
  localAddresses: /^(file|jar|classpath):/,
  globalHints: ['sun.net.client.defaultReadTimeout'],
};

const HUTOOL_TYPES = ['cn.hutool.http.HttpRequest', 'cn.hutool.http.HttpUtil'];
const HUTOOL_HINTS = ['HttpGlobalConfig.setTimeout', 'setGlobalTimeout'];

/** Mail, text messages and DynamoDB are catalogued with their writes. */
const AWS_SERVICE = String.raw`^(software\.amazon\.awssdk|com\.amazonaws)\.services\.(?!ses|simpleemail|sns|dynamodb)\w+`;
const AWS_OPERATIONS =
  /^(publish|invoke|(get|put|delete|list|head|copy|upload|send|receive|describe|create|update|start)[A-Z]\w*)$/;

const SEARCH_CLIENTS =
  /^(co\.elastic\.clients|org\.(elasticsearch|opensearch)\.client)\b.*\.(Elasticsearch|OpenSearch|RestHighLevel|Rest)Client$/;

export const JVM_REMOTE: readonly EffectEntry[] = [
  ...JVM_SPRING_HTTP,
  ...JVM_SERVICES,
  // The limit is its engine's: CIO, OkHttp and Apache each have one.
  {
    kind: 'remote',
    library: 'HttpClient',
    types: ['io.ktor.client.HttpClient'],
    methods: ['get', 'post', 'put', 'patch', 'delete', 'request', 'submitForm'],
    timeout: BOUNDED,
  },
  {
    kind: 'remote',
    library: 'HttpClient',
    types: ['java.net.http.HttpClient'],
    methods: ['send'],
    timeout: JDK_REQUEST,
  },
  {
    kind: 'remote',
    library: 'HttpClient',
    types: ['java.net.http.HttpClient'],
    methods: ['sendAsync'],
    async: true,
    timeout: JDK_REQUEST,
  },
  {
    kind: 'remote',
    library: 'URLConnection',
    types: URL_TYPES,
    via: ['openConnection'],
    methods: ['getResponseCode', 'getResponseMessage', 'getInputStream', 'getContent'],
    timeout: {
      ...URL_TIMEOUT,
      perCall: true,
      firstCallOnly: true,
      setters: ['setReadTimeout'],
      fixes: [{ at: 'openConnection', edit: { statementAfter: '{variable}.setReadTimeout({ms})' } }],
    },
  },
  {
    kind: 'remote',
    library: 'URL',
    types: URL_TYPES,
    // A URL that came any other way is as likely a file or a resource.
    via: ['new', 'create'],
    methods: ['openStream'],
    timeout: URL_TIMEOUT,
  },
  {
    kind: 'remote',
    library: 'HttpClient',
    types: [...APACHE_4_BUILDERS, `${APACHE_4}.impl.client.CloseableHttpClient`, `${APACHE_4}.client.HttpClient`],
    methods: ['execute'],
    timeout: {
      options: [0, 1, 2],
      setters: ['setSocketTimeout', 'setSoTimeout'],
      carriers: APACHE_CARRIERS,
      fixes: [
        { at: 'build', types: [REQUEST_CONFIG], edit: { chainBefore: 'setSocketTimeout({ms})' } },
        {
          at: 'build',
          types: APACHE_4_BUILDERS,
          edit: { chainBefore: `setDefaultRequestConfig(${TIMED_CONFIG})` },
          imports: [REQUEST_CONFIG],
        },
        {
          at: 'new',
          types: ['Get', 'Post', 'Put', 'Patch', 'Delete'].map((verb) => `${APACHE_4}.client.methods.Http${verb}`),
          edit: { statementAfter: `{variable}.setConfig(${TIMED_CONFIG})` },
          imports: [REQUEST_CONFIG],
        },
      ],
    },
  },
  {
    kind: 'remote',
    library: 'HttpClient',
    types: [/^org\.apache\.hc\.client5\.http\.(impl\.)?classic\.\w*HttpClient(s|Builder)?$/],
    methods: ['execute', 'executeOpen'],
    timeout: {
      options: [0, 1, 2],
      setters: ['setResponseTimeout', 'setSocketTimeout', 'setSoTimeout'],
      carriers: APACHE_CARRIERS,
      defaultMs: 180_000,
      fixes: [
        {
          at: 'build',
          types: ['org.apache.hc.client5.http.config.RequestConfig'],
          edit: { chainBefore: 'setResponseTimeout(Timeout.ofSeconds({seconds}))' },
          imports: ['org.apache.hc.core5.util.Timeout'],
        },
      ],
    },
  },
  {
    kind: 'remote',
    library: 'OkHttp',
    types: ['okhttp3.OkHttpClient', 'okhttp3.Call'],
    methods: ['execute'],
    timeout: {
      setters: ['callTimeout', 'readTimeout'],
      defaultMs: 10_000,
      fixes: [
        {
          at: 'build',
          types: ['okhttp3.OkHttpClient'],
          edit: { chainBefore: 'callTimeout({seconds}, TimeUnit.SECONDS)' },
          imports: ['java.util.concurrent.TimeUnit'],
        },
      ],
    },
  },
  {
    kind: 'remote',
    library: 'HttpRequest',
    types: HUTOOL_TYPES,
    methods: ['execute'],
    timeout: {
      setters: ['timeout', 'setReadTimeout'],
      carriers: ['setConfig'],
      globalHints: HUTOOL_HINTS,
      fixes: [{ edit: { chainBefore: 'timeout({ms})' } }],
    },
  },
  ...['get', 'post'].map((method): EffectEntry => ({
    kind: 'remote',
    library: 'HttpUtil',
    types: ['cn.hutool.http.HttpUtil'],
    methods: [method],
    notVia: ['createGet', 'createPost', 'createRequest'],
    timeout: {
      argument: method === 'get' ? 1 : 2,
      globalHints: HUTOOL_HINTS,
      fixes: [{ edit: { argument: '{ms}' } }],
    },
  })),
  { kind: 'remote', library: 'Retrofit', types: ['retrofit2.Call'], methods: ['execute'], timeout: BOUNDED },
  // Quarkus gives it a read timeout of 30 s.
  {
    kind: 'remote',
    library: 'REST client',
    types: ['org.eclipse.microprofile.rest.client.inject.RegisterRestClient'],
    methods: /./,
    timeout: BOUNDED,
  },
  { kind: 'remote', library: 'Feign', types: ['feign.RequestLine'], methods: /./, timeout: BOUNDED },
  {
    kind: 'remote',
    library: 'gRPC',
    types: [/Grpc$/],
    via: [/Blocking(V2)?Stub$/],
    methods: /^(?!with[A-Z]|new[A-Z]|get(Channel|CallOptions)$|toString$)/,
    timeout: {
      perCall: true,
      setters: ['withDeadlineAfter', 'withDeadline'],
      // An interceptor, a service config or the calling context can bring a deadline.
      globalHints: ['ClientInterceptor', 'defaultServiceConfig', 'Context.current()', 'GrpcChannelBuilderCustomizer'],
      settings: ['spring.grpc.client.default-channel.default-deadline'],
      fixes: [
        {
          edit: { chainBefore: 'withDeadlineAfter({seconds}, TimeUnit.SECONDS)' },
          imports: ['java.util.concurrent.TimeUnit'],
        },
      ],
    },
  },
  {
    kind: 'remote',
    library: 'Elasticsearch',
    types: [SEARCH_CLIENTS],
    methods: /^(index|bulk|get|m?search|count|exists|(update|delete)(ByQuery)?|performRequest)$/,
    timeout: BOUNDED,
  },
  {
    kind: 'wait',
    library: 'ActionFuture',
    types: [/^org\.(elasticsearch|opensearch)\./],
    methods: ['actionGet'],
    timeout: { argument: 0, perCall: true, fixes: [{ edit: { argument: '{ms}' } }] },
  },
  {
    kind: 'remote',
    library: 'AWS',
    types: [new RegExp(String.raw`${AWS_SERVICE}\.\w+Async(Client)?(Builder)?$`)],
    methods: AWS_OPERATIONS,
    async: true,
    timeout: BOUNDED,
  },
  {
    kind: 'remote',
    library: 'AWS',
    types: [new RegExp(String.raw`${AWS_SERVICE}\.(\w+Client(Builder)?|(Amazon|AWS)(?!\w*Exception)\w+)$`)],
    methods: AWS_OPERATIONS,
    timeout: BOUNDED,
  },
];
