// Makes the snippets and docs/patterns.md from server/patterns, whose code the proofs run.
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { root } from './run.mjs';

const read = (file) => readFileSync(path.join(root, 'server/patterns', file), 'utf8').replaceAll('\r\n', '\n');

const java = (...files) => ({ client: 'kafka-clients', prefix: 'kafka', files });

/** Each folder, and the forms that its files make. */
const FORMS = {
  'worker-pool': [java('PooledConsumer.java', 'WorkerPool.java')],
  'spill-buffer': [java('SpillingConsumer.java')],
  'retry-tiers': [
    java('RetryingConsumer.java'),
    { client: 'Spring Boot 4', prefix: 'kafka-spring', files: ['RetryingListener.java'] },
    {
      client: 'Spring Boot 3',
      prefix: 'kafka-spring3',
      files: ['RetryingListener.java'],
      adapt: (text) =>
        text
          .replace('kafka.annotation.BackOff', 'retry.annotation.Backoff')
          .replace('backOff = @BackOff', 'backoff = @Backoff'),
    },
    { client: 'KafkaJS', prefix: 'kafka', files: ['retrying-consumer.ts'] },
  ],
  'safe-deserializer': [java('DecodingConsumer.java', 'SafeDeserializer.java')],
  'dedup-table': [java('DedupConsumer.java')],
  'rate-limit': [java('RateLimitedConsumer.java')],
  watchdog: [java('WatchedConsumer.java', 'ProgressWatchdog.java')],
  'clean-shutdown': [java('StoppableConsumer.java')],
};

/** Several files of Java as one. */
function joined(texts) {
  const imports = [...new Set(texts.flatMap((text) => text.match(/^import .*(?=;)/gm)))].sort();
  const classes = texts.map((text) => text.replace(/^import .*\n+/gm, ''));
  return [imports.map((line) => `${line};\n`).join(''), ...classes].join('\n');
}

/** The first class's name and its constants are placeholders, and the cursor ends where the work goes. */
function bodyOf(code) {
  const escaped = (text) => text.replace(/[\\$}]/g, '\\$&');
  const places = /(?<=^class )\w+|(?<=^(?: {4}private static final \S+|const) [A-Z_]+ = ).*(?=;)|\/\/ Your work/gm;
  const helpers = code.search(/^final class /m);
  let [body, at, stop] = ['', 0, 0];
  for (const { 0: text, index } of code.matchAll(places)) {
    if (helpers >= 0 && index > helpers) break;
    body += `${code.slice(at, index).replace(/[\\$]/g, '\\$&')}\${${text.startsWith('//') ? 0 : ++stop}:${escaped(text)}}`;
    at = index + text.length;
  }
  return (body + code.slice(at).replace(/[\\$]/g, '\\$&')).split('\n');
}

export const patterns = Object.entries(FORMS).map(([name, forms]) => {
  const about = read(`${name}/about.md`);
  return {
    name,
    title: /^# (.*)/.exec(about)[1],
    about,
    forms: forms.map(({ client, prefix, files, adapt = (text) => text }) => {
      const texts = files.map((file) => adapt(read(`${name}/${file}`)));
      const language = files[0].endsWith('.java') ? 'java' : 'typescript';
      const code = language === 'java' ? joined(texts) : texts[0];
      return { client, prefix: `${prefix}-${name}`, file: files[0], language, code };
    }),
  };
});

/** What a .code-snippets file holds. An editor turns leading tabs into the user's indentation. */
export const snippets = () =>
  Object.fromEntries(
    patterns.flatMap(({ title, forms }) =>
      forms.map(({ client, prefix, language, code }) => {
        const level = language === 'java' ? / {4}/g : / {2}/g;
        const body = bodyOf(code).map((line) => line.replace(/^ +/, (margin) => margin.replace(level, '\t')));
        const description = `${title}, for ${client}`;
        return [description, { scope: language, prefix, description, isFileTemplate: true, body }];
      }),
    ),
  );

const listing = ({ client, prefix, language, code }) =>
  `<details><summary>${client}: <code>${prefix}</code></summary>\n\n\`\`\`${language}\n${code}\`\`\`\n\n</details>\n`;

export const page = () =>
  [read('about.md'), ...patterns.flatMap(({ about, forms }) => [`#${about}`, ...forms.map(listing)])].join('\n');
