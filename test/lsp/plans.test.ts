import { expect, test } from 'vitest';
import type { CodeAction, CodeLens } from 'vscode-languageserver';
import * as protocol from '../../server/src/lsp/protocol';
import { Client, eventually, scratch, uriOf } from './client';
import { copyExample } from './projects';

async function start(experimental?: object) {
  const example = copyExample(scratch());
  const client = await Client.start([example.root], { capabilities: { experimental } });
  const ask = <T>(method: string, params: object) => client.connection.sendRequest<T>(method, params);
  const textDocument = { uri: uriOf(example.listener) };
  const range = client.find(example.listener, '@KafkaListener');
  const ids = async () =>
    (await client.connection.sendRequest<protocol.ConsumerInfo[]>(protocol.consumersRequest)).map(
      ({ planId }) => planId,
    );
  return {
    ...{ ...example, client, ask, ids },
    plan: (id: string) => ask<protocol.PlanAnswer | null>(protocol.planRequest, { id }),
    lenses: await ask<CodeLens[]>('textDocument/codeLens', { textDocument }),
    actions: await ask<CodeAction[]>('textDocument/codeAction', { textDocument, range, context: { diagnostics: [] } }),
  };
}

test('an editor with the planner gets a lens, and an action after the fixes', async () => {
  const { lenses, actions, ids } = await start({ [protocol.openPlannerCommand]: true });
  const command = { command: protocol.openPlannerCommand, arguments: [{ planId: (await ids())[0] }] };
  expect(lenses).toMatchObject([{ command }, { command: { command: protocol.showBudgetCommand } }]);
  expect(actions.at(-1)).toMatchObject({ command, isPreferred: false });
  expect(actions[0].isPreferred).toBe(true);
});

test('another editor gets neither', async () => {
  const { lenses, actions } = await start();
  expect(lenses).toHaveLength(1);
  expect(actions.filter(({ command }) => command)).toEqual([]);
});

test('an id outlasts moved lines and a new group, and never passes to a twin', async () => {
  const { client, listener, ids, plan } = await start();
  const [id] = await ids();
  expect((await plan(id)).plan).toMatchObject({ id, groupId: 'billing', perRecordMs: 1850, records: 500 });
  await client.replace(listener, '@Component', '\n\n@Component');
  await client.replace(listener, '(topics', '(groupId = "new", topics');
  await eventually(() => client.all(protocol.plansChanged).length).toBeGreaterThan(0);
  expect((await plan(id)).plan).toMatchObject({ groupId: 'new', handler: { place: 'BillingListener.java:17' } });

  const twin = '@KafkaListener(topics = "refunds")\n';
  await client.replace(listener, '@KafkaListener(', `${twin}@KafkaListener(`);
  const [refunds, charges] = await ids();
  await client.replace(listener, twin, '');
  expect([await plan(refunds), await plan('nonsense')]).toEqual([null, null]);
  expect((await plan(charges)).plan.groupId).toBe('new');
});

test('a preview builds on unsaved text, and changes nothing', async () => {
  const { client, config, ids, plan, ask } = await start();
  const [id] = await ids();
  await client.replace(config, 'max-poll-records: 500', 'max-poll-records: 400 # unsaved');
  for (const records of [50, 60]) {
    const { preview } = await ask<protocol.ChangeAnswer>(protocol.changeRequest, { id, change: { records } });
    expect(preview.hunks).toMatchObject([{ after: [expect.stringContaining(`: ${records} # unsaved`)] }]);
  }
  expect((await plan(id)).plan.records).toBe(400);
});
