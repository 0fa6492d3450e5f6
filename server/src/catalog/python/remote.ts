import type { EffectEntry, TimeoutModel } from '../model';
import type { RemoteModel } from '../write-model';
import { packages, py } from './model';
import { IN_SECONDS } from './waits';

const VERBS = ['get', 'post', 'put', 'patch', 'delete', 'head', 'options', 'request'];
const NOT_REQUESTS = ['headers', 'cookies', 'params', 'adapters', 'Response', 'proxies'];
/** Ways to limit a call from outside it. */
const OUTER_LIMITS = ['setdefaulttimeout', 'timeout_decorator', 'func_timeout', 'signal.alarm('];

type Calls = Omit<EffectEntry, 'kind' | 'types' | 'library'>;

const remote = (library: string, calls: Calls, module = library): EffectEntry => ({
  kind: 'remote',
  library,
  types: packages(module),
  ...(!calls.async && { blocksLoop: true }),
  ...calls,
});

/** A session has no timeout of its own, but an adapter that is mounted on it may. */
const REQUESTS: TimeoutModel = {
  ...IN_SECONDS,
  perCall: true,
  globalHints: [...OUTER_LIMITS, 'HTTPAdapter):', 'super().request(', 'Session.request(', '.request = '],
};
const HTTPX = {
  methods: [...VERBS, 'send'],
  notVia: NOT_REQUESTS,
  timeout: { ...IN_SECONDS, defaultMs: 5000, nullLifts: true },
} as const;
const AIOHTTP: TimeoutModel = {
  setters: ['timeout'],
  unitMs: 1000,
  defaultMs: 300_000,
  globalHints: ['asyncio.timeout(', 'async_timeout', 'fail_after('],
  fixes: [{ edit: { named: 'timeout', value: 'aiohttp.ClientTimeout(total={seconds})' }, imports: ['aiohttp'] }],
};
const BOUNDED: TimeoutModel = { defaultMs: 'bounded', perCall: true };

const HTTP = [
  remote('requests', { methods: VERBS, notVia: NOT_REQUESTS, timeout: REQUESTS }),
  remote('httpx', { ...HTTPX, via: ['AsyncClient'], async: true }),
  remote('httpx', HTTPX),
  remote('aiohttp', { methods: VERBS, via: ['ClientSession'], notVia: NOT_REQUESTS, async: true, timeout: AIOHTTP }),
  remote('urllib', {
    methods: ['urlopen'],
    timeout: { ...IN_SECONDS, perCall: true, argument: 2, globalHints: OUTER_LIMITS },
  }),
  remote('urllib3', {
    methods: ['request', 'urlopen'],
    via: ['PoolManager'],
    timeout: { ...IN_SECONDS, globalHints: OUTER_LIMITS },
  }),
  remote('boto3', {
    methods: /^((put|get|delete|copy)_(object|record)|(up|down)load_file(obj)?|invoke|send_message)$/,
    timeout: BOUNDED,
  }),
  remote('GitPython', { methods: ['clone_from', 'push', 'pull', 'fetch'] }, 'git'),
  remote('MinIO', { methods: /^f?(put|get)_object$/, timeout: BOUNDED }, 'minio'),
  remote(
    'OpenSearch',
    {
      methods: ['index', 'update', 'delete', 'bulk', 'search'],
      notVia: ['indices', 'AsyncOpenSearch'],
      timeout: BOUNDED,
    },
    'opensearchpy',
  ),
  remote(
    'Elasticsearch',
    { methods: ['index', 'update', 'delete', 'bulk', 'search'], via: ['AsyncElasticsearch'], async: true },
    'elasticsearch',
  ),
  remote(
    'Elasticsearch',
    { methods: ['index', 'update', 'delete', 'bulk', 'search'], notVia: ['indices'] },
    'elasticsearch',
  ),
];

export const GRPC_STUBS = py('gRPC stubs');

const GRPC: EffectEntry = {
  kind: 'remote',
  library: 'gRPC',
  types: [GRPC_STUBS],
  via: [/Stub$/],
  methods: /^[A-Z]/,
  timeout: {
    ...IN_SECONDS,
    perCall: true,
    argument: 1,
    globalHints: ['intercept_channel', 'interceptors=', 'service_config', 'wait_for(', 'asyncio.timeout('],
  },
};

const message = (only: Omit<RemoteModel, 'kind'> = {}): RemoteModel => ({ kind: 'message', ...only });

const STRIPE: RemoteModel = {
  kind: 'payment',
  keys: ['idempotency_key'],
  keyCarrier: -1,
  fixes: [{ edit: { named: 'idempotency_key', value: '"{operation}-" + str({key})' } }],
};
const STRIPE_RESOURCES = [/^(PaymentIntent|Charge|Refund|Transfer|Payout|Subscription|InvoiceItem)$/];

const SMTP: TimeoutModel = {
  ...IN_SECONDS,
  globalHints: OUTER_LIMITS,
  fixes: IN_SECONDS.fixes.map((fix) => ({ ...fix, at: 'new' })),
};

const PEOPLE = [
  remote('Stripe', { methods: ['create'], via: STRIPE_RESOURCES, write: STRIPE }, 'stripe'),
  remote('Stripe', { methods: ['create_async'], via: STRIPE_RESOURCES, async: true, write: STRIPE }, 'stripe'),
  remote('SMTP', { methods: ['sendmail', 'send_message'], timeout: SMTP, write: message() }, 'smtplib'),
  remote('aiosmtplib', { methods: ['send', 'sendmail', 'send_message'], async: true, write: message() }),
  remote('Django', { methods: ['send_mail', 'send_mass_mail', 'send'], via: ['mail'], write: message() }, 'django'),
  remote('SES', { methods: /^send_(\w+_)?email$/, timeout: BOUNDED, write: message() }, 'boto3'),
  remote('SendGrid', { methods: ['send'], write: message() }, 'sendgrid'),
  remote('Twilio', { methods: ['create'], via: ['messages', 'calls'], write: message() }, 'twilio'),
  remote(
    'Slack',
    { methods: ['chat_postMessage'], via: ['AsyncWebClient'], async: true, write: message() },
    'slack_sdk',
  ),
  remote('Slack', { methods: ['chat_postMessage'], write: message() }, 'slack_sdk'),
  remote(
    'Firebase',
    { methods: /^send(_each|_multicast|_each_for_multicast)?$/, via: ['messaging'], write: message() },
    'firebase_admin',
  ),
];

export const PYTHON_REMOTE: readonly EffectEntry[] = [...HTTP, GRPC, ...PEOPLE];
