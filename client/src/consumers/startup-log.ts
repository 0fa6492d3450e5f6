import { env, window, workspace } from 'vscode';
import type { Server } from '../server';

/** Compares the start-up log on the clipboard with the workspace's consumers, in a new tab. */
export async function compareLog(server: Server): Promise<void> {
  const comparison = await server.compareLog(await env.clipboard.readText());
  if (!comparison) {
    void window.showInformationMessage('Pollwise has found no Kafka consumer in this workspace.');
  } else if (comparison.outcome === 'unreadable') {
    void window.showWarningMessage(`Copy a consumer's start-up log first. ${comparison.lines.join(' ')}`);
  } else {
    const content = `${comparison.lines.join('\n')}\n`;
    await window.showTextDocument(await workspace.openTextDocument({ language: 'plaintext', content }));
  }
}
