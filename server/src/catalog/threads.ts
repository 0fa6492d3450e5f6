/** Pools, queues and the threads on which frameworks call a project's code. */

const JUC = 'java.util.concurrent';

export const JAVA_QUEUES = [
  /^java\.util\.concurrent\.(\w*Blocking(Queue|Deque)|Concurrent\w*(Queue|Deque)|(Synchronous|Delay|\w*Transfer)Queue)$/,
];

/** What grows while work comes faster than it is done. */
export type Growth = 'queue' | 'threads';

/** Factory methods of `Executors` whose pools take any amount of work. */
export const UNBOUNDED_POOLS: ReadonlyMap<string, Growth> = new Map([
  ['newFixedThreadPool', 'queue'],
  ['newSingleThreadExecutor', 'queue'],
  ['newScheduledThreadPool', 'queue'],
  ['newSingleThreadScheduledExecutor', 'queue'],
  ['newWorkStealingPool', 'queue'],
  ['newCachedThreadPool', 'threads'],
  ['newThreadPerTaskExecutor', 'threads'],
  ['newVirtualThreadPerTaskExecutor', 'threads'],
]);

export const EXECUTORS_CLASS = `${JUC}.Executors`;

/** Classes that take any amount of work, unless the `limit` setter or the first argument gives them a capacity. In a module, they are `named`. */
export const UNBOUNDED_CLASSES: readonly { type: string | RegExp; named?: RegExp; grows: Growth; limit?: string }[] = [
  { type: /^java\.util\.concurrent\.LinkedBlocking(Queue|Deque)$/, grows: 'queue', limit: 'new' },
  {
    type: /^java\.util\.concurrent\.(ConcurrentLinked(Queue|Deque)|(LinkedTransfer|PriorityBlocking|Delay)Queue)$/,
    grows: 'queue',
  },
  { type: /^java\.util\.concurrent\.(ScheduledThreadPoolExecutor|ForkJoinPool)$/, grows: 'queue' },
  {
    type: /^org\.springframework\.scheduling\.concurrent\.ThreadPoolTaskExecutor$/,
    grows: 'queue',
    limit: 'setQueueCapacity',
  },
  { type: /^org\.springframework\.scheduling\.concurrent\.ThreadPoolTaskScheduler$/, grows: 'queue' },
  {
    type: /^org\.springframework\.core\.task\.SimpleAsyncTaskExecutor$/,
    grows: 'threads',
    limit: 'setConcurrencyLimit',
  },
  { type: /^System\.Collections\.Concurrent\.ConcurrentQueue$/, grows: 'queue' },
  {
    type: /^System\.(Collections\.Concurrent\.BlockingCollection|Threading\.Channels\.Channel)$/,
    grows: 'queue',
    limit: 'new',
  },
  { type: /^p-(queue|limit)$/, grows: 'queue' },
  { type: /^python (concurrent|multiprocessing)$/, named: /Pool(Executor)?$/, grows: 'queue' },
  { type: /^python (queue|asyncio|multiprocessing)$/, named: /Queue$/, grows: 'queue', limit: 'new' },
];

export const THREAD_POOL = `${JUC}.ThreadPoolExecutor`;
export const COMPLETABLE_FUTURE = `${JUC}.CompletableFuture`;

export const PRODUCER_THREAD = "the producer's thread";
export const SHUTDOWN_THREAD = 'the shutdown thread';

/** Annotations, by simple name, whose methods a framework calls on a thread of its own. */
export const ENTRY_ANNOTATIONS: readonly { names: RegExp; thread: string }[] = [
  { names: /^PreDestroy$/, thread: SHUTDOWN_THREAD },
  { names: /^Scheduled$/, thread: "the scheduler's thread" },
  { names: /^((Get|Post|Put|Patch|Delete|Request)Mapping|GET|POST|PUT|DELETE)$/, thread: "a request's thread" },
  { names: /^((Read|Write|Delete)Operation|Managed(Operation|Attribute))$/, thread: "a request's thread" },
];

/** Methods that a framework calls at shutdown, by the simple name of the interface that declares them. */
export const SHUTDOWN_METHODS: ReadonlyMap<string, string> = new Map([
  ['DisposableBean', 'destroy'],
  ['Lifecycle', 'stop'],
  ['SmartLifecycle', 'stop'],
  ['ServletContextListener', 'contextDestroyed'],
]);

/** Events that are published on the shutdown thread. */
export const SHUTDOWN_EVENTS = /\b(ContextClosedEvent|ShutdownEvent)\b/;
