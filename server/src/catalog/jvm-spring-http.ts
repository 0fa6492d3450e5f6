import type { CodeRecipe, EffectEntry, TimeoutModel, TimeoutVariant } from './model';

/** Spring's HTTP clients, whose timeouts are those of the transport beneath them. */

const SPRING = 'org.springframework';
const DURATION = 'java.time.Duration';
const TEMPLATE = `${SPRING}.web.client.RestTemplate`;
const TEMPLATE_BUILDERS = ['web.client', 'restclient'].map((home) => `${SPRING}.boot.${home}.RestTemplateBuilder`);
const TEMPLATE_METHODS = /^((get|post|patch)For(Object|Entity|Location)|headForHeaders|exchange|execute|put|delete)$/;
const REST_CLIENT = `${SPRING}.web.client.RestClient`;
const WEB_CLIENT = `${SPRING}.web.reactive.function.client.WebClient`;
const BOOT_SETTINGS = ['spring.http.clients.read-timeout', 'spring.http.client.read-timeout'];

const factory = (name: string): string => `${SPRING}.http.client.${name}ClientHttpRequestFactory`;
const boot = (version: string): [string, string] => ['spring-boot', version];

const CHOSEN_TRANSPORTS: readonly TimeoutVariant[] = [
  { types: [factory('HttpComponents')], since: boot('3'), defaultMs: 180_000 },
  { types: ['OkHttp3', 'Jetty', 'Reactor', 'ReactorNetty'].map(factory), defaultMs: 10_000 },
  { types: ['Simple', 'Jdk', 'HttpComponents'].map(factory) },
];

/** Apache HttpClient 5 is preferred wherever it is on the classpath, and some starters put it there. */
const APACHE_5_DETECTED: readonly TimeoutVariant[] = [
  {
    libraries: ['httpclient5', 'feign-hc5', 'spring-cloud-starter-netflix-eureka-client'],
    since: boot('3'),
    defaultMs: 180_000,
  },
  { libraries: ['spring-boot-starter-data-elasticsearch'], since: boot('4'), defaultMs: 180_000 },
];
const JETTY_DETECTED: TimeoutVariant = { libraries: ['jetty-client'], since: boot('3.2'), defaultMs: 10_000 };
const REACTOR = ['reactor-netty', 'reactor-netty-http', 'spring-boot-starter-webflux', 'spring-boot-starter-webclient'];
const REST_CLIENT_DETECTS: readonly TimeoutVariant[] = [
  ...APACHE_5_DETECTED,
  JETTY_DETECTED,
  { libraries: REACTOR, defaultMs: 'bounded' },
];

/** What the blocking clients share: all take a request factory. */
const ON_FACTORY: TimeoutModel = {
  setters: [
    ...['setReadTimeout', 'readTimeout', 'withReadTimeout', 'withTimeouts:1', 'callTimeout'],
    ...['setResponseTimeout', 'responseTimeout', 'setSocketTimeout', 'setSoTimeout'],
  ],
  carriers: [
    ...['new', 'setRequestFactory', 'requestFactory', 'requestFactoryBuilder', 'requestFactorySettings', 'build'],
    ...['clientSettings', 'customizers', 'additionalCustomizers', 'configure', 'apply', 'get', 'withCustomizer'],
    ...['setHttpClient', 'setDefaultRequestConfig', 'setConnectionManager', 'doOnConnected'],
    ...['setDefaultConnectionConfig', 'setDefaultSocketConfig', 'builder', 'create'],
  ],
  globalHints: ['sun.net.client.defaultReadTimeout'],
};

const FACTORY_FIXES: readonly CodeRecipe[] = [
  {
    at: 'new',
    types: [factory('Simple')],
    edit: { statementAfter: '{variable}.setReadTimeout({ms})' },
  },
  {
    at: 'new',
    types: [factory('Jdk')],
    edit: { statementAfter: '{variable}.setReadTimeout(Duration.ofSeconds({seconds}))' },
    imports: [DURATION],
  },
];

