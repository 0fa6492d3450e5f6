import { packages } from './python/model';
import { EXECUTORS_CLASS, THREAD_POOL } from './threads';

/** How to give a pool or a queue a bound that holds its feeder back, and never drops work. */

export const QUEUE_CAPACITY = 100;

export interface Bounding {
  title: string;
  /** The call that makes it. */
  types: readonly (string | RegExp)[];
  /** Its class, where `types` names only the module. */
  via?: string;
  methods: readonly string[];
  /** It applies only where one of these methods feeds it. */
  fedBy?: readonly string[];
  /** What says how many workers it has: its first argument, or a setter. */
  sizedBy?: string;
  since?: readonly [library: string, version: string];
  /** `{name}` is the pool's variable, or in a `replacement` its size, and `{rest}` its other arguments. */
  edit: { argument: string } | { replacement: string } | { setters: readonly string[] } | { before: string };
  imports?: readonly string[];
}

const CALLER_RUNS = 'new ThreadPoolExecutor.CallerRunsPolicy()';
const RUNS_THE_REST = 'Queue at most {capacity} tasks, and let the caller run the next itself';

export const BOUNDINGS: readonly Bounding[] = [
  {
    title: RUNS_THE_REST,
    types: [EXECUTORS_CLASS],
    methods: ['newFixedThreadPool'],
    sizedBy: 'argument',
    edit: {
      replacement: `new ThreadPoolExecutor({name}, {name}, 0, TimeUnit.SECONDS, {break}new ArrayBlockingQueue<>({capacity}), {rest}${CALLER_RUNS})`,
    },
    imports: [THREAD_POOL, 'java.util.concurrent.ArrayBlockingQueue', 'java.util.concurrent.TimeUnit'],
  },
  {
    title: RUNS_THE_REST,
    types: ['org.springframework.scheduling.concurrent.ThreadPoolTaskExecutor'],
    methods: ['new'],
    sizedBy: 'setCorePoolSize',
    edit: { setters: ['{name}.setQueueCapacity({capacity})', `{name}.setRejectedExecutionHandler(${CALLER_RUNS})`] },
    imports: [THREAD_POOL],
  },
  {
    title: 'Queue at most {capacity} records, so that put waits for room',
    types: [/^java\.util\.concurrent\.LinkedBlocking(Queue|Deque)$/],
    methods: ['new'],
    fedBy: ['put', 'putLast'],
    edit: { argument: '{capacity}' },
  },
  {
    title: 'Queue at most {capacity} records, so that put waits for room',
    types: packages('queue', 'asyncio'),
    via: 'Queue',
    methods: ['new'],
    fedBy: ['put'],
    edit: { argument: 'maxsize={capacity}' },
  },
  {
    title: 'Queue at most {capacity} records, so that Add waits for room',
    types: ['System.Collections.Concurrent.BlockingCollection'],
    methods: ['new'],
    fedBy: ['Add'],
    edit: { argument: '{capacity}' },
  },
  {
    title: 'Wait until fewer than {capacity} tasks are queued',
    types: ['p-queue'],
    methods: ['new'],
    fedBy: ['add'],
    since: ['p-queue', '7.1'],
    edit: { before: 'await {name}.onSizeLessThan({capacity});' },
  },
];
