// Compiles and runs the billing service as it now stands in its folder.
import { execFile } from 'node:child_process';
import { mkdtempSync, readdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';
import { mavenClasspath } from '../cache.mjs';
import { QUICK_START, spawnJava } from '../kafka/broker.mjs';

const MAIN = 'com.example.billing.BillingApplication';

/** In a file, because a class path is longer than Windows lets a command be. */
function argumentFile(folder, name, args) {
  writeFileSync(path.join(folder, name), args.map((arg) => JSON.stringify(arg)).join('\n'));
  return `@${path.join(folder, name)}`;
}

/** Builds under `scratch`, and resolves to the arguments of `java`. Rejects with the compiler's errors. */
export async function compileService(folder, scratch) {
  const build = mkdtempSync(path.join(scratch, 'billing-'));
  const jars = mavenClasspath(path.join(folder, 'pom.xml'));
  const sourceRoot = path.join(folder, 'src/main/java');
  const sources = readdirSync(sourceRoot, { recursive: true })
    .filter((name) => name.endsWith('.java'))
    .map((name) => path.join(sourceRoot, name));
  const options = ['-encoding', 'UTF-8', '-parameters', '-proc:none', '-cp', jars, '-d', build];
  await promisify(execFile)('javac', [
    ...QUICK_START.map((flag) => `-J${flag}`),
    argumentFile(build, 'compile', [...options, ...sources]),
  ]).catch((error) => {
    throw new Error(`The service does not compile:\n${error.stderr || error.message}`);
  });

  const classpath = [build, path.join(folder, 'src/main/resources'), jars].join(path.delimiter);
  return [
    ...[...QUICK_START, '-Xmx256m', `-Dorg.sqlite.tmpdir=${build}`, argumentFile(build, 'run', ['-cp', classpath])],
    // A restart then waits for one record, not for the rest of the batch.
    ...[MAIN, '--spring.kafka.listener.immediate-stop=true'],
  ];
}

/** `joined` resolves once its consumer has partitions, and rejects with its log if it ends first. */
export function runService(args, folder) {
  const child = spawnJava(args, { cwd: folder, stdio: ['ignore', 'pipe', 'pipe'] });
  const joined = new Promise((resolve, reject) => {
    let output = '';
    const listen = (chunk) => {
      output = output.slice(-10_000) + chunk;
      if (output.includes('partitions assigned')) resolve();
    };
    child.stdout.on('data', listen);
    child.stderr.on('data', listen);
    child.on('error', reject);
    child.on('close', () => reject(new Error(`The service ended:\n${output}`)));
  });
  return { child, joined };
}
