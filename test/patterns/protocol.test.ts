import { join } from 'node:path';
import { expect, test } from 'vitest';
import { compile } from '../fixes/compile';
import { Client, scratch } from '../lsp/client';
import { writeFiles } from '../lsp/projects';
import type { Files } from '../support/check';
import { springListener } from '../support/projects';
import { FILE, plainLoop } from './loops';
import { TITLES } from './refactor';

const CREATES_FILES = { workspace: { workspaceEdit: { documentChanges: true, resourceOperations: ['create'] } } };

async function editing(files: Files, file: string, capabilities: object = CREATES_FILES) {
  const root = writeFiles(scratch(), files);
  const client = await Client.start([root], { capabilities });
  const path = join(root, file);
  await client.open(path);
  const offered = (needle: string, only = ['refactor']) => client.actions(path, client.find(path, needle), only);
  return { root, client, path, offered };
}

test('a poll is offered three refactorings, on its own line and when they are asked for', async () => {
  const { offered } = await editing(plainLoop(), FILE);
  const expected = [TITLES.pool, TITLES.wakeup, TITLES.watchdog].map((title) => ({
    title: expect.stringMatching(title),
    kind: 'refactor.rewrite',
  }));
  expect(await offered('records =')).toMatchObject(expected);
  expect(await offered('poll(', ['refactor.rewrite'])).toMatchObject(expected);
  expect(await offered('poll(', ['refactor.extract'])).toEqual([]);
  expect((await offered('poll(', ['quickfix'])).filter(({ kind }) => kind !== 'quickfix')).toEqual([]);
  expect(await offered('subscribe')).toEqual([]);
});

test('an editor that cannot create files is offered only what needs none', async () => {
  const { offered } = await editing(plainLoop(), FILE, {});
  expect(await offered('poll(')).toMatchObject([{ title: expect.stringMatching(TITLES.wakeup) }]);
});

test.each([[['wakeup', 'watchdog']], [['wakeup', 'pool', 'watchdog']]] as const)(
  '%s apply in turn to unsaved text, and compile',
  async (steps) => {
    const files = plainLoop();
    const { root, client, offered } = await editing(files, FILE);
    for (const step of steps) {
      const action = (await offered('poll(')).find(({ title }) => TITLES[step].test(title));
      expect(action, step).toBeDefined();
      await client.apply(action.edit);
    }
    const paths = [FILE, 'src/main/java/app/WorkerPool.java', 'src/main/java/app/ProgressWatchdog.java'];
    const after = Object.fromEntries(paths.map((each) => [each, client.text(join(root, each))]));
    expect(await compile({ ...files, ...after })).toEqual([]);
  },
);

test('a Spring listener gets retry tiers', async () => {
  const [files, file] = [springListener('System.out.println(record);'), 'src/main/java/app/Listener.java'];
  const { client, path, offered } = await editing(files, file);
  const [action] = await offered('@KafkaListener');
  await client.apply(action.edit);
  expect(client.text(path)).toContain('@RetryableTopic(');
  expect(await compile({ ...files, [file]: client.text(path) })).toEqual([]);
  expect(await offered('@KafkaListener')).toEqual([]);
});
