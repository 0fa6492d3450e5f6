import { createHash } from 'node:crypto';
import { copyFileSync, existsSync, mkdirSync, mkdtempSync, readFileSync, renameSync, rmSync } from 'node:fs';
import path from 'node:path';
import { root, spawn } from './run.mjs';

/** Runs a command out of sight, and throws its output if it fails. */
export function runQuietly(command, args, cwd) {
  const { error, status, stdout, stderr } = spawn(command, args, { cwd, encoding: 'utf8' });
  if (error) throw new Error(`${command} must be on PATH: ${error.message}`);
  if (status !== 0) throw new Error(`${command} ${args.join(' ')} failed:\n${stdout}${stderr}`);
}

/**
 * The folder under .cache/ in which a command has run beside copies of some files. It runs again when they change.
 * Test files race here, so the folder appears whole or not at all.
 */
export function installed(files, command, args) {
  const hash = files.reduce((sum, file) => sum.update(readFileSync(file)), createHash('sha256')).update(args.join(' '));
  const folder = path.join(root, '.cache/installed', `${command}-${hash.digest('hex').slice(0, 12)}`);
  if (existsSync(folder)) return folder;
  mkdirSync(path.dirname(folder), { recursive: true });
  const draft = mkdtempSync(`${folder}-`);
  try {
    for (const file of files) copyFileSync(file, path.join(draft, path.basename(file)));
    runQuietly(command, args, draft);
    renameSync(draft, folder);
  } catch (error) {
    rmSync(draft, { recursive: true });
    if (!existsSync(folder)) throw error;
  }
  return folder;
}

/** The jars that a pom.xml depends on, given values for its properties. */
export function mavenClasspath(pom, properties = {}) {
  const folder = installed([pom], 'mvn', [
    '-B',
    '-q',
    'org.apache.maven.plugins:maven-dependency-plugin:3.8.1:build-classpath',
    '-Dmdep.outputFile=classpath',
    ...Object.entries(properties).map(([name, value]) => `-D${name}=${value}`),
  ]);
  return readFileSync(path.join(folder, 'classpath'), 'utf8');
}
