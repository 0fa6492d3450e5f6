// Writes docs/supported.md from the tests in test/support-table, if they all pass.
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { format } from 'prettier';
import { runQuietly } from './cache.mjs';
import { root } from './run.mjs';

function readRows() {
  const folder = mkdtempSync(path.join(tmpdir(), 'pollwise-rows-'));
  process.env.POLLWISE_SUPPORT_ROWS = folder;
  try {
    runQuietly(process.execPath, ['node_modules/vitest/vitest.mjs', 'run', 'test/support-table'], root);
    return readdirSync(folder).map((name) => JSON.parse(readFileSync(path.join(folder, name), 'utf8')));
  } finally {
    rmSync(folder, { recursive: true });
  }
}

const line = (cells) => `| ${cells.join(' | ')} |`;
const markOf = (cell) => (cell === true ? 'yes' : cell === false ? 'no' : '–');

const rows = readRows().sort((a, b) => a.language.localeCompare(b.language) || a.title.localeCompare(b.title));
const rules = rows[0].cells.map(([rule]) => rule);
const notesOf = ({ title, language, proved, cells }) => [
  `### ${title} (${language})`,
  proved ?? '',
  cells.flatMap(([rule, cell]) => (typeof cell === 'string' ? `- \`${rule}\`: ${cell}` : [])).join('\n'),
];

const page = [
  '# Supported clients',
  'For each **yes**, a test has a faulty project in that client that fires the rule. A dash means that the rule does not\napply, for the reason given below. **no** means that it is not checked. `npm run supported` writes this page from those tests.',
  [
    line(['Client', 'Language', ...rules.map((rule) => `[${rule}](rules/${rule}.md)`)]),
    line(Array(rules.length + 2).fill('---')),
    ...rows.map(({ title, language, cells }) => line([title, language, ...cells.map(([, cell]) => markOf(cell))])),
  ].join('\n'),
  '## Proofs, and rules that do not apply',
  ...rows.flatMap(notesOf),
];
writeFileSync(path.join(root, 'docs/supported.md'), await format(page.join('\n\n'), { parser: 'markdown' }));
