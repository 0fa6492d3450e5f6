import {
  CLAIM,
  database,
  INSERT,
  INSERT_DOCUMENT,
  READ,
  REDIS_COMMANDS,
  SAVE,
  SQL,
  sqlFrom,
  UPDATE_DOCUMENT,
} from '../database';
import type { CallbackEntry, EffectEntry, TimeoutModel } from '../model';
import { afterContext, go, GRPC, NEW_STUB } from './model';

const NANOSECOND = 1e-6;

/** Packages whose objects hold no timeout but those that the code is seen to give them. */
export const GO_PLAIN_PARTS = ['net/http', 'context', 'os/signal'].map(go);

const CONTEXT_SETTERS = ['WithTimeout:1', 'WithDeadline:1'];
const CONTEXT_CARRIERS = ['WithContext', 'WithCancel', 'WithValue', 'NotifyContext'];

const HTTP: TimeoutModel = {
  setters: ['Timeout', ...CONTEXT_SETTERS],
  unitMs: NANOSECOND,
  carriers: ['new', ...CONTEXT_CARRIERS],
  globalHints: ['lient.Timeout = ', 'DefaultClient = ', 'ResponseHeaderTimeout', 'TimeoutHandler'],
  fixes: [
    { at: 'new', edit: { option: 'Timeout: {seconds} * time.Second', position: 0 }, imports: ['time'] },
    {
      edit: { receiver: '(&http.Client{Timeout: {seconds} * time.Second})', of: ['http', 'http.DefaultClient'] },
      imports: ['time'],
    },
  ],
};
const NET_HTTP = { kind: 'remote', library: 'http', types: [go('net/http')] } as const;
const NOT_CLIENTS = ['Header', 'Request', 'Response', 'NewRequest', 'WithContext', 'URL', 'Trailer'];

/** Its timeout is not judged. */
const remote = (library: string, type: RegExp, methods: RegExp): EffectEntry => ({
  kind: 'remote',
  library,
  types: [type],
  methods,
});

const REMOTE: EffectEntry[] = [
  {
    kind: 'sleep',
    library: 'time',
    types: [go('time')],
    methods: ['Sleep'],
    duration: { argument: 0, unitMs: NANOSECOND },
  },
  { ...NET_HTTP, library: 'http.Client', methods: ['Do'], timeout: { ...HTTP, options: [0] } },
  { ...NET_HTTP, methods: ['Get', 'Post', 'PostForm', 'Head'], notVia: NOT_CLIENTS, timeout: HTTP },
  {
    kind: 'remote',
    library: 'resty',
    types: [go('github.com/go-resty/resty'), go('resty.dev')],
    via: ['R', 'NewRequest'],
    methods: ['Get', 'Post', 'Put', 'Patch', 'Delete', 'Execute'],
    timeout: {
      setters: ['SetTimeout'],
      unitMs: NANOSECOND,
      carriers: ['SetContext', 'NewWithClient', 'SetTransport'],
      fixes: [{ at: 'New', edit: { chainAfter: 'SetTimeout({seconds} * time.Second)' }, imports: ['time'] }],
    },
  },
  {
    kind: 'remote',
    library: 'gRPC',
    types: GRPC,
    via: [NEW_STUB],
    methods: /^[A-Z]/,
    timeout: {
      setters: CONTEXT_SETTERS,
      unitMs: NANOSECOND,
      options: [0],
      carriers: CONTEXT_CARRIERS,
      globalHints: ['UnaryInterceptor(', 'ServiceConfig('],
    },
  },
  remote(
    'AWS',
    /^go github\.com\/aws\/aws-sdk-go(-v2)?\/service\/(s3|sqs|sns|lambda|dynamodb)$/,
    /^((Put|Get|Delete|Copy|Update|BatchWrite)(Object|Item)|Invoke|SendMessage|Publish)(WithContext)?$/,
  ),
  remote('MinIO', /^go github\.com\/minio\/minio-go/, /^(F?Put|F?Get|Remove|Copy)Object$/),
  remote('RabbitMQ', /^go github\.com\/(rabbitmq\/amqp091-go|streadway\/amqp)$/, /^Publish(With\w+)?$/),
  { ...remote('req', /^go github\.com\/imroc\/req$/, /^(Get|Post|Put|Patch|Delete)$/), notVia: NOT_CLIENTS },
  remote('fasthttp', /^go github\.com\/valyala\/fasthttp$/, /^Do(Timeout|Deadline|Redirects)?$/),
  {
    ...remote('retryablehttp', /^go github\.com\/hashicorp\/go-retryablehttp$/, /^(Do|Get|Post)$/),
    notVia: NOT_CLIENTS,
  },
];

