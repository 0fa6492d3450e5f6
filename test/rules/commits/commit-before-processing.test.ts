import { test } from 'vitest';
import { acking, byHand, eachBatch, expectMarked, manualLoop, rowsOf } from './support';

const RULE = 'commit-before-processing';
const EACH = 'for (var r : records) handle(r);';
const NEXT = 'new OffsetAndMetadata(r.offset() + 1)';
const OFFSETS = { members: 'final Map<TopicPartition, OffsetAndMetadata> offsets = new HashMap<>();' };
const JDBC = { members: 'JdbcTemplate jdbc;', imports: ['org.springframework.jdbc.core.JdbcTemplate'] };
const UPDATE = 'jdbc.update("UPDATE a SET v = ?", r.value());';
const COMMIT = 'await consumer.commitOffsets([{ topic, partition, offset: String(Number(message.offset) + 1) }]);';
const BATCH = { config: ['listener.type=batch'] };

test.each(
  rowsOf(RULE, {
    'a commit after the poll': manualLoop(`consumer.commitSync(); //! ${EACH}`),
    'an async commit, as one finding': manualLoop(`consumer.commitAsync(); //! ${EACH}`),
    "a record's offset first": manualLoop(
      `for (var r : records) { consumer.commitSync(Map.of(tp, ${NEXT})); //! handle(r); }`,
    ),
    'a commit in a helper': manualLoop(`commit(consumer); ${EACH}`, {
      members: 'void commit(Consumer<?, ?> c) { c.commitSync(); } //!',
    }),
    'a whole poll in the loop': manualLoop('for (var r : records) { handle(r); consumer.commitSync(); } //!'),
    'a whole poll in forEach': manualLoop('records.forEach(r -> { handle(r); consumer.commitSync(); }); //!'),
    'a whole poll every so many records': manualLoop(
      'for (var r : records) { handle(r); if (++n % 10 == 0) consumer.commitSync(); } //!',
      { members: 'int n;' },
    ),
    'a whole poll for each partition': manualLoop(
      'for (var p : records.partitions()) { for (var r : records.records(p)) handle(r); consumer.commitSync(); } //!',
    ),
    finally: manualLoop(`try { ${EACH} } finally { consumer.commitSync(); } //!`),
    'a finally that a failing call comes to': manualLoop(`for (var r : records) ${UPDATE} consumer.commitAsync();`, {
      ...JDBC,
      after: 'consumer.commitSync(); //! consumer.close();',
    }),
    'a pool': manualLoop(
      'for (var r : records) pool.submit(() -> handle(r));\nif (!records.isEmpty()) consumer.commitSync(); //!',
    ),
    'offsets noted as tasks are submitted': manualLoop(
      `for (var r : records) { pool.submit(() -> handle(r)); offsets.put(tp, ${NEXT}); }\nconsumer.commitSync(offsets); //!`,
      OFFSETS,
    ),
    'a join that comes too late': manualLoop(
      'var f = CompletableFuture.runAsync(() -> handle(records));\nconsumer.commitSync(); //! f.join();',
    ),
    'a buffer': manualLoop(
      'for (var r : records) buffer.add(r); if (buffer.size() > 99) { handle(buffer); buffer.clear(); }\nconsumer.commitSync(); //!',
      { members: 'final List<Object> buffer = new ArrayList<>();' },
    ),
    'an acknowledgement first': acking(
      'void on(String o, Acknowledgment ack) { ack.acknowledge(); //! handle(o.trim()); }',
    ),
    "a batch's acknowledgement in its loop": acking(
      'void on(List<String> all, Acknowledgment ack) { for (String o : all) { handle(o); ack.acknowledge(); } } //!',
      BATCH,
    ),
    'an acknowledgement after a hand-off': acking(
      'void on(String o, Acknowledgment ack) { pool.execute(() -> handle(o));\nack.acknowledge(); } //!',
    ),
    "a record listener's commitSync": acking('void on(String o, Consumer<?, ?> c) { handle(o); c.commitSync(); } //!'),
    'commitOffsets first': byHand(`${COMMIT} //! await save(message);`),
    'commitOffsets after a dropped promise': byHand(`save(message);\n${COMMIT} //!`),
    'resolveOffset first': eachBatch(
      'for (const m of batch.messages) { resolveOffset(m.offset); //! await handle(m); }',
    ),
  }),
)('reports %s', (_, files) => expectMarked(files));

