import { randomUUID } from 'node:crypto';
import { copyFileSync, existsSync, mkdirSync, readFileSync, renameSync } from 'node:fs';
import { basename, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { grammarFiles } from '../../scripts/grammars.mjs';

const root = fileURLToPath(new URL('../..', import.meta.url));

/** Holds the parser's runtime and the grammars, as the folder of a build does. */
export const grammarFolder = join(root, '.cache', 'grammars');

mkdirSync(grammarFolder, { recursive: true });
for (const file of grammarFiles) {
  const installed = join(root, file);
  const copy = join(grammarFolder, basename(file));
  if (existsSync(copy) && readFileSync(copy).equals(readFileSync(installed))) continue;
  // A rename is atomic, so no other worker reads half a file.
  const draft = `${copy}.${randomUUID()}`;
  copyFileSync(installed, draft);
  renameSync(draft, copy);
}
