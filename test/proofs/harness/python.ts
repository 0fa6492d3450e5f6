import { delimiter, join } from 'node:path';
import { installed } from '../../../scripts/cache.mjs';
import type { Launcher, Written } from './launch';

const PYTHON = process.platform === 'win32' ? 'python' : 'python3';
const OWN = join(import.meta.dirname, 'python');

/** Runs a project's `worker.py`, which takes its place and collaborators from the module `proof`. */
export function buildPython({ folder }: Written): Promise<Launcher> {
  const packages = installed(
    [join(OWN, 'requirements.txt')],
    PYTHON,
    '-m pip install -q --target . -r requirements.txt'.split(' '),
  );
  return Promise.resolve((place) => ({
    command: PYTHON,
    args: ['-B', join(folder, 'worker.py')],
    env: { PROOF: JSON.stringify(place), PYTHONPATH: [OWN, packages].join(delimiter) },
  }));
}
