import { existsSync, readFileSync } from 'node:fs';
import Module from 'node:module';
import { join } from 'node:path';
import { Script } from 'node:vm';
import type * as Check from './check';

/**
 * V8 would run the bytecode of any text of the same length, and from a Node that patches V8 in other ways. So the file
 * begins with the Node and the very text that it is for, as `scripts/bytecode.mjs` writes them.
 */
function bytecodeFor(text: Buffer, path: string): Buffer | undefined {
  if (!existsSync(path)) return undefined;
  const saved = readFileSync(path);
  const heading = `${process.version} ${process.platform} ${process.arch} ${text.length}\n`;
  const end = heading.length + text.length;
  const fits =
    saved.toString('latin1', 0, heading.length) === heading && text.equals(saved.subarray(heading.length, end));
  return fits ? saved.subarray(end) : undefined;
}

/** The bundle of `check`, with the bytecode that the build made of it, which spares a small check a third of its time. */
export function loadCheck(): typeof Check {
  const filename = join(__dirname, 'check.js');
  const text = readFileSync(filename);
  const cachedData = bytecodeFor(text, join(__dirname, 'check.bytecode'));
  // A text that has bytecode is all ASCII.
  const script = new Script(Module.wrap(text.toString(cachedData ? 'latin1' : 'utf8')), { filename, cachedData });
  const module = { exports: {} as typeof Check };
  const evaluate = script.runInThisContext() as (...scope: unknown[]) => void;
  evaluate(module.exports, require, module, filename, __dirname);
  return module.exports;
}
