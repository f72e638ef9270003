import { type Platform, type ReleaseForm, SYSTEMS } from '../../src/adapter/layouts.js';

const SHARED_NAMES =
  "Installing from a GitHub release, Qwen Code takes Gemini CLI's asset too, and converts it. Give its users the qwen-code archive's URL.";
const ONE_PER_RELEASE =
  'Gemini CLI installs one extension from a GitHub release, so with several plugins none gets its asset names. Release one at a time, with --tag name@version.';

/** In a release with more than one asset, Gemini CLI takes the first whose name starts with the user's system. */
export const release: ReleaseForm = {
  archives({ bundle: { name, files }, platform, isAlone }) {
    if (!isAlone) return [{ format: 'zip', files, note: ONE_PER_RELEASE }];
    const platforms: Platform[] = platform ? [platform] : SYSTEMS.map((system) => ({ system }));
    return platforms.map(({ system, architecture }) => {
      const format = system === 'win32' ? 'zip' : 'tar.gz';
      return {
        format,
        files,
        name: [system, architecture, name, format].filter(Boolean).join('.'),
        note: SHARED_NAMES,
      };
    });
  },
};
