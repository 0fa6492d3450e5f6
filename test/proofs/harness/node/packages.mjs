// The packages that only some proofs need, installed on first use.
import path from 'node:path';
import { installed } from '../../../../scripts/cache.mjs';

const install = (name, ...args) =>
  path.join(
    installed([path.join(import.meta.dirname, name, 'package.json')], 'npm', [
      'install',
      '--no-audit',
      '--no-fund',
      ...args,
    ]),
    'node_modules',
  );

export const nestPackages = () => install('nest', '--ignore-scripts');

/** Node's own headers are used, so that nothing is fetched but from the registry. */
export const rdKafkaPackages = () => install('rdkafka', `--nodedir=${path.resolve(process.execPath, '../..')}`);
