import { isObject, own } from '../base/text/json.js';
import type { SecretIndex } from '../confine/keyring-entry.js';
import { readStateFile } from './state-file.js';
import type { Store } from './store.js';

export function readSecretIndex({ secretIndex }: Store): SecretIndex {
  const isIndex = ({ plugins }: { plugins?: unknown }) =>
    isObject(plugins) && Object.values(plugins).every(Array.isArray);
  return readStateFile(secretIndex, isIndex) ?? { plugins: {} };
}

/** The names of a plugin's inputs that are in the keyring. */
export const storedSecrets = (store: Store, plugin: string) => own(readSecretIndex(store).plugins, plugin) ?? [];
