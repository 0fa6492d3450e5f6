// Times help with settings through the protocol: node test/bench/settings.mjs FOLDER FILE KEY
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { startServer } from './editor.mjs';
import { percentile } from './measure.mjs';
import { ms, printTable } from './report.mjs';

const RUNS = 30;

const [folder, file, key] = process.argv.slice(2);
const text = readFileSync(path.resolve(folder, file), 'utf8');
const textDocument = { uri: pathToFileURL(path.resolve(folder, file)).href };
const document = TextDocument.create('', '', 0, text);
const position = document.positionAt(text.indexOf(key) + key.length - 1);
const range = { start: document.positionAt(0), end: document.positionAt(text.length) };

const { connection, stop } = await startServer(path.resolve('dist/cli.js'), path.resolve(folder));
const ask = (feature) => connection.sendRequest(`textDocument/${feature}`, { textDocument, position, range });
let version = 0;
const edit = () =>
  connection.sendNotification('textDocument/didChange', {
    textDocument: { ...textDocument, version: ++version },
    contentChanges: [{ text: text + '\n'.repeat(version) }],
  });

async function timed(action) {
  const start = performance.now();
  if (!(await action())) throw new Error(`${key} is no setting in ${file}`);
  return performance.now() - start;
}

async function median(action) {
  const times = [];
  for (let run = 0; run < RUNS; run++) {
    times.push(await timed(action));
    await ask('diagnostic');
  }
  return ms(percentile(times, 0.5));
}

try {
  await connection.sendNotification('textDocument/didOpen', {
    textDocument: { ...textDocument, languageId: '', version, text },
  });
  await ask('diagnostic');
  const rows = [];
  for (const feature of ['hover', 'completion', 'inlayHint', 'references']) {
    const request = () => ask(feature);
    rows.push([feature, ms(await timed(request)), await median(request), await median(() => edit().then(request))]);
  }
  rows.push(['diagnostic', '', '', await median(() => edit().then(() => ask('diagnostic')))]);
  printTable(file, ['Request', 'First', 'Again', 'After an edit'], rows);
} finally {
  stop();
}
