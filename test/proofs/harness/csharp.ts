import { spawnSync } from 'node:child_process';
import { mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { installed } from '../../../scripts/cache.mjs';

const LIBRARIES = join(import.meta.dirname, 'csharp/Libraries.cs');

/** The errors of compiling files together, by their names, against .NET's own libraries and our declarations of NuGet's. */
export function compileCSharp(files: Record<string, string>): string[] {
  const sdk = installed([], 'micromamba', 'create -y -q -p ./sdk -c conda-forge dotnet-sdk=10'.split(' '));
  const root = join(sdk, 'sdk/lib/dotnet');
  const below = (folder: string, pattern: RegExp) =>
    readdirSync(join(root, folder), { recursive: true, encoding: 'utf8' })
      .filter((path) => pattern.test(path))
      .map((path) => join(root, folder, path));
  const [compiler] = below('sdk', /Roslyn.bincore.csc\.dll$/);
  const references = below('packs', /\bref.net[\d.]+.[\w.]+\.dll$/).map((path) => `-r:${path}`);
  const cwd = mkdtempSync(join(tmpdir(), 'pollwise-csharp-'));
  try {
    for (const [name, text] of Object.entries(files)) writeFileSync(join(cwd, name), text);
    const args = [compiler, '-nologo', '-t:library', '-warn:0', ...references, LIBRARIES, ...Object.keys(files)];
    const env = { ...process.env, DOTNET_SYSTEM_GLOBALIZATION_INVARIANT: '1' };
    const { error, status, stdout, stderr } = spawnSync(join(root, 'dotnet'), args, { cwd, env, encoding: 'utf8' });
    if (error) throw error;
    return status === 0 ? [] : (stdout + stderr).trim().split('\n');
  } finally {
    rmSync(cwd, { recursive: true });
  }
}
