import type { EffectEntry, TimeoutModel } from './model';
import type { RemoteModel } from './write-model';

type Sender = Omit<EffectEntry, 'kind' | 'write'>;

const message = (sender: Sender, write: Omit<RemoteModel, 'kind'> = {}): EffectEntry => ({
  kind: 'remote',
  ...sender,
  write: { kind: 'message', ...write },
});

const MAIL = 'org.springframework.mail';
const MAIL_SENDERS = [`${MAIL}.MailSender`, `${MAIL}.javamail.JavaMailSender`];
const MAIL_TIMEOUTS = ['mail.smtp.timeout', 'mail.smtps.timeout'];

/** JavaMail waits for ever for the server's answer, unless its session's properties say otherwise. */
const SESSION_TIMEOUT: TimeoutModel = {
  setters: MAIL_TIMEOUTS,
  carriers: ['new', 'getInstance', 'getDefaultInstance', 'setSession', 'setJavaMailProperties', 'putAll'],
  globalHints: MAIL_TIMEOUTS,
};

const BOOT_MAIL_TIMEOUT: TimeoutModel = {
  blankTypes: MAIL_SENDERS,
  settings: MAIL_TIMEOUTS.map((key) => `spring.mail.properties.${key}`),
  globalHints: MAIL_TIMEOUTS,
  fixes: [{ edit: { setting: ['spring', 'mail', 'properties', 'mail.smtp.timeout'], value: '{ms}' } }],
};

const FIREBASE = 'com.google.firebase.messaging.FirebaseMessaging';

const JVM = [
  message({
    library: 'JavaMailSender',
    types: [`${MAIL}.javamail.JavaMailSenderImpl`],
    methods: ['send'],
    timeout: SESSION_TIMEOUT,
  }),
  message({ library: 'JavaMailSender', types: MAIL_SENDERS, methods: ['send'], timeout: BOOT_MAIL_TIMEOUT }),
  message({
    library: 'Transport',
    types: [/^(jakarta|javax)\.mail\.(Transport|Session)$/],
    methods: ['send', 'sendMessage'],
    timeout: { ...SESSION_TIMEOUT, options: [0] },
  }),
  message(
    { library: 'SendGrid', types: [/^com\.sendgrid\.SendGrid(API)?$/], methods: ['api'] },
    { only: /mail\/send/ },
  ),
  message({
    library: 'SES',
    types: [
      /^software\.amazon\.awssdk\.services\.ses(v2)?\.Ses(V2)?Client$/,
      /^com\.amazonaws\.services\.simpleemail(v2)?\.Amazon/,
    ],
    methods: /^send\w*Email$/,
  }),
  message({
    library: 'Twilio',
    types: [/^com\.twilio\.rest\.api\.v2010\.account\.(Message|Call)(Creator)?$/],
    methods: ['create'],
  }),
  message({ library: 'FirebaseMessaging', types: [FIREBASE], methods: /^send\w*Async$/, async: true }),
  message({ library: 'FirebaseMessaging', types: [FIREBASE], methods: /^send/ }),
  message({
    library: 'Slack',
    types: [/^com\.slack\.api\.(Slack|methods\.MethodsClient)$/],
    methods: ['chatPostMessage', 'send'],
    notVia: ['methodsAsync'],
  }),
];

const NODE = [
  message({ library: 'nodemailer', types: ['nodemailer', '@nestjs-modules/mailer'], methods: ['sendMail'] }),
  message({ library: 'SendGrid', types: ['@sendgrid/mail'], methods: ['send', 'sendMultiple'] }),
  message(
    { library: 'Resend', types: ['resend'], via: ['emails', 'batch'], methods: ['send', 'create'] },
    {
      keys: ['idempotencyKey'],
      keyCarrier: 1,
      fixes: [{ since: ['resend', '4.5'], edit: { option: 'idempotencyKey: `{operation}-${{key}}`', position: 1 } }],
    },
  ),
  message(
    { library: 'SES', types: [/^@aws-sdk\/client-ses(v2)?$/], methods: ['send'] },
    { only: /^Send\w*EmailCommand$/ },
  ),
  message({ library: 'SES', types: [/^@aws-sdk\/client-ses(v2)?$/, 'aws-sdk'], methods: /^send\w*Email$/ }),
  message({ library: 'Twilio', types: ['twilio'], via: ['messages', 'calls'], methods: ['create'] }),
  message({ library: 'Mailgun', types: ['mailgun.js'], via: ['messages'], methods: ['create'] }),
  message({ library: 'Postmark', types: ['postmark'], methods: /^sendEmail/ }),
  message({ library: 'web-push', types: ['web-push'], methods: ['sendNotification'] }),
  message({ library: 'Telegram', types: ['node-telegram-bot-api', 'telegraf', 'grammy'], methods: ['sendMessage'] }),
  message({ library: 'Novu', types: ['@novu/node'], methods: ['trigger'] }, { keys: ['transactionId'] }),
  message({ library: 'Novu', types: ['@novu/api'], methods: ['trigger'] }, { keys: ['transactionId'], keyArgument: 1 }),
  message({ library: 'Slack', types: ['@slack/web-api', '@slack/bolt'], via: ['chat'], methods: ['postMessage'] }),
  message({ library: 'Slack', types: ['@slack/webhook'], methods: ['send'] }),
  message({
    library: 'Firebase',
    types: ['firebase-admin', 'firebase-admin/messaging'],
    methods: /^send(Each|All|Multicast|EachForMulticast|To\w+)?$/,
  }),
].map((entry): EffectEntry => ({ ...entry, async: true }));

export const MESSAGES: readonly EffectEntry[] = [...JVM, ...NODE];
