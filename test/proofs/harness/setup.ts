import { createInterface } from 'node:readline';
import type { TestProject } from 'vitest/node';
import { kill, QUICK_START, spawnJava, startKafka } from '../../../scripts/kafka/broker.mjs';
import { rules } from '../../../server/src/rules';
import { DEFAULT_BOOT, DEFAULT_KAFKA } from '../../examples';
import { javaFile, librariesOf, runtimeOf } from './jvm';

declare module 'vitest' {
  interface ProvidedContext {
    broker: string;
    toolbox: string;
    pages: Record<string, string>;
  }
}

/** Starts what all proofs share: the broker, and a JVM with javac. */
export default async function setup({ provide }: TestProject) {
  const plain = { client: 'java', version: DEFAULT_KAFKA } as const;
  const toolbox = spawnJava([...QUICK_START, '-cp', librariesOf(plain), javaFile('Toolbox.java')]);
  const address = createInterface(toolbox.stdout)[Symbol.asyncIterator]().next();
  const kafka = process.env.POLLWISE_PROOF_BROKER ? undefined : await startKafka();
  process.env.POLLWISE_PROOF_BROKER ||= kafka.address;
  // Making a runtime blocks, so the usual ones are made before any proof is under way.
  runtimeOf(plain);
  runtimeOf({ client: 'spring', version: DEFAULT_BOOT });

  provide('broker', process.env.POLLWISE_PROOF_BROKER);
  provide('toolbox', (await address).value);
  provide('pages', Object.fromEntries(rules.map(({ name, page }) => [name, page])));
  return () => Promise.all([kill(toolbox), kafka?.stop()]);
}
