import { test } from 'vitest';
import { acking, byHand, eachBatch, expectMarked, manualLoop, rowsOf } from './support';

const RULE = 'out-of-order-commit';
const DONE = 'final Map<TopicPartition, OffsetAndMetadata> done = new ConcurrentHashMap<>();';
const NOTE = 'done.put(tp, new OffsetAndMetadata(r.offset() + 1));';
const commitOf = (offset: string) => `consumer.commitSync(Map.of(tp, new OffsetAndMetadata(${offset})));`;
const jsCommit = (offset: string) => `consumer.commitOffsets([{ topic, partition, offset: String(${offset}) }])`;
const IN_POOL = (executor: string) =>
  `void on(ConsumerRecord<String, String> r, Acknowledgment ack) { ${executor}.execute(() -> { handle(r); ack.acknowledge(); }); }`;

test.each(
  rowsOf(RULE, {
    'the last offset written': manualLoop(
      `for (var r : records) pool.submit(() -> { handle(r); ${NOTE} });\nconsumer.commitSync(new HashMap<>(done)); //!`,
      { members: DONE },
    ),
    'a callback of the work': manualLoop(
      `for (var r : records) CompletableFuture.runAsync(() -> handle(r), pool).thenRun(() -> { ${NOTE} });\nif (!done.isEmpty()) consumer.commitSync(done); //!`,
      { members: DONE },
    ),
    'compute with a maximum': manualLoop(
      `for (var r : records) pool.submit(() -> { handle(r); high.compute(tp, (k, v) -> v == null ? r.offset() : Math.max(v, r.offset())); });
      for (var e : high.entrySet()) ${commitOf('e.getValue() + 1')} //!`,
      { members: 'final Map<TopicPartition, Long> high = new ConcurrentHashMap<>();' },
    ),
    'an AtomicLong': manualLoop(
      `for (var r : records) pool.submit(() -> { handle(r); high.accumulateAndGet(r.offset(), Math::max); });\n${commitOf('high.get() + 1')} //!`,
      { members: 'final AtomicLong high = new AtomicLong();' },
    ),
    'a field': manualLoop(
      `for (var r : records) pool.submit(() -> { handle(r); finished(r.offset()); });\n${commitOf('high + 1')} //!`,
      {
        members:
          'volatile long high = -1; synchronized void finished(long offset) { if (offset > high) high = offset; }',
      },
    ),
    'acknowledgements from a pool': acking(`${IN_POOL('pool')} //!`),
    'acknowledgements from callbacks': acking(
      'void on(String o, Acknowledgment ack) { CompletableFuture.runAsync(() -> handle(o)).thenRun(() -> ack.acknowledge()); } //!',
    ),
    'commitOffsets in a then': byHand(`save(message).then(() => ${jsCommit('Number(message.offset) + 1')}); //!`),
    'resolveOffset in Promise.all': eachBatch(
      'await Promise.all(batch.messages.map(async (m) => { if (!m.value) return; await save(m); resolveOffset(m.offset); })); //!',
    ),
  }),
)('reports %s', (_, files) => expectMarked(files));

test.each(
  rowsOf(RULE, {
    'one thread': manualLoop(
      `for (var r : records) one.submit(() -> { handle(r); ${NOTE} }); consumer.commitSync(done);`,
      { members: `${DONE} final ExecutorService one = Executors.newSingleThreadExecutor();` },
    ),
    'workers that are joined': manualLoop(
      `List<Future<?>> all = new ArrayList<>(); for (var r : records) all.add(pool.submit(() -> { handle(r); ${NOTE} })); for (var f : all) f.get(); consumer.commitSync(done);`,
      { members: DONE },
    ),
    'a latch': manualLoop(
      `var latch = new CountDownLatch(records.count()); for (var r : records) pool.submit(() -> { handle(r); ${NOTE} latch.countDown(); }); latch.await(); consumer.commitSync(done);`,
      { members: DONE },
    ),
    'a task for each paused partition': manualLoop(
      `for (var p : records.partitions()) pool.submit(() -> { for (var r : records.records(p)) { handle(r); ${NOTE} } }); consumer.pause(records.partitions()); consumer.commitSync(done);`,
      { members: DONE },
    ),
    'a contiguous run, found on the poll thread': manualLoop(
      `for (var r : records) { if (next < 0) next = r.offset(); pool.submit(() -> { handle(r); finished.add(r.offset()); }); }
      while (finished.remove(next)) next++; ${commitOf('next')}`,
      { members: 'long next = -1; final Set<Long> finished = ConcurrentHashMap.newKeySet();' },
    ),
    'a contiguous run, found by the worker': manualLoop(
      'for (var r : records) { waiting.add(r.offset()); pool.submit(() -> { handle(r); finish(r.offset()); }); } consumer.commitSync(done);',
      {
        members: `${DONE} final LinkedList<Long> waiting = new LinkedList<>(); final Set<Long> finished = new HashSet<>();
        synchronized void finish(long offset) { finished.add(offset);
          while (finished.remove(waiting.getFirst())) done.put(tp, new OffsetAndMetadata(waiting.pop() + 1)); }`,
      },
    ),
    'the lowest offset in flight': manualLoop(
      `for (var r : records) { pending.add(r.offset()); seen = r.offset(); pool.submit(() -> { handle(r); pending.remove(r.offset()); }); }
      ${commitOf('pending.isEmpty() ? seen + 1 : pending.first()')}`,
      { members: 'long seen; final TreeSet<Long> pending = new TreeSet<>();' },
    ),
    'the lowest in flight, or the highest finished': manualLoop(
      `for (var r : records) { pending.add(r.offset()); pool.submit(() -> { handle(r); high.accumulateAndGet(r.offset(), Math::max); pending.remove(r.offset()); }); }
      if (pending.isEmpty()) ${commitOf('high.get() + 1')} else ${commitOf('pending.first()')}`,
      {
        members:
          'final AtomicLong high = new AtomicLong(); final ConcurrentSkipListSet<Long> pending = new ConcurrentSkipListSet<>();',
      },
    ),
    'async-acks': acking(IN_POOL('pool'), { config: ['listener.async-acks=true'] }),
    'an executor for each partition': acking(
      IN_POOL('lanes.computeIfAbsent(r.partition(), p -> Executors.newSingleThreadExecutor())'),
      { members: 'final Map<Integer, ExecutorService> lanes = new HashMap<>();' },
    ),
    'an executor out of sight': acking(IN_POOL('other'), { members: '@Autowired ExecutorService other;' }),
    'a tracker of messages': byHand(
      `waiting.push(message); save(message).then(async () => { const last = finish(message); if (last) await ${jsCommit('Number(last.offset) + 1')}; });`,
      {
        top: 'const waiting = []; const done = new Set(); function finish(m) { done.add(m); let last; while (done.has(waiting[0])) last = waiting.shift(); return last; }',
      },
    ),
    'a limit of one': byHand(
      `limit(async () => { await save(message); await ${jsCommit('Number(message.offset) + 1')}; });`,
      { top: "import pLimit from 'p-limit'; const limit = pLimit(1);" },
    ),
    'a resolve after all are done': eachBatch(
      'await Promise.all(batch.messages.map(save)); resolveOffset(batch.lastOffset());',
    ),
    'workers that never fail': eachBatch(
      'await Promise.all(batch.messages.map(async (m) => { try { await save(m); } catch { console.log(m); } resolveOffset(m.offset); }));',
    ),
  }),
)('is silent for %s', (_, files) => expectMarked(files));
