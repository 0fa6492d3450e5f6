import { JVM_WRAPPERS } from './jvm-wrappers';
import type { AnnotationEntry, CallbackEntry, RetryModel } from './model';

const JUC = 'java.util.concurrent';
const FUTURE = `${JUC}.Future`;
const COMPLETABLE = `${JUC}.CompletableFuture`;
const SPRING = 'org.springframework';
const R4J = 'io.github.resilience4j';

const EXECUTORS = [
  ...[
    'Executor',
    'ExecutorService',
    'ScheduledExecutorService',
    'ThreadPoolExecutor',
    'ScheduledThreadPoolExecutor',
    'ForkJoinPool',
    'Executors',
  ].map((name) => `${JUC}.${name}`),
  /^org\.springframework\.(core\.task|scheduling)\./,
];

const RESILIENCE4J_RETRY: RetryModel = {
  attempts: ['maxAttempts', 'max-attempts', 'max-retry-attempts'],
  delay: ['waitDuration', 'wait-duration'],
  multiplier: ['exponential-backoff-multiplier'],
  maxDelay: ['exponential-max-wait-duration'],
  defaults: { attempts: 3, delayMs: 500, multiplier: 1 },
  settingsPrefixes: ['resilience4j.retry.instances.{name}', 'resilience4j.retry.configs.default'],
};

