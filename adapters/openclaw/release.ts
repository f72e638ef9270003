import { inFolder, type ReleaseForm } from '../../src/adapter/layouts.js';

/** As npm packs: a `.tgz` with one folder at its top. */
export const release: ReleaseForm = {
  archives: ({ bundle, manifest }) => [
    {
      format: 'tar.gz',
      ending: 'tgz',
      files: inFolder(manifest.name, bundle.files),
      installHint: (path) => `openclaw plugins install ${path}`,
    },
  ],
};
