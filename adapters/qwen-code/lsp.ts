import { asString } from '../../src/adapter/data.js';
import { listOf, mapOf, object, someText, text } from '../../src/adapter/dialects.js';
import { degraded } from '../../src/adapter/index.js';
import type { LanguageServerFormat } from '../../src/adapter/language-servers.js';
import { languageServer as claude, endings } from '../claude-code/lsp.js';

const FLAG = '--experimental-lsp';
const RELOAD = '/reload-plugins';

const { requestTimeout: _, diagnostics: __, ...options } = claude.options;
const fields = { command: someText, args: listOf(text), env: mapOf(text), extensionToLanguage: endings };
const usesSocket = (transport: unknown) => /^(?:tcp|socket)$/i.test(asString(transport) ?? '');

export const languageServer: LanguageServerFormat = {
  home: { field: 'lspServers' },
  followsManifest: true,
  shape: (value, fit) =>
    object(fields, { required: usesSocket(Object(value).transport) ? [] : ['command'] })(value, fit),
  languages: claude.languages,
  takesNoLanguages: true,
  options,
  otherKeys: ['trustRequired'],
  obstacle: ({ transport }) => (usesSocket(transport) ? 'Only Qwen Code reaches one through a socket.' : undefined),
  folders: { root: ['${extensionPath}', '${CLAUDE_PLUGIN_ROOT}'], project: ['${workspacePath}'] },
  spellings: { '${/}': '/', '${pathSeparator}': '/' },
  expandedOptions: ['initializationOptions', 'settings', 'workspaceFolder'],
  blockedEnv: /^(?:DYLD_(?:INSERT_LIBRARIES|LIBRARY_PATH)|LD_(?:AUDIT|LIBRARY_PATH|PRELOAD)|NODE_OPTIONS)$/i,
  namedByCommand: true,
  limits: () => [
    degraded(`Qwen Code runs it only when started with ${FLAG}, in a trusted folder.`),
    degraded(`It looks for them before it loads extensions, so the user must type ${RELOAD} in each session.`),
  ],
  trial: { obstacle: `It starts only after ${RELOAD}, which works only at a terminal.` },
};
