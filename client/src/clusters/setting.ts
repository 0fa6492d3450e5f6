// A list of places to connect to, in the user's settings and in those of a trusted workspace.
import { homedir } from 'node:os';
import { ConfigurationTarget, workspace } from 'vscode';
import { rewritten, type Scope } from './entries';

type Setting = 'clusters' | 'prometheus';

const TARGETS = { user: ConfigurationTarget.Global, workspace: ConfigurationTarget.Workspace };

export function valuesOf(setting: Setting): Record<Scope, unknown> {
  const found = workspace.getConfiguration('pollwise').inspect(setting);
  return { user: found?.globalValue, workspace: workspace.isTrusted ? found?.workspaceValue : undefined };
}

/** Puts `next` in place of `old`. Either may be absent. */
export async function writeEntry(
  setting: Setting,
  scope: Scope,
  old: { raw: unknown } | undefined,
  next: object | undefined,
): Promise<void> {
  const list = rewritten(valuesOf(setting)[scope], old, next);
  await workspace.getConfiguration('pollwise').update(setting, list.length > 0 ? list : undefined, TARGETS[scope]);
}

/** A workspace's paths start from its first folder, and the user's from their home. */
export const folderOf = (scope: Scope): string =>
  (scope === 'workspace' ? workspace.workspaceFolders?.[0]?.uri.fsPath : undefined) ?? homedir();
