import { escapeRegExp } from '../base/text/words.js';
import type { Adapter } from './contract/adapter.js';
import { DATA_PLACEHOLDER, ROOT_PLACEHOLDER } from './standard.js';
import type { Folder } from './template.js';

/** Every spelling of a plugin's folder: the standard's, and each client's own. */
export function placeholdersFor(folder: Folder, adapters: readonly Adapter[]): string[] {
  const standard = folder === 'root' ? ROOT_PLACEHOLDER : DATA_PLACEHOLDER;
  return [...new Set([standard, ...adapters.flatMap(({ placeholders }) => placeholders?.[folder] ?? [])])];
}

/** Every client's spelling of the user's project, for which the standard has none. */
export function projectPlaceholders(adapters: readonly Adapter[]): string[] {
  return [...new Set(adapters.flatMap(({ placeholders }) => placeholders?.project ?? []))];
}

export function anyOf(texts: readonly string[]): RegExp {
  return new RegExp(texts.map(escapeRegExp).join('|'), 'g');
}