const message = (library: string, types: EffectEntry['types'], methods: EffectEntry['methods']): EffectEntry => ({
  kind: 'remote',
  library,
  types,
  methods,
  write: { kind: 'message' },
});

/** It sets no deadline on its connection, and takes no context. */
const ENDLESS: TimeoutModel = { perCall: true };

const PEOPLE: EffectEntry[] = [
  { ...message('smtp', [go('net/smtp')], ['SendMail']), timeout: ENDLESS },
  message('gomail', [go('gopkg.in/gomail'), go('gopkg.in/mail'), go('github.com/wneessen/go-mail')], /^DialAndSend/),
  message('email', [go('github.com/jordan-wright/email')], /^Send(With\w+)?$/),
  message('Mailgun', [go('github.com/mailgun/mailgun-go')], ['Send']),
  { ...message('Resend', [go('github.com/resend/resend-go')], ['Send', 'SendWithContext']), notVia: ['Broadcasts'] },
  message('Firebase', [/^go firebase\.google\.com\/go/], /^Send(Each|All|Multicast|EachForMulticast)?$/),
  // The same method edits, deletes and shows that the bot is typing.
  {
    ...message('Telegram', [/^go github\.com\/go-telegram-bot-api\//], ['Send']),
    write: { kind: 'message', only: /^New(Message|Photo|Document|Audio|Video|Voice)(ToChannel)?$/ },
  },
  message('Telegram', [/^go gopkg\.in\/telebot/], ['Send']),
  message('Telegram', [go('github.com/go-telegram/bot')], ['SendMessage']),
  message('Discord', [go('github.com/bwmarrin/discordgo')], /^ChannelMessageSend/),
  {
    ...message('SendGrid', [go('github.com/sendgrid/sendgrid-go')], ['Send']),
    timeout: { ...ENDLESS, globalHints: ['DefaultClient = ', 'DefaultClient.HTTPClient'] },
  },
  message('SendGrid', [go('github.com/sendgrid/sendgrid-go')], ['SendWithContext']),
  message('SES', [/^go github\.com\/aws\/aws-sdk-go(-v2)?\/service\/ses(v2)?$/], /^Send\w*Email/),
  message('Twilio', [go('github.com/twilio/twilio-go')], ['CreateMessage', 'CreateCall']),
  message('Slack', [go('github.com/slack-go/slack')], /^PostMessage/),
  {
    kind: 'remote',
    library: 'Stripe',
    types: [/^go github\.com\/stripe\/stripe-go\/(paymentintent|charge|refund|transfer|payout)$/],
    methods: ['New'],
    timeout: { perCall: true, defaultMs: 80_000 },
  },
];

const SQL_STORE = { library: 'sql', types: [go('database/sql'), go('github.com/jmoiron/sqlx')] };
const PREPARED = sqlFrom('Prepare', 'Preparex');

const GORM_ROW = { idFields: ['ID', 'Id'], guards: ['Clauses', 'Set'] };

const DATA: EffectEntry[] = [
  ...database(
    SQL_STORE,
    [/^((Must)?Exec|Query(Row)?x?)$/, PREPARED],
    [/^(Get|Select)(Context)?$/, READ],
    [/^NamedExec/, CLAIM],
  ),
  ...database(
    { library: 'GORM', types: [go('gorm.io/gorm'), go('github.com/jinzhu/gorm')] },
    [['Exec'], SQL],
    [['Create', 'CreateInBatches'], { ...INSERT, ...GORM_ROW }],
    [['Save'], { ...SAVE, ...GORM_ROW }],
    [/^(Update(s|Columns?)?|Delete|FirstOrCreate)$/, CLAIM],
    [['First', 'Take', 'Last', 'Find', 'Count', 'Scan'], READ],
  ),
  ...afterContext(
    ...database(SQL_STORE, [/^((Must)?Exec|Query(Row)?x?)Context$/, PREPARED]),
    ...database(
      { library: 'pgx', types: [/^go github\.com\/jackc\/pgx/] },
      [['Exec', 'Query', 'QueryRow'], SQL],
      [['CopyFrom', 'SendBatch'], CLAIM],
    ),
    ...database(
      { library: 'MongoDB', types: [go('go.mongodb.org/mongo-driver/mongo')] },
      [['InsertOne', 'InsertMany'], { ...INSERT_DOCUMENT, idFields: ['_id', 'ID', 'Id'] }],
      [/^(Update(One|Many|ByID)|FindOneAndUpdate)$/, UPDATE_DOCUMENT],
      [/^(ReplaceOne|Delete(One|Many)|FindOneAnd(Delete|Replace)|BulkWrite)$/, CLAIM],
      [['Find', 'FindOne', 'CountDocuments', 'Aggregate'], READ],
    ),
    ...database({ library: 'Redis', types: [go('github.com/redis/go-redis')] }, ...REDIS_COMMANDS),
  ),
  ...database(
    { library: 'ClickHouse', types: [/^go github\.com\/ClickHouse\/clickhouse-go/] },
    [['Exec', 'AsyncInsert', 'Send'], CLAIM],
    [['Query', 'QueryRow', 'Select'], READ],
  ),
  ...database(
    { library: 'Cassandra', types: [/^go github\.com\/(gocql\/gocql|scylladb\/gocqlx|apache\/cassandra-gocql)/] },
    [/^(Exec(Release|uteBatch)?|(Map)?ScanCAS)$/, CLAIM],
    [['Scan', 'MapScan', 'Iter'], READ, { notVia: ['Iter'] }],
  ),
  ...database(
    {
      library: 'Elasticsearch',
      types: [/^go github\.com\/(elastic\/go-elasticsearch|opensearch-project\/opensearch-go|olivere\/elastic)/],
    },
    [['Do'], READ, { via: [/^(Search|Get|Mget|MultiGet|Count|Scroll|Ping|\w*Exists)(Request)?$/] }],
    [['Do'], CLAIM],
    [['Add'], CLAIM, { via: ['NewBulkIndexer', 'BulkIndexer'] }],
  ),
  ...database({ library: 'InfluxDB', types: [/^go github\.com\/influxdata\/influxdb-client-go/] }, [
    ['WritePoint', 'WriteRecord'],
    CLAIM,
  ]),
  ...database({ library: 'Bun', types: [go('github.com/uptrace/bun')] }, [['Exec'], CLAIM], [['Scan', 'Exists'], READ]),
  ...database({ library: 'Redis', types: [go('github.com/go-redis/redis')] }, ...REDIS_COMMANDS),
];

export const GO_LIBRARIES: readonly EffectEntry[] = [...REMOTE, ...PEOPLE, ...DATA];

const RETRY = {
  attempts: [],
  delay: [],
  multiplier: [],
  maxDelay: [],
  defaults: { attempts: 2, delayMs: 0, multiplier: 1 },
};

export const GO_CALLBACKS: readonly CallbackEntry[] = [
  {
    runs: 'elsewhere',
    types: [go('sync'), go('golang.org/x/sync/errgroup'), /^go github\.com\/sourcegraph\/conc/],
    methods: ['Go'],
  },
  { runs: 'elsewhere', types: [go('github.com/panjf2000/ants')], methods: ['Submit'] },
  { runs: 'here', types: [go('sync')], methods: ['Do'] },
  { runs: 'here', types: [go('gorm.io/gorm')], methods: ['Transaction'], transaction: true, passesReceiver: true },
  // Their policies are not read: the work is taken to be tried twice.
  {
    runs: 'here',
    types: [go('github.com/avast/retry-go'), go('github.com/cenkalti/backoff')],
    methods: /^(Do|Retry)/,
    retry: RETRY,
  },
];
