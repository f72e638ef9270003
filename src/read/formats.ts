import { asObject, isObject, type Json } from '../base/text/json.js';
import { parseJson } from '../base/text/parse-json.js';
import { textOf } from '../base/tree/file.js';
import { exists, type FileTree, fileAt } from '../base/tree/tree.js';
import type { Adapter } from '../model/contract/adapter.js';
import { MANIFEST_FILE, SERVERS_FILE } from '../model/standard.js';
import { isStandardIdentifier } from './schema-version.js';

/** A client's own manifest in a source. */
export interface LegacyManifest {
  adapter: Adapter;
  file: string;
}

/** A file's JSON, if it has any. Its faults are for its reader to report. */
export function peekJson(tree: FileTree, path: string): Json | undefined {
  const parsed = parseJson(textOf(fileAt(tree, path)) ?? '');
  return 'value' in parsed ? parsed.value : undefined;
}

/** Whether the root `plugin.json` means to be portable, valid or not. One client's own manifest has that name too. */
export function hasPortableManifest(tree: FileTree, adapters: readonly Adapter[]): boolean {
  if (!exists(tree, MANIFEST_FILE)) return false;
  const manifest = peekJson(tree, MANIFEST_FILE);
  if (!isObject(manifest) || isStandardIdentifier(manifest.$schema)) return true;
  const isAlone = clientManifests(tree, adapters).every(({ file }) => file === MANIFEST_FILE);
  return isAlone && isStandardIdentifier(asObject(peekJson(tree, SERVERS_FILE)).$schema);
}

export function legacyManifests(tree: FileTree, adapters: readonly Adapter[]): LegacyManifest[] {
  return clientManifests(tree, adapters).filter(
    ({ file }) => file !== MANIFEST_FILE || !hasPortableManifest(tree, adapters),
  );
}

function clientManifests(tree: FileTree, adapters: readonly Adapter[]): LegacyManifest[] {
  return adapters.flatMap((adapter) =>
    (adapter.aliasOf ? [] : (adapter.dialect?.manifests ?? []))
      .filter((file) => exists(tree, file))
      .map((file) => ({ adapter, file })),
  );
}
