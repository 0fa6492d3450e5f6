import { commands, type ExtensionContext, Uri } from 'vscode';
import { Clusters } from './clusters';
import { Consumers } from './consumers';
import { EnvironmentPicker } from './environments';
import { onKafkaEvidence } from './evidence';
import { startExplorer } from './lag';
import { Origins } from './lag/origins';
import { LagProcess } from './lag/process';
import { Watches } from './lag/watches';
import { Planner } from './planner';
import { PrometheusServers } from './prometheus';
import { Server } from './server';

let server: Server | undefined;

export function activate(context: ExtensionContext): void {
  server = new Server(context.asAbsolutePath('dist/cli.js'));
  const lag = new LagProcess(context.asAbsolutePath('dist/lag.js'));
  const consumers = new Consumers(server);
  const clusters = new Clusters(context, consumers, lag);
  const servers = new PrometheusServers(context, lag);
  const origins = new Origins(clusters, servers);
  const watches = new Watches(lag, origins, consumers, context.workspaceState);
  context.subscriptions.push(
    startExplorer(context, { watches, origins, consumers, servers, lag }),
    new Planner(context, { server, watches, servers, lag }),
    new EnvironmentPicker(server),
    watches,
    origins,
    servers,
    clusters,
    consumers,
    lag,
    onKafkaEvidence(() => void server?.start()),
    commands.registerCommand('pollwise.restart', () => server?.restart()),
    commands.registerCommand('pollwise.showLog', () => server?.showLog()),
    commands.registerCommand('pollwise.getStarted', () =>
      commands.executeCommand('workbench.action.openWalkthrough', `${context.extension.id}#start`),
    ),
    commands.registerCommand('pollwise.showSupported', () =>
      commands.executeCommand('markdown.showPreview', Uri.joinPath(context.extensionUri, 'docs/supported.md')),
    ),
  );
}

export async function deactivate(): Promise<void> {
  await server?.dispose();
}
