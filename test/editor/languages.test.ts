import { join } from 'node:path';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { writeFiles } from '../lsp/projects';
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
