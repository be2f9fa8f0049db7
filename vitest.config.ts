import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    exclude: ['test/browser/**', 'test/faults/**'],
    // The default leaves one core idle, which on two is half of them.
    maxWorkers: Math.min(8, availableParallelism()),
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
