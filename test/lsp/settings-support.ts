// Asks the server about the place marked `‸` in a small project.
import { basename, join } from 'node:path';
import type * as lsp from 'vscode-languageserver';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { Client, scratch } from './client';
import { writeFiles } from './projects';

export async function project(files: Record<string, string>, params: Partial<lsp.InitializeParams> = {}) {
  const root = writeFiles(scratch(), files);
  return helpFrom(await Client.start([root], params), root);
}

export function helpFrom(client: Client, root: string) {
  const at = (name: string, needle: string) => {
    const { line, character } = client.find(join(root, name), needle.replace('‸', '')).start;
    return { position: { line, character: character + Math.max(0, needle.indexOf('‸')) } };
  };
  const documentOf = (name: string) => TextDocument.create('', '', 0, client.text(join(root, name)));

  /** Opens `text` as a file, and gives each offer with the line that accepting it leaves. */
  async function offers(name: string, text: string, languageId = '') {
    await client.open(join(root, name), text.replace('‸', ''), languageId);
    const document = documentOf(name);
    const position = document.positionAt(text.indexOf('‸'));
    const items = (await client.ask<lsp.CompletionItem[] | null>('completion', join(root, name), { position })) ?? [];
    const lineAfter = (item: lsp.CompletionItem) =>
      TextDocument.applyEdits(document, [item.textEdit as lsp.TextEdit]).split(/\r?\n/)[position.line];
    return new Map(items.map((item) => [item.label, { ...item, line: lineAfter(item).trim() }]));
  }

  return {
    client,
    path: (name: string) => join(root, name),
    offers,
    labels: async (...args: Parameters<typeof offers>) => [...(await offers(...args)).keys()],
    /** As it reads: without links' targets, escapes or a table's frame. */
    async hover(name: string, needle: string) {
      const hover = await client.ask<lsp.Hover | null>('hover', join(root, name), at(name, needle));
      return (hover?.contents as lsp.MarkupContent | undefined)?.value
        .replace(/(?<!\\)\[(.*?)\]\(<file:.*?>\)/g, '$1')
        .replace(/\\(.)|&emsp;|\*\*|^\|:--.*\n/gm, '$1');
    },
    /** Each after the word that it follows. */
    async hints(name: string) {
      const range = { start: { line: 0, character: 0 }, end: { line: 1000, character: 0 } };
      const hints = await client.ask<lsp.InlayHint[]>('inlayHint', join(root, name), { range });
      const before = (end: lsp.Position) => documentOf(name).getText({ start: { ...end, character: 0 }, end });
      return hints.map(({ position, label }) => `${/[^\s=]*$/.exec(before(position))![0]} → ${label}`);
    },
    async places(feature: 'references' | 'definition', name: string, needle: string) {
      const params = { ...at(name, needle), context: { includeDeclaration: false } };
      const found = await client.ask<lsp.Location[]>(feature, join(root, name), params);
      return found.map(({ uri, range }) => `${basename(uri)}:${range.start.line + 1}`).sort();
    },
  };
}
