import { kafkaGo } from '../support/go';
import { worker } from '../support/csharp';
import { kafkaJsHandler, springListener } from '../support/projects';
import { describeRepeats } from '../support/repeats';

/** Each row is what brings a library into scope, then ` | `, then a line of a handler. */
const split = (row: string) => row.split(' | ');

describeRepeats(
  'senders in Node',
  (row) => kafkaJsHandler(`await ${split(row)[1]};`, { top: `import ${split(row)[0]};` }),
  {
    fires: [
      "Mailgun from 'mailgun.js' | new Mailgun(FormData).client({}).messages.create('a.b', { text: 'hi' })",
      "{ ServerClient } from 'postmark' | new ServerClient('t').sendEmailWithTemplate({ To: 'a' })",
      "push from 'web-push' | push.sendNotification({}, 'hi')",
      "Bot from 'node-telegram-bot-api' | new Bot('t').sendMessage(1, 'hi')",
      "{ Telegraf } from 'telegraf' | new Telegraf('t').telegram.sendMessage(1, 'hi')",
      "{ Bot } from 'grammy' | new Bot('t').api.sendMessage(1, 'hi')",
      "{ Novu } from '@novu/node' | new Novu('k').trigger('paid', { to: 'a' })",
      "{ Novu } from '@novu/api' | new Novu({}).trigger({ workflowId: 'paid' })",
      "axios from 'axios' | axios.post('https://discord.com/api/webhooks/1/t', {})",
      "axios from 'axios' | axios.post('https://hooks.slack.com/services/a/b', {})",
      "axios from 'axios' | axios.post('https://api.sendgrid.com/v3/mail/send', {})",
      "axios from 'axios' | axios.post('https://api.mailgun.net/v3/a.b/messages', {})",
      "axios from 'axios' | axios.post('https://fcm.googleapis.com/v1/projects/p/messages:send', {})",
      "fetch from 'node-fetch' | fetch('https://api.twilio.com/2010-04-01/Accounts/a/Messages.json', { method: 'POST' })",
    ],
    silent: [
      "Mailgun from 'mailgun.js' | new Mailgun(FormData).client({}).domains.create({ name: 'a.b' })",
      "{ Bot } from 'grammy' | new Bot('t').api.editMessageText(1, 2, 'hi')",
      "{ Novu } from '@novu/node' | new Novu('k').trigger('paid', { transactionId: `paid-${message.key}` })",
      "{ Novu } from '@novu/api' | new Novu({}).trigger({ transactionId: `paid-${message.key}` })",
      "{ Novu } from '@novu/api' | new Novu({}).trigger({ workflowId: 'paid' }, `paid-${message.key}`)",
      "axios from 'axios' | axios.patch('https://discord.com/api/webhooks/1/t/messages/2', {})",
      "axios from 'axios' | axios.get('https://api.mailgun.net/v3/domains/a.b/messages/k')",
      "fetch from 'node-fetch' | fetch('https://api.twilio.com/2010-04-01/Accounts/a/Messages.json')",
    ],
  },
);

const JDBI =
  'org.jdbi.v3.core.Handle | it.createUpdate("insert into TABLE (ref) values (:ref)").bind("ref", record.key()).execute()';
const RUNNER =
  'org.apache.commons.dbutils.QueryRunner | it.update(open(), "insert into TABLE (ref) values (?)", record.key())';

describeRepeats(
  'senders and SQL on the JVM',
  (row) => ({
    ...springListener(`${split(row)[1]};`, { members: `${split(row)[0]} it;` }),
    'src/main/resources/schema.sql': 'CREATE TABLE keyed (id SERIAL PRIMARY KEY, ref TEXT UNIQUE);',
  }),
  {
    fires: [
      'org.simplejavamail.api.mailer.Mailer | it.sendMail(mailOf(record))',
      'org.apache.commons.mail.HtmlEmail | it.send()',
      'String | cn.hutool.extra.mail.MailUtil.sendText(it, "Paid", record.value())',
      'com.mailgun.api.v3.MailgunMessagesApi | it.sendMessage("a.b", mailOf(record))',
      'com.aliyun.dysmsapi20170525.Client | it.sendSmsWithOptions(textOf(record), null)',
      JDBI.replace('TABLE', 'plain'),
    ],
    silent: [
      'com.aliyun.dysmsapi20170525.Client | it.querySendDetails(queryOf(record))',
      ...[JDBI, RUNNER].map((row) => row.replace('TABLE', 'keyed')),
    ],
  },
);

