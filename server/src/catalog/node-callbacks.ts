import type { CallbackEntry, RetryModel } from './model';

/** npm packages that run a function for their caller. */

/** Only these reach a method with `@OnEvent`. */
export const NEST_EMITTERS = ['eventemitter2', '@nestjs/event-emitter'];
export const EMITTERS = ['events', 'eventemitter3', ...NEST_EMITTERS];

/** Each is made with a worker, which is given what is pushed. */
export const WORK_QUEUES = { types: ['async', 'fastq'], makers: ['queue', 'priorityQueue', 'promise', ''] };

export const PROMISE_POOL = '@supercharge/promise-pool';

/** Functions that call another for each item, and wait for them all. */
export const MAPPERS = [
  ...['map', 'mapSeries', 'each'].map((name) => `bluebird.${name}`),
  ...['map', 'each', 'forEach'].flatMap((name) => ['', 'Series', 'Limit'].map((how) => `async.${name}${how}`)),
  ...['p-map.', 'p-map-series.', 'p-each-series.'],
];

const retry = (
  attempts: string,
  [delay, multiplier, maxDelay]: string[],
  defaults: RetryModel['defaults'],
): RetryModel => ({
  attempts: [attempts],
  delay: delay ? [delay] : [],
  multiplier: multiplier ? [multiplier] : [],
  maxDelay: maxDelay ? [maxDelay] : [],
  defaults,
});

export const NODE_CALLBACKS: readonly CallbackEntry[] = [
  {
    runs: 'here',
    types: ['exponential-backoff'],
    methods: ['backOff'],
    retry: retry('numOfAttempts', ['startingDelay', 'timeMultiple', 'maxDelay'], {
      attempts: 10,
      delayMs: 100,
      multiplier: 2,
    }),
  },
  // It tries again only if its function asks it to.
  { runs: 'here', types: ['promise-retry'], methods: [''] },
  { runs: 'here', types: ['async-mutex'], methods: ['runExclusive'] },
  { runs: 'here', types: ['async-lock'], methods: ['acquire'] },
  { runs: 'here', types: ['redlock'], methods: ['using'] },
  { runs: 'here', types: ['newrelic'], methods: ['startBackgroundTransaction', 'startSegment'] },
  { runs: 'here', types: ['cls-hooked', 'nestjs-cls'], methods: ['run', 'runWith', 'runPromise', 'runAndReturn'] },
  { runs: 'elsewhere', types: ['bottleneck'], methods: ['schedule'], future: 'Promise' },
];
