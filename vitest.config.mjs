import { defineConfig } from 'vitest/config';
import { proofs } from './test/proofs/vitest.config.mjs';

/** Those that start brokers, editors or browsers. */
const endToEnd = [
  'test/{connection,demo,editor,lag,package,planner}/*.test.ts',
  'test/{cli/lag,budget/simulation-broker}.test.ts',
];

/** Limits for a hang, not for speed: many tests start a process, and machines are busy. */
const limits = { maxWorkers: 2, testTimeout: 120_000, hookTimeout: 300_000 };

export default defineConfig({
  test: {
    maxWorkers: 2,
    projects: [
      { test: { ...limits, name: 'end-to-end', include: endToEnd } },
      // `npm run prove` runs the others.
      { test: { ...proofs, include: ['test/proofs/{poll-budget,blocking-call,missing-idempotency}.proof.ts'] } },
      // Loading the engine for each file would take longer than most files' tests.
      { test: { ...limits, name: 'units', include: ['test/**/*.test.ts'], exclude: endToEnd, isolate: false } },
    ],
  },
});
