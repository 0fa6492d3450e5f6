import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { javaFile } from '../../support/projects';
import { acking, byHand, check, eachBatch, expectMarked, listener, loop, manualLoop, rowsOf, running } from './support';

const EACH = 'for (var r : records) handle(r);';
const commitOf = (offset: string) => `consumer.commitSync(Map.of(tp, new OffsetAndMetadata(${offset})));`;
const jsCommit = (offset: string) =>
  `await save(message); await consumer.commitOffsets([{ topic, partition, offset: ${offset} }]);`;

describe('commit-off-by-one', () => {
  test.each(
    rowsOf('commit-off-by-one', {
      "a record's offset": manualLoop(`for (var r : records) { handle(r); ${commitOf('r.offset()')} } //!`),
      'the last of a loop': manualLoop(
        `long last = -1; for (var r : records) { handle(r); last = r.offset(); } ${commitOf('last')} //!`,
      ),
      'the last of a partition': manualLoop(
        `for (var p : records.partitions()) { List<ConsumerRecord<String, String>> all = records.records(p); all.forEach(this::handle); ${commitOf('all.get(all.size() - 1).offset()')} } //!`,
      ),
      'a map filled by a helper': manualLoop(
        'for (var r : records) { handle(r); note(r); } consumer.commitSync(offsets);',
        {
          members:
            'final Map<TopicPartition, OffsetAndMetadata> offsets = new HashMap<>(); void note(ConsumerRecord<?, ?> r) { offsets.put(tp, new OffsetAndMetadata(r.offset(), "")); } //!',
        },
      ),
      'one too many': manualLoop(
        `for (var r : records) { handle(r); long next = r.offset() + 1; ${commitOf('next + 1')} } //!`,
      ),
      "a message's offset": byHand(`${jsCommit('message.offset')} //!`),
      'text with a digit on': byHand(`${jsCommit('(message.offset + 1).toString()')} //! commit-off-by-one:error`),
      'resolving the next offset': eachBatch(
        'for (const m of batch.messages) { await save(m); resolveOffset(String(Number(m.offset) + 1)); } //!',
      ),
      'the next offset': manualLoop(`for (var r : records) { handle(r); long o = r.offset(); o++; ${commitOf('o')} }`),
      'a record that failed': manualLoop(
        `for (var r : records) try { handle(r); } catch (Exception e) { ${commitOf('r.offset()')} throw e; }`,
      ),
      'a record that is put off': manualLoop(
        `for (var r : records) { handle(r); if (r.key() == null) { ${commitOf('r.offset()')} return; } } consumer.commitSync();`,
      ),
      'a record not yet begun': manualLoop(`for (var r : records) { ${commitOf('r.offset()')} handle(r); }`),
      'a position': manualLoop(`${EACH} ${commitOf('consumer.position(tp)')}`),
      'an offset of something made from the record': manualLoop(
        `for (var r : records) { handle(r); ${commitOf('r.value().next().offset()')} }`,
      ),
      'BigInt and a template': byHand(jsCommit('`${BigInt(message.offset) + 1n}`')),
      'a unary plus': byHand(jsCommit('String(+message.offset + 1)')),
      parseInt: byHand(jsCommit('(parseInt(message.offset, 10) + 1).toString()')),
    }),
  )('judges %s', (_, files) => expectMarked(files));

  test('follows any sum of constants', () =>
    fc.assert(
      fc.asyncProperty(fc.array(fc.integer({ min: -2, max: 2 }), { maxLength: 4 }), async (terms) => {
        const sum = terms.reduce((text, n) => (n < 0 ? `(${text}) - ${-n}` : `${n} + (${text})`), 'r.offset()');
        const { findings } = await check(manualLoop(`for (var r : records) { handle(r); ${commitOf(sum)} }`));
        const total = terms.reduce((a, b) => a + b, 0);
        expect(findings.map(({ rule }) => rule)).toEqual(total === 0 || total === 2 ? ['commit-off-by-one'] : []);
      }),
      { seed: 6, numRuns: 25 },
    ));
});

