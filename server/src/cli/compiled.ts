import { existsSync, readFileSync } from 'node:fs';
import Module from 'node:module';
import { join } from 'node:path';
import { Script } from 'node:vm';
import type * as Check from './check';

/**
 * The bundle of `check`, with the bytecode that the build made of it, which spares a small check a third of its time.
 * V8 ignores bytecode from another version of itself, and compiles the text.
 */
export function loadCheck(): typeof Check {
  const filename = join(__dirname, 'check.js');
  const bytecode = join(__dirname, 'check.bytecode');
  const cachedData = existsSync(bytecode) ? readFileSync(bytecode) : undefined;
  const script = new Script(Module.wrap(readFileSync(filename, 'latin1')), { filename, cachedData });
  const module = { exports: {} as typeof Check };
  const evaluate = script.runInThisContext() as (...scope: unknown[]) => void;
  evaluate(module.exports, require, module, filename, __dirname);
  return module.exports;
}
