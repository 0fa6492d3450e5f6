// Small projects in temporary folders, for the protocol and editor tests.
import { cpSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, dirname, join } from 'node:path';

export const temporaryFolder = () => realpathSync(mkdtempSync(join(tmpdir(), 'pollwise-')));

export function writeFiles(folder: string, files: Record<string, string | Uint8Array>) {
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
  return folder;
}

/** A copy of the bundled example that gives only the incident's three findings, and the paths of its chief files. */
export function copyExample(root: string) {
  cpSync('example', root, { recursive: true, filter: (path) => basename(path) !== 'target' });
  writeFiles(root, { 'pollwise.yaml': 'rules: { swallowed-failure: off }\n' });
  return {
    root,
    listener: join(root, 'src/main/java/com/example/billing/BillingListener.java'),
    ledger: join(root, 'src/main/java/com/example/billing/SqlLedger.java'),
    config: join(root, 'src/main/resources/application.yml'),
  };
}

export const editFile = (path: string, from: string, to: string) =>
  writeFileSync(path, readFileSync(path, 'utf8').replace(from, to));

/** One message takes 40 s, and the session lasts 30 s. */
export const slowKafkaJs = {
  'package.json': '{ "name": "reports", "dependencies": { "kafkajs": "^2.2.4" } }\n',
  'reports.ts': `import { Kafka } from 'kafkajs';
import { render } from './render';

const consumer = new Kafka({ brokers: ['localhost:9092'] }).consumer({ groupId: 'reports' });

export async function start() {
  await consumer.subscribe({ topics: ['reports'] });
  await consumer.run({
    // pollwise: p99=40s
    eachMessage: async ({ message }) => {
      await render(String(message.value));
    },
  });
}
`,
  'render.ts': 'export async function render(text: string) {\n  return text.toUpperCase();\n}\n',
};

export const withoutKafka = {
  'package.json': '{ "name": "shop", "dependencies": { "express": "^5.1.0" } }\n',
  'shop.ts': "export const greeting = 'hello';\n",
};
