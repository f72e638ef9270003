import { asObject, isSameJson, own } from '../../src/adapter/data.js';
import { anything } from '../../src/adapter/dialects.js';
import { degraded, translated } from '../../src/adapter/index.js';
import type { LanguageServerFormat } from '../../src/adapter/language-servers.js';
import type { Relative } from './family.js';

/** `lsp.mjs` reads this file, fills in its placeholders, and hands each entry to OpenCode. */
export const languageServerOf = ({ label }: Relative): LanguageServerFormat => ({
  home: { file: 'lsp.json' },
  shape: anything,
  languages: 'extensionToLanguage',
  options: { initializationOptions: 'initializationOptions', settings: 'settings' },
  folders: { root: ['${PLUGIN_ROOT}'], data: ['${PLUGIN_DATA}'] },
  expandedOptions: ['initializationOptions', 'settings'],
  variables: {},
  limits({ options }) {
    const [first, later] = [asObject(options.initializationOptions), asObject(options.settings)];
    const clashes = Object.keys(later).some((key) => key in first && !isSameJson(own(first, key), later[key]));
    const merged = `${label} has one value for its initialization options and its settings`;
    return [
      translated(`${label} names the language of a file by its own table, and "plaintext" if that lacks the ending.`),
      ...(clashes ? [degraded(`${merged}, so the options win where they differ.`)] : []),
    ];
  },
});
