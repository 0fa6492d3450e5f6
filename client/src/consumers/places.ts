import { Range, type TextDocumentShowOptions, Uri, window, workspace } from 'vscode';
import type { ConsumerInfo } from '../../../server/src/lsp/protocol';

type Location = ConsumerInfo['location'];

export const placeName = ({ uri, range }: Location): string =>
  `${workspace.asRelativePath(Uri.parse(uri))}:${range.start.line + 1}`;

export const selecting = ({ range: { start } }: Location): TextDocumentShowOptions => ({
  selection: new Range(start.line, start.character, start.line, start.character),
});

export async function goTo(location: Location): Promise<void> {
  await window.showTextDocument(Uri.parse(location.uri), selecting(location));
}
