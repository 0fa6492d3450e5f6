import { simpleName } from '../text/names';
import type { EffectEntry, TimeoutModel } from './model';

const JUC = 'java.util.concurrent';
const TIME_UNIT = `${JUC}.TimeUnit`;
const UNINTERRUPTIBLES = 'com.google.common.util.concurrent.Uninterruptibles';

const sleep = (type: string, methods: string[], unitMs?: number): EffectEntry => ({
  kind: 'sleep',
  library: simpleName(type),
  types: [type],
  methods,
  duration: { argument: 0, unitMs },
});

/** A wait whose timed form takes its timeout at `argument`. That form reports expiry by its result, so it has no fix. */
const wait = (library: string, types: EffectEntry['types'], methods: string[], argument?: number): EffectEntry => ({
  kind: 'wait',
  library,
  types,
  methods,
  timeout: { argument, perCall: true },
});

/** A future of unseen origin is judged, unless the service shows a way in which it could be limited or already done. */
const FUTURE: TimeoutModel = {
  argument: 0,
  perCall: true,
  probes: ['isDone', 'complete'],
  boundedResults: ['RecordMetadata', 'SendResult'],
  unseenHints: ['orTimeout', 'completeOnTimeout', 'TimeLimiter', 'invokeAll', 'CompletionService'],
};

const TIMED_GET = {
  throws: 'TimeoutException',
  edit: { argument: '{seconds}, TimeUnit.SECONDS' },
  imports: [TIME_UNIT],
};

const OR_TIMEOUT = {
  since: ['java', '9'] as const,
  edit: { chainBefore: 'orTimeout({seconds}, TimeUnit.SECONDS)' },
  imports: [TIME_UNIT],
};

const completable = (method: string, fixes: TimeoutModel['fixes']): EffectEntry => ({
  kind: 'wait',
  library: 'CompletableFuture',
  types: [`${JUC}.CompletableFuture`, `${JUC}.CompletionStage`],
  methods: [method],
  notVia: ['completedFuture', 'failedFuture', 'getNow'],
  timeout: { ...FUTURE, setters: ['orTimeout', 'completeOnTimeout:1'], fixes },
});

/** Libraries whose futures fail by themselves when no answer comes. */
const SELF_LIMITING = [
  /^org\.apache\.kafka\.(clients\.admin\.(Kafka)?Admin(Client)?|common\.KafkaFuture)$/,
  /^(com\.datastax|org\.asynchttpclient|com\.google\.(cloud|firebase)|org\.apache\.pulsar|com\.azure)\./,
  /^(org\.redisson|io\.lettuce|co\.elastic\.clients|software\.amazon\.awssdk)\..*(Async\w*|Future|Manager)$/,
];

/**
 * Locks, a semaphore's `acquire` and a bounded queue's `put` are left out: they are back-pressure or exclusion that
 * the author chose, and a timeout on them would drop work.
 */
export const JVM_WAITS: readonly EffectEntry[] = [
  sleep('java.lang.Thread', ['sleep']),
  sleep(TIME_UNIT, ['sleep']),
  { ...sleep('kotlinx.coroutines', ['delay']), library: 'delay' },
  sleep(`${JUC}.locks.LockSupport`, ['parkNanos'], 1e-6),
  sleep(UNINTERRUPTIBLES, ['sleepUninterruptibly']),
  sleep('org.apache.commons.lang3.ThreadUtils', ['sleep', 'sleepQuietly']),
  sleep('cn.hutool.core.thread.ThreadUtil', ['sleep', 'safeSleep']),
  sleep('org.apache.kafka.common.utils.Utils', ['sleep']),
  completable('get', [TIMED_GET, OR_TIMEOUT]),
  completable('join', [OR_TIMEOUT]),
  {
    kind: 'wait',
    library: 'Future',
    types: [`${JUC}.Future`, `${JUC}.FutureTask`, /\.util\.concurrent\.ListenableFuture$/],
    methods: ['get'],
    timeout: { ...FUTURE, fixes: [TIMED_GET] },
  },
  {
    kind: 'wait',
    library: 'Future',
    types: SELF_LIMITING,
    methods: ['get', 'join'],
    timeout: { perCall: true, defaultMs: 'bounded' },
  },
  wait('Thread', ['java.lang.Thread'], ['join'], 0),
  wait('Object', ['java.lang.Object'], ['wait'], 0),
  wait('CountDownLatch', [`${JUC}.CountDownLatch`], ['await'], 0),
  wait('CyclicBarrier', [`${JUC}.CyclicBarrier`], ['await'], 0),
  wait('Phaser', [`${JUC}.Phaser`], ['arriveAndAwaitAdvance', 'awaitAdvance']),
  wait('Condition', [/^java\.util\.concurrent\.locks\.(Condition|\w*Lock)$/], ['await', 'awaitUninterruptibly'], 0),
  wait(
    'BlockingQueue',
    [/^java\.util\.concurrent\.(\w*Blocking(Queue|Deque)|(Synchronous|Delay|\w*Transfer)Queue)$/],
    ['take', 'takeFirst', 'takeLast'],
  ),
  wait('CompletionService', [`${JUC}.CompletionService`, `${JUC}.ExecutorCompletionService`], ['take']),
  wait(
    'ExecutorService',
    [/^java\.util\.concurrent\.(\w*ExecutorService|\w*PoolExecutor|Executors|ForkJoinPool)$/],
    ['invokeAll', 'invokeAny'],
    1,
  ),
  wait('Process', ['java.lang.Process', 'java.lang.ProcessBuilder', 'java.lang.Runtime'], ['waitFor'], 0),
  wait('Uninterruptibles', [UNINTERRUPTIBLES], ['awaitUninterruptibly', 'joinUninterruptibly'], 1),
];
