import type { AnnotationEntry, CallbackEntry } from '../model';
import { packages } from './model';
import { FUTURES, POOLS } from './waits';

const ELSEWHERE = { runs: 'elsewhere', future: FUTURES } as const;

export const PYTHON_CALLBACKS: readonly CallbackEntry[] = [
  { ...ELSEWHERE, types: POOLS.types, methods: ['submit'], forwards: 'rest' },
  { ...ELSEWHERE, types: POOLS.types, methods: ['apply_async'], forwards: 'args' },
  {
    ...ELSEWHERE,
    types: packages('threading', 'multiprocessing'),
    via: ['Thread', 'Process'],
    methods: ['new'],
    forwards: 'args',
  },
  { ...ELSEWHERE, types: packages('asyncio'), methods: ['to_thread', 'run_in_executor'], forwards: 'rest' },
  { ...ELSEWHERE, types: packages('starlette', 'fastapi'), methods: ['run_in_threadpool'], forwards: 'rest' },
  { ...ELSEWHERE, types: packages('anyio'), via: ['to_thread'], methods: ['run_sync'], forwards: 'rest' },
];

/** Their times are in seconds. */
export const RETRY_DECORATORS: readonly AnnotationEntry[] = [
  {
    types: packages('tenacity'),
    retry: {
      attempts: ['stop_after_attempt'],
      delay: ['wait_fixed', 'min'],
      multiplier: [],
      maxDelay: ['max'],
      defaults: { attempts: 2, delayMs: 0, multiplier: 1 },
    },
  },
  {
    types: packages('backoff', 'retry', 'retrying', 'stamina'),
    retry: {
      attempts: ['max_tries', 'tries', 'attempts', 'stop_max_attempt_number'],
      delay: ['delay'],
      multiplier: ['backoff'],
      maxDelay: ['max_delay'],
      defaults: { attempts: 2, delayMs: 0, multiplier: 1 },
    },
  },
];
