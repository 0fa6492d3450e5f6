// The injection grammars, on VS Code's own TextMate engine and grammars.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import manifest from '../../package.json';
import { BOOT_SETTINGS } from '../../server/src/catalog/settings/boot';
import { JAVA_SETTINGS } from '../../server/src/catalog/settings/java';
import { installCodeServer } from '../editor/install';

const vscode = join((await installCodeServer()).entry, '../../../lib/vscode');
const require = createRequire(join(vscode, 'index.js'));
const [textmate, oniguruma] = [require('vscode-textmate'), require('vscode-oniguruma')];
await oniguruma.loadWASM(readFileSync(require.resolve('vscode-oniguruma/release/onig.wasm')).buffer);

const grammarIn = (path: string) => textmate.parseRawGrammar(readFileSync(path, 'utf8'), path);
const builtIn = ['ini', 'java', 'javascript', 'python', 'typescript-basics', 'yaml'].flatMap((name) => {
  const folder = join(vscode, 'extensions', name);
  return require(join(folder, 'package.json')).contributes.grammars.map(({ path }) => grammarIn(join(folder, path)));
});
/** Stand-ins for other extensions' grammars, which take a comment or an entry in one piece. */
const standIns = ['source.java-properties', 'source.spring-boot-properties'].map((scopeName) => ({
  scopeName,
  patterns: [
    { match: '^\\s*[#!].*$\\n?', name: 'comment.line' },
    { begin: '^\\s*[^\\s=]+=', end: '(?<!\\\\)$\\n', contentName: 'string.unquoted' },
  ],
}));
const ours = manifest.contributes.grammars;
const grammars = [...builtIn, ...standIns, ...ours.map(({ path }) => grammarIn(path))];
const registry = new textmate.Registry({
  onigLib: Promise.resolve(oniguruma),
  loadGrammar: async (scope: string) => grammars.find(({ scopeName }) => scopeName === scope),
  getInjections: (scope: string) =>
    ours.filter(({ injectTo }) => injectTo.includes(scope)).map(({ scopeName }) => scopeName),
});

async function tokens(scope: string, text: string) {
  const grammar = await registry.loadGrammar(scope);
  let stack = textmate.INITIAL;
  return text.split('\n').flatMap((line): { text: string; scopes: string[] }[] => {
    const result = grammar.tokenizeLine(line, stack);
    stack = result.ruleStack;
    return result.tokens.map(({ startIndex, endIndex, scopes }) => ({
      text: line.slice(startIndex, endIndex),
      scopes,
    }));
  });
}

/** What our grammars colour, as `kind text`. */
const coloured = async (scope: string, text: string) =>
  (await tokens(scope, text)).flatMap(({ text, scopes }) => {
    const [, kind] = /^(?!comment|punctuation)(\w+\.\w+).*\.(pollwise|kafka)$/.exec(scopes.at(-1)!) ?? [];
    return kind ? [`${kind} ${text}`] : [];
  });

const CODE = ['source.java', 'source.ts', 'source.tsx', 'source.js', 'source.js.jsx'];
const PROPERTIES = ['source.ini', 'source.java-properties', 'source.spring-boot-properties'];

test.each(CODE)('%s: a latency, in each kind of comment', async (scope) => {
  for (const comment of ['// @', 'send(); //@', '/* @ */', '/** @ */', '/**\n * Sends.\n * @\n */']) {
    const text = `class A { send() {\n${comment.replace('@', 'pollwise: p99=1.85s')}\nreturn; } }`;
    expect(await coloured(scope, text), comment).toEqual([
      'keyword.control pollwise:',
      'variable.parameter p99',
      'keyword.operator =',
      'constant.numeric 1.85s',
    ]);
    const after = (await tokens(scope, text)).find(({ text }) => text === 'return');
    expect(after?.scopes.join()).not.toMatch(/comment|pollwise/);
  }
});

test.each([...CODE, ...PROPERTIES, 'source.yaml', 'source.python'])(
  '%s: an ignore, and no other mention',
  async (scope) => {
    const mark = CODE.includes(scope) ? '//' : '#';
    const lines = [
      'pollwise-ignore blocking-call, poll-budget: the partner allows ten a second',
      'pollwise: a linter',
      'see pollwise: p99=1s',
      'pollwise-ignored',
    ];
    const text = `${lines.map((line) => `${mark} ${line}\n`).join('')}a = "pollwise: p99=1s"`;
    expect(await coloured(scope, text)).toEqual([
      'keyword.control pollwise-ignore',
      'entity.name blocking-call',
      'entity.name poll-budget',
    ]);
  },
);

test.each(PROPERTIES)('%s: consumer settings', async (scope) => {
  const lines = [
    'max.poll.records = 500',
    'auto.offset.reset:earliest',
    'bootstrap.servers=${HOST}:9092',
    'spring.kafka.consumer.fetch-max-wait=2s',
    'spring.kafka.consumer.properties[session.timeout.ms]=',
  ];
  expect(await coloured(scope, lines.join('\n'))).toEqual([
    ...['support.type max.poll.records', 'constant.numeric 500'],
    ...['support.type auto.offset.reset', 'constant.language earliest'],
    ...['support.type bootstrap.servers', 'variable.other ${HOST}', 'string.unquoted :9092'],
    ...['keyword.other spring.kafka.consumer.', 'support.type fetch-max-wait', 'constant.numeric 2s'],
    ...['keyword.other spring.kafka.consumer.properties[', 'support.type session.timeout.ms]'],
  ]);
});

test.each(PROPERTIES)('%s: all else is left to the grammar of the file', async (scope) => {
  const text =
    'spring.kafka.consumer.session-timeout=5\nmax.pol.records=5\n# group.id=a\nmaven.group.id=a\nnote=group.id=a\nbootstrap.servers=a:1,\\\n  b:1';
  expect(await coloured(scope, text)).toEqual([]);
});

test('the keys that steer a consumer are coloured, as the catalog spells them', async () => {
  const keys = [
    ...[...JAVA_SETTINGS.keys()].filter((key) =>
      /^(group|max|fetch|session|heartbeat|auto\.(commit|offset))\./.test(key),
    ),
    ...[...BOOT_SETTINGS.keys()]
      .filter((key) => /^\w+\.(?!properties)[\w-]+$/.test(key))
      .map((key) => `spring.kafka.${key}`),
  ];
  const found = await coloured('source.ini', keys.map((key) => `${key}=`).join('\n'));
  expect(found.filter((token) => token.startsWith('support.type'))).toHaveLength(keys.length);
});

test('no file type is taken over', () => {
  expect(manifest.contributes).not.toHaveProperty('languages');
  expect(ours.filter((grammar) => 'language' in grammar)).toEqual([]);
});
