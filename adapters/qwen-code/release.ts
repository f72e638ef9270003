import type { ReleaseForm } from '../../src/adapter/layouts.js';

export const release: ReleaseForm = {
  archives: ({ bundle: { files } }) => [
    { format: 'zip', files, installHint: (path) => `qwen extensions install ${path}` },
  ],
};
