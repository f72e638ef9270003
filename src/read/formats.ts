import { asObject, isObject, type Json } from '../base/text/json.js';
import { parseJson } from '../base/text/parse-json.js';
import { textOf } from '../base/tree/file.js';
import { exists, type FileTree, fileAt } from '../base/tree/tree.js';
import type { Adapter } from '../model/contract/adapter.js';
import { withoutAliases } from '../model/registry.js';
import { MANIFEST_FILE, SERVERS_FILE } from '../model/standard.js';

/** A client's own manifest in a source. */
export interface LegacyManifest {
  adapter: Adapter;
  file: string;
}

const isStandardIdentifier = (schema: unknown) => typeof schema === 'string' && /agent-plugins\.org\//.test(schema);

/** A file's JSON, if it has any. Its faults are for its reader to report. */
export function peekJson(tree: FileTree, path: string): Json | undefined {
  const parsed = parseJson(textOf(fileAt(tree, path)) ?? '');
  return 'value' in parsed ? parsed.value : undefined;
}

export const peekObject = (tree: FileTree, path: string) => asObject(peekJson(tree, path));

export const hasStandardServers = (tree: FileTree) => isStandardIdentifier(peekObject(tree, SERVERS_FILE).$schema);

/** Whether the root `plugin.json` means to be portable, valid or not. One client's own manifest has that name too. */
export function hasPortableManifest(tree: FileTree, adapters: readonly Adapter[]): boolean {
  if (!exists(tree, MANIFEST_FILE)) return false;
  const manifest = peekJson(tree, MANIFEST_FILE);
  if (!isObject(manifest) || isStandardIdentifier(manifest.$schema)) return true;
  const isAlone = clientManifests(tree, adapters).every(({ file }) => file === MANIFEST_FILE);
  return isAlone && hasStandardServers(tree);
}

export function legacyManifests(tree: FileTree, adapters: readonly Adapter[]): LegacyManifest[] {
  return clientManifests(tree, adapters).filter(
    ({ file }) => file !== MANIFEST_FILE || !hasPortableManifest(tree, adapters),
  );
}

export function hasManifest(tree: FileTree, adapters: readonly Adapter[]): boolean {
  return exists(tree, MANIFEST_FILE) || clientManifests(tree, adapters).length > 0;
}

function clientManifests(tree: FileTree, adapters: readonly Adapter[]): LegacyManifest[] {
  return withoutAliases(adapters).flatMap((adapter) =>
    (adapter.dialect?.manifests ?? []).filter((file) => exists(tree, file)).map((file) => ({ adapter, file })),
  );
}
