import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { type AddressInfo, connect, createServer } from 'node:net';
import { dirname, join } from 'node:path';
import { afterAll, beforeAll, beforeEach, expect, onTestFinished, test, vi } from 'vitest';
import { freePorts, startKafka } from '../../scripts/kafka/broker.mjs';
import { editFile, slowKafkaJs, writeFiles } from '../lsp/projects';
import { buildLogger } from './clusters-logs';
import { type Editor, eventually, openViews } from './clusters-user';
import { startEditor } from './editor';
import { run } from './install';

vi.setConfig({ testTimeout: 300_000 });

const PASSWORD = 'right-Zq7-horse';
const WRONG_PASSWORD = 'wrong-Zq7-horse';
const STORE_PASSWORD = 'store-Zq7-horse';
const sasl = { mechanism: 'PLAIN', username: 'reader' };

let editor: Editor;
let kafka: Awaited<ReturnType<typeof startKafka>>;
let home: string;
/** Nothing listens at `advertised`, which is what the listener at `forwarded` gives as its address. */
let ports: Record<'sasl' | 'tls' | 'forwarded' | 'advertised', number>;
const at = (port: number) => `127.0.0.1:${port}`;

async function makeStores() {
  const keytool = (store: string, command: string) =>
    run('keytool', [...command.split(' '), '-keystore', store, '-storepass', STORE_PASSWORD], { cwd: home });
  await keytool('broker.p12', '-genkeypair -keyalg RSA -dname CN=broker -ext san=ip:127.0.0.1');
  await keytool('broker.p12', '-exportcert -file broker.der');
  await keytool('trust.jks', '-importcert -file broker.der -storetype JKS -noprompt');
}

beforeAll(async () => {
  await buildLogger();
  editor = await startEditor({ 'pollwise.trace.server': 'verbose' }, { workspaceTrust: true });
  home = dirname(editor.projects);
  await makeStores();
  const [sasl, tls, forwarded, advertised, port] = await freePorts(5);
  ports = { sasl, tls, forwarded, advertised };
  const jaas = `org.apache.kafka.common.security.plain.PlainLoginModule required user_reader="${PASSWORD}";`;
  const common = `PLAINTEXT://${at(port)},SASL_PLAINTEXT://${at(sasl)},SASL_SSL://${at(tls)}`;
  kafka = await startKafka({
    ports: [port],
    settings: ({ controllerPort }) => ({
      listeners: `${common},FORWARDED://${at(forwarded)},CONTROLLER://${at(controllerPort)}`,
      'advertised.listeners': `${common},FORWARDED://${at(advertised)}`,
      'listener.security.protocol.map':
        'PLAINTEXT:PLAINTEXT,CONTROLLER:PLAINTEXT,FORWARDED:PLAINTEXT,SASL_PLAINTEXT:SASL_PLAINTEXT,SASL_SSL:SASL_SSL',
      'sasl.enabled.mechanisms': 'PLAIN',
      'listener.name.sasl_plaintext.plain.sasl.jaas.config': jaas,
      'listener.name.sasl_ssl.plain.sasl.jaas.config': jaas,
      'ssl.keystore.location': join(home, 'broker.p12'),
      'ssl.keystore.password': STORE_PASSWORD,
    }),
  });
}, 900_000);
afterAll(() => Promise.all([editor?.stop(), kafka?.stop()]));

