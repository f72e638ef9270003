import { asObject, isObject, type JsonObject } from '../../src/adapter/data.js';
import {
  anything,
  flag,
  listOf,
  mapOf,
  matching,
  object,
  oneOf,
  type Shape,
  someText,
  text,
  where,
  wholeNumber,
} from '../../src/adapter/dialects.js';
import type { LanguageServerFormat } from '../../src/adapter/language-servers.js';
import { DATA, ROOT } from './hooks.js';

const hasKeys = (value: JsonObject) => Object.keys(value).length > 0;

/** A map from file endings to languages. An ending gets the dot that it lacks. */
export const endings: Shape = (value, fit) => {
  const dotted = Object.entries(asObject(value)).map(([ending, language]) => [ending.replace(/^\.?/, '.'), language]);
  const shape = where(mapOf(someText), hasKeys, 'a map such as {".go": "go"}');
  return shape(isObject(value) ? Object.fromEntries(dotted) : value, fit);
};

export const languageServer = {
  home: { file: '.lsp.json' },
  followsManifest: true,
  shape: object(
    {
      command: matching(/^\/|^[^ ]+$/, 'a program with no space in its name; put its arguments under "args"'),
      args: listOf(someText),
      extensionToLanguage: endings,
      // It speaks through standard input and output whatever this says.
      transport: oneOf('stdio', 'socket'),
      env: mapOf(text),
      initializationOptions: anything,
      settings: anything,
      workspaceFolder: text,
      startupTimeout: wholeNumber(1),
      shutdownTimeout: wholeNumber(1),
      requestTimeout: wholeNumber(1),
      restartOnCrash: flag,
      maxRestarts: wholeNumber(0),
      diagnostics: flag,
    },
    { required: ['command', 'extensionToLanguage'], closed: true },
  ),
  languages: 'extensionToLanguage',
  options: {
    initializationOptions: 'initializationOptions',
    settings: 'settings',
    workspaceFolder: 'workspaceFolder',
    startupTimeout: 'startupTimeout',
    shutdownTimeout: 'shutdownTimeout',
    requestTimeout: 'requestTimeout',
    restartOnCrash: 'restartOnCrash',
    maxRestarts: 'maxRestarts',
    diagnostics: 'diagnostics',
  },
  folders: { root: [ROOT], data: [DATA], project: ['${CLAUDE_PROJECT_DIR}'] },
  expandedOptions: ['initializationOptions', 'settings', 'workspaceFolder'],
  variables: { prefix: 'user_config.' },
  sets: { CLAUDE_PLUGIN_ROOT: 'root', CLAUDE_PLUGIN_DATA: 'data' },
} satisfies LanguageServerFormat;
