import { defineConfig } from 'vitest/config';

export const proofs = {
  name: 'proofs',
  include: ['test/proofs/**/*.proof.ts'],
  globalSetup: ['test/proofs/harness/setup.ts'],
  maxWorkers: 2,
  maxConcurrency: 2,
  testTimeout: 300_000,
  hookTimeout: 300_000,
};

export default defineConfig({ test: { ...proofs, reporters: ['default', './test/proofs/harness/summary.mjs'] } });
