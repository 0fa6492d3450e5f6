// The tools that `check` is measured against. Each is installed under .cache/ on first use.
import { existsSync } from 'node:fs';
import path from 'node:path';
import { root, run } from '../../scripts/run.mjs';

const windows = process.platform === 'win32';
const rules = (name) => path.join(root, 'test/bench', name);

function astGrep(version) {
  const folder = path.join(root, `.cache/ast-grep-${version}`);
  // The native program, with no Node wrapper to slow its start.
  const suffix = { linux: '-gnu', win32: '-msvc' }[process.platform] ?? '';
  const name = `@ast-grep/cli-${process.platform}-${process.arch}${suffix}`;
  const command = path.join(folder, 'node_modules', name, windows ? 'ast-grep.exe' : 'ast-grep');
  if (!existsSync(command)) run('npm', ['install', '--prefix', folder, '--ignore-scripts', `@ast-grep/cli@${version}`]);
  return {
    name: 'ast-grep',
    version,
    command,
    args: ['scan', '--rule', rules('ast-grep.yml'), '--json=compact', '.'],
    matches: (output) => JSON.parse(output).length,
  };
}

function semgrep(version) {
  const folder = path.join(root, `.cache/semgrep-${version}`);
  const programs = path.join(folder, windows ? 'Scripts' : 'bin');
  const command = path.join(programs, windows ? 'semgrep.exe' : 'semgrep');
  if (!existsSync(command)) {
    run(windows ? 'python' : 'python3', ['-m', 'venv', folder]);
    run(path.join(programs, windows ? 'python.exe' : 'python'), ['-m', 'pip', 'install', '-q', `semgrep==${version}`]);
  }
  return {
    name: 'Semgrep',
    version,
    command,
    args: [
      'scan',
      '--config',
      rules('semgrep.yml'),
      '--metrics=off',
      '--disable-version-check',
      '--json',
      '--quiet',
      '.',
    ],
    // It would otherwise keep these in the home folder.
    env: { SEMGREP_SETTINGS_FILE: path.join(folder, 'settings.yml'), SEMGREP_LOG_FILE: path.join(folder, 'log') },
    matches: (output) => JSON.parse(output).results.length,
  };
}

export const installPeers = () => [astGrep('0.51.3'), semgrep('1.190.0')];
