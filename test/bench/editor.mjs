import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { setTimeout } from 'node:timers/promises';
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

/** Makes a server answer each message from its parent with the size of its heap after a collection. */
const WEIGHING = [
  '--expose-gc',
  '--import',
  "data:text/javascript,process.on('message', () => { gc(); process.send(process.memoryUsage().heapUsed); })",
];

export async function startServer(cli, folder, flags = []) {
  const child = spawn(process.execPath, [...flags, cli, 'lsp', '--stdio'], {
    stdio: ['pipe', 'pipe', 'inherit', 'ipc'],
  });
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
  let version = 0;
  const document = (file) => ({ uri: pathToFileURL(path.resolve(folder, file)).href });
  return {
    connection,
    child,
    stop: () => child.kill(),
    ask: (what, file, params) =>
      connection.sendRequest(`textDocument/${what}`, { textDocument: document(file), ...params }),
    /** Gives a function that lays a new first line over the saved text, which moves every range in it. */
    async open(file) {
      const text = readFileSync(path.resolve(folder, file), 'utf8').replace(/^\uFEFF/, '');
      await connection.sendNotification('textDocument/didOpen', {
        textDocument: { ...document(file), languageId: '', version, text },
      });
      return (line) =>
        connection.sendNotification('textDocument/didChange', {
          textDocument: { ...document(file), version: ++version },
          contentChanges: [{ text: line + text }],
        });
    },
  };
}

const commentIn = (file, text) => `${isConfig(file) || file.endsWith('.py') ? '#' : '//'} ${text}\n`;

async function timed(ask) {
  const start = performance.now();
  const answer = await ask();
  return { answer, ms: performance.now() - start };
}

/** How long each of a stream of requests waits, from the server's start until its first diagnostics. */
async function waitsInFirstScan(server, file) {
  let isOver = false;
  const scan = server.ask('diagnostic', file).finally(() => (isOver = true));
  const waits = [];
  do {
    waits.push((await timed(() => server.ask('completion', file, { position: { line: 0, character: 0 } }))).ms);
    await setTimeout(10);
  } while (!isOver);
  await scan;
  return waits;
}

/** Times in ms, by what was asked, through a real server process. `report` is the JSON of `check` in `folder`. */
export async function editorTimes(cli, folder, report, runs) {
  const chosen = chooseFiles(report);
  const times = new Map();
  if (!chosen) return times;
  const { consumer, finding, files } = chosen;
  const server = await startServer(cli, folder);
  const diagnostics = async () => (await server.ask('diagnostic', finding.file)).items;

  async function measure(name, ask) {
    times.set(name, []);
    for (let run = 0; run < runs; run++) {
      const { answer, ms } = await timed(() => ask(run));
      times.get(name).push(ms);
      if (!answer || answer.length === 0) throw new Error(`${name}: the server's answer is empty`);
    }
  }

  try {
    times.set('completion in the first scan', await waitsInFirstScan(server, consumer.file));
    for (const [kind, file] of files) {
      const prepend = await server.open(file);
      await diagnostics();
      await measure(`edit a ${kind} to diagnostics`, (run) =>
        prepend(commentIn(file, 'x'.repeat(run + 1))).then(diagnostics),
      );
      await prepend('');
    }
    const [first] = await diagnostics();
    const position = { line: consumer.line - 1, character: consumer.column - 1 };
    await measure('hover', () => server.ask('hover', consumer.file, { position }));
    await measure('CodeLens', () => server.ask('codeLens', consumer.file));
    await measure('code action', () =>
      server.ask('codeAction', finding.file, { range: first.range, context: { diagnostics: [first] } }),
    );
    return times;
  } finally {
    server.stop();
  }
}

/** A line of code or a setting with a name that was never seen before. Two in three are half typed. */
function novelLine(file, edit) {
  const line = isConfig(file) ? `key${edit}: \${name${edit}}` : `class Name${edit} extends Base${edit} {}`;
  return `${edit % 3 === 0 ? line : line.slice(0, -2 * (edit % 3))}\n`;
}

/** The server's heap in MB after each tenth of `edits`, which go round the handler, a helper and a config file. */
export async function heapOverEdits(cli, folder, report, edits) {
  const { consumer, files } = chooseFiles(report);
  const server = await startServer(cli, folder, WEIGHING);
  try {
    const editors = await Promise.all(files.map(async ([, file]) => [file, await server.open(file)]));
    const sizes = [];
    for (let edit = 1; edit <= edits; edit++) {
      const [file, prepend] = editors[Math.floor(edit / 3) % editors.length];
      await prepend(novelLine(file, edit));
      const range = { start: { line: 0, character: 0 }, end: { line: 10_000, character: 0 } };
      await Promise.all([
        server.ask('diagnostic', file),
        server.ask('inlayHint', file, { range }),
        server.ask('codeLens', consumer.file),
      ]);
      if (edit % (edits / 10) > 0) continue;
      server.child.send('weigh');
      sizes.push((await once(server.child, 'message'))[0] / 1e6);
    }
    return sizes;
  } finally {
    server.stop();
  }
}
