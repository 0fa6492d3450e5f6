import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';

export const percentile = (values, share) => values.toSorted((a, b) => a - b)[Math.ceil(values.length * share) - 1];

/** A job is `{ command, args, cwd, env }`. Status 1 only means that it found something. */
export function execute({ command, args, cwd, env }, stdout = 'ignore') {
  const result = spawnSync(command, args, {
    cwd,
    env: { ...process.env, ...env },
    stdio: ['ignore', stdout, 'pipe'],
    encoding: 'utf8',
    maxBuffer: Infinity,
  });
  if (result.status === 0 || result.status === 1) return result;
  throw new Error(`${[command, ...args].join(' ')} failed in ${cwd}: ${result.error?.message ?? result.stderr}`);
}

/** Each job's median time in ms, after a run that fills the file cache. Jobs take turns, so that load hits all alike. */
export function medianTimes(jobs, runs) {
  const rounds = Array.from({ length: runs + 1 }, () =>
    jobs.map((job) => {
      const start = performance.now();
      execute(job);
      return performance.now() - start;
    }),
  ).slice(1);
  return jobs.map((_, index) =>
    percentile(
      rounds.map((times) => times[index]),
      0.5,
    ),
  );
}

/** The peak resident memory in MB, where the system has a `time` program to tell it. */
export function peakMemory({ command, args, ...rest }) {
  if (!existsSync('/usr/bin/time')) return undefined;
  const [flags, bytesInUnit] = process.platform === 'darwin' ? [['-l'], 1] : [['-f', '%M maximum resident'], 1024];
  const { stderr } = execute({ command: '/usr/bin/time', args: [...flags, command, ...args], ...rest });
  return (Number(/(\d+) +maximum resident/.exec(stderr)[1]) * bytesInUnit) / 1e6;
}
