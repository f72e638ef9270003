import type { ReleaseForm } from '../../src/model/contract/release-form.js';

export const release: ReleaseForm = {
  archives: ({ bundle: { files } }) => [
    { format: 'zip', files, installHint: (path) => `qwen extensions install ${path}` },
  ],
};
