import { defineConfig } from 'vitest/config';
import { BaseSequencer } from 'vitest/node';

/** The file that takes ten minutes must not start last. */
class LongestFirst extends BaseSequencer {
  async sort(files) {
    const isLongest = ({ moduleId }) => Number(moduleId.endsWith('install-lifecycle.test.ts'));
    return (await super.sort(files)).sort((a, b) => isLongest(b) - isLongest(a));
  }
}

const project = (name, test) => ({ test: { name, setupFiles: ['test/support/setup.ts'], ...test } });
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
        isolate: false,
      }),
      project('package', { include: ['test/package/**/*.test.ts'], ...slow }),
      project('corpus', { include: ['test/corpus/**/*.test.ts'], ...slow }),
      project('clients', { include: ['test/clients/**/*.test.ts'], ...slow }),
    ],
  },
});
