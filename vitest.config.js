import { defineConfig } from 'vitest/config';
import { BaseSequencer } from 'vitest/node';

/**
 * The long files, in the order that ends both workers together. `session` and `conformance` each run several clients at
 * once, so they are kept apart.
 */
const FIRST = [
  'session',
  'scenarios',
  'matrix',
  'skills',
  'parts',
  'corpus-adoption',
  'conformance',
  'corpus-parts',
  'install-manners',
];

class LongestFirst extends BaseSequencer {
  async sort(files) {
    const first = FIRST.flatMap((name) =>
      files.filter(({ moduleId }) => moduleId.endsWith(`/clients/${name}.test.ts`)),
    );
    return [...new Set([...first, ...(await super.sort(files))])];
  }
}

const project = (name, test) => ({ test: { name, isolate: false, setupFiles: ['test/support/setup.ts'], ...test } });
const slow = { testTimeout: 600_000, hookTimeout: 600_000 };

export default defineConfig({
  test: {
    globalSetup: ['test/support/temporary-folder.ts'],
    // By default one core is left idle, which is half of a CI machine.
    maxWorkers: '100%',
    sequence: { sequencer: LongestFirst },
    projects: [
      project('unit', {
        include: ['test/**/*.test.ts'],
        exclude: ['test/{corpus,clients,package}/**'],
        testTimeout: 60_000,
      }),
      project('package', { include: ['test/package/**/*.test.ts'], ...slow }),
      project('corpus', { include: ['test/corpus/**/*.test.ts'], ...slow }),
      project('clients', { include: ['test/clients/**/*.test.ts'], maxConcurrency: 2, ...slow }),
    ],
  },
});
