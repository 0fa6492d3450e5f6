import type { Files } from '../support/check';
import type { Block } from './page';

/** What an example may use without declaring it. Each may use those after it. */
const GIVEN = {
  producer: 'const producer = kafka.producer();\nawait producer.connect();',
  consumer: `const consumer = kafka.consumer({ groupId: 'billing' });`,
  kafka: `const kafka = new Kafka({ brokers: ['localhost:9092'] });`,
  log: 'const log = console;',
  ledger: `import { ledger } from 'collaborators';`,
  handle: `import { handle } from 'collaborators';`,
  Kafka: `import { Kafka } from 'kafkajs';`,
};

const SUBSCRIBE = `await consumer.connect();\nawait consumer.subscribe({ topic: 'orders' });\n`;

const lacks = (code: string, name: string) =>
  new RegExp(`(?<![.\\w])${name}[.(]|[( ]${name}[,)]`).test(code) &&
  !new RegExp(`(const|let|function) ${name}\\b|import [^;]*\\b${name}\\b[^;]* from`).test(code);

export function nodeSources({ language, code }: Block): Files {
  const subscribed = code.includes('.subscribe(') ? code : code.replace(/^(await )?consumer\.run\(/m, `${SUBSCRIBE}$&`);
  const source = Object.entries(GIVEN).reduce(
    (text, [name, declaration]) => (lacks(text, name) ? `${declaration}\n${text}` : text),
    subscribed,
  );
  return {
    'package.json': JSON.stringify({ type: 'module', dependencies: { kafkajs: '2.2.4', collaborators: '1.0.0' } }),
    [`src/consumer.${language.startsWith('t') ? 'ts' : 'js'}`]: `${source}\n`,
  };
}
