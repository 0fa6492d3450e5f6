import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { checkJson, cli, folderWith } from '../cli/harness';
import { editorTimes, heapOverEdits } from './editor.mjs';
import { generateRepository } from './generate.mjs';
import { generateService } from './shapes.mjs';

test('the benchmark times real work: every consumer is found, and every request answered', async () => {
  const folder = generateRepository(folderWith({}), 500);
  expect(readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile())).toHaveLength(
    500,
  );
  const report = checkJson(folder);
  const clients = report.consumers.map(({ client }: { client: string }) => client).sort();
  expect(clients).toEqual(['java', 'kafkajs', ...Array(5).fill('spring-kafka')]);
  expect([...(await editorTimes(cli, folder, report, 1)).keys()]).toEqual([
    'completion in the first scan',
    'edit a handler to diagnostics',
    'edit a helper to diagnostics',
    'edit a config to diagnostics',
    'hover',
    'CodeLens',
    'code action',
  ]);
  const sizes = await heapOverEdits(cli, folder, report, 10);
  expect(sizes.filter((size: number) => size > 1)).toHaveLength(10);
});

test('each listener of the deepest service is followed to its sleep', () => {
  const { findings } = checkJson(generateService(folderWith({}), { consumers: 2, depth: 50, others: 5 }));
  expect(findings.filter(({ rule }: { rule: string }) => rule === 'poll-budget')).toHaveLength(2);
});