const REST_CLIENT_TIMEOUT: TimeoutModel = {
  ...ON_FACTORY,
  blankTypes: [`${REST_CLIENT}.Builder`],
  settings: BOOT_SETTINGS,
  unseenHints: ['RestClientCustomizer', 'ClientHttpRequestFactoryBuilder', 'ClientHttpRequestFactorySettings'],
  variants: [...CHOSEN_TRANSPORTS, { types: [TEMPLATE] }, ...REST_CLIENT_DETECTS],
  fixes: [
    ...FACTORY_FIXES,
    {
      at: 'build',
      types: [REST_CLIENT],
      edit: { chainBefore: 'requestFactory(requestFactoryWithTimeout())' },
      imports: [DURATION, factory('Jdk')],
      member: [
        'private static JdkClientHttpRequestFactory requestFactoryWithTimeout() {',
        '\tJdkClientHttpRequestFactory factory = new JdkClientHttpRequestFactory();',
        '\tfactory.setReadTimeout(Duration.ofSeconds({seconds}));',
        '\treturn factory;',
        '}',
      ],
    },
  ],
};

const WEB_CLIENT_TIMEOUT: TimeoutModel = {
  setters: ['timeout', 'responseTimeout', 'setReadTimeout'],
  carriers: [
    ...['clientConnector', 'new', 'doOnConnected', 'doOnRequest', 'tcpConfiguration', 'from', 'apply'],
    ...['httpRequest', 'transform', 'transformDeferred', 'as', 'zip', 'when', 'merge', 'concat'],
  ],
  interceptors: ['filter', 'filters'],
  blankTypes: [`${WEB_CLIENT}.Builder`],
  settings: ['spring.http.clients.read-timeout', 'spring.http.reactiveclient.read-timeout'],
  unseenHints: [
    'WebClientCustomizer',
    'ClientHttpConnector ',
    'ClientHttpConnectorBuilder',
    'ReactorNettyHttpClientMapper',
  ],
  variants: [{ types: [`${SPRING}.http.client.reactive.JettyClientHttpConnector`], defaultMs: 'bounded' }],
};

const BLOCKS = ['block', 'blockOptional', 'blockFirst', 'blockLast'];

const BLOCK_TIMEOUT: TimeoutModel = {
  ...WEB_CLIENT_TIMEOUT,
  argument: 0,
  fixes: [{ edit: { argument: 'Duration.ofSeconds({seconds})' }, imports: [DURATION] }],
};

