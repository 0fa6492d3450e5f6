// Real Apache Kafka brokers on loopback, started from their Maven jars, for tests, benchmarks and the demo.
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { mavenClasspath } from '../cache.mjs';
import { root } from '../run.mjs';

export const KAFKA_VERSION = '4.4.0';
const CLUSTER_ID = 'MkU3OEVBNTcwNTJENDM2Qk';
/** For a JVM that lives briefly on a small machine. Benchmarks leave these out. */
export const QUICK_START = ['-XX:TieredStopAtLevel=1', '-XX:+UseSerialGC'];

export const kafkaClasspath = (version = KAFKA_VERSION) =>
  mavenClasspath(path.join(root, 'scripts/kafka/pom.xml'), { 'kafka.version': version });

export async function freePorts(count) {
  const servers = Array.from({ length: count }, () => createServer().listen(0, '127.0.0.1'));
  await Promise.all(servers.map((server) => once(server, 'listening')));
  const ports = servers.map((server) => server.address().port);
  await Promise.all(servers.map((server) => once(server.close(), 'close')));
  return ports;
}

const running = new Set();
process.on('exit', () => running.forEach((child) => child.kill('SIGKILL')));

/** Starts a JVM that ends with this process at the latest. */
export function spawnJava(args, options) {
  const child = spawn('java', args, options);
  running.add(child);
  child.on('exit', () => running.delete(child));
  return child;
}

export async function kill(child, signal = 'SIGKILL') {
  if (!running.has(child)) return;
  child.kill(signal);
  await once(child, 'exit');
}

function settingsOf({ id, port, controllerPort, count, folder }) {
  // The first node is the only controller, so that any other may be lost.
  const isController = id === 1;
  return {
    'process.roles': isController ? 'broker,controller' : 'broker',
    'node.id': id,
    listeners: `PLAINTEXT://127.0.0.1:${port}${isController ? `,CONTROLLER://127.0.0.1:${controllerPort}` : ''}`,
    'advertised.listeners': `PLAINTEXT://127.0.0.1:${port}`,
    'controller.listener.names': 'CONTROLLER',
    'controller.quorum.voters': `1@127.0.0.1:${controllerPort}`,
    'log.dirs': path.join(folder, `data-${id}`).replaceAll('\\', '/'),
    'log.index.size.max.bytes': 65536,
    'log.cleaner.dedupe.buffer.size': 4194304,
    'offsets.topic.replication.factor': count,
    'offsets.topic.num.partitions': 4,
    'transaction.state.log.replication.factor': 1,
    'transaction.state.log.min.isr': 1,
    'transaction.state.log.num.partitions': 1,
    'share.coordinator.state.topic.replication.factor': 1,
    'share.coordinator.state.topic.min.isr': 1,
    'share.coordinator.state.topic.num.partitions': 1,
    'group.initial.rebalance.delay.ms': 0,
    'group.min.session.timeout.ms': 500,
  };
}

function launch(args) {
  const child = spawnJava(args);
  return new Promise((resolve, reject) => {
    let output = '';
    const listen = (chunk) => {
      output = (output + chunk).slice(-20_000);
      if (output.includes('Kafka Server started')) resolve(child);
    };
    child.stdout.on('data', listen);
    child.stderr.on('data', listen);
    child.on('error', reject);
    child.on('exit', () => reject(new Error(`The broker ended:\n${output}`)));
  });
}

/** Warnings and the line that tells of the start, by the property that names the file: Kafka 4's, then Kafka 3's. */
const LOGGING = {
  'log4j2.configurationFile': [
    'appender.out.type=Console',
    'appender.out.name=out',
    'rootLogger=WARN, out',
    'logger.start.name=kafka.server.KafkaRaftServer',
    'logger.start.level=INFO',
  ],
  'log4j.configuration': [
    'log4j.appender.out=org.apache.log4j.ConsoleAppender',
    'log4j.appender.out.layout=org.apache.log4j.SimpleLayout',
    'log4j.rootLogger=WARN, out',
    'log4j.logger.kafka.server.KafkaRaftServer=INFO',
  ],
};

/**
 * Starts a cluster, and resolves once every broker serves.
 * `settings` gets a node's `{ id, port, controllerPort, folder }` and returns what to lay over its defaults.
 */
export async function startKafka({
  version = KAFKA_VERSION,
  count = 1,
  ports,
  settings = () => ({}),
  formatArguments = [],
  jvmArguments = QUICK_START,
} = {}) {
  const classpath = kafkaClasspath(version);
  const folder = mkdtempSync(path.join(tmpdir(), 'pollwise-kafka-'));
  const [controllerPort, ...free] = await freePorts(count + 1);
  const logs = Object.entries(LOGGING).map(([property, lines]) => {
    const file = path.join(folder, `${property}.properties`);
    writeFileSync(file, lines.join('\n'));
    return `-D${property}=${pathToFileURL(file)}`;
  });
  // In a file, to keep it out of error messages.
  writeFileSync(path.join(folder, 'classpath'), `-cp ${JSON.stringify(classpath)}`);
  const java = ['-Xmx1g', ...logs, `@${path.join(folder, 'classpath')}`];

  const brokers = (ports ?? free).map((port, index) => {
    const node = { id: index + 1, port, controllerPort, count, folder };
    const file = path.join(folder, `server-${node.id}.properties`);
    const entries = Object.entries({ ...settingsOf(node), ...settings(node) });
    writeFileSync(file, entries.map(([key, value]) => `${key}=${value}\n`).join(''));
    let child;
    return {
      id: node.id,
      port,
      address: `127.0.0.1:${port}`,
      format: () =>
        promisify(execFile)('java', [
          ...QUICK_START,
          ...java,
          ...['kafka.tools.StorageTool', 'format', '-t', CLUSTER_ID, '-c', file, ...formatArguments],
        ]),
      async start() {
        child = await launch([...jvmArguments, ...java, 'kafka.Kafka', file]);
      },
      kill: () => kill(child),
    };
  });
  await Promise.all(brokers.map((broker) => broker.format().then(broker.start)));

  return {
    brokers,
    address: brokers[0].address,
    classpath,
    /** Deleted with the cluster. */
    folder,
    async stop() {
      await Promise.all(brokers.map((broker) => broker.kill()));
      rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
    },
  };
}
