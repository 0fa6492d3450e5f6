import { join } from 'node:path';
import { installed, mavenClasspath } from '../../scripts/cache.mjs';

/** The real libraries, fetched on first use. */

export const libraryFile = (name: string) => join(import.meta.dirname, 'libraries', name);

export const classpathOf = (boot: string) => mavenClasspath(libraryFile('pom.xml'), { 'boot.version': boot });

/** The folder that holds their `node_modules`. */
export const packagesFolder = () =>
  installed([libraryFile('package.json')], 'npm', ['install', '--ignore-scripts', '--no-audit', '--no-fund']);
