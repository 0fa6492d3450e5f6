import { spawn, spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, relative } from 'node:path';
import { createInterface } from 'node:readline';
import ts from 'typescript';

import type { Files } from '../support/check';
import { runQuietly } from '../../scripts/cache.mjs';
import { classpathOf, libraryFile, packagesFolder } from './libraries';

/** Compiles a project by the real compilers, against the real libraries. */

/** Each serves all the test files of this process, and ends when its input does. */
const compilers = new Map<string, ReturnType<typeof startJavac>>();

function startJavac(boot: string) {
  runQuietly('javac', ['-version']);
  const args = ['-XX:TieredStopAtLevel=1', '-XX:+UseSerialGC', libraryFile('Compiler.java'), classpathOf(boot)];
  const child = spawn('java', args, { stdio: ['pipe', 'pipe', 'inherit'] });
  return { child, answers: createInterface(child.stdout)[Symbol.asyncIterator]() };
}

const sourcesIn = (files: Files, extension: RegExp) =>
  Object.entries(files)
    .filter(([path]) => extension.test(path))
    .map(([path, text]) => [path, text.replace(/^\uFEFF/, '')]);

function written(sources: string[][]) {
  const folder = mkdtempSync(join(tmpdir(), 'pollwise-fixes-'));
  const paths = sources.map(([path, text]) => {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
    return join(folder, path);
  });
  return { folder, paths };
}

async function javac(files: Files): Promise<string[]> {
  const sources = sourcesIn(files, /\.java$/);
  if (sources.length === 0) return [];
  const boot = /starter-parent<\/artifactId><version>(.*?)</.exec(files['pom.xml'])[1];
  if (!compilers.has(boot)) compilers.set(boot, startJavac(boot));
  const { child, answers } = compilers.get(boot);
  const { folder, paths } = written(sources);
  child.stdin.write(`${[folder, ...paths].join('\t')}\n`);
  const { value, done } = await answers.next();
  rmSync(folder, { recursive: true });
  if (done) throw new Error('The Java compiler has stopped.');
  return value.split('\f').filter((line) => line);
}

const OPTIONS: ts.CompilerOptions = {
  strict: true,
  noUnusedLocals: true,
  experimentalDecorators: true,
  target: ts.ScriptTarget.ES2022,
  lib: ['lib.es2022.d.ts'],
  module: ts.ModuleKind.Preserve,
  types: ['node'],
};
const parsedLibraries = new Map<string, ts.SourceFile>();

function tsc(files: Files): string[] {
  const sources = sourcesIn(files, /\.ts$/);
  if (sources.length === 0) return [];
  // The sources seem to lie beside the packages, so that imports resolve as usual.
  const root = packagesFolder().replaceAll('\\', '/');
  const own = new Map(sources.map(([path, text]) => [`${root}/${path}`, text]));
  const disk = ts.createCompilerHost(OPTIONS);
  const program = ts.createProgram([...own.keys()], OPTIONS, {
    ...disk,
    getCurrentDirectory: () => root,
    directoryExists: undefined,
    fileExists: (path) => own.has(path) || disk.fileExists(path),
    getSourceFile(path, version) {
      if (own.has(path)) return ts.createSourceFile(path, own.get(path), version);
      if (!parsedLibraries.has(path)) parsedLibraries.set(path, disk.getSourceFile(path, version));
      return parsedLibraries.get(path);
    },
  });
  return [...own.keys()]
    .map((path) => program.getSourceFile(path))
    .flatMap((file) => [...program.getSyntacticDiagnostics(file), ...program.getSemanticDiagnostics(file)])
    .map(
      ({ file, messageText }) =>
        `${relative(root, file.fileName)}: ${ts.flattenDiagnosticMessageText(messageText, '\n')}`,
    );
}

function nodeCheck(files: Files): string[] {
  const { folder, paths } = written(sourcesIn(files, /\.[cm]?js$/));
  const checks = paths.map((path) => spawnSync(process.execPath, ['--check', path], { encoding: 'utf8' }));
  rmSync(folder, { recursive: true });
  return checks.filter(({ status }) => status !== 0).map(({ stderr }) => stderr);
}

/** The compilers' errors and warnings. */
export const compile = async (files: Files) => [...(await javac(files)), ...tsc(files), ...nodeCheck(files)];
