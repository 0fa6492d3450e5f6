import { KAFKAJS_PAYLOAD } from './kafka';
import type { SignalEntry } from './model';

const REACTIVE_STORES = /^org\.springframework\.(data\..*\.(Reactive|R2dbc)\w+|r2dbc\..*)$/;

export const COMMIT_SIGNALS: readonly SignalEntry<'resolve' | 'commit-resolved' | 'drain' | 'subscribe'>[] = [
  { signal: 'resolve', types: [KAFKAJS_PAYLOAD], methods: ['resolveOffset'] },
  { signal: 'commit-resolved', types: [KAFKAJS_PAYLOAD], methods: ['commitOffsetsIfNecessary'] },
  // Calls that may wait for work begun earlier.
  {
    signal: 'drain',
    types: [/^java\.util\.concurrent\.(\w*Executor\w*|ForkJoinPool)$/],
    methods: ['awaitTermination', 'awaitQuiescence', 'close'],
  },
  { signal: 'drain', types: ['java.util.concurrent.Semaphore'], methods: /^(try)?acquire/i },
  // A reactive pipeline leaves its caller's thread only at I/O, or where it is told to.
  {
    signal: 'subscribe',
    types: [/^org\.springframework\.web\.reactive\.function\.client\.WebClient/, REACTIVE_STORES],
    methods: ['subscribe'],
  },
  { signal: 'subscribe', types: [/^reactor\.core\./], via: ['subscribeOn', 'publishOn'], methods: ['subscribe'] },
];
