import { defineConfig } from 'vitest/config';

const project = (name, test) => ({ test: { name, ...test } });

export default defineConfig({
  test: {
    projects: [
      project('unit', {
        include: ['test/**/*.test.ts'],
        exclude: ['test/corpus/**', 'test/clients/**'],
        testTimeout: 60_000,
        isolate: false,
      }),
      project('corpus', { include: ['test/corpus/**/*.test.ts'], testTimeout: 600_000, hookTimeout: 600_000 }),
      project('clients', { include: ['test/clients/**/*.test.ts'], testTimeout: 600_000, hookTimeout: 600_000 }),
    ],
  },
});