/** An address that leads to one of the broker's ports, and counts who dials it. */
async function doorTo(port: number) {
  const door = { address: '', dials: 0 };
  const server = createServer((socket) => {
    door.dials++;
    const broker = connect(port, '127.0.0.1');
    for (const [from, to] of [
      [socket, broker],
      [broker, socket],
    ])
      from.on('error', () => to.destroy()).pipe(to);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  door.address = at((server.address() as AddressInfo).port);
  return door;
}

const userSettings = () => JSON.parse(readFileSync(join(home, 'data/User/settings.json'), 'utf8'));

beforeEach(() => {
  writeFiles(home, {
    'data/User/settings.json': JSON.stringify({ ...userSettings(), 'pollwise.clusters': undefined }),
  });
});

/** The editor's files that hold `text`: settings, state, logs and traces. */
const filesWith = (text: string) =>
  readdirSync(home, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name))
    .filter((path) => /\/(data|\.vscode)\//.test(path) && readFileSync(path).includes(text));

async function open(name: string, files: Record<string, string>) {
  const root = writeFiles(join(editor.projects, name), files);
  const user = await openViews(editor, root);
  await user.window.command('Developer: Set Log Level');
  await user.page.locator('.quick-input-list .label-name').getByText('Trace', { exact: true }).first().click();
  const row = (label: string) => user.lagRows.filter({ has: user.page.getByText(label, { exact: true }) });
  return {
    ...user,
    root,
    row,
    /** The broker has no groups, and the row says so only once it has been read. */
    isRead: () =>
      eventually(() => user.lagRows.allTextContents()).toContainEqual(expect.stringContaining('No consumer groups')),
    async trust() {
      await user.window.command('Workspaces: Manage Workspace Trust');
      await user.page
        .locator('.workspace-trust-editor')
        .getByRole('button', { name: /^Trust\b/ })
        .first()
        .click();
      await user.page.locator('.workspace-trust-editor').getByText('You trust this folder').waitFor();
      await user.window.command('View: Close All Editors');
      await user.page.locator('.workspace-trust-editor').waitFor({ state: 'hidden' });
    },
    async click(label: string, action: string) {
      await row(label).hover();
      await row(label).getByRole('button', { name: action }).click();
    },
    async remove(label: string) {
      await user.window.command('Pollwise: Remove Cluster');
      await user.pick('Remove Cluster', label);
      await user.decide(`Remove ${label}?`, 'Remove');
      await row(label).waitFor({ state: 'detached' });
    },
  };
}

const consumerOf = (address: string) => ({
  ...slowKafkaJs,
  'reports.ts': slowKafkaJs['reports.ts'].replace('localhost:9092', address),
});

test("a workspace's addresses wait for trust and consent, and a found one is corrected until it works", async () => {
  const [found, listed] = [await doorTo(ports.sasl), await doorTo(ports.sasl)];
  const user = await open('found', {
    ...consumerOf(found.address),
    '.vscode/settings.json': JSON.stringify({
      'pollwise.clusters': [{ name: 'team', bootstrapServers: [listed.address] }],
    }),
  });
  await user.consumerRows.first().waitFor();
  await user.window.command('Pollwise: Add Cluster');
  expect(await user.choices('Add Cluster')).toEqual([
    expect.stringMatching(/^Enter an address/),
    expect.stringMatching(/^Import/),
  ]);
  await user.page.keyboard.press('Escape');
  expect(await user.lagRows.count()).toBe(0);

  await user.trust();
  await eventually(() => user.row('team').textContent()).toContain('not connected');
  await user.window.command('Pollwise: Add Cluster');
  expect((await user.choices('Add Cluster'))[0]).toContain('found in this workspace, for reports');
  expect(found.dials).toBe(0);
  await user.pick('Add Cluster', `Connect to ${found.address}`);

  await user.decide('requires SASL', 'Change Authentication');
  await user.pick('Authentication', 'PLAIN');
  await user.answer('User name', 'reader');
  await user.answer(`Password of reader. It goes to ${found.address}, unencrypted.`, WRONG_PASSWORD);
  await user.decide('the credentials were not accepted', 'Enter Password');
  await user.answer('Password of reader', PASSWORD);
  await user.isRead();
  expect(userSettings()['pollwise.clusters']).toEqual([
    { name: found.address, bootstrapServers: [found.address], sasl },
  ]);
  expect(listed.dials).toBe(0);

  // A removed cluster's password is gone, even for one that is just like it.
  const saved = JSON.stringify(userSettings());
  await user.remove(found.address);
  expect(userSettings()).not.toHaveProperty(['pollwise.clusters']);
  writeFiles(home, { 'data/User/settings.json': saved });
  // The editor does not always notice a change to its own settings file.
  await Promise.all([user.page.waitForEvent('load'), user.window.command('Developer: Reload Window')]);
  await user.click(found.address, 'Connect');
  await user.prompt('Password of reader').waitFor();
  await user.page.keyboard.press('Escape');
  await user.remove(found.address);
});

test('a changed address gets neither the consent nor the password, and a bad entry is kept', async () => {
  const [first, second] = [await doorTo(ports.sasl), await doorTo(ports.sasl)];
  const broken = { name: 'broken', bootstrapServers: ['no port'] };
  const user = await open('changed', {
    ...consumerOf('unused:1'),
    '.vscode/settings.json': JSON.stringify({
      'pollwise.clusters': [broken, { name: 'team', bootstrapServers: [first.address], sasl }],
    }),
  });
  const settings = join(user.root, '.vscode/settings.json');
  await user.trust();
  await eventually(() => user.row('broken').textContent()).toContain('must be host:port');
  await user.click('team', 'Connect');
  await user.answer('Password of reader', PASSWORD);
  await user.isRead();

  // The same settings need no password.
  await user.click('team', 'Disconnect');
  await eventually(() => user.row('team').textContent()).toContain('not connected');
  await user.click('team', 'Connect');
  await user.isRead();

  editFile(settings, first.address, second.address);
  await eventually(() => user.row('team').textContent()).toContain(`not connected · ${second.address}`);
  await user.click('team', 'Connect');
  await user.prompt(`It goes to ${second.address}`).waitFor();
  expect(second.dials).toBe(0);
  await user.answer('Password of reader', PASSWORD);
  await user.isRead();

  // Nor does an edit in the editor take the password along.
  await user.window.command('Pollwise: Edit Cluster');
  await user.pick('Edit Cluster', 'team');
  await user.pick('Cluster', 'Addresses');
  await user.answer('One or more brokers', at(ports.sasl));
  await user.pick('Cluster', 'Save and connect');
  await user.answer(`It goes to ${at(ports.sasl)}`, PASSWORD);
  await eventually(() => JSON.parse(readFileSync(settings, 'utf8'))['pollwise.clusters']).toEqual([
    broken,
    { name: 'team', bootstrapServers: [at(ports.sasl)], sasl },
  ]);
});

test('a cluster is imported, or set up step by step, and its passwords outlast a reload without being written down', async () => {
  const user = await open('secured', consumerOf('unused:1'));
  writeFiles(home, {
    'client.properties': [
      `bootstrap.servers=${at(ports.sasl)}`,
      'security.protocol=SASL_PLAINTEXT',
      'sasl.mechanism=PLAIN',
      `sasl.jaas.config=org.apache.kafka.common.security.plain.PlainLoginModule required username="reader" password="${PASSWORD}";`,
      'ssl.cipher.suites=any',
    ].join('\r\n'),
  });
  await user.window.command('Pollwise: Add Cluster');
  await user.pick('Add Cluster', /^Import/);
  await user.chooseFile('Import client.properties', join(home, 'client.properties'));
  expect((await user.choices('Cluster')).join('\n')).toMatch(/PLAIN as reader[^]*ssl\.cipher\.suites/);
  await user.pick('Cluster', 'Name');
  await user.answer('What the explorer calls it', '$(zap) imported');
  await user.pick('Cluster', 'Connect');
  await user.isRead();
  await user.remove('$(zap) imported');

  await user.window.command('Pollwise: Add Cluster');
  await user.pick('Add Cluster', /^Enter an address/);
  await user.answer('One or more brokers', '127.0.0.1');
  await user.answer('has no port', at(ports.tls));
  await user.pick('Security', /^TLS or SASL/);
  await user.pick('Encryption', /private authority/);
  await user.chooseFile('Trust store or CA certificate', join(home, 'trust.jks'));
  await user.pick('Authentication', 'PLAIN');
  await user.answer('User name', 'reader');
  await user.answer('Password of trust.jks', WRONG_PASSWORD);
  await user.answer('Password of reader', PASSWORD);
  await user.decide('does not open with the password given', 'Enter Password');
  await user.answer('Password of trust.jks', STORE_PASSWORD);
  await user.isRead();
  expect(userSettings()['pollwise.clusters']).toMatchObject([{ tls: { trustStore: join(home, 'trust.jks') }, sasl }]);

  await user.page.reload();
  await user.isRead();

  // The protocol is being traced, and the search does read its trace.
  await eventually(() => filesWith('pollwise/consumers')).not.toEqual([]);
  expect(filesWith('Zq7-horse')).toEqual([]);
});

test('an advertised listener is mapped from its fault, consent holds in one workspace, and an edit does not connect', async () => {
  const user = await open('forwarded', consumerOf('unused:1'));
  await user.window.command('Pollwise: Add Cluster');
  await user.pick('Add Cluster', /^Enter an address/);
  await user.answer('One or more brokers', at(ports.forwarded));
  await user.pick('Security', 'No security');
  await user.decide('an advertised listener cannot be reached', 'Add Mapping');
  await user.prompt('A broker advertises').waitFor();
  await user.page.keyboard.press('Escape');
  await user.decide('an advertised listener cannot be reached', 'Add Mapping');
  await user.answer(`A broker advertises ${at(ports.advertised)}.`);
  await user.isRead();
  expect(userSettings()['pollwise.clusters']).toMatchObject([
    { addressMap: { [at(ports.advertised)]: at(ports.forwarded) } },
  ]);

  // In the same tab, which is where this editor keeps its state.
  const url = new URL(user.page.url());
  url.searchParams.set('folder', writeFiles(join(editor.projects, 'other'), consumerOf('unused:1')));
  await user.page.goto(url.href);
  await user.page.locator('.explorer-folders-view').getByRole('treeitem').first().waitFor();
  await user.window.command('Focus on Workspace Consumers View');
  await user.consumerRows.first().waitFor();
  expect(await user.row(at(ports.forwarded)).textContent()).toContain('not connected');

  const tokenUrl = `http://${at(ports.advertised)}/token`;
  await user.window.command('Pollwise: Edit Cluster');
  await user.pick('Edit Cluster', at(ports.forwarded));
  await user.pick('Cluster', 'Authentication');
  await user.pick('Authentication', 'OAUTHBEARER');
  await user.answer("The token endpoint's URL", tokenUrl);
  await user.answer('Client id', 'reader');
  await user.answer('Scope');
  await user.answer('SASL extensions', 'pool = a');
  await user.pick('Cluster', 'Save');
  await eventually(() => userSettings()['pollwise.clusters'][0].sasl).toEqual({
    mechanism: 'OAUTHBEARER',
    tokenUrl,
    clientId: 'reader',
    extensions: { pool: 'a' },
  });
  expect(await user.row(at(ports.forwarded)).textContent()).toContain('not connected');
});
