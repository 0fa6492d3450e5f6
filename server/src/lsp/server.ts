import { join } from 'node:path';
import {
  CodeActionKind,
  type Connection,
  createConnection,
  DidChangeWorkspaceFoldersNotification,
  type InitializeParams,
  type ServerCapabilities,
  TextDocumentSyncKind,
} from 'vscode-languageserver/node';
import { offerQuickFixes } from './actions';
import { Hints, offerSettings } from './assist';
import { ConsumerList } from './consumers';
import { Diagnostics } from './diagnostics';
import { Documents, pathOf } from './documents';
import { EnvironmentNews } from './environments';
import { offerHover } from './hover';
import { Lenses } from './lenses';
import { failureReporter } from './messages';
import { offerPlans } from './plans';
import { showBudgetCommand } from './protocol';
import type { Session } from './session';
import { Settings } from './settings';
import { OutsideWatch, watchFiles } from './watching';
import { Workspace } from './workspace';

const capabilities: ServerCapabilities = {
  textDocumentSync: { openClose: true, change: TextDocumentSyncKind.Incremental, save: true },
  diagnosticProvider: { identifier: 'pollwise', interFileDependencies: true, workspaceDiagnostics: true },
  codeActionProvider: { codeActionKinds: [CodeActionKind.QuickFix, CodeActionKind.RefactorRewrite] },
  codeLensProvider: {},
  hoverProvider: true,
  completionProvider: { triggerCharacters: ['.', '=', '"', '['] },
  inlayHintProvider: true,
  definitionProvider: true,
  referencesProvider: true,
  executeCommandProvider: { commands: [showBudgetCommand] },
  workspace: { workspaceFolders: { supported: true, changeNotifications: true } },
};

/** Speaks the Language Server Protocol on the transport that the command line names, until the editor ends it. */
export function serve({ grammarFolder }: { grammarFolder: string }): void {
  // This also sends `console` to the editor's log, so that standard output carries nothing but the protocol.
  const connection = createConnection();
  connection.onInitialize((params) => {
    startSession(connection, params, grammarFolder);
    return { capabilities, serverInfo: { name: 'Pollwise' } };
  });
  connection.listen();
}

const pathsOf = (folders: { uri: string }[]): string[] => folders.flatMap(({ uri }) => pathOf(uri) ?? []);

function startSession(connection: Connection, params: InitializeParams, grammarFolder: string): void {
  const documents = new Documents(connection);
  const settings = new Settings(connection, params);
  const workspace = new Workspace(connection, {
    documents,
    grammarFolder,
    choices: (root) => settings.choices(root),
    onFailure: failureReporter(connection),
  });
  const ruleFolder = join(grammarFolder, '../docs/rules');
  const session: Session = { connection, capabilities: params.capabilities, documents, workspace, ruleFolder };
  const announcers = [
    new Diagnostics(session),
    new Lenses(session),
    new Hints(session),
    new EnvironmentNews(session),
    new OutsideWatch(session),
  ];
  const consumers = new ConsumerList(session);
  offerQuickFixes(session);
  offerHover(session);
  offerPlans(session);
  offerSettings(session);

  const logFailure = (error: unknown): void => connection.console.error(String(error));
  let isDue = false;
  const announce = async (): Promise<void> => {
    const report = await workspace.report().finally(() => (isDue = false));
    consumers.announce();
    await Promise.all(announcers.map((announcer) => announcer.announce(report)));
  };
  workspace.onChange(() => {
    if (isDue) return;
    isDue = true;
    announce().catch(logFailure);
  });

  connection.onInitialized(() => {
    watchFiles(session).catch(logFailure);
    settings.watch(() => workspace.reconfigure()).catch(logFailure);
    connection.onNotification(DidChangeWorkspaceFoldersNotification.type, ({ event }) =>
      workspace.changeFolders(pathsOf(event.added), pathsOf(event.removed)),
    );
    // eslint-disable-next-line @typescript-eslint/no-deprecated -- some editors send only rootUri
    const { workspaceFolders, rootUri } = params;
    workspace.changeFolders(
      pathsOf(workspaceFolders?.length ? workspaceFolders : rootUri ? [{ uri: rootUri }] : []),
      [],
    );
  });
}
