import { spawn } from 'node:child_process';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { StreamMessageReader, StreamMessageWriter, createProtocolConnection } from 'vscode-languageserver/node';

const isConfig = (file) => /\.(ya?ml|properties)$/.test(file);

/** The handler, helper and config file of the finding that has most of them. */
function chooseFiles({ consumers, findings }) {
  const choices = findings
    .filter((finding) => finding.consumers.length > 0)
    .map((finding) => {
      const consumer = consumers[finding.consumers[0]];
      const others = findings
        .filter((other) => other.consumers.includes(finding.consumers[0]))
        .flatMap((other) => [other, ...other.related].map(({ file }) => file))
        .filter((file) => file !== consumer.file);
      const files = {
        handler: consumer.file,
        helper: others.find((file) => !isConfig(file)),
        config: others.find(isConfig),
      };
      return { consumer, finding, files: Object.entries(files).filter(([, file]) => file) };
    });
  return choices.sort((a, b) => b.files.length - a.files.length)[0];
}

export async function startServer(cli, folder) {
  const child = spawn(process.execPath, [cli, 'lsp', '--stdio'], { stdio: ['pipe', 'pipe', 'inherit'] });
  const connection = createProtocolConnection(
    new StreamMessageReader(child.stdout),
    new StreamMessageWriter(child.stdin),
  );
  connection.onRequest(() => null);
  connection.onClose(() => connection.dispose());
  connection.listen();
  const uri = pathToFileURL(folder).href;
  await connection.sendRequest('initialize', {
    processId: process.pid,
    rootUri: uri,
    workspaceFolders: [{ uri, name: 'bench' }],
    capabilities: {
      workspace: { workspaceEdit: { documentChanges: true, resourceOperations: ['create'] } },
      textDocument: {
        diagnostic: {},
        hover: { contentFormat: ['markdown'] },
        codeAction: { codeActionLiteralSupport: { codeActionKind: { valueSet: ['quickfix'] } } },
      },
    },
  });
  await connection.sendNotification('initialized', {});
  return { connection, stop: () => child.kill() };
}

/** Times in ms, by what was asked, through a real server process. `report` is the JSON of `check` in `folder`. */
export async function editorTimes(cli, folder, report, runs) {
  const chosen = chooseFiles(report);
  const times = new Map();
  if (!chosen) return times;
  const { consumer, finding, files } = chosen;
  const { connection, stop } = await startServer(cli, folder);
  const document = (file) => ({ uri: pathToFileURL(path.resolve(folder, file)).href });
  const diagnostics = async () =>
    (await connection.sendRequest('textDocument/diagnostic', { textDocument: document(finding.file) })).items;

  async function measure(name, ask) {
    times.set(name, []);
    for (let run = 0; run < runs; run++) {
      const start = performance.now();
      const answer = await ask(run);
      times.get(name).push(performance.now() - start);
      if (!answer || answer.length === 0) throw new Error(`${name}: the server's answer is empty`);
    }
  }

  try {
    let version = 0;
    for (const [kind, file] of files) {
      const text = readFileSync(path.resolve(folder, file), 'utf8').replace(/^\uFEFF/, '');
      const change = (text) =>
        connection.sendNotification('textDocument/didChange', {
          textDocument: { ...document(file), version: ++version },
          contentChanges: [{ text }],
        });
      await connection.sendNotification('textDocument/didOpen', {
        textDocument: { ...document(file), languageId: '', version, text },
      });
      await diagnostics();
      // A new first line moves every range, so no earlier result for the file can stand.
      await measure(`edit a ${kind} to diagnostics`, (run) => change('\n'.repeat(run + 1) + text).then(diagnostics));
      await change(text);
    }
    const items = await diagnostics();
    const textDocument = document(consumer.file);
    const position = { line: consumer.line - 1, character: consumer.column - 1 };
    await measure('hover', () => connection.sendRequest('textDocument/hover', { textDocument, position }));
    await measure('CodeLens', () => connection.sendRequest('textDocument/codeLens', { textDocument }));
    await measure('code action', () =>
      connection.sendRequest('textDocument/codeAction', {
        textDocument: document(finding.file),
        range: items[0].range,
        context: { diagnostics: [items[0]] },
      }),
    );
    return times;
  } finally {
    stop();
  }
}
