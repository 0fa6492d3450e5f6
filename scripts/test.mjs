import { existsSync } from 'node:fs';
import path from 'node:path';
import { installDependencies } from './install.mjs';
import { fail, isOnPath, node, root, spawn } from './run.mjs';

/** Tests run brokers, and compile the Java that fixes write and the editor's logger. */
function installTools() {
  const debianPackages = {
    javac: 'default-jdk-headless',
    mvn: 'maven',
    'c++': 'g++',
    make: 'make',
    python3: 'python3',
  };
  const missing = () => Object.keys(debianPackages).filter((command) => !isOnPath(command));
  const wanted = missing().map((command) => debianPackages[command]);
  if (wanted.length > 0 && isOnPath('apt-get')) {
    aptGet('update');
    aptGet('install', '--yes', '--no-install-recommends', ...wanted);
  }
  if (missing().length > 0) {
    fail(
      `The tests need a JDK (17 or later), Maven and build tools. Install them: ${missing().join(' and ')} must be on PATH.`,
    );
  }
}

/** Debian's Go is older than the Go clients need. */
function installGo() {
  if (isOnPath('go')) return;
  const folder = path.join(root, '.cache/go');
  if (!existsSync(folder) && isOnPath('micromamba'))
    spawn('micromamba', ['create', '-y', '-q', '-p', folder, '-c', 'conda-forge', 'go-nocgo'], { stdio: 'inherit' });
  process.env.PATH += path.delimiter + path.join(folder, 'bin');
  if (!isOnPath('go')) fail('The tests need Go 1.21 or later on PATH.');
}

function aptGet(...args) {
  const [command, ...rest] = [...(process.getuid() === 0 ? [] : ['sudo', '--non-interactive']), 'apt-get', ...args];
  spawn(command, rest, { stdio: 'inherit', env: { ...process.env, DEBIAN_FRONTEND: 'noninteractive' } });
}

installDependencies();
installTools();
installGo();
node(['scripts/package.mjs']);

const reporters = ['--reporter=default', '--reporter=./scripts/totals-reporter.mjs'];
const { status } = spawn(
  process.execPath,
  ['node_modules/vitest/vitest.mjs', 'run', ...reporters, ...process.argv.slice(2)],
  {
    cwd: root,
    stdio: 'inherit',
  },
);
process.exitCode = status ?? 1;
