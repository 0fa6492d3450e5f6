import { readFileSync, writeFileSync } from 'node:fs';
import Module from 'node:module';
import { setFlagsFromString } from 'node:v8';
import { Script } from 'node:vm';

const escape = (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;

/** Compiles all of a bundle ahead of time, for `server/src/cli/compiled.ts`. */
export function writeBytecode(bundle) {
  // esbuild leaves regular expressions as they are. Text that is all ASCII needs no decoding, and half the memory.
  const text = readFileSync(bundle, 'utf8').replace(/[\x80-\uffff]/g, escape);
  writeFileSync(bundle, text);
  setFlagsFromString('--no-lazy');
  const script = new Script(Module.wrap(text), { filename: bundle });
  // Bytecode is accepted only under the flags that it was saved under.
  setFlagsFromString('--lazy');
  const heading = `${process.version} ${process.platform} ${process.arch} ${text.length}\n`;
  writeFileSync(
    bundle.replace(/\.js$/, '.bytecode'),
    Buffer.concat([Buffer.from(heading + text), script.createCachedData()]),
  );
}