const inListener = (code: string) => `consumer.subscribe(List.of("t"), new ConsumerRebalanceListener() {
  public void onPartitionsRevoked(Collection<TopicPartition> all) {}
  public void onPartitionsAssigned(Collection<TopicPartition> all) { ${code} } });`;
const mark = 'never-committed';
const UNRESOLVED = 'eachBatchAutoResolve: false, eachBatch: async ({ batch, resolveOffset }) =>';

test.each(
  rowsOf(mark, {
    'a loop with no commit': manualLoop(`${EACH}\n// consumer.commitSync();`, { mark }),
    "another consumer's commit": {
      ...manualLoop(EACH, { mark }),
      ...javaFile('class Other { void end(Consumer<?, ?> c) { c.commitSync(); } }'),
    },
    'an unused Acknowledgment': acking('void on(String o, Acknowledgment ack) { handle(o); }', { mark }),
    'autoCommit off': byHand('await save(message);', { mark }),
    'commitOffsetsIfNecessary with nothing to go by': running(
      'autoCommit: false, eachBatch: async (p) => { await save(p.batch.messages); await p.commitOffsetsIfNecessary(); },',
      { mark },
    ),
    'no resolveOffset': running(`${UNRESOLVED} { await save(batch.messages); },`, { mark }),
    'a commit at shutdown': manualLoop(EACH, { after: 'consumer.commitSync();' }),
    'a commit in a rebalance listener': manualLoop(EACH, { before: inListener('consumer.commitSync();') }),
    'a listener in another file': {
      ...manualLoop(EACH, { before: 'consumer.subscribe(List.of("t"), new Other(consumer));' }),
      ...javaFile(
        'class Other { Consumer<?, ?> c; Other(Consumer<?, ?> c) { this.c = c; } void revoked() { c.commitSync(); } }',
      ),
    },
    'offsets kept elsewhere': manualLoop(EACH, { before: inListener('consumer.seek(tp, store.load(tp));') }),
    'a replay': manualLoop(EACH, { before: 'consumer.assign(List.of(tp));' }),
    'a new group at each start': manualLoop(EACH, {
      before: 'consumer.subscribe(List.of("t"));',
      settings: { 'group.id': 'g" + UUID.randomUUID() + "' },
    }),
    'a read up to the end': manualLoop(`if (records.count() < 9) break; ${EACH}`),
    'a transaction': manualLoop(`${EACH} producer.sendOffsetsToTransaction(offsets, consumer.groupMetadata());`),
    'an Acknowledgment that is passed on': acking('void on(String o, Acknowledgment ack) { other.take(o, ack); }'),
    uncommittedOffsets: running(
      'autoCommit: false, eachBatch: async (p) => { await save(p.batch.messages); await p.commitOffsetsIfNecessary(p.uncommittedOffsets()); },',
    ),
    'resolveOffset as a callback': running(`${UNRESOLVED} { await other(batch, resolveOffset); },`),
  }),
)('never-committed judges %s', (_, files) => expectMarked(files));

const DROPPED = 'await save(message); consumer.commitOffsets([{ topic, partition, offset: next(message) }])';

test.each(
  rowsOf('unchecked-async-commit', {
    'no callback': manualLoop(`${EACH} consumer.commitAsync(); //!`),
    'a null callback': manualLoop(`${EACH} consumer.commitAsync(offsets, null); //!`),
    'a callback that ignores the failure': manualLoop(
      `${EACH} consumer.commitAsync((offsets, e) -> System.out.println(offsets)); //!`,
    ),
    'a dropped promise': byHand(`${DROPPED}; //!`),
    'an empty catch': byHand(`${DROPPED}.catch(() => {}); //!`),
    'a callback that looks': manualLoop(
      `${EACH} consumer.commitAsync((offsets, e) -> { if (e != null) e.printStackTrace(); });`,
    ),
    'a callback out of sight': manualLoop(`${EACH} consumer.commitAsync(callback);`, {
      members: 'OffsetCommitCallback callback;',
    }),
    'a commit at revocation': manualLoop(`${EACH} consumer.commitAsync();`, {
      before: inListener('consumer.commitSync();'),
    }),
    'auto-commit': loop(`${EACH} consumer.commitAsync();`),
    'a catch': byHand(`${DROPPED}.catch(console.error);`),
  }),
)('unchecked-async-commit judges %s', (_, files) => expectMarked(files));

