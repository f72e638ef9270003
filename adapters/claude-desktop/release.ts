import { posix } from 'node:path';
import type { ReleaseForm } from '../../src/adapter/layouts.js';

/** Each `.mcpb` is an asset of its own, with the bytes that `build` gives it. */
export const release: ReleaseForm = {
  archives: ({ bundle }) =>
    [...bundle.files].map(([path, file]) => ({
      format: 'ready',
      files: new Map([[path, file]]),
      stem: posix.basename(path, '.mcpb'),
      ending: 'mcpb',
      installHint: (archive) => `open ${archive} with Claude Desktop`,
    })),
};
