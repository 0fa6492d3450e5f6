import { defineConfig } from 'vitest/config';
import { proofs } from './test/proofs/vitest.config.mjs';

export default defineConfig({
  test: {
    maxWorkers: 2,
    projects: [
      {
        test: {
          name: 'tests',
          include: ['test/**/*.test.ts'],
          maxWorkers: 2,
          // Limits for a hang, not for speed: many tests start a process, and machines are busy.
          testTimeout: 120_000,
          hookTimeout: 300_000,
        },
      },
      // `npm run prove` runs the others.
      { test: { ...proofs, include: ['test/proofs/{poll-budget,blocking-call,missing-idempotency}.proof.ts'] } },
    ],
  },
});
