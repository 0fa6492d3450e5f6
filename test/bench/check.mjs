// The analysis: whole checks, start-up and the language server.
import { existsSync } from 'node:fs';
import path from 'node:path';
import { root, run } from '../../scripts/run.mjs';
import { editorTimes } from './editor.mjs';
import { generateRepository } from './generate.mjs';
import { execute, medianTimes, peakMemory, percentile } from './measure.mjs';
import { mb, ms, printTable, ratio } from './report.mjs';

const astGrepVersion = '0.51.3';
const runs = { check: 5, start: 15, editor: 40 };
const cli = path.join(root, 'dist/cli.js');

function installAstGrep() {
  const folder = path.join(root, `.cache/ast-grep-${astGrepVersion}`);
  // The native program, with no Node wrapper to slow its start.
  const suffix = { linux: '-gnu', win32: '-msvc' }[process.platform] ?? '';
  const name = `@ast-grep/cli-${process.platform}-${process.arch}${suffix}`;
  const program = path.join(folder, 'node_modules', name, process.platform === 'win32' ? 'ast-grep.exe' : 'ast-grep');
  if (!existsSync(program))
    run('npm', ['install', '--prefix', folder, '--ignore-scripts', `@ast-grep/cli@${astGrepVersion}`]);
  return program;
}

const check = (cwd) => ({ command: process.execPath, args: [cli, 'check', '--format', 'json'], cwd });

function compareWithAstGrep(subjects) {
  const command = installAstGrep();
  const args = ['scan', '--rule', path.join(root, 'test/bench/ast-grep.yml'), '--json=compact', '.'];
  const results = subjects.map(({ name, folder, report }) => {
    const jobs = [check(folder), { command, args, cwd: folder }];
    const [ours, theirs] = medianTimes(jobs, runs.check);
    const memory = jobs.map((job) => mb(peakMemory(job)));
    return {
      ours,
      row: [
        name,
        report.consumers.length,
        report.findings.length,
        ms(ours),
        ms(theirs),
        ratio(ours, theirs),
        ...memory,
      ],
    };
  });
  printTable(
    `Whole-process check against ast-grep ${astGrepVersion} (median of ${runs.check})`,
    ['Folder', 'Consumers', 'Findings', 'Pollwise', 'ast-grep', 'Ratio', 'Pollwise peak', 'ast-grep peak'],
    results.map(({ row }) => row),
  );
  return results.map(({ ours }) => ours);
}

function compareWithBareNode(smallService) {
  const jobs = {
    'bare node': { command: process.execPath, args: [path.join(root, 'test/bench/empty.cjs')] },
    '--help': { command: process.execPath, args: [cli, '--help'] },
    'check a small service': check(smallService),
  };
  const times = medianTimes(Object.values(jobs), runs.start);
  const rows = Object.keys(jobs).map((name, index) => [name, ms(times[index]), ratio(times[index], times[0])]);
  printTable(`Start-up (median of ${runs.start})`, ['Command', 'Time', 'Ratio'], rows);
}

async function timeEditor({ name, folder, report }) {
  const times = await editorTimes(cli, folder, report, runs.editor);
  if (times.size === 0) return console.log(`\n${name} has no finding on which to time the language server.`);
  const rows = [...times].map(([request, values]) => [
    request,
    ms(percentile(values, 0.5)),
    ms(percentile(values, 0.95)),
  ]);
  printTable(`Language server on ${name} (${runs.editor} requests each)`, ['Request', 'p50', 'p95'], rows);
}

/** `given` are `{ name, folder }`. With none, it generates repositories under `scratch`. */
export async function benchCheck(given, scratch) {
  const generated = (files) => ({
    name: `${files} generated files`,
    folder: generateRepository(path.join(scratch, String(files)), files),
  });
  const subjects = (given.length > 0 ? given : [generated(5000), generated(500)]).map((subject) => ({
    ...subject,
    report: JSON.parse(execute(check(subject.folder), 'pipe').stdout),
  }));
  const [large, small] = compareWithAstGrep(subjects);
  if (given.length === 0) console.log(`\nTen times the files take ${ratio(large, small)} the time.`);
  compareWithBareNode(generated(50).folder);
  for (const subject of subjects) await timeEditor(subject);
}
