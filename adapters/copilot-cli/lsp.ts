import { listOf, mapOf, object, someText, text, wholeNumber } from '../../src/adapter/dialects.js';
import type { LanguageServerFormat } from '../../src/adapter/language-servers.js';
import { endings } from '../claude-code/lsp.js';

const fields = {
  command: someText,
  bash: someText,
  args: listOf(text),
  env: mapOf(text),
  cwd: text,
  fileExtensions: endings,
  rootUri: text,
  requestTimeoutMs: wholeNumber(1),
  initializationTimeoutMs: wholeNumber(1),
};

export const languageServer: LanguageServerFormat = {
  home: { file: 'lsp.json', wrapper: 'lspServers' },
  shape(value, fit) {
    const start = ['bash', 'powershell'].find((key) => key in Object(value)) ?? 'command';
    return object(fields, { required: [start, 'fileExtensions'] })(value, fit);
  },
  languages: 'fileExtensions',
  options: {
    initializationOptions: 'initializationOptions',
    workspaceFolder: 'rootUri',
    startupTimeout: 'initializationTimeoutMs',
    requestTimeout: 'requestTimeoutMs',
  },
  otherKeys: ['powershell', 'spawnTimeoutMs', 'warmupTimeoutMs'],
  script: 'bash',
  obstacle: ({ command, bash }) => ((command ?? bash) ? undefined : 'It has only a PowerShell script.'),
  folders: { root: ['${PLUGIN_ROOT}', '${CLAUDE_PLUGIN_ROOT}'], project: ['${workspaceFolder}'] },
  // In an argument, each of these is empty.
  inEnv: { root: ['${COPILOT_PLUGIN_ROOT}'], data: ['${COPILOT_PLUGIN_DATA}', '${CLAUDE_PLUGIN_DATA}'] },
  expandedOptions: ['initializationOptions'],
  variables: { bare: true },
  sets: {
    PLUGIN_ROOT: 'root',
    COPILOT_PLUGIN_ROOT: 'root',
    COPILOT_PLUGIN_DATA: 'data',
    CLAUDE_PLUGIN_ROOT: 'root',
    CLAUDE_PLUGIN_DATA: 'data',
  },
  takesCwd: true,
  trial: { call: { name: 'lsp', input: { operation: 'documentSymbol' }, pathKey: 'file' } },
};
