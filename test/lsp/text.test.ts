import fc from 'fast-check';
import { marked } from 'marked';
import { describe, expect, test } from 'vitest';
import type { SnippetTextEdit, TextDocumentEdit, WorkspaceEditClientCapabilities } from 'vscode-languageserver';
import { URI } from 'vscode-uri';
import { pathOf } from '../../server/src/lsp/documents';
import { escapeMarkdown, link, table } from '../../server/src/text/markdown';
import { workspaceEdit } from '../../server/src/lsp/workspace-edit';
import { createFile, type Edit, insert } from '../../server/src/text/edit';
import { Source } from '../../server/src/text/source';

const seeded = { seed: 7, numRuns: 1000 };
const textOfPieces = (...pieces: string[]) => fc.string({ unit: fc.constantFrom(...pieces), minLength: 1 });

describe('text from a project stays text in Markdown', () => {
  const userText = textOfPieces(
    ...'\\`*_[]()<>&|~#$!-+=.:1a 账\n',
    '<b>',
    '&amp;',
    'http://a.b',
    'www.a.b',
    'a@b.cd',
    '---',
  ).filter((text) => text.trim() !== '');
  const shown = (text: string) =>
    text.replace(/\s+/g, ' ').trim().replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');

  test('in a paragraph', () => {
    fc.assert(
      fc.property(userText, (text) => void expect(marked(escapeMarkdown(text))).toBe(`<p>${shown(text)}</p>\n`)),
      seeded,
    );
  });

  test("in a table's cell and link", () => {
    fc.assert(
      fc.property(userText, (text) => {
        const html = marked(table(['A', 'B'], [[escapeMarkdown(text), link(text, 'file:///a#L1')]])) as string;
        const cells = Array.from(html.matchAll(/<td[^>]*>(.*)<\/td>/g), ([, cell]) => cell);
        expect(cells).toEqual([`${shown(text)}&emsp;`, `<a href="file:///a#L1">${shown(text)}</a>`]);
      }),
      seeded,
    );
  });
});

describe('a workspace edit', () => {
  const source = new Source('/p/A.java', 'class A {\n  int a;\n}\n');
  const documents = {
    uri: (path: string) => URI.file(path).toString(),
    version: (path: string) => (path === source.path ? 4 : null),
  };
  const convert = (supports: WorkspaceEditClientCapabilities, ...edits: Edit[]) =>
    workspaceEdit({ capabilities: { workspace: { workspaceEdit: supports } }, documents }, edits);
  const withSnippets = (...edits: Edit[]) =>
    (convert({ documentChanges: true, snippetEditSupport: true }, ...edits)?.documentChanges?.[0] as TextDocumentEdit)
      .edits;

  test('creates a file before writing it, or is not offered', () => {
    const edits = [insert(source, 0, 'x'), createFile('/p/V2.sql', 'y')];
    expect(convert({ documentChanges: true, resourceOperations: ['create'] }, ...edits)?.documentChanges).toMatchObject(
      [
        { kind: 'create', uri: 'file:///p/V2.sql' },
        { textDocument: { uri: 'file:///p/A.java', version: 4 }, edits: [{ newText: 'x' }] },
        { textDocument: { uri: 'file:///p/V2.sql', version: null }, edits: [{ newText: 'y' }] },
      ],
    );
    expect(convert({ documentChanges: true }, ...edits)).toBeUndefined();
    expect(convert({}, ...edits)).toBeUndefined();
  });

  test('has a snippet that expands to the text of the edit', () => {
    const piece = textOfPieces(...'\\${}:1a', '${a}', '$1');
    fc.assert(
      fc.property(piece, piece, (around, typed) => {
        const placeholder = `<${typed}>`;
        const [edit] = withSnippets({ ...insert(source, 0, around + placeholder + around), placeholder });
        const plain = String.raw`((?:[^\\$}]|\\[\\$}])*)`;
        const parts = new RegExp(String.raw`^${plain}\$\{1:${plain}\}${plain}$`).exec(
          (edit as SnippetTextEdit).snippet.value,
        );
        expect(parts?.slice(1).map((part) => part.replace(/\\(.)/g, '$1'))).toEqual([around, placeholder, around]);
      }),
      seeded,
    );
  });

  test('has no snippet where the editor would indent its lines a second time', () => {
    const edit = { ...insert(source, source.text.indexOf('int'), 'int key;\n  '), placeholder: 'key' };
    expect(withSnippets(edit)).toMatchObject([{ newText: 'int key;\n  ' }]);
  });
});

test('the spellings of a drive letter name one file', () => {
  const paths = ['file:///C:/a%20b/%E8%B4%A6.java', 'file:///c%3A/a b/账.java'].map(pathOf);
  expect(paths[0]).toMatch(/c:\/a b\/账\.java$/i);
  expect(paths[1]).toBe(paths[0]);
});
