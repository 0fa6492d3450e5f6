// Which consumer the planner is opened for.
import { type QuickPickItem, type TextEditor, Uri, window } from 'vscode';
import type { ConsumerInfo } from '../../../server/src/lsp/protocol';
import { consumerItem } from '../consumers/commands';

/** Those whose listener or handler holds the cursor. */
export function atCursor(consumers: ConsumerInfo[], editor: TextEditor | undefined): ConsumerInfo[] {
  if (!editor) return [];
  const [file, { line }] = [editor.document.uri.toString(), editor.selection.active];
  return consumers.filter(({ location, extent }) =>
    [location, extent].some(
      ({ uri, range }) => Uri.parse(uri).toString() === file && range.start.line <= line && line <= range.end.line,
    ),
  );
}

/** A plan's id, null for the calculator, or undefined if the user backs out. */
export async function pickPlan(consumers: ConsumerInfo[]): Promise<string | null | undefined> {
  if (consumers.length === 0) return null;
  const items: (QuickPickItem & { id: string | null })[] = [
    ...consumers.map((consumer) => ({ ...consumerItem(consumer), id: consumer.planId })),
    { label: 'Blank calculator', alwaysShow: true, id: null },
  ];
  const options = { title: 'Budget Planner', matchOnDescription: true, matchOnDetail: true };
  return (await window.showQuickPick(items, options))?.id;
}
