import { Range, Uri, ViewColumn, type WebviewPanel, window, workspace } from 'vscode';
import type { Change, Preview } from '../../../server/src/budget/plan';
import type { Server } from '../server';

/** Shows a file where it does not cover the planner. */
export async function showBeside(panel: WebviewPanel, uri: Uri, line: number, preserveFocus = false): Promise<void> {
  const others = window.visibleTextEditors.filter(({ viewColumn }) => viewColumn && viewColumn !== panel.viewColumn);
  const editor = others.find(({ document }) => document.uri.toString() === uri.toString()) ?? others[0];
  const elsewhere = panel.viewColumn === ViewColumn.One ? ViewColumn.Two : ViewColumn.One;
  const selection = new Range(line, 0, line, 0);
  await window.showTextDocument(uri, { viewColumn: editor?.viewColumn ?? elsewhere, selection, preserveFocus });
}

export const CHANGED = 'The source has changed, so nothing was written. This is the edit now.';
const refusal = (problem: string): Preview => ({ hunks: [], remarks: [], problem });
export const NOT_FOUND = refusal('The consumer cannot be found in the source now.');

/** Writes a change as one step of undo, if it is still what was `shown`. Otherwise gives what to show instead. */
export async function write(
  server: Server,
  panel: WebviewPanel,
  request: { id: string; change: Change },
  shown: Preview | undefined,
): Promise<Preview | undefined> {
  // A file that is open has a version, by which an edit for an older text is refused.
  const existing = (await server.change(request))?.files.filter(({ isNew }) => !isNew) ?? [];
  await Promise.allSettled(existing.map(async ({ uri }) => workspace.openTextDocument(Uri.parse(uri))));
  const answer = await server.change(request);
  if (!answer) return NOT_FOUND;
  const { preview, edit, files } = answer;
  if (!edit) return preview;
  if (JSON.stringify(preview) !== JSON.stringify(shown)) return { ...preview, remarks: [CHANGED, ...preview.remarks] };
  if (!(await server.apply(edit))) return refusal('The editor refused the edit: a file has changed, or is read-only.');
  for (const { uri, line } of files.toReversed()) await showBeside(panel, Uri.parse(uri), line);
  return undefined;
}
