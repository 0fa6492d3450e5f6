import { type CodeAction, commands, type LogOutputChannel, Range, Uri, window } from 'vscode';
import {
  CloseAction,
  CodeAction as ProtocolCodeAction,
  CodeActionRequest,
  DocumentDiagnosticRequest,
  type DynamicFeature,
  ErrorAction,
  type InitializeParams,
  LanguageClient,
  type Middleware,
  type Range as ProtocolRange,
  RevealOutputChannelOn,
  State,
  type StaticFeature,
  TransportKind,
} from 'vscode-languageclient/node';
import { deferToLanguages, Unrepeated } from './neighbours';
import { withoutIcons } from './plain-text';
import {
  analysedFiles,
  openPlannerCommand,
  pickEnvironmentCommand,
  type ShowBudgetArguments,
  showBudgetCommand,
} from '../../server/src/lsp/protocol';

/**
 * Leaves out pulled diagnostics, so that the server pushes them. The library pulls those of closed files only every
 * two seconds, and for ever; pushed ones reach the Problems panel at once and cost nothing while idle.
 */
class PushClient extends LanguageClient {
  override registerFeature(feature: StaticFeature | DynamicFeature<unknown>): void {
    const pulls = 'registrationType' in feature && feature.registrationType.method === DocumentDiagnosticRequest.method;
    if (!pulls) super.registerFeature(feature);
  }

  /** Only to the log: a server that fails is started again, and `Server` says when that does not help. */
  override error(message: string, data?: unknown): void {
    super.error(message, data, false);
  }

  protected override fillInitializeParams(params: InitializeParams): void {
    super.fillInitializeParams(params);
    params.capabilities.experimental = { [openPlannerCommand]: true, [pickEnvironmentCommand]: true };
  }
}

async function showBudget(...[uri, { line }]: ShowBudgetArguments): Promise<void> {
  // At the line's start, clear of any underline, whose message would push the budget out of sight.
  await window.showTextDocument(Uri.parse(uri), { selection: new Range(line, 0, line, 0) });
  await commands.executeCommand('editor.action.showHover');
}

const middleware: Middleware = {
  ...deferToLanguages,

  executeCommand: (command, args, next): unknown =>
    command === showBudgetCommand ? showBudget(...(args as ShowBudgetArguments)) : next(command, args),

  async provideCodeLenses(document, token, next) {
    const lenses = await next(document, token);
    for (const { command } of lenses ?? []) {
      if (command) command.title = withoutIcons(command.title);
    }
    return lenses;
  },
};

/** `onDeath` is called if the server ends without being asked to. */
export function createClient(module: string, log: LogOutputChannel, onDeath: () => void): LanguageClient {
  const run = { module, args: ['lsp'], transport: TransportKind.stdio };
  const unrepeated = new Unrepeated();
  const client = new PushClient(
    'pollwise',
    'Pollwise',
    { run, debug: { ...run, options: { execArgv: ['--inspect=6009'] } } },
    {
      documentSelector: [{ scheme: 'file', pattern: analysedFiles }],
      outputChannel: log,
      revealOutputChannelOn: RevealOutputChannelOn.Never,
      middleware: { ...middleware, handleDiagnostics: (...args) => unrepeated.publish(...args) },
      initializationFailedHandler: () => false,
      errorHandler: {
        error: () => ({ action: ErrorAction.Continue, handled: true }),
        closed() {
          onDeath();
          return { action: CloseAction.DoNotRestart, handled: true };
        },
      },
    },
  );
  client.onDidChangeState(({ newState }) => {
    if (newState === State.Stopped) unrepeated.dispose();
  });
  return client;
}

/** Asked of the server alone, as the editor's own menu mixes in the fixes of other rules and extensions. */
export async function quickFixes(
  client: LanguageClient,
  rule: string,
  uri: string,
  range: ProtocolRange,
): Promise<CodeAction[]> {
  const params = { textDocument: { uri }, range, context: { diagnostics: [] } };
  const actions = (await client.sendRequest(CodeActionRequest.type, params)) ?? [];
  return Promise.all(
    actions
      .filter((action) => ProtocolCodeAction.is(action))
      .filter(({ edit, diagnostics }) => edit && diagnostics?.some(({ code }) => code === rule))
      .map((action) => client.protocol2CodeConverter.asCodeAction(action)),
  );
}
