import type { JsonObject } from '../../base/text/json.js';
import type { Manifest } from '../standard.js';

export interface CatalogFormat {
  /** Where the catalog goes in the output folder. */
  path: string;
  /** Where a source may keep one, in the order that the client looks. */
  readFrom: readonly string[];
  reservedNames?: RegExp;
  /** The client knows a local marketplace by its folder's name, whatever the catalog says. */
  namedByFolder?: boolean;
  /** A document whose `plugins` list has the entries. */
  write(catalog: Catalog): JsonObject;
  /** The entry for a plugin in another repository, if the client has a form for it. */
  remoteEntry?(plugin: RemotePlugin): JsonObject | undefined;
}

export interface Catalog {
  name: string;
  owner: string;
  description?: string;
  /** `path` leads from the output folder to the bundle. */
  entries: { name: string; path: string; manifest: Manifest }[];
}

export interface RemotePlugin {
  name: string;
  description?: string;
  git: GitSource;
}

export type GitSource = { url: string; path?: string; ref?: string; sha?: string };
