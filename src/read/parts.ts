import type { Adapter } from '../model/adapter.js';
import type { Part } from '../model/plugin.js';
import { overlayFolder, type Settings } from '../model/settings.js';
import { MANIFEST_FILE, type Manifest } from '../model/standard.js';
import type { JsonObject } from '../text/json.js';
import type { Files, PluginFile } from '../tree/file.js';

interface Package {
  manifest: Manifest;
  settings: Settings;
  files: Files;
}

/** For each path of a client's own layout, the file of the package that was written for it. */
export function ownPaths({ settings, files }: Package, { id, dialect }: Adapter): Map<string, string> {
  const paths = new Map<string, string>();
  const add = (folder: string) => {
    const prefix = `${folder}/`;
    for (const path of files.keys()) if (path.startsWith(prefix)) paths.set(path.slice(prefix.length), path);
  };
  if (dialect?.namespace) add(dialect.namespace.name);
  for (const path of settings.overrides?.[id]?.own ?? []) if (files.has(path)) paths.set(path, path);
  add(overlayFolder(id));
  return paths;
}

/** The fields of a client's own manifest: those in its namespace, then the author's overrides. */
export function ownFields({ manifest, settings }: Package, { id, dialect }: Adapter): JsonObject {
  return {
    ...(dialect?.namespace && manifest.extensions?.[dialect.namespace.name]),
    ...settings.overrides?.[id]?.fields,
  };
}

/** The components outside the standard, found by each client's own rules among the files written for it. */
export function readParts(source: Package, adapters: readonly Adapter[]): Part[] {
  return adapters.flatMap((adapter) => {
    if (!adapter.dialect || adapter.aliasOf) return [];
    const paths = ownPaths(source, adapter);
    const view = new Map([...paths].map(([path, file]) => [path, source.files.get(file) as PluginFile]));
    return adapter.dialect.parts(view, ownFields(source, adapter), source.files).map((part) => ({
      ...part,
      dialect: adapter.id,
      file: part.path === undefined ? MANIFEST_FILE : (paths.get(part.path) ?? part.path),
    }));
  });
}
