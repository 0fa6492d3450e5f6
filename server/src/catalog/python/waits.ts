import type { EffectEntry, TimeoutModel } from '../model';
import { packages, py } from './model';

/** The types that Pollwise gives to a future of other threads' work, and to `asyncio.wait_for`. */
export const FUTURES = py('future');
export const TIME_LIMIT = py('time limit');

export const POOLS = { types: packages('concurrent', 'multiprocessing'), via: /(PoolExecutor|Pool)$/ };

/** `timeout=`, in seconds. */
export const IN_SECONDS = {
  setters: ['timeout'],
  unitMs: 1000,
  fixes: [{ edit: { named: 'timeout', value: '{seconds}' } }],
} satisfies TimeoutModel;

const SECONDS = { argument: 0, unitMs: 1000 };
const PER_CALL: TimeoutModel = { ...IN_SECONDS, perCall: true };
const KILLS = ['.kill', '.terminate', '.send_signal', 'signal.alarm('];

export const PYTHON_WAITS: readonly EffectEntry[] = [
  { kind: 'sleep', library: 'time', types: packages('time'), methods: ['sleep'], blocksLoop: true, duration: SECONDS },
  {
    kind: 'sleep',
    library: 'asyncio',
    types: packages('asyncio', 'anyio'),
    methods: ['sleep'],
    parameters: ['delay'],
    async: true,
    duration: SECONDS,
  },
  { kind: 'wait', library: 'asyncio', types: [TIME_LIMIT], methods: ['wait_for'], async: true, timeout: SECONDS },
  {
    kind: 'wait',
    library: 'Future',
    types: [FUTURES],
    methods: ['result', 'get'],
    timeout: { ...PER_CALL, argument: 0 },
  },
  // A join that times out says nothing, so a timeout would hide unfinished work.
  {
    kind: 'wait',
    library: 'Thread',
    types: [FUTURES],
    methods: ['join'],
    timeout: { ...PER_CALL, argument: 0, fixes: [] },
  },
  {
    kind: 'wait',
    library: 'subprocess',
    types: packages('subprocess'),
    methods: ['run', 'call', 'check_call', 'check_output'],
    blocksLoop: true,
    timeout: PER_CALL,
  },
  // Its timeout leaves the process running, so no fix adds one.
  {
    kind: 'wait',
    library: 'Popen',
    types: packages('subprocess'),
    via: ['Popen'],
    methods: ['communicate'],
    blocksLoop: true,
    // Code that kills its process, after a timeout or from a timer, waits only for the last output.
    timeout: { ...PER_CALL, argument: 1, probes: ['poll', 'wait'], globalHints: KILLS, fixes: [] },
  },
];