export const CALLBACKS: readonly CallbackEntry[] = [
  { runs: 'elsewhere', types: EXECUTORS, methods: ['submit'], future: FUTURE },
  { runs: 'elsewhere', types: EXECUTORS, methods: /^(execute|schedule.*)$/ },
  { runs: 'elsewhere', types: [COMPLETABLE], methods: ['runAsync', 'supplyAsync'], future: COMPLETABLE },
  // Any JVM library's, where the name leaves no doubt.
  {
    runs: 'elsewhere',
    types: [/^(org|com|io|net)\.\w+\.\w+\./],
    methods: /^(execute|run|submit)Async/,
    future: COMPLETABLE,
  },
  {
    runs: 'elsewhere',
    types: ['java.lang.Thread'],
    methods: ['new', 'start', 'startVirtualThread'],
    future: 'java.lang.Thread',
  },
  {
    runs: 'elsewhere',
    types: ['global', 'timers'],
    methods: ['setTimeout', 'setImmediate', 'queueMicrotask', 'nextTick'],
  },
  { runs: 'elsewhere', repeats: true, types: ['global', 'timers'], methods: ['setInterval'] },
  { runs: 'elsewhere', types: ['p-queue', 'p-limit'], methods: ['add', ''], future: 'Promise' },
  {
    runs: 'here',
    transaction: true,
    types: [/^org\.springframework\.transaction\.support\.Transaction(Template|Operations)$/],
    methods: ['execute', 'executeWithoutResult'],
  },
  {
    runs: 'here',
    transaction: true,
    passesReceiver: true,
    types: ['@prisma/client', 'knex', 'typeorm', 'sequelize', /^drizzle-orm/, 'postgres', 'pg-promise', /^org\.jooq\./],
    methods: ['$transaction', 'transaction', 'begin', 'tx'],
  },
  {
    runs: 'here',
    transaction: true,
    types: [/^org\.jetbrains\.exposed\./],
    methods: ['transaction', 'newSuspendedTransaction', 'suspendTransaction'],
  },
  ...JVM_WRAPPERS,
  { runs: 'here', passesReceiver: true, types: ['pg-promise'], methods: ['task'] },
  { runs: 'decorates', transaction: true, types: ['better-sqlite3'], methods: ['transaction'] },
  { runs: 'here', transaction: true, types: ['mongodb', 'mongoose'], methods: ['withTransaction', 'transaction'] },
  {
    runs: 'here',
    types: [/^org\.springframework\.retry\.(support\.RetryTemplate|RetryOperations)$/],
    methods: ['execute'],
    retry: {
      attempts: ['maxAttempts', 'setMaxAttempts', 'SimpleRetryPolicy', 'MaxAttemptsRetryPolicy'],
      delay: ['fixedBackoff', 'exponentialBackoff', 'setBackOffPeriod', 'setInitialInterval'],
      multiplier: ['exponentialBackoff:1', 'setMultiplier'],
      maxDelay: ['exponentialBackoff:2', 'setMaxInterval'],
      defaults: { attempts: 3, delayMs: 0, multiplier: 1 },
    },
  },
  { runs: 'here', types: [`${R4J}.retry.Retry`], methods: /^execute/, retry: RESILIENCE4J_RETRY },
  { runs: 'decorates', types: [`${R4J}.retry.Retry`], methods: /^decorate/, retry: RESILIENCE4J_RETRY },
  { runs: 'here', types: [/^io\.github\.resilience4j\.(circuitbreaker|ratelimiter|bulkhead)\./], methods: /^execute/ },
  {
    runs: 'decorates',
    types: [/^io\.github\.resilience4j\.(circuitbreaker|ratelimiter|bulkhead)\./],
    methods: /^decorate/,
  },
  {
    runs: 'here',
    types: ['@opentelemetry/api', 'async_hooks', /^@sentry\//, 'dd-trace'],
    methods: ['with', 'startActiveSpan', 'run', 'startSpan', 'withScope', 'trace'],
  },
  { runs: 'here', types: [/^io\.micrometer\./], methods: ['record', 'recordCallable', 'observe'] },
  {
    runs: 'here',
    types: ['p-retry', 'async-retry'],
    methods: [''],
    retry: {
      attempts: [],
      retries: ['retries'],
      delay: ['minTimeout'],
      multiplier: ['factor'],
      maxDelay: ['maxTimeout'],
      defaults: { attempts: 11, delayMs: 1000, multiplier: 2 },
    },
  },
];

/** Innermost first. */
export const ANNOTATIONS: readonly AnnotationEntry[] = [
  {
    types: [
      `${SPRING}.transaction.annotation.Transactional`,
      'jakarta.transaction.Transactional',
      'javax.transaction.Transactional',
    ],
    transaction: true,
  },
  {
    types: [`${SPRING}.retry.annotation.Retryable`],
    retry: {
      attempts: ['maxAttemptsExpression', 'maxAttempts'],
      delay: ['backoff.delayExpression', 'backoff.delay', 'backoff.value'],
      multiplier: ['backoff.multiplierExpression', 'backoff.multiplier'],
      maxDelay: ['backoff.maxDelayExpression', 'backoff.maxDelay'],
      defaults: { attempts: 3, delayMs: 1000, multiplier: 1, maxDelayMs: 30_000 },
    },
  },
  {
    types: [`${SPRING}.resilience.annotation.Retryable`],
    retry: {
      attempts: [],
      retries: ['maxRetriesString', 'maxRetries'],
      delay: ['delayString', 'delay'],
      multiplier: ['multiplierString', 'multiplier'],
      maxDelay: ['maxDelayString', 'maxDelay'],
      defaults: { attempts: 4, delayMs: 1000, multiplier: 1 },
    },
  },
  {
    types: ['org.eclipse.microprofile.faulttolerance.Retry'],
    retry: {
      attempts: [],
      retries: ['maxRetries'],
      delay: ['delay'],
      multiplier: [],
      maxDelay: [],
      defaults: { attempts: 4, delayMs: 0, multiplier: 1 },
    },
  },
  { types: [`${R4J}.retry.annotation.Retry`], retry: RESILIENCE4J_RETRY },
  {
    types: [`${SPRING}.scheduling.annotation.Async`],
    runs: 'elsewhere',
    enabled: {
      in: '@SpringBootApplication',
      by: ['EnableAsync', 'task:annotation-driven', 'springframework.modulith'],
    },
  },
];

export const REACTIVE_TYPES = [
  /^(reactor|io\.reactivex|io\.smallrye\.mutiny|io\.vertx|akka|org\.apache\.kafka\.streams)\.|reactive|^rxjs/i,
];
