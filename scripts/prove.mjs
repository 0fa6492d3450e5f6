import { installDependencies } from './install.mjs';
import { node } from './run.mjs';

installDependencies();
node(['node_modules/vitest/vitest.mjs', 'run', '--config', 'test/proofs/vitest.config.mjs', ...process.argv.slice(2)]);