test.each(
  rowsOf(RULE, {
    'a commit after the loop': manualLoop(`${EACH} consumer.commitSync();`),
    "each record's own offset": manualLoop(
      `for (var r : records) { handle(r); consumer.commitSync(Map.of(tp, ${NEXT})); }`,
    ),
    "the last poll's offsets": manualLoop(
      `consumer.commitSync(offsets); for (var r : records) { handle(r); offsets.put(tp, ${NEXT}); }`,
      OFFSETS,
    ),
    'polls of one record': manualLoop('for (var r : records) { handle(r); consumer.commitSync(); }', {
      settings: { 'max.poll.records': 1 },
    }),
    'the last record': manualLoop(
      'var it = records.iterator(); while (it.hasNext()) { handle(it.next()); if (!it.hasNext()) consumer.commitSync(); }',
    ),
    'a seek before the commit': manualLoop(
      'for (var r : records) { try { handle(r); } catch (Exception e) { consumer.seek(tp, r.offset()); consumer.commitSync(); break; } }',
    ),
    'a commit at shutdown, where nothing is seen to fail': manualLoop(`${EACH} consumer.commitAsync();`, {
      after: 'consumer.commitSync();',
    }),
    'a commit at shutdown, where failures are caught': manualLoop(
      `for (var r : records) try { ${UPDATE} } catch (Exception e) { handle(r); } consumer.commitAsync();`,
      { ...JDBC, after: 'consumer.commitSync();' },
    ),
    'a finally after a catch': manualLoop(
      `try { ${EACH} } catch (Exception e) { e.printStackTrace(); } finally { consumer.commitSync(); }`,
    ),
    'joined futures': manualLoop(
      'List<Future<?>> all = new ArrayList<>(); for (var r : records) all.add(pool.submit(() -> handle(r))); for (var f : all) f.get(); consumer.commitSync();',
    ),
    'a commit once nothing is in flight': manualLoop(
      'for (var r : records) pool.submit(() -> handle(r)); if (inFlight.get() > 0) continue; consumer.commitSync();',
      { members: 'final AtomicInteger inFlight = new AtomicInteger();' },
    ),
    'offsets of finished tasks': manualLoop(
      `for (var r : records) { var t = new Task(r.offset()); tasks.add(t); pool.submit(() -> { handle(r); t.done = true; }); }
      for (var t : tasks) { if (!t.done) break; offsets.put(tp, new OffsetAndMetadata(t.offset + 1)); }
      consumer.commitSync(offsets);`,
      {
        members: `${OFFSETS.members} final List<Task> tasks = new ArrayList<>(); static class Task { final long offset; volatile boolean done; Task(long o) { offset = o; } }`,
      },
    ),
    'a buffer that is flushed with the commit': manualLoop(
      'for (var r : records) buffer.add(r); if (buffer.size() > 99) { handle(buffer); consumer.commitSync(); buffer.clear(); }',
      { members: 'final List<Object> buffer = new ArrayList<>();' },
    ),
    'a record that is skipped': acking(
      'void on(String o, Acknowledgment ack) { if (o.isEmpty()) { ack.acknowledge(); return; } handle(o); ack.acknowledge(); }',
    ),
    'logs and metrics after it': acking(
      'void on(String o, Acknowledgment ack) { ack.acknowledge(); log.info("{}", o); metrics.increment(o); }',
    ),
    'an inbox': acking(
      'void on(ConsumerRecord<String, String> r, Acknowledgment ack) { ' + UPDATE + ' ack.acknowledge(); handle(r); }',
      JDBC,
    ),
    "a batch's acknowledgement by index": acking(
      'void on(List<String> all, Acknowledgment ack) { for (int i = 0; i < all.size(); i++) { handle(all.get(i)); ack.acknowledge(i); } }',
      BATCH,
    ),
    'commitOffsets in a then': byHand(`await save(message).then(async () => { ${COMMIT} });`),
    'resolveOffset last': eachBatch(
      'for (const m of batch.messages) { if (!m.value) { resolveOffset(m.offset); continue; } await save(m); resolveOffset(m.offset); }',
    ),
  }),
)('is silent for %s', (_, files) => expectMarked(files));
