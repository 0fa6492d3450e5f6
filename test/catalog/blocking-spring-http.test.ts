import { describe, expect, it } from 'vitest';
import { check, expectMarked } from '../support/check';
import { javaFile, springListener } from '../support/projects';

const imports = [
  'org.springframework.boot.web.client.RestTemplateBuilder',
  'org.springframework.http.client.*',
  'org.springframework.http.client.reactive.ReactorClientHttpConnector',
  'org.springframework.web.client.*',
  'org.springframework.web.reactive.function.client.WebClient',
  'reactor.core.publisher.Mono',
  'reactor.netty.http.client.HttpClient',
];
const settings = (text = '') => ({ 'src/main/resources/application.properties': text });
const mark = (fires) => (fires ? ' //! blocking-call' : '');
/** Few enough records that no timeout in these tests adds up to the deadline. */
const ONE_RECORD = 'spring.kafka.consumer.max-poll-records=1\n';
const SHORT_DEADLINE = 'spring.kafka.consumer.properties.max.poll.interval.ms=45000';

/** A listener that makes `call` on a bean whose method has these `parameters` and `body`. */
const withBean =
  (type, call) =>
  (body, fires, { parameters = '', properties = '', beans = '', ...options } = {}) =>
    expectMarked({
      ...springListener(call + mark(fires), { members: `@Autowired ${type} http;`, imports, ...options }),
      ...javaFile(`@Configuration class Clients { @Bean ${type} http(${parameters}) { ${body} } ${beans} }`, imports),
      ...settings(ONE_RECORD + properties),
    });

describe('RestTemplate', () => {
  const run = withBean('RestTemplate', 'http.postForObject("http://x", record.value(), String.class);');
  const parameters = 'RestTemplateBuilder b';
  const SIMPLE = 'var f = new SimpleClientHttpRequestFactory();';
  const APACHE = 'return new RestTemplate(new HttpComponentsClientHttpRequestFactory());';
  const READ_TIMEOUT = 'spring.http.client.read-timeout=2s';

  it.each([
    ['return new RestTemplate();', true],
    ['return new RestTemplate();', true, { libraries: ['httpclient5'], properties: READ_TIMEOUT }],
    [`${SIMPLE} f.setConnectTimeout(900); return new RestTemplate(f);`, true],
    [`${SIMPLE} f.setReadTimeout(0); return new RestTemplate(f);`, true],
    [`${SIMPLE} f.setReadTimeout(900); return new RestTemplate(new BufferingClientHttpRequestFactory(f));`, false],
    [`${SIMPLE} var t = new RestTemplate(); t.setRequestFactory(f); f.setReadTimeout(900); return t;`, false],
    [
      'var t = new RestTemplate(); ((SimpleClientHttpRequestFactory) t.getRequestFactory()).setReadTimeout(9); return t;',
      false,
    ],
    [
      'var t = new RestTemplate(); var f = (SimpleClientHttpRequestFactory) t.getRequestFactory(); f.setReadTimeout(9); return t;',
      false,
    ],
    ['return new RestTemplate(f);', false, { parameters: 'ClientHttpRequestFactory f' }],
    ['return new RestTemplate(com.acme.Factories.standard());', false],
    ['return new RestTemplate(List.of(new com.acme.Converter()));', true],
    [APACHE, true, { boot: '2.7.0' }],
    [APACHE, false],
    [APACHE, true, { properties: SHORT_DEADLINE }],
    ['return new RestTemplate(new OkHttp3ClientHttpRequestFactory());', false],
    ['return b.build();', true, { parameters }],
    ['return b.connectTimeout(Duration.ofSeconds(1)).build();', true, { parameters }],
    ['return b.readTimeout(Duration.ofSeconds(1)).build();', false, { parameters }],
    ['return b.setReadTimeout(Duration.ofSeconds(1)).build();', false, { parameters, boot: '2.7.0' }],
    ['return b.build();', false, { parameters, properties: READ_TIMEOUT }],
    ['return new RestTemplateBuilder().build();', true, { properties: READ_TIMEOUT }],
    ['return new RestTemplateBuilder().build();', false, { libraries: ['httpclient5'] }],
    ['return b.build();', true, { parameters, libraries: ['httpclient5'], boot: '2.7.0' }],
    ['return b.build();', false, { parameters, libraries: ['okhttp'], boot: '2.7.0' }],
    ['return b.build();', true, { parameters, libraries: ['okhttp'] }],
    ['return b.build();', false, { parameters, beans: '@Bean RestTemplateCustomizer c() { return t -> {}; }' }],
    ['return b.requestFactory(() -> com.acme.Factories.standard()).build();', false, { parameters }],
  ])('%s fires: %s %j', run);

  it('is silent where a library outside the project may set the timeout on a client passed to it', () =>
    run('var t = new RestTemplate(); com.acme.Factories.tune(t); return t;', false));

  it('is silent on a bean that the project does not define', () =>
    expectMarked(springListener('http.delete("http://x");', { members: '@Autowired RestTemplate http;', imports })));
});

