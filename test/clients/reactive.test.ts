import { describe, expect, test } from 'vitest';
import { about, checkAll, type Files } from '../support/check';
import { BOUND, KAFKA, quarkus, streamProject } from '../support/frameworks';

const { expectMarked } = about(
  ...['poll-budget', 'blocking-call', 'missing-idempotency', 'auto-commit-loss', 'commit-before-processing'],
  ...['never-committed', 'swallowed-failure', 'poison-pill', 'unbounded-buffer'],
);

const NAP = 'static void nap(Object each) { try { Thread.sleep(1000); } catch (InterruptedException e) {} }';
const COUNT = 'jdbc.update("update totals set n = n + 1 where id = ?", order)';

describe('a function of a Flux', () => {
  const flux = (pipeline: string, { mark = '', type = 'Consumer<Flux<String>>', config = '' } = {}) =>
    streamProject(`${BOUND}\n${config}`, [
      `import reactor.core.publisher.*;
import reactor.core.scheduler.Schedulers;
@Configuration class Billing {
  @Autowired JdbcTemplate jdbc;
  ${NAP}
  @Bean
  ${type} bill() { ${mark && `//! ${mark}`}
    return orders -> ${pipeline}
    ;
  }
}`,
    ]);
  const slow = { mark: 'poll-budget:error' };
  const manual = { type: 'Consumer<Flux<Message<String>>>', config: `${KAFKA}.consumer.ack-mode=MANUAL` };
  const ACK =
    'doOnNext(order -> order.getHeaders().get(KafkaHeaders.ACKNOWLEDGMENT, Acknowledgment.class).acknowledge())';

  test.each<[string, Files]>([
    ['a slow operator', flux('orders.doOnNext(Billing::nap).subscribe()', slow)],
    ['a slow subscriber', flux('orders.map(String::trim).subscribe(Billing::nap)', slow)],
    [
      'a result that the binder subscribes to',
      flux('orders.doOnNext(Billing::nap).then()', { ...slow, type: 'Function<Flux<String>, Mono<Void>>' }),
    ],
    ['an inner Mono', flux('orders.concatMap(order -> Mono.fromRunnable(() -> nap(order))).subscribe()', slow)],
    ['a repeat', flux(`orders.subscribe(order -> ${COUNT}) //! missing-idempotency`)],
    [
      'a repeat on another thread',
      flux(`orders.publishOn(Schedulers.single()).subscribe(order -> ${COUNT}) //! missing-idempotency`),
    ],
  ])('has %s', (_, files) => expectMarked(files));

  test.each<[string, Files]>([
    ['no subscriber', flux('orders.doOnNext(Billing::nap)')],
    ['work before the stream', flux('{ nap(1); orders.subscribe(); }')],
    ['another thread', flux('orders.publishOn(Schedulers.single()).doOnNext(Billing::nap).subscribe()')],
    [
      'an inner Mono on another thread',
      flux(
        'orders.flatMap(order -> Mono.fromRunnable(() -> nap(order)).subscribeOn(Schedulers.boundedElastic())).subscribe()',
      ),
    ],
    ['gathered items', flux('orders.buffer(100).doOnNext(Billing::nap).subscribe()')],
    [
      'a guard',
      flux(`orders.filter(order -> jdbc.queryForObject("select count(*) from seen where id = ?", Integer.class, order) == 0)
        .subscribe(order -> ${COUNT})`),
    ],
    ['a publisher that may be a guard', flux(`orders.flatMap(Other::unseen).subscribe(order -> ${COUNT})`)],
    [
      'an acknowledgement after the work',
      flux(`orders.doOnNext(order -> jdbc.update("delete from a")).${ACK}.subscribe()`, manual),
    ],
  ])('is silent with %s', (_, files) => expectMarked(files));

  test('says what it could not follow', async () => {
    const { consumers } = await checkAll(flux('orders.doOnNext(Billing::nap).transform(Other::wrap).subscribe()'));
    expect(consumers[0].unknowns()).toContainEqual(
      expect.objectContaining({ name: 'transform', reason: 'not followed' }),
    );
  });
});

describe('Mutiny', () => {
  const SLEEP = 'order2 -> { Thread.sleep(200); } //! blocking-call\n';
  const PARSE = 'text -> new ObjectMapper().readValue(text, Object.class)';
  const uni = (operators: string) =>
    quarkus('', `return Uni.createFrom().item(order).${operators}\n.replaceWithVoid();`, { gives: 'Uni<Void>' });
  const multi = (operators: string) =>
    quarkus('', `return order.${operators}\n;`, { takes: 'Multi<String>', gives: 'Multi<String>' });

  test.each<[string, Files]>([
    ['a sleep in a Uni', uni(`onItem().invoke(${SLEEP})`)],
    ['a sleep in a Multi', multi(`invoke(${SLEEP})`)],
    ['a parser', uni(`onItem().transform(${PARSE}) //! poison-pill`)],
    ['a parser whose failure is only looked at', uni(`map(${PARSE}) //! poison-pill\n.onFailure().invoke(e -> {})`)],
    [
      'a repeat',
      uni(`invoke(id -> db.prepareStatement("update totals set n = n + 1").executeUpdate()) //! missing-idempotency`),
    ],
  ])('has %s', (_, files) => expectMarked(files));

  test.each<[string, Files]>([
    ['a sleep on a worker', uni('invoke(each -> Thread.sleep(200)).runSubscriptionOn(pool)')],
    ['a sleep after a move', multi('emitOn(pool).invoke(each -> Thread.sleep(200))')],
    ['a sleep for a failure', uni('onFailure().invoke(e -> Thread.sleep(200))')],
    ['a parser that recovers', uni(`map(${PARSE}).onFailure().recoverWithNull()`)],
    ['an operator that is not known', uni(`map(${PARSE}).plug(Other::wrap)`)],
  ])('is silent with %s', (_, files) => expectMarked(files));
});
