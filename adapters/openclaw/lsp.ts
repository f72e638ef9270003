import { anything } from '../../src/adapter/dialects.js';
import { degraded } from '../../src/adapter/index.js';
import type { LanguageServerFormat } from '../../src/adapter/language-servers.js';
import { BLOCKED_VARIABLES } from './blocked-variables.js';

/** Only a plugin in Claude Code's layout has them, and no placeholder is filled in. */
export const languageServer: LanguageServerFormat = {
  home: { file: '.lsp.json' },
  shape: anything,
  languages: 'extensionToLanguage',
  takesNoLanguages: true,
  options: {},
  folders: {},
  blockedEnv: BLOCKED_VARIABLES,
  limits: () => [degraded('OpenClaw tells it of no project and no open file, and shows none of its diagnostics.')],
};
