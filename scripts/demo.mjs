import { installDependencies } from './install.mjs';
import { fail, isOnPath, node } from './run.mjs';

const missing = ['java', 'javac', 'mvn'].filter((command) => !isOnPath(command));
if (missing.length > 0) fail(`The demo needs a JDK (17 or later) and Maven. Not on PATH: ${missing.join(', ')}.`);

installDependencies();
node(['scripts/package.mjs']);
await import('./demo/guide.mjs');
