import type { JsonObject } from '../text/json.js';
import type { Manifest } from './standard.js';

export interface CatalogFormat {
  /** Where the catalog goes in the output folder. */
  path: string;
  /** Where a source may keep one, in the order that the client looks. */
  readFrom: readonly string[];
  reservedNames?: RegExp;
  write(catalog: Catalog): JsonObject;
}

export interface Catalog {
  name: string;
  owner: string;
  description?: string;
  /** `path` leads from the output folder to the bundle. */
  entries: { name: string; path: string; manifest: Manifest }[];
}
