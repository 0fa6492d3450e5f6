// Starts a real VS Code with the packaged extension installed, in folders of its own.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, rmSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { chromium } from 'playwright-core';
import { temporaryFolder, writeFiles } from '../lsp/projects';
import { installChromium, installCodeServer, run } from './install';
import { Workbench } from './workbench';

/** No network, no greeting, and nothing that moves or covers the editor by itself. */
const quietSettings = {
  'workbench.startupEditor': 'none',
  'workbench.enableExperiments': false,
  'workbench.reduceMotion': 'on',
  'workbench.editor.enablePreview': false,
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'telemetry.telemetryLevel': 'off',
  'extensions.autoCheckUpdates': false,
  'extensions.autoUpdate': false,
  'extensions.ignoreRecommendations': true,
  'json.schemaDownload.enable': false,
  'npm.fetchOnlinePackageInfo': false,
  'typescript.disableAutomaticTypeAcquisition': true,
  'typescript.validate.enable': false,
  'chat.disableAIFeatures': true,
  'remote.autoForwardPorts': false,
  'security.workspace.trust.startupPrompt': 'never',
  'git.enabled': false,
  'files.autoSave': 'off',
  'editor.minimap.enabled': false,
  'editor.quickSuggestions': { other: 'off', comments: 'off', strings: 'off' },
};

const browserArguments = [
  '--disable-gpu',
  '--disable-quic',
  '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
];

/** With `workspaceTrust`, a folder opens in Restricted Mode until the user trusts it. `files` go in its home folder. */
export async function startEditor(settings: object = {}, { workspaceTrust = false, files = {} } = {}) {
  const [{ node, entry }, executablePath] = await Promise.all([installCodeServer(), installChromium()]);
  const home = writeFiles(temporaryFolder(), {
    ...files,
    'config.yaml': 'auth: none\n',
    'data/User/settings.json': JSON.stringify({ ...quietSettings, ...settings }),
  });
  // Nothing else is passed on: in a terminal of VS Code, its variables would send code-server to that window.
  const env = { PATH: process.env.PATH, HOME: home, EXTENSIONS_GALLERY: '{}' };
  const common = [
    entry,
    `--config=${join(home, 'config.yaml')}`,
    `--user-data-dir=${join(home, 'data')}`,
    `--extensions-dir=${join(home, 'extensions')}`,
    '--disable-telemetry',
    '--disable-update-check',
  ];
  await run(node, [...common, '--install-extension', resolve('pollwise.vsix')], { env });

  const browser = await chromium.launch({ executablePath, args: browserArguments });
  const trust = workspaceTrust ? [] : ['--disable-workspace-trust'];
  const server = spawn(node, [...common, '--bind-addr=127.0.0.1:0', ...trust, '--disable-proxy'], {
    env,
    detached: true,
  });
  const exited = once(server, 'exit');
  const url = await new Promise<string>((resolve, reject) => {
    let output = '';
    for (const stream of [server.stdout, server.stderr]) {
      stream.on('data', (chunk) => {
        output += chunk;
        const address = /listening on (http:\S+)\s/.exec(output)?.[1];
        if (address) resolve(address);
      });
    }
    void exited.then(() => reject(new Error(`code-server ended:\n${output}`)));
  });

  return {
    /** A place for projects, deleted with the editor. */
    projects: join(home, 'projects'),
    /** Where the extension is installed. */
    extension: join(
      home,
      'extensions',
      readdirSync(join(home, 'extensions')).find((name) => name.startsWith('pollwise'))!,
    ),
    /** The default window is tall, because the Problems panel draws only the rows that fit. */
    async open(folder: string, viewport = { width: 1400, height: 2200 }, deviceScaleFactor = 1) {
      const page = await browser.newPage({ viewport, deviceScaleFactor });
      page.setDefaultTimeout(60_000);
      await page.goto(`${url}?folder=${encodeURIComponent(folder)}`);
      await page.locator('.explorer-folders-view').getByRole('treeitem').first().waitFor();
      return new Workbench(page);
    },
    async stop() {
      await browser.close();
      // The whole group: extension hosts outlive their windows, waiting for them to reconnect.
      process.kill(-server.pid!, 'SIGKILL');
      await exited;
      rmSync(home, { recursive: true, force: true, maxRetries: 5 });
    },
  };
}
