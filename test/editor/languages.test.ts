import { join } from 'node:path';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { writeFiles } from '../lsp/projects';
import { worker } from '../support/csharp';
import { kafkaGo, SAVE } from '../support/go';
import { kotlinListener } from '../support/kotlin';
import { kafkaPython } from '../support/python';
import { startEditor } from './editor';

/** A workspace in one language alone, whose manifest must wake the extension before any file is open. */
const WORKSPACES = [
  {
    language: 'Python',
    files: { 'requirements.txt': 'kafka-python==2.3.2\n', ...kafkaPython('time.sleep(1)') },
    consumerFile: 'worker.py',
    rule: 'poll-budget',
    lens: /^g · 500 records in 300 s/,
  },
  {
    language: 'Kotlin',
    files: kotlinListener('Thread.sleep(1000)'),
    consumerFile: 'Listener.kt',
    rule: 'poll-budget',
    lens: /^g · 500 records in 300 s/,
  },
  {
    language: 'Go',
    files: kafkaGo(SAVE, { poll: 'ReadMessage' }),
    consumerFile: 'main.go',
    rule: 'auto-commit-loss',
    lens: /^billing · /,
  },
  {
    language: 'CSharp',
    files: {
      'Shop.csproj':
        '<Project><ItemGroup><PackageReference Include="Confluent.Kafka" Version="2.15.0" /></ItemGroup></Project>',
      ...worker('Thread.Sleep(400_000);'),
    },
    consumerFile: 'Worker.cs',
    rule: 'poll-budget',
    lens: /^g · /,
  },
];

let editor: Awaited<ReturnType<typeof startEditor>>;
beforeAll(async () => {
  editor = await startEditor();
}, 900_000);
afterAll(() => editor?.stop());

const eventually = <T>(value: () => T) => expect.poll(value, { timeout: 60_000, interval: 200 });

test.each(WORKSPACES)('a $language workspace shows its finding and its lens', async (workspace) => {
  const window = await editor.open(writeFiles(join(editor.projects, workspace.language), workspace.files));
  onTestFinished(() => window.page.close());
  await window.showProblems();
  await eventually(() => window.problems()).toContain(workspace.rule);
  await window.openFile(workspace.consumerFile);
  await eventually(() => window.lenses()).toEqual([expect.stringMatching(workspace.lens)]);
});
