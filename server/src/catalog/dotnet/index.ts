import type { CallbackEntry, EffectEntry, TimeoutModel } from '../model';
import { DOTNET_DATA } from './data';
import { DOTNET_KAFKA } from './kafka';
import { inNamespace, TASK, THREAD } from './model';

const VERBS = 'Get|Post|Put|Patch|Delete|Send';

/** The last argument may be a token that cancels the request. */
const HTTP_TIMEOUT: TimeoutModel = {
  setters: ['Timeout'],
  options: [-1],
  defaultMs: 100_000,
  fixes: [{ at: 'new', edit: { property: 'Timeout', value: 'TimeSpan.FromSeconds({seconds})' } }],
};

/** Its timeout is not judged. */
const remote = (library: string, type: RegExp, methods: RegExp): EffectEntry => ({
  kind: 'remote',
  library,
  types: [type],
  methods,
  async: true,
});

export const DOTNET_EFFECTS: readonly EffectEntry[] = [
  ...DOTNET_KAFKA,
  ...DOTNET_DATA,
  { kind: 'sleep', library: 'Thread', types: [THREAD], methods: ['Sleep'], duration: { argument: 0 } },
  { kind: 'sleep', library: 'Task', types: [TASK], methods: ['Delay'], async: true, duration: { argument: 0 } },
  { kind: 'wait', library: 'Task', types: [TASK], methods: ['Wait'], timeout: { argument: 0 } },
  {
    kind: 'remote',
    library: 'HttpClient',
    types: inNamespace('System.Net.Http', 'HttpClient', 'IHttpClientFactory'),
    methods: new RegExp(`^(${VERBS})(String|Stream|ByteArray|FromJson|AsJson)?Async$`),
    async: true,
    timeout: HTTP_TIMEOUT,
  },
  {
    kind: 'remote',
    library: 'SmtpClient',
    types: ['System.Net.Mail.SmtpClient', 'MailKit.Net.Smtp.SmtpClient'],
    methods: ['Send'],
    write: { kind: 'message' },
  },
  {
    kind: 'remote',
    library: 'SmtpClient',
    types: ['System.Net.Mail.SmtpClient', 'MailKit.Net.Smtp.SmtpClient'],
    methods: ['SendMailAsync', 'SendAsync'],
    async: true,
    write: { kind: 'message' },
  },
  {
    kind: 'remote',
    library: 'SendGrid',
    types: inNamespace('SendGrid', 'SendGridClient', 'ISendGridClient'),
    methods: ['SendEmailAsync'],
    async: true,
    write: { kind: 'message' },
  },
  ...[
    remote('SES', /^Amazon\.SimpleEmail(V2)?\.I?AmazonSimpleEmailService/, /^Send\w*EmailAsync$/),
    remote('Twilio', /^Twilio\.Rest\.Api\.V2010\.Account\.(Message|Call)Resource$/, /^CreateAsync$/),
    remote('Telegram', /^Telegram\.Bot\.I?TelegramBotClient$/, /^Send(Text)?Message(Async)?$/),
    remote('FluentEmail', /^FluentEmail\.Core\.(IFluentEmail(Factory)?|Email)$/, /^SendAsync$/),
    remote('Azure', /^Azure\.Communication\.Sms\.SmsClient$/, /^SendAsync$/),
    remote('Vonage', /^Vonage\.(VonageClient|Messaging\.I?SmsClient)$/, /^SendAnSmsAsync$/),
  ].map((entry): EffectEntry => ({ ...entry, write: { kind: 'message' } })),
  {
    ...remote('Firebase', /^FirebaseAdmin\.Messaging\.FirebaseMessaging$/, /^Send\w*Async$/),
    write: { kind: 'message', dryRuns: true },
  },
  // Some of its overloads take an id for the operation, so a repeat is not judged.
  remote('Azure', /^Azure\.Communication\.Email\.EmailClient$/, /^SendAsync$/),
  remote('RestSharp', /^RestSharp\.I?RestClient$/, new RegExp(`^(Execute|(Execute)?(${VERBS})(Json)?)Async$`)),
  remote('AWS', /^Amazon\.\w+\.I?Amazon(S3|SQS|DynamoDB|SimpleNotificationService)(Client)?$/, /Async$/),
  remote('Azure', /^Azure\.Storage\.Blobs\.Blob\w*Client$/, /^(Upload|Download|Delete)\w*Async$/),
  remote('Azure', /^Azure\.Messaging\.ServiceBus\.ServiceBus(Client|Sender)$/, /^SendMessages?Async$/),
  remote('MinIO', /^Minio\.I?MinioClient$/, /^(Put|Get|Remove|Copy)ObjectAsync$/),
];

export const DOTNET_CALLBACKS: readonly CallbackEntry[] = [
  { runs: 'elsewhere', future: TASK, types: [TASK], methods: ['Run', 'StartNew'] },
  { runs: 'elsewhere', future: TASK, types: [THREAD], methods: ['new'] },
  { runs: 'elsewhere', types: ['System.Threading.ThreadPool'], methods: ['QueueUserWorkItem'] },
  // How often a policy tries is not read, so one attempt is counted.
  { runs: 'here', types: [/^Polly(\.\w+)?\.\w*(Policy|Pipeline(Builder)?)$/], methods: ['Execute', 'ExecuteAsync'] },
];