const TAKES = 'void on(String o, Acknowledgment ack) { handle(o); ack.acknowledge(); }';
const REFUSED = `${TAKES} //! ack-mode-mismatch:error`;
const NEEDS_ADDRESS = '@Value("${spring.kafka.bootstrap-servers}") String servers;';
const factory = (line: string) =>
  javaFile(
    `@Configuration class Config { @Bean ConcurrentKafkaListenerContainerFactory<String, String> kafkaListenerContainerFactory() {
      var factory = new ConcurrentKafkaListenerContainerFactory<String, String>(); ${line} return factory; } }`,
    ['org.springframework.kafka.config.*', 'org.springframework.kafka.listener.*'],
  );

test.each(
  rowsOf('ack-mode-mismatch', {
    'the default mode': listener(REFUSED),
    'the record mode': listener(REFUSED, { config: ['listener.ack-mode=RECORD'] }),
    'a factory that never sees the setting': { ...acking(REFUSED), ...factory('') },
    'no Acknowledgment': acking('void on(String o) { handle(o); }', { mark: 'ack-mode-mismatch' }),
    'a batch under RECORD': listener('void on(List<String> all) { handle(all); }', {
      config: ['listener.type=batch', 'listener.ack-mode=record'],
      mark: 'ack-mode-mismatch:error',
    }),
    'another spelling': listener(TAKES, { config: ['listener.ackMode=manual-immediate'] }),
    'a factory that sets it': {
      ...listener(TAKES),
      ...factory('factory.getContainerProperties().setAckMode(ContainerProperties.AckMode.MANUAL);'),
    },
    'a main config file that git ignores': {
      ...listener(TAKES),
      '.gitignore': '**/src/main/resources/application.yml\n',
    },
    'an example of the real config': { ...listener(TAKES), 'application.yml.example': 'spring: {}\n' },
    'an address that code needs and no file gives': listener(TAKES, { members: NEEDS_ADDRESS }),
    'an address that code needs and is given': listener(REFUSED, {
      members: NEEDS_ADDRESS,
      config: ['bootstrap-servers=kafka:9092'],
    }),
    'an ignored file of a profile that is not active': {
      ...listener(REFUSED),
      '.gitignore': 'application-local.yml\n',
    },
    'two listeners that one setting mends': listener(TAKES, {
      members: `\n@KafkaListener(topics = "u")\n${REFUSED.replace('on(', 'other(')}`,
    }),
    'a factory out of sight': listener(TAKES, { element: ', containerFactory = "theirs"' }),
    'a mode from a deployment': {
      ...listener(TAKES),
      'compose.yml': 'environment:\n  SPRING_KAFKA_LISTENER_ACK_MODE: manual\n',
    },
    'a mode from a variable': listener(TAKES, { config: ['listener.ack-mode=${MODE}'] }),
    'async-acks, which forces a manual mode': listener(TAKES, { config: ['listener.async-acks=true'] }),
    'a returned future': acking(
      'CompletableFuture<Void> on(String o) { return CompletableFuture.runAsync(() -> handle(o)); }',
    ),
    'a header': acking(
      'void on(Message<String> m) { handle(m); m.getHeaders().get(KafkaHeaders.ACKNOWLEDGMENT, Acknowledgment.class).acknowledge(); }',
    ),
    'a parameter that is never null': listener(TAKES.replace('Ack', '@NonNull Ack'), {
      imports: ['org.springframework.lang.NonNull'],
    }),
  }),
)('ack-mode-mismatch judges %s', (_, files) => expectMarked(files));
