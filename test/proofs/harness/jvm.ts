import { realpathSync } from 'node:fs';
import { basename, delimiter, join } from 'node:path';
import { installed, mavenClasspath } from '../../../scripts/cache.mjs';
import { QUICK_START } from '../../../scripts/kafka/broker.mjs';
import type { Project } from '../../examples';
import type { Launcher, Written } from './launch';

type Libraries = Pick<Project, 'client' | 'version' | 'framework'>;

export const javaFile = (name: string) => join(import.meta.dirname, 'java', name);

const QUICK_SETTINGS = { 'auto.offset.reset': 'earliest', 'fetch.max.wait.ms': 50, 'heartbeat.interval.ms': 300 };

const flagsOf = (properties: object = {}, prefix = '') =>
  Object.entries(properties).map(([name, value]) => `-D${prefix}${name}=${value}`);

const COMMON_FLAGS = [
  ...QUICK_START,
  ...['-Xmx256m', '-XX:-UsePerfData', '-Xlog:disable'],
  ...flagsOf({
    'spring.main.banner-mode': 'off',
    'spring.datasource.type': 'org.sqlite.SQLiteDataSource',
    'org.springframework.boot.logging.LoggingSystem': 'none',
    'org.slf4j.simpleLogger.showShortLogName': true,
  }),
];

export function librariesOf({ client, version }: Libraries): string {
  const boot = { 'boot.version': version, ...(parseInt(version) >= 4 && { 'boot.modules': true }) };
  return mavenClasspath(javaFile('pom.xml'), client === 'spring' ? boot : { 'kafka.version': version });
}

/** The classpath with the probe before it, and an archive of its classes. Both are made once, under .cache/. */
export function runtimeOf(libraries: Libraries): { classpath: string; archive: string } {
  const jars = librariesOf(libraries);
  const spring = libraries.client === 'spring' ? ['SpringTraining'] : [];
  const sources = ['Link', 'Collaborators', 'Probe', 'Training', ...spring].map((name) => `${name}.java`);
  const weave = [...QUICK_START, '-cp', jars, 'Weave.java', ...sources];
  const probe = realpathSync(installed(['Weave.java', ...sources].map(javaFile), 'java', weave));
  const classpath = [join(probe, 'probe.jar'), jars].join(delimiter);
  const trained = installed([], 'java', [
    ...[...COMMON_FLAGS, '-Dspring.datasource.url=jdbc:sqlite::memory:', '-XX:ArchiveClassesAtExit=classes.jsa'],
    ...['-cp', classpath, ...['Training', ...spring].map((name) => `proof.${name}`)],
  ]);
  return { classpath, archive: join(trained, 'classes.jsa') };
}

const frameworkJars = (framework: string) => mavenClasspath(javaFile('frameworks/pom.xml'), { framework });

/** The compiler is slow, so its classes are kept under .cache/. */
function compileKotlin(sources: string[], classpath: string): string {
  const folder = installed(sources, 'java', [
    ...[...QUICK_START, '-cp', frameworkJars('kotlin-compiler'), 'org.jetbrains.kotlin.cli.jvm.K2JVMCompiler'],
    ...['-no-stdlib', '-no-reflect', '-jvm-target', '17', '-cp', classpath, '-d', 'classes'],
    ...sources.map((path) => basename(path)),
  ]);
  return join(folder, 'classes');
}

export async function buildJava(
  libraries: Libraries,
  { folder, files }: Written,
  toolbox: (...words: string[]) => Promise<string>,
): Promise<Launcher> {
  const { framework } = libraries;
  const { classpath: usual, archive } = runtimeOf(libraries);
  // An archive holds for any classpath that begins with its own.
  const jars = [usual, ...(framework ? [frameworkJars(framework)] : [])].join(delimiter);
  const kotlin = Object.keys(files).flatMap((path) => (path.endsWith('.kt') ? join(folder, path) : []));
  const classpath = kotlin.length > 0 ? [jars, compileKotlin(kotlin, jars)].join(delimiter) : jars;
  const sources = Object.keys(files).filter((path) => path.endsWith('.java'));
  const classes = join(folder, 'classes');
  await toolbox('compile', classpath, classes, ...sources.map((path) => join(folder, path)));
  const mainFile = sources.find((path) => files[path].includes('void main('));
  const mainClass = mainFile?.replace(/^src\/main\/java\/|\.java$/g, '').replaceAll('/', '.');

  return ({ database, ...place }, { quick = true, logLevel = 'warn', main = mainClass, ...options }) => ({
    command: 'java',
    args: [
      ...COMMON_FLAGS,
      `-XX:SharedArchiveFile=${archive}`,
      ...flagsOf(place, 'proof.'),
      ...flagsOf(quick ? QUICK_SETTINGS : {}, 'proof.default.'),
      ...flagsOf(options.settings, 'proof.consumer.'),
      ...flagsOf(options.producer, 'proof.producer.'),
      ...flagsOf({
        'java.io.tmpdir': folder,
        ...(quick && { 'spring.kafka.listener.poll-timeout': 100 }),
        'spring.datasource.url': database,
        'org.slf4j.simpleLogger.defaultLogLevel': logLevel,
        ...options.properties,
      }),
      ...['-cp', [classpath, classes, join(folder, 'src/main/resources')].join(delimiter), 'proof.Link', main],
    ],
  });
}
