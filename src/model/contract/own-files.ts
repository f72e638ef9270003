import type { JsonObject } from '../../base/text/json.js';
import type { Plugin } from '../plugin.js';
import { overlayFolder } from '../settings.js';
import type { Adapter } from './adapter.js';

export type Package = Pick<Plugin, 'manifest' | 'settings' | 'files'>;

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
