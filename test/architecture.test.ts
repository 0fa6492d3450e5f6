import { readFileSync, readdirSync } from 'node:fs';
import path from 'node:path';
import ts from 'typescript';
import { describe, expect, test } from 'vitest';

const root = path.resolve(import.meta.dirname, '..');

const forClients = ['text', 'workspace', 'config', 'catalog', 'program', 'budget'];
const forAnalysis = [...forClients, 'clients', 'schema'];
const forFixes = [...forAnalysis, 'analysis'];
const forAdapters = ['service', 'budget', 'text', 'workspace', 'rules/index'];

/** What each folder of server/src may import, beside itself. */
const layers: Record<string, string[]> = {
  text: [],
  budget: ['text'],
  workspace: ['text'],
  config: ['text'],
  schema: ['text'],
  catalog: ['text'],
  program: ['text', 'workspace', 'config', 'schema', 'catalog'],
  languages: ['text', 'workspace', 'program', 'config', 'catalog'],
  clients: forClients,
  analysis: forAnalysis,
  fixes: forFixes,
  rules: ['text', 'budget', 'catalog', 'analysis', 'fixes'],
  service: [...forFixes, 'fixes', 'languages', 'rules'],
  prometheus: ['text', 'budget', 'lag/connection', 'lag/failure', 'lag/words'],
  lag: ['text', 'config/properties', 'prometheus', 'budget/metered'],
  lsp: forAdapters,
  cli: [...forAdapters, 'lsp/server', 'lag', 'prometheus'],
};
const typesOnly: Record<string, string[]> = { rules: ['clients', 'config'] };

/** The only places in server/src that may import a package. */
const packages: [RegExp, string[]][] = [
  [/^(node:)?fs(\/|$)/, ['workspace/disk', 'languages/syntax', 'lag/connection', 'lsp', 'cli']],
  [/^kafkajs/, ['lag/connection']],
  [/^web-tree-sitter/, ['languages']],
  [/^vscode-languageserver/, ['lsp']],
  [/^vscode(-languageclient.*)?$/, []],
];

const isUnder = (places: string[], file: string) => places.some((place) => `${file}/`.startsWith(`${place}/`));

function visit(node: ts.Node, each: (node: ts.Node) => void) {
  each(node);
  node.forEachChild((child) => visit(child, each));
}

function read(text: string) {
  const valueImports = new Set<number>();
  let readsEnvironment = false;
  const file = ts.createSourceFile('file.ts', text, ts.ScriptTarget.Latest);
  visit(file, (node) => {
    if (ts.isImportDeclaration(node) && node.importClause?.phaseModifier !== ts.SyntaxKind.TypeKeyword) {
      valueImports.add(node.moduleSpecifier.getStart(file));
    } else if (ts.isExportDeclaration(node) && node.moduleSpecifier && !node.isTypeOnly) {
      valueImports.add(node.moduleSpecifier.getStart(file));
    } else if (ts.isCallExpression(node) && node.arguments[0]) {
      valueImports.add(node.arguments[0].getStart(file));
    }
    if (ts.isPropertyAccessExpression(node) || ts.isElementAccessExpression(node)) {
      readsEnvironment ||= /^(globalThis\.)?process(\??\.env|\[.env.\])$/.test(node.getText(file));
    } else if (ts.isVariableDeclaration(node)) {
      readsEnvironment ||= node.initializer?.getText(file) === 'process';
    }
  });
  const imports = ts
    .preProcessFile(text, true, true)
    .importedFiles.map(({ fileName, pos }) => ({ name: fileName, isTypeOnly: !valueImports.has(pos) }));
  return { imports, readsEnvironment: readsEnvironment || imports.some(({ name }) => /^(node:)?process$/.test(name)) };
}

/** `file` is relative to server/src, without its extension. */
function serverBreaches(file: string, text: string) {
  const layer = file.split('/')[0];
  if (!(layer in layers)) return [`${file} is in no layer`];
  const { imports, readsEnvironment } = read(text);
  const forbidden = imports.filter(({ name, isTypeOnly }) => {
    if (!name.startsWith('.'))
      return packages.some(([pattern, places]) => pattern.test(name) && !isUnder(places, file));
    const target = path.posix.join(path.posix.dirname(file), name).replace(/^rules$/, 'rules/index');
    // The manifest, the rules' pages and the patterns are data, not layers.
    if (/\.(json|md|java\?raw)$/.test(target)) return false;
    return !isUnder([layer, ...layers[layer], ...(isTypeOnly ? (typesOnly[layer] ?? []) : [])], target);
  });
  return [
    ...forbidden.map(({ name }) => `${file} imports ${name}`),
    ...(readsEnvironment && layer !== 'cli' ? [`${file} reads process.env`] : []),
  ];
}

/** The client may share the protocols' definitions and wording with the server, and nothing else. */
const sharedWithClient = [
  'budget',
  'text/markdown',
  'text/names',
  'lsp/protocol',
  'lag/protocol',
  'lag/view',
  'lag/words',
  'lag/failure',
  'lag/connection/settings',
  'lag/connection/address',
  'prometheus/settings',
  'text/promql',
];

function clientBreaches(file: string, text: string) {
  return read(text)
    .imports.filter(({ name }) =>
      name.startsWith('.')
        ? !isUnder(
            ['client/src', ...sharedWithClient.map((file) => `server/src/${file}`)],
            path.posix.join('client/src', path.posix.dirname(file), name),
          )
        : /^(web-tree-sitter|vscode-languageserver|kafkajs)/.test(name),
    )
    .map(({ name }) => `${file} imports ${name}`);
}

test.each([
  ['server/src', serverBreaches],
  ['client/src', clientBreaches],
])('%s keeps to its boundaries', (folder, breaches) => {
  const files = readdirSync(path.join(root, folder), { recursive: true, encoding: 'utf8' }).filter((file) =>
    file.endsWith('.ts'),
  );
  expect(files).not.toEqual([]);
  const found = files.flatMap((file) =>
    breaches(file.replaceAll(path.sep, '/').replace(/\.ts$/, ''), readFileSync(path.join(root, folder, file), 'utf8')),
  );
  expect(found).toEqual([]);
});

describe('the check itself', () => {
  test.each([
    ['text/a', `import { b } from '../workspace/b';`],
    ['rules/a', `import { b } from '../clients/b';`],
    ['rules/a', `export * from '../config/b';`],
    ['rules/a', `await import('../clients/b');`],
    ['rules/a', `import type { B } from '../program/form';`],
    ['cli/a', `import { b } from '../rules/poll-budget';`],
    ['lsp/a', `const b = await import('../cli/b');`],
    ['workspace/a', `import fs from 'node:fs/promises';`],
    ['program/a', `import type { Node } from 'web-tree-sitter';`],
    ['cli/a', `import { b } from 'vscode-languageserver/node';`],
    ['config/a', `const b = process.env.HOME;`],
    ['config/a', `const { env } = process;`],
    ['other/a', ``],
  ])('refuses in %s: %s', (file, text) => {
    expect(serverBreaches(file, text)).toHaveLength(1);
  });

  test.each([
    ['rules/a', `import type { B } from '../clients/b';`],
    ['languages/java/a', `import { b } from '../../text/source';`],
    ['languages/a', `// process.env\nconst b = "import c from 'node:fs'; process.env";`],
  ])('allows in %s: %s', (file, text) => {
    expect(serverBreaches(file, text)).toEqual([]);
  });

  test('keeps the analysis out of the client', () => {
    expect(clientBreaches('a', `import { Service } from '../../server/src/service/service';`)).toHaveLength(1);
  });
});