export const JVM_SPRING_HTTP: readonly EffectEntry[] = [
  {
    kind: 'remote',
    library: 'RestTemplate',
    types: [TEMPLATE, `${SPRING}.web.client.RestOperations`],
    methods: TEMPLATE_METHODS,
    timeout: {
      ...ON_FACTORY,
      variants: CHOSEN_TRANSPORTS,
      fixes: [
        ...FACTORY_FIXES,
        {
          at: 'new',
          arguments: 0,
          types: [TEMPLATE],
          edit: { argument: 'requestFactoryWithTimeouts()' },
          imports: [factory('Simple')],
          member: [
            'private static SimpleClientHttpRequestFactory requestFactoryWithTimeouts() {',
            '\tSimpleClientHttpRequestFactory factory = new SimpleClientHttpRequestFactory();',
            '\tfactory.setConnectTimeout({ms});',
            '\tfactory.setReadTimeout({ms});',
            '\treturn factory;',
            '}',
          ],
        },
      ],
    },
  },
  {
    kind: 'remote',
    library: 'RestTemplate',
    types: TEMPLATE_BUILDERS,
    methods: TEMPLATE_METHODS,
    timeout: {
      ...ON_FACTORY,
      blankTypes: TEMPLATE_BUILDERS,
      settings: BOOT_SETTINGS,
      unseenHints: ['RestTemplateCustomizer', 'ClientHttpRequestFactoryBuilder', 'ClientHttpRequestFactorySettings'],
      variants: [
        ...CHOSEN_TRANSPORTS,
        ...APACHE_5_DETECTED,
        { libraries: ['httpclient'], before: boot('3') },
        JETTY_DETECTED,
        { libraries: ['okhttp', 'feign-okhttp'], before: boot('3.4'), defaultMs: 10_000 },
        { libraries: REACTOR, since: boot('3.4'), defaultMs: 'bounded' },
      ],
      fixes: [
        ...FACTORY_FIXES,
        {
          at: 'build',
          types: TEMPLATE_BUILDERS,
          since: boot('3.4'),
          edit: { chainBefore: 'readTimeout(Duration.ofSeconds({seconds}))' },
          imports: [DURATION],
        },
        {
          at: 'build',
          types: TEMPLATE_BUILDERS,
          since: boot('2.1'),
          edit: { chainBefore: 'setReadTimeout(Duration.ofSeconds({seconds}))' },
          imports: [DURATION],
        },
      ],
    },
  },
  {
    kind: 'remote',
    library: 'RestClient',
    types: [REST_CLIENT],
    via: ['retrieve'],
    methods: ['body', 'requiredBody', 'toEntity', 'toBodilessEntity'],
    timeout: REST_CLIENT_TIMEOUT,
  },
  {
    kind: 'remote',
    library: 'RestClient',
    types: [REST_CLIENT],
    methods: ['exchange', 'exchangeForRequiredValue'],
    timeout: REST_CLIENT_TIMEOUT,
  },
  {
    kind: 'remote',
    library: 'WebClient',
    types: [WEB_CLIENT],
    methods: BLOCKS,
    timeout: BLOCK_TIMEOUT,
  },
  {
    kind: 'remote',
    library: 'WebClient',
    types: [WEB_CLIENT],
    methods: ['toFuture'],
    async: true,
    timeout: {
      ...WEB_CLIENT_TIMEOUT,
      fixes: [{ edit: { chainBefore: 'timeout(Duration.ofSeconds({seconds}))' }, imports: [DURATION] }],
    },
  },
  // Any other publisher is judged only where it combines requests.
  {
    kind: 'wait',
    library: 'Reactor',
    types: ['reactor.core.publisher.Mono', 'reactor.core.publisher.Flux'],
    methods: BLOCKS,
    timeout: { ...BLOCK_TIMEOUT, origin: WEB_CLIENT },
  },
  {
    kind: 'remote',
    library: 'HTTP interface',
    types: [/^org\.springframework\.web\.service\.annotation\.\w+Exchange$/],
    methods: /./,
    timeout: {
      // The proxy hides its client, so a timeout on any client of the service may be this one's.
      perCall: true,
      settings: BOOT_SETTINGS,
      globalHints: [
        ...['ReadTimeout', 'readTimeout', 'ResponseTimeout', 'responseTimeout', 'SocketTimeout'],
        ...['lockTimeout', 'withTimeouts', 'ImportHttpServices'],
      ],
      builtBy: ['RestClientAdapter', 'WebClientAdapter', 'RestTemplateAdapter'],
      variants: [{ before: boot('3.2'), defaultMs: 5000 }, ...REST_CLIENT_DETECTS],
    },
  },
  {
    kind: 'remote',
    library: 'Feign',
    types: [`${SPRING}.cloud.openfeign.FeignClient`, `${SPRING}.cloud.netflix.feign.FeignClient`],
    methods: /./,
    timeout: {
      perCall: true,
      settings: ['{name}', 'default'].flatMap((client) =>
        ['spring.cloud.openfeign', 'feign'].map((prefix) => `${prefix}.client.config.${client}.read-timeout`),
      ),
      globalHints: ['Request.Options'],
      defaultMs: 60_000,
    },
  },
];
