// A copy of example/ that runs on one machine, about 60 times as fast as the incident did.
// Every change is made in the copy's own files, so Pollwise reads the numbers that run.
import { cpSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { root } from '../run.mjs';

/** 500 records take 15 s: the consumer stays in its group for 5 s, and is away for 10 s. */
export const POLL_INTERVAL_MS = 5000;
export const RECORD_MS = 30;

const changes = ({ address, ratesUrl }) => ({
  'src/main/java/com/example/billing/BillingListener.java': [['p99=1.85s', `p99=${RECORD_MS}ms`]],
  'src/main/resources/application.yml': [
    ['http://localhost:8081', ratesUrl],
    ['localhost:9092', address],
    [/url: jdbc:postgresql.*\s+username: billing/, 'url: jdbc:sqlite:file:billing?mode=memory&cache=shared'],
    [/^( +)spring\.deserializer/m, `$1max.poll.interval.ms: ${POLL_INTERVAL_MS}\n$&`],
  ],
  // SQLite, because it takes the same ON CONFLICT clause as PostgreSQL, and H2 does not.
  'pom.xml': [
    ['flyway-database-postgresql', 'flyway-core'],
    ['>org.postgresql<', '>org.xerial<'],
    ['>postgresql<', '>sqlite-jdbc<'],
  ],
  'src/main/resources/db/migration/V1__create_entries.sql': [['BIGINT GENERATED ALWAYS AS IDENTITY', 'INTEGER']],
  'README.md': [
    [
      /500 records at 1\.85 s .* 300 s/,
      `500 records at ${RECORD_MS} ms take ${RECORD_MS / 2} s, and the limit is ${POLL_INTERVAL_MS / 1000} s`,
    ],
  ],
});

const dependency = (group, artifact) =>
  `    <dependency>\n      <groupId>${group}</groupId>\n      <artifactId>${artifact}</artifactId>\n    </dependency>\n`;

/** What docs/prometheus.md asks of a Spring service. */
const withMetrics = (port) => ({
  'pom.xml': [
    [
      '  </dependencies>',
      dependency('org.springframework.boot', 'spring-boot-starter-web') +
        dependency('org.springframework.boot', 'spring-boot-starter-actuator') +
        dependency('io.micrometer', 'micrometer-registry-prometheus') +
        '$&',
    ],
  ],
  'src/main/resources/application.yml': [
    [
      /^spring:/m,
      `server: { address: 127.0.0.1, port: ${port} }
management:
  endpoints.web.exposure.include: prometheus
  metrics.distribution.percentiles-histogram.spring.kafka.listener: true

$&`,
    ],
  ],
});

export function writeProject(folder, addresses) {
  const example = path.join(root, 'example');
  cpSync(example, folder, { recursive: true, filter: (file) => file !== path.join(example, 'target') });
  const all = [changes(addresses), addresses.metricsPort ? withMetrics(addresses.metricsPort) : {}];
  for (const [name, replacements] of all.flatMap(Object.entries)) {
    const file = path.join(folder, name);
    let text = readFileSync(file, 'utf8');
    for (const [from, to] of replacements) {
      const changed = text.replace(from, to);
      // Left as it is, the copy could reach whatever listens on the example's own ports.
      if (changed === text) throw new Error(`The demo expects ${from} in example/${name}. Undo your edit there.`);
      text = changed;
    }
    writeFileSync(file, text);
  }

  const settings = {
    'pollwise.clusters': [{ name: 'demo', bootstrapServers: [addresses.address] }],
    'pollwise.lag.refreshSeconds': 1,
  };
  mkdirSync(path.join(folder, '.vscode'), { recursive: true });
  writeFileSync(path.join(folder, '.vscode/settings.json'), `${JSON.stringify(settings, null, 2)}\n`);
}
