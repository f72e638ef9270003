import type { Adapter } from '../../src/adapter/index.js';
import { ownKeys } from '../gemini-cli/own-keys.js';
import { dialect } from './dialect.js';
import { native, portable } from './layouts.js';
import { names } from './names.js';
import { program } from './program.js';

export const qwenCode: Adapter = {
  id: 'qwen-code',
  label: 'Qwen Code',
  evidence: { ran: program.version },
  names,
  layouts: [portable, native],
  ownKeys,
  dialect,
  legacy: () => import('./legacy.js'),
  borrowsCatalog: { from: 'claude-code', effect: 'which it converts, with another data folder' },
  installHint: ({ path }) => `qwen extensions install ${path}`,
  program,
  probe: () => import('./probe.js'),
  release: () => import('./release.js'),
  installer: () => import('./installer.js'),
};
