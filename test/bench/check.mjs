// The analysis: whole checks, start-up and the language server.
import path from 'node:path';
import { root } from '../../scripts/run.mjs';
import { editorTimes, heapOverEdits } from './editor.mjs';
import { generateRepository } from './generate.mjs';
import { execute, medianTimes, peakMemory, percentile } from './measure.mjs';
import { installPeers } from './peers.mjs';
import { mb, ms, printTable, ratio } from './report.mjs';
import { generateService } from './shapes.mjs';

const runs = { check: 5, growth: 3, start: 15, editor: 40, edits: 10_000 };
const cli = path.join(root, 'dist/cli.js');

const check = (cwd) => ({ command: process.execPath, args: [cli, 'check', '--format', 'json'], cwd });

const withReport = (subject) => ({ ...subject, report: JSON.parse(execute(check(subject.folder), 'pipe').stdout) });

function compareWithPeers(subjects) {
  const peers = installPeers();
  const rows = subjects.flatMap(({ name, folder, report }) => {
    const jobs = [check(folder), ...peers.map((peer) => ({ ...peer, cwd: folder }))];
    const times = medianTimes(jobs, runs.check);
    return jobs.map((job, index) => [
      index === 0 ? `${name}, ${report.consumers.length} consumers` : '',
      index === 0 ? 'Pollwise' : `${job.name} ${job.version}`,
      index === 0 ? report.findings.length : job.matches(execute(job, 'pipe').stdout),
      ms(times[index]),
      index === 0 ? '' : ratio(times[0], times[index]),
      mb(peakMemory(job)),
    ]);
  });
  printTable(
    `Whole-process check (median of ${runs.check})`,
    ['Folder', 'Tool', 'Findings', 'Time', "Pollwise's share", 'Peak'],
    rows,
  );
}

/** Starting takes long enough to hide growth, so that is also given less the time of the smallest check. */
function compareSizes(scratch, generated) {
  const service = (shape) => generateService(path.join(scratch, Object.entries(shape).flat().join('-')), shape);
  const pairs = {
    'Services: 500 files to 5,000': [500, 5000].map((files) => generated(files).folder),
    'Files of one service: 2,000 to 20,000': [2000, 20_000].map((others) => service({ others })),
    'Consumers of one service: 100 to 1,000': [100, 1000].map((consumers) => service({ consumers })),
    'Call depth of 100 consumers: 5 to 50': [5, 50].map((depth) => service({ consumers: 100, depth })),
  };
  const rows = Object.entries(pairs).map(([name, folders]) => {
    const jobs = folders.map(check);
    const [least, ...times] = medianTimes([check(service({ consumers: 1 })), ...jobs], runs.growth);
    const findings = folders.map((folder) => withReport({ folder }).report.findings.length);
    return [
      name,
      findings.join(', '),
      times.map(ms).join(', '),
      ratio(times[1], times[0]),
      ratio(times[1] - least, times[0] - least),
      jobs.map((job) => mb(peakMemory(job))).join(', '),
    ];
  });
  printTable(
    `Ten times the size (median of ${runs.growth})`,
    ['What grows', 'Findings', 'Time', 'Growth', 'Less the smallest check', 'Peak'],
    rows,
  );
}

function compareWithBareNode(smallService) {
  const jobs = {
    'bare node': { command: process.execPath, args: [path.join(root, 'test/bench/empty.cjs')] },
    '--help': { command: process.execPath, args: [cli, '--help'] },
    budget: { command: process.execPath, args: [cli, 'budget', '--p99', '1.85s'] },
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
    ms(percentile(values, 1)),
  ]);
  printTable(`Language server on ${name} (${runs.editor} requests each)`, ['Request', 'p50', 'p95', 'Longest'], rows);
}

const generator = (scratch) => (files) => ({
  name: `${files} generated files`,
  folder: generateRepository(path.join(scratch, String(files)), files),
});

/** `given` are `{ name, folder }`. With none, it generates a repository under `scratch`. */
export async function benchCheck(given, scratch) {
  const generated = generator(scratch);
  const subjects = (given.length > 0 ? given : [generated(5000)]).map(withReport);
  compareWithPeers(subjects);
  compareWithBareNode(generated(50).folder);
  for (const subject of subjects) await timeEditor(subject);
}

export async function benchMemory(scratch) {
  const { name, folder, report } = withReport(generator(scratch)(5000));
  const sizes = await heapOverEdits(cli, folder, report, runs.edits);
  printTable(
    `The language server's heap on ${name}`,
    ['Edits', 'After a collection'],
    sizes.map((size, index) => [((index + 1) * runs.edits) / sizes.length, `${size.toFixed(1)} MB`]),
  );
}

export const benchGrowth = (scratch) => compareSizes(scratch, generator(scratch));
