// The billing incident, replayed: a real broker, the example service, a slow rates service and steady traffic.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { freePorts, kill, startKafka } from '../kafka/broker.mjs';
import { startDriver } from '../kafka/driver.mjs';
import { RECORD_MS, writeProject } from './project.mjs';
import { compileService, runService } from './service.mjs';

const [GROUP, TOPIC] = ['billing', 'billing-event'];
const CHARGE = JSON.stringify({ chargeId: '{key}', account: 'account-1', amount: 12.5, currency: 'USD' });
/** By partition. Either fills a batch, whichever is fetched first. */
const BACKLOG = [500, 500];
/** The mended consumer books about 30 a second. */
const EACH_SECOND = [1, 1];
/** The rest of a record's time is the service's own. */
const RATES_MS = RECORD_MS - 3;

async function listen(server, port) {
  await once(server.listen(port, '127.0.0.1'), 'listening');
  return server;
}

async function assertFree(port) {
  const server = await listen(createServer(), port).catch((error) => {
    throw new Error(`Port ${port} is ${error.code === 'EADDRINUSE' ? 'in use' : 'not available'}. Choose another.`);
  });
  await once(server.close(), 'close');
}

function slowRates(_request, response) {
  setTimeout(() => response.setHeader('Content-Type', 'application/json').end('0.92'), RATES_MS);
}

async function keepProducing(driver, signal) {
  for (;;) {
    await sleep(1000, undefined, { signal });
    await driver.produce(TOPIC, EACH_SECOND, { value: CHARGE });
  }
}

/**
 * Writes the service into `folder`, and resolves when its consumer has first joined the group "billing".
 * The broker takes `port`, or any free one. With `metricsPort`, the service has /actuator/prometheus there.
 */
export async function startIncident({ folder, port, metricsPort }) {
  if (port) await assertFree(port);
  const stopping = new AbortController();
  const rates = await listen(createServer(slowRates), 0);
  let kafka, driver, service;

  async function replaceService(args) {
    if (service) await kill(service.child, 'SIGTERM');
    stopping.signal.throwIfAborted();
    service = runService(args, folder);
    await service.joined;
  }

  async function stop() {
    stopping.abort();
    await Promise.all([service && kill(service.child), driver?.stop()]);
    rates.close().closeAllConnections();
    await kafka?.stop();
  }

  async function seed() {
    await driver.createTopic(TOPIC, { partitions: BACKLOG.length });
    await driver.produce(TOPIC, BACKLOG, { value: CHARGE });
    await driver.commit(GROUP, TOPIC, [0, 0]);
  }

  try {
    const ports = port ? [port] : await freePorts(1);
    const ratesUrl = `http://127.0.0.1:${rates.address().port}`;
    writeProject(folder, { address: `127.0.0.1:${ports[0]}`, ratesUrl, metricsPort });
    kafka = await startKafka({ ports });
    driver = startDriver(kafka);
    const [args] = await Promise.all([compileService(folder, kafka.folder), seed()]);
    await replaceService(args);
  } catch (error) {
    await stop();
    throw error;
  }
  keepProducing(driver, stopping.signal).catch((error) => {
    if (!stopping.signal.aborted) console.error(`The demo's producer has stopped: ${error.message}`);
  });

  return {
    address: kafka.address,
    folder,
    /** Resolves when the new consumer has joined. Where the code does not compile, the old one keeps running. */
    restartConsumer: async () => replaceService(await compileService(folder, kafka.folder)),
    stop,
  };
}
