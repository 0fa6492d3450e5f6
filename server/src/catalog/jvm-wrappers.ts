import type { CallbackEntry } from './model';

/** JVM libraries that run a function on the caller's thread, and let its failure through. */

const around = (type: string | RegExp, methods: CallbackEntry['methods']): CallbackEntry => ({
  runs: 'here',
  types: [type],
  methods,
});

const JDBI = /^org\.jdbi\.v3\.core\.(Jdbi|Handle)$/;
const HIBERNATE = /^(org\.hibernate\.Session|jakarta\.persistence\.EntityManager)Factory$/;
const KOTLIQUERY = /^kotliquery\b/;

export const JVM_WRAPPERS: readonly CallbackEntry[] = [
  around(/^io\.prometheus\./, ['time', 'timeChecked']),
  around(/^(com\.codahale|io\.dropwizard|org\.eclipse\.microprofile)\.metrics5?\./, ['time', 'timeSupplier']),
  around(/^io\.micrometer\./, ['observeChecked', 'scoped']),
  { ...around(JDBI, ['useHandle', 'withHandle']), passesReceiver: true },
  { ...around(JDBI, ['useTransaction', 'inTransaction']), passesReceiver: true, transaction: true },
  { ...around(KOTLIQUERY, ['using']), passesReceiver: true },
  { ...around(KOTLIQUERY, ['transaction']), passesReceiver: true, transaction: true },
  { ...around('io.quarkus.narayana.jta.QuarkusTransaction', ['run', 'call']), transaction: true },
  { ...around(HIBERNATE, ['inSession', 'fromSession']), passesReceiver: true },
  { ...around(HIBERNATE, /^(in|from|runIn|callIn)Transaction$/), passesReceiver: true, transaction: true },
  around(/^arrow\.core\.(raise|continuations)$/, ['either']),
  {
    ...around(/^(dev|net\.jodah)\.failsafe\.Failsafe(Executor)?$/, ['run', 'get']),
    retry: {
      attempts: ['withMaxAttempts'],
      retries: ['withMaxRetries'],
      delay: ['withDelay', 'withBackoff'],
      multiplier: [],
      maxDelay: [],
      // A policy that states no count may be a circuit breaker or a time limit.
      defaults: { attempts: 1, delayMs: 0, multiplier: 1 },
    },
  },
];
