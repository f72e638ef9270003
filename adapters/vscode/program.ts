import type { Program } from '../../src/adapter/index.js';
import type { Companion } from '../../src/adapter/probing.js';

export const browser: Companion = {
  label: 'Chromium',
  commands: ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable'],
};

/** code-server 4.x.y is VS Code 1.x.y behind a web server, which lets it run without a display. */
export const program: Program = {
  package: 'code-server',
  version: '4.139.1',
  command: 'code-server',
  packageVersion: (version) => version.replace(/^1\./, '4.'),
  innerProjects: ['lib/vscode', 'lib/vscode/extensions'],
  companion: browser,
};
