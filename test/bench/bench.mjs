// npm run bench [-- check | growth | lag | memory | planner | simulation | FOLDER...]: see docs/performance.md.
import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { fail } from '../../scripts/run.mjs';
import { benchCheck, benchGrowth, benchMemory } from './check.mjs';
import { benchLag } from './lag/index.mjs';
import { benchPlanner } from './planner.mjs';
import { benchSimulation } from './simulation.mjs';

const args = process.argv.slice(2);
const wants = (part) => args.length === 0 || args.includes(part);
const given = args
  .filter((name) => !['check', 'growth', 'lag', 'memory', 'planner', 'simulation'].includes(name))
  .map((name) => ({ name, folder: path.resolve(process.env.INIT_CWD ?? '.', name) }));
for (const { name, folder } of given) if (!existsSync(folder)) fail(`There is no folder ${name}.`);

const scratch = mkdtempSync(path.join(os.tmpdir(), 'pollwise-bench-'));
try {
  console.log(
    `Node ${process.version}, ${os.availableParallelism()} cores, ${os.cpus()[0]?.model}, load ${os.loadavg()[0].toFixed(1)}`,
  );
  if (wants('check') || given.length > 0) await benchCheck(given, scratch);
  if (wants('growth')) benchGrowth(scratch);
  if (wants('memory')) await benchMemory(scratch);
  if (wants('lag')) await benchLag(scratch);
  if (wants('planner')) await benchPlanner();
  if (wants('simulation')) await benchSimulation();
} finally {
  rmSync(scratch, { recursive: true });
}
