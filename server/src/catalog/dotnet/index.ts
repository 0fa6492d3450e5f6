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
];

export const DOTNET_CALLBACKS: readonly CallbackEntry[] = [
  { runs: 'elsewhere', future: TASK, types: [TASK], methods: ['Run', 'StartNew'] },
  { runs: 'elsewhere', future: TASK, types: [THREAD], methods: ['new'] },
  { runs: 'elsewhere', types: ['System.Threading.ThreadPool'], methods: ['QueueUserWorkItem'] },
  // How often a policy tries is not read, so one attempt is counted.
  { runs: 'here', types: [/^Polly(\.\w+)?\.\w*(Policy|Pipeline(Builder)?)$/], methods: ['Execute', 'ExecuteAsync'] },
];
