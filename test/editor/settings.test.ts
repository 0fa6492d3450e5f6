import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { writeFiles } from '../lsp/projects';
import { startEditor } from './editor';
import { run } from './install';

/** Stands in for Spring Boot Tools: it takes the file type, and flags one unknown key. */
const springTools = {
  'extensions/test.spring-1.0.0/package.json': JSON.stringify({
    name: 'spring',
    publisher: 'test',
    version: '1.0.0',
    engines: { vscode: '^1.100.0' },
    main: 'main.js',
    activationEvents: ['onLanguage:spring-boot-properties'],
    contributes: { languages: [{ id: 'spring-boot-properties', filenamePatterns: ['application*.properties'] }] },
  }),
  'extensions/test.spring-1.0.0/main.js': `const { Diagnostic, languages, Range, workspace } = require('vscode');
exports.activate = () => {
  const { uri } = workspace.textDocuments.find(({ languageId }) => languageId === 'spring-boot-properties');
  const unknown = { ...new Diagnostic(new Range(0, 22, 0, 37), 'Unknown property', 1), code: 'unknown-property' };
  languages.createDiagnosticCollection().set(uri, [{ ...unknown, source: 'vscode-spring-boot' }]);
};`,
};

let editor: Awaited<ReturnType<typeof startEditor>>;
beforeAll(async () => {
  editor = await startEditor({}, { files: springTools });
}, 900_000);
afterAll(() => editor?.stop());

const eventually = <T>(value: () => T) => expect.poll(value, { timeout: 60_000, interval: 200 });

const serverRuns = async () =>
  (await run('ps', ['-A', '-o', 'args'])).stdout.includes(join(editor.extension, 'dist/cli.js'));

test('a consumer’s file alone starts the server, and is coloured, hinted, explained and completed', async () => {
  const window = await editor.open(
    writeFiles(join(editor.projects, 'alone'), {
      'app.properties': 'colour=blue\n',
      'reader.properties': 'group.id=billing\nmax.poll.interval.ms=300000\nmax.pol.records=5\n',
      'application.properties': [
        'spring.kafka.consumer.session-timeout=45s',
        'spring.kafka.consumer.properties.max.pol.records=5',
        'spring.kafka.consumer.fetch-min-size=65536\n',
      ].join('\n'),
    }),
  );
  const { page } = window;
  expect(existsSync(join(editor.extension, 'dist/pollwise.schema.json'))).toBe(true);
  await window.openFile('app.properties');
  await window.showProblems();
  expect(await serverRuns()).toBe(false);

  await window.openFile('reader.properties');
  await eventually(() => window.text()).toMatch(/300000\W*5 min/);
  expect(await serverRuns()).toBe(true);
  const word = (text: string) => page.locator('.editor-instance .view-line').getByText(text, { exact: true });
  const colourOf = (text: string) => word(text).evaluate((span) => getComputedStyle(span).color);
  expect(await colourOf('group.id')).not.toBe(await colourOf('max.pol.records'));

  await word('max.poll.interval.ms').click();
  await window.command('Show or Focus Hover');
  await page.locator('.monaco-hover', { hasText: 'Default of the current kafka-clients: 300000 (5 min)' }).waitFor();
  await page.keyboard.press('Escape');
  await page.keyboard.press('ControlOrMeta+End');
  await page.keyboard.type('session.ti');
  await page.locator('.suggest-widget .monaco-list-row.focused', { hasText: 'session.timeout.ms' }).waitFor();
  await page.keyboard.press('Tab');
  await eventually(() => window.text()).toContain('\nsession.timeout.ms=');

  // Pollwise has a finding on each of the first two lines, and Spring's stand-in on the first.
  await window.openFile('application.properties');
  await eventually(() => window.text()).toMatch(/65536\W*64 KiB/);
  const rows = page.locator('.markers-panel .monaco-list-row');
  await rows.filter({ hasText: 'Unknown property' }).waitFor();
  await eventually(() => rows.filter({ hasText: /\[Ln 1,/ }).count()).toBe(1);
  await eventually(() => rows.filter({ hasText: /ignored-config.*\[Ln 2,/ }).count()).toBe(1);
});
