import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { installed } from '../../scripts/cache.mjs';
import { spawn } from '../../scripts/run.mjs';

/** What the real libraries say of their settings: one release of each line. */

export const CLIENTS = [
  ...['2.0.1', '2.1.1', '2.2.2', '2.3.1', '2.4.1', '2.5.1', '2.6.3', '2.7.2', '2.8.2', '3.0.2', '3.1.2', '3.2.3'],
  ...['3.3.2', '3.4.1', '3.5.2', '3.6.2', '3.7.1', '3.8.1', '3.9.2', '4.0.0', '4.1.0', '4.2.0', '4.3.1', '4.4.0'],
];

export const BOOTS = [
  ...['2.0.9.RELEASE', '2.1.18.RELEASE', '2.2.13.RELEASE', '2.3.12.RELEASE', '2.4.13', '2.5.15', '2.6.15', '2.7.18'],
  ...['3.0.13', '3.1.12', '3.2.5', '3.3.2', '3.4.13', '3.5.0', '4.0.0', '4.1.3'],
];

const bootModule = (version: string) => (version < '4' ? 'spring-boot-autoconfigure' : 'spring-boot-kafka');

const item = (group: string, name: string, version: string, type = 'jar') =>
  `<artifactItem><groupId>${group}</groupId><artifactId>${name}</artifactId><version>${version}</version><type>${type}</type></artifactItem>`;

const POM = `<project><modelVersion>4.0.0</modelVersion><groupId>pollwise</groupId><artifactId>settings</artifactId><version>1</version>
<build><plugins><plugin><artifactId>maven-dependency-plugin</artifactId><version>3.8.1</version>
<configuration><outputDirectory>.</outputDirectory><artifactItems>${[
  item('org.slf4j', 'slf4j-api', '1.7.36'),
  ...CLIENTS.map((version) => item('org.apache.kafka', 'kafka-clients', version)),
  ...BOOTS.map((version) => item('org.springframework.boot', bootModule(version), version)),
  ...BOOTS.map((version) => item('org.springframework.boot', 'spring-boot-dependencies', version, 'pom')),
].join('')}</artifactItems></configuration></plugin></plugins></build></project>`;

function download(): string {
  const scratch = mkdtempSync(join(tmpdir(), 'pollwise-settings-'));
  try {
    writeFileSync(join(scratch, 'pom.xml'), POM);
    return installed([join(scratch, 'pom.xml')], 'mvn', ['-B', '-q', 'dependency:copy']);
  } finally {
    rmSync(scratch, { recursive: true });
  }
}

/** Runs Describe.java, which tries each of `texts` as each key's value. */
export function describeLibraries(texts: string[]) {
  const cwd = download();
  const jars = [
    ...CLIENTS.map((version) => `kafka-clients-${version}.jar`),
    ...BOOTS.map((version) => `${bootModule(version)}-${version}.jar`),
  ];
  const args = ['-XX:TieredStopAtLevel=1', join(import.meta.dirname, 'Describe.java'), ...jars];
  const options = { cwd, input: texts.join('\n'), encoding: 'utf8', maxBuffer: 2 ** 28 };
  const { status, stdout, stderr } = spawn('java', args, options);
  if (status !== 0) throw new Error(stderr);
  const rows = stdout.split(/\r?\n/).map((line) => line.split('\t'));
  const about = (jar: string) => rows.filter(([name]) => name === jar).map((row) => row.slice(1));
  return {
    keysOf: (version: string) =>
      about(`kafka-clients-${version}.jar`).map(([name, type, fallback, verdicts]) => ({
        name,
        type,
        fallback,
        refused: texts.filter((_, i) => verdicts[i] === '0'),
      })),
    propertiesOf: (version: string) => JSON.parse(about(`${bootModule(version)}-${version}.jar`)[0][0]).properties,
    clientOf: (version: string) =>
      /<kafka.version>(\d+\.\d+)/.exec(readFileSync(join(cwd, `spring-boot-dependencies-${version}.pom`), 'utf8'))[1],
  };
}