describe('RestClient', () => {
  const parameters = 'RestClient.Builder b';
  const JDK = 'var f = new JdkClientHttpRequestFactory();';
  const run = withBean('RestClient', 'http.get().uri("/x").retrieve().body(String.class);');

  it.each([
    ['return RestClient.create();', true],
    ['return RestClient.create("http://x");', true],
    ['return RestClient.create();', false, { libraries: ['spring-boot-starter-webflux'] }],
    ['return RestClient.create();', false, { libraries: ['httpclient5'] }],
    ['return RestClient.create(template);', false, { parameters: 'RestTemplate template' }],
    ['return b.baseUrl("http://x").build();', true, { parameters }],
    ['return b.build();', false, { parameters, properties: 'spring.http.client.readTimeout=2s' }],
    [`${JDK} return b.requestFactory(f).build();`, true, { parameters, libraries: ['httpclient5'] }],
    [`${JDK} f.setReadTimeout(Duration.ofSeconds(1)); return b.requestFactory(f).build();`, false, { parameters }],
  ])('%s fires: %s %j', run);

  it('counts a request once, though it has a body of its own', () =>
    withBean('RestClient', 'http.post().body("x").retrieve().toBodilessEntity();')(
      'return RestClient.create();',
      true,
    ));
});

describe('WebClient', () => {
  const MONO = 'http.get().uri("/x").retrieve().bodyToMono(String.class)';

  it.each([
    [`${MONO}.block();`, true],
    [`${MONO}.map(text -> text.trim()).onErrorResume(e -> Mono.empty()).blockOptional();`, true],
    [`Mono<String> answer = ${MONO}; answer.block();`, true],
    [`${MONO}.flux().blockLast();`, true],
    [`${MONO}.toFuture().get();`, true],
    [`${MONO}.toFuture().get(1, TimeUnit.SECONDS);`, false],
    [`${MONO}.toFuture();`, false],
    [`${MONO}.block(Duration.ofSeconds(1));`, false],
    [`${MONO}.timeout(Duration.ofSeconds(1)).block();`, false],
    [`${MONO}.subscribe(text -> {});`, false],
    [`Mono.zip(${MONO}, ${MONO}).block();`, true],
    [`Mono.zip(${MONO}, ${MONO}).block(Duration.ofSeconds(1));`, false],
    ['Mono.just(1).block();', false],
  ])('%s fires: %s', (call, fires) => withBean('WebClient', call)('return WebClient.create();', fires));

  const connected = (client) =>
    `return WebClient.builder().clientConnector(new ReactorClientHttpConnector(${client})).build();`;

  it.each([
    [connected('HttpClient.create()'), true],
    [connected('HttpClient.create().responseTimeout(Duration.ofSeconds(1))'), false],
    [connected('HttpClient.create().doOnConnected(c -> c.addHandlerLast(new ReadTimeoutHandler(1)))'), false],
    ['return b.build();', true, { parameters: 'WebClient.Builder b' }],
    ['return b.filter((r, next) -> next.exchange(r)).build();', true, { parameters: 'WebClient.Builder b' }],
    [
      'return b.filter((r, next) -> next.exchange(r).timeout(Duration.ofSeconds(1))).build();',
      false,
      { parameters: 'WebClient.Builder b' },
    ],
  ])('%s fires: %s %j', withBean('WebClient', `${MONO}.block();`));
});

describe('declared clients', () => {
  const project = (declaration, call, properties = '', more = {}) => ({
    ...springListener(call, { members: '@Autowired Ledger ledger;' }),
    ...javaFile(declaration, [
      'org.springframework.cloud.openfeign.FeignClient',
      'org.springframework.web.service.annotation.*',
      'reactor.core.publisher.Mono',
    ]),
    ...settings(ONE_RECORD + properties),
    ...more,
  });
  const FEIGN = '@FeignClient(name = "ledger") interface Ledger { String post(String entry); }';
  const EXCHANGE = 'interface Ledger { @PostExchange String post(String entry); @GetExchange Mono<String> later(); }';
  const CALL = 'ledger.post(record.value());';
  const built = javaFile('class Proxies { Object adapter = RestClientAdapter.create(RestClient.create()); }');
  const timed = javaFile('class Clients { void tune(JdkClientHttpRequestFactory f) { f.setReadTimeout(900); } }');

  it.each([
    [FEIGN, CALL],
    [FEIGN, CALL + mark(true), SHORT_DEADLINE],
    [FEIGN, CALL, `${SHORT_DEADLINE}\nspring.cloud.openfeign.client.config.ledger.readTimeout=900`],
    [FEIGN, CALL, `${SHORT_DEADLINE}\nfeign.client.config.default.readTimeout=900`],
    [FEIGN, CALL + mark(true), `${SHORT_DEADLINE}\nspring.cloud.openfeign.client.config.other.readTimeout=900`],
    [EXCHANGE, CALL + mark(true), '', built],
    [EXCHANGE, CALL],
    [EXCHANGE, CALL, '', { ...built, ...timed }],
    [EXCHANGE, 'ledger.later().subscribe();'],
  ])('%s: %s %s', (declaration, call, properties, more) => expectMarked(project(declaration, call, properties, more)));

  it("names a library's default where that outlasts the deadline", async () => {
    const { findings } = await check(project(FEIGN, CALL, SHORT_DEADLINE));
    expect(findings[0].message).toContain('Ledger.post has no timeout but its default of 60 s');
  });
});
