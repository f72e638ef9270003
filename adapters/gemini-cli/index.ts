import type { Adapter } from '../../src/adapter/index.js';
import { dialect } from './dialect.js';
import { layout, ROOT } from './layout.js';
import { names } from './names.js';
import { ownKeys } from './own-keys.js';
import { program } from './program.js';

export const geminiCli: Adapter = {
  id: 'gemini-cli',
  label: 'Gemini CLI',
  evidence: { ran: program.version },
  names,
  layouts: [layout],
  ownKeys,
  placeholders: { root: [ROOT], project: ['${workspacePath}'] },
  dialect,
  legacy: () => import('./legacy.js'),
  project: () => import('./project.js'),
  installHint: ({ path }) => `gemini extensions install ${path}`,
  program,
  probe: () => import('./probe.js'),
  release: () => import('./release.js'),
  installer: () => import('./installer.js'),
};