function inGo(row: string) {
  const [path, type, line] = split(row);
  const files = kafkaGo(`${line}\nr.CommitMessages(ctx, m)`, { rest: `var it *lib.${type}` });
  return { ...files, 'main.go': files['main.go'].replace('import (', `import (\n\tlib "${path}"`) };
}
const TELEGRAM = 'github.com/go-telegram-bot-api/telegram-bot-api/v5 | BotAPI';
const RESEND = 'github.com/resend/resend-go/v2 | Client';
const FIREBASE = 'firebase.google.com/go/v4/messaging | Client';

describeRepeats('senders in Go', inGo, {
  fires: [
    'github.com/jordan-wright/email | Email | it.Send("mail:25", nil)',
    'github.com/mailgun/mailgun-go/v4 | MailgunImpl | it.Send(ctx, mailOf(m))',
    `${RESEND} | it.Emails.Send(mailOf(m))`,
    `${FIREBASE} | it.Send(ctx, pushOf(m))`,
    `${TELEGRAM} | it.Send(lib.NewMessage(1, "hi"))`,
    'gopkg.in/telebot.v3 | Bot | it.Send(chat, "hi")',
    'github.com/go-telegram/bot | Bot | it.SendMessage(ctx, textOf(m))',
    'github.com/bwmarrin/discordgo | Session | it.ChannelMessageSend("1", "hi")',
    'github.com/sendgrid/sendgrid-go | Client | it.SendWithContext(ctx, mailOf(m))',
  ],
  silent: [
    `${RESEND} | it.Emails.SendWithOptions(ctx, mailOf(m), &lib.SendEmailOptions{IdempotencyKey: string(m.Key)})`,
    `${RESEND} | it.Broadcasts.Send(broadcastOf(m))`,
    `${FIREBASE} | it.SendDryRun(ctx, pushOf(m))`,
    `${TELEGRAM} | it.Send(lib.NewEditMessageText(1, 2, "hi"))`,
    `${TELEGRAM} | it.Send(lib.NewChatAction(1, "typing"))`,
  ],
});

const PUSH = 'FirebaseAdmin.Messaging.FirebaseMessaging';

function inCSharp(row: string) {
  const [type, call] = split(row);
  const code = worker(`await ${call};`, { members: `${type} it;` })['Worker.cs'];
  return { 'Worker.cs': `using Twilio.Rest.Api.V2010.Account;\n${code}` };
}

describeRepeats('senders in C#', inCSharp, {
  fires: [
    'Amazon.SimpleEmail.IAmazonSimpleEmailService | it.SendEmailAsync(MailOf(result))',
    'string | MessageResource.CreateAsync(to: it, body: "hi")',
    `${PUSH} | it.SendAsync(PushOf(result), token)`,
    'Telegram.Bot.ITelegramBotClient | it.SendMessage(1, "hi")',
    'FluentEmail.Core.IFluentEmailFactory | it.Create().To("a@b.c").SendAsync()',
    'Azure.Communication.Sms.SmsClient | it.SendAsync("1", "2", "hi")',
    'Vonage.VonageClient | it.SmsClient.SendAnSmsAsync(TextOf(result))',
  ],
  silent: [
    `${PUSH} | it.SendAsync(PushOf(result), dryRun: true)`,
    `${PUSH} | it.SendAsync(PushOf(result), true, token)`,
    'Azure.Communication.Email.EmailClient | it.SendAsync(WaitUntil.Started, MailOf(result), Guid.Parse(result.Message.Key))',
  ],
});
