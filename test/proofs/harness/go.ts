import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { installed } from '../../../scripts/cache.mjs';
import type { Launcher, Written } from './launch';

const OWN = ['go.mod', 'go.sum', 'proof.go'].map((name) => join(import.meta.dirname, 'go', name));

/** Names come from the environment, so that all the stages of one program share one binary. */
export function buildGo({ folder, files }: Written): Promise<Launcher> {
  const main = join(folder, 'main.go');
  writeFileSync(
    main,
    files['main.go'].replace(/"(orders|billing)"/g, 'prefix+$&').replaceAll('"localhost:9092"', 'broker'),
  );
  const built = installed([...OWN, main], 'go', ['build', '-buildvcs=false', '-ldflags=-s -w', '-o', 'example.exe']);
  return Promise.resolve(({ broker, prefix }) => ({
    command: join(built, 'example.exe'),
    args: [],
    env: { PROOF_BROKER: broker, PROOF_PREFIX: prefix },
  }));
}
