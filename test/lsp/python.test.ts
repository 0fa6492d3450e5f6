import { join } from 'node:path';
import { expect, test } from 'vitest';
import { type CodeLens, FileChangeType } from 'vscode-languageserver';
import * as protocol from '../../server/src/lsp/protocol';
import { kafkaPython } from '../support/python';
import { Client, codes, eventually, scratch } from './client';
import { editFile, writeFiles } from './projects';

test('a Python consumer has a diagnostic, a lens, a plan and a fix, which follow its .env', async () => {
  const root = writeFiles(scratch(), {
    '.env': 'BATCH=400\n',
    ...kafkaPython('time.sleep(1)', { settings: 'max_poll_records=int(os.environ["BATCH"]),' }),
  });
  const [worker, env] = [join(root, 'worker.py'), join(root, '.env')];
  const client = await Client.start([root], {
    capabilities: {
      workspace: { workspaceEdit: { documentChanges: true } },
      experimental: { [protocol.openPlannerCommand]: true },
    },
  });
  const lenses = () => client.ask<CodeLens[]>('codeLens', worker);
  await client.open(worker, undefined, 'python');
  await eventually(() => codes(client.pushed(worker))).toEqual(['poll-budget']);

  const [planner, budget] = await lenses();
  expect(budget.command.title).toMatch(/^g · 400 records in 300 s/);
  const { plan } = await client.connection.sendRequest<protocol.PlanAnswer>(protocol.planRequest, {
    id: planner.command.arguments[0].planId,
  });
  expect(plan).toMatchObject({ groupId: 'g', records: 400, perRecordMs: 1000 });

  editFile(env, '400', '450');
  await client.changedOnDisk(FileChangeType.Changed, env);
  await eventually(async () => (await lenses())[1].command.title).toMatch(/^g · 450 records/);

  const [fix] = await client.actions(worker, client.pushed(worker)[0].range);
  expect(fix.title).toMatch(/\b150\b/);
  await client.apply(fix.edit);
  expect(client.text(env)).toBe('BATCH=150\n');
  await eventually(() => codes(client.pushed(worker))).not.toContain('poll-budget');
});
